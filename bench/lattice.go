package main

import (
	"fmt"
	"log"
	"net/url"
	"slices"
	"strings"
	"time"
)

func init() {
	benchmarks["concepts"] = concepts
	benchmarks["lattice"] = queryLattices
}

// concepts races FCbO to all the concepts of the mushroom data.
func concepts(l *lab) {
	output("cc", "-O3", "-march=native", "-o", l.path("fcbo"), "bench/peers/fcbo.c")
	file := publicData("fca/mushroom.cxt")
	peer, own := []string{l.path("fcbo"), file}, []string{l.xrel, "lattice", file, "--table", "summary", "--format", "csv"}
	if theirs, ours := strings.TrimSpace(output(peer...)), output(own...); !strings.Contains(ours, ","+theirs+",") {
		log.Fatalf("xrel gives\n%s\nand FCbO %s concepts", ours, theirs)
	}
	l.race("The concepts of mushroom.cxt", contender{"FCbO", peer}, contender{"xrel --no-edges", append(slices.Clone(own), "--no-edges")}, contender{"xrel, counting the edges too", own})
}

const latticeQueries = `jaguar,apple,cell,spring,virus,port,bridge,mouse,crane,bass,stock,tree,operating system,solar energy,roman empire,world cup,` +
	`notting hill film actors,probabilistic models in information retrieval,web link network analysis,supervised machine learning algorithm`

// queryLattices times a running server, on queries that it has not seen. It caches none.
func queryLattices(l *lab) {
	index := l.path("lattice-index")
	output(l.xrel, "index", l.corpora()[0], "--index", index)
	link, stop := serve(l, "--index", index)
	defer stop()
	fmt.Printf("\n| Request | Median ms | Slowest |\n|---|--:|--:|\n")
	for _, request := range []struct{ name, path string }{
		{"The lattice of 100 elements", "lattice?q="}, {"A click on a concept", "search?k=100&term=system&q="}, {"The lattice of 100 whole documents", "lattice?task=document&q="},
	} {
		var waits []float64
		for query := range strings.SplitSeq(latticeQueries, ",") {
			start := time.Now()
			exchange(link, "GET", request.path+url.QueryEscape(query), "")
			waits = append(waits, time.Since(start).Seconds()*1000)
		}
		fmt.Printf("| %s | %.0f | %.0f |\n", request.name, median(waits), slices.Max(waits))
	}
}
