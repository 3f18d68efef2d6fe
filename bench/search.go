package main

import (
	"bufio"
	"fmt"
	"hash/crc32"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/index"
)

func init() { benchmarks["search"] = benchmarkSearch }

// searchPeer is a program with the subcommands "terms" and "run" of bench/peers/LucenePeer.java.
type searchPeer struct {
	name    string
	command []string
	// indexPath is the directory of its index of the current corpus.
	indexPath string
}

// buildSearchPeers returns Lucene, tantivy, and PISA if PISA_PYTHON names a Python that has it.
func (l *lab) buildSearchPeers() []searchPeer {
	output("cargo", "build", "--release", "--manifest-path", "bench/peers/tantivy/Cargo.toml", "--target-dir", l.path("cargo"))
	peers := []searchPeer{{name: "Lucene", command: l.lucene()}, {name: "tantivy", command: []string{l.path("cargo/release/tantivy-peer")}}}
	if python := os.Getenv("PISA_PYTHON"); python != "" {
		peers = append(peers, searchPeer{name: "PISA", command: []string{python, "bench/peers/pisa_peer.py"}})
	}
	return peers
}

// benchmarkSearch times the whole command on one thread. The peers get the same units and
// terms, are warm, and write the same run from ids that they hold in memory.
func benchmarkSearch(l *lab) {
	const queryCount = 3000
	peers := l.buildSearchPeers()
	for _, corpus := range l.corpora() {
		ix := l.openIndex(corpus, "--stopwords", "none")
		l.writeUnits(ix)
		header := "| Words | Results |"
		for i, peer := range peers {
			peers[i].indexPath = l.buildPeerIndex(peer)
			header += " " + peer.name + " |"
		}
		short, long := drawQueries(ix, queryCount)
		fmt.Printf("\nBM25 on %d elements of %s: seconds for %d queries, and each peer's share of xrel's results\n\n", ix.Summary.Units, filepath.Base(corpus), len(short))
		fmt.Printf("%s xrel | Against the fastest | xrel, focused |\n|%s\n", header, strings.Repeat("--:|", len(peers)+5))
		for _, queries := range [][]string{short, long} {
			l.writeQueries(ix, queries)
			for _, k := range []int{10, 1000} {
				fmt.Printf("| %d | %d |", len(strings.Fields(queries[0])), k)
				l.compareSearch(peers, strconv.Itoa(k))
			}
		}
		must(ix.Close())
	}
}

// buildPeerIndex returns the directory of the peer's index of units.txt. It reuses an index of the same units.
func (l *lab) buildPeerIndex(peer searchPeer) string {
	units, err := os.ReadFile(l.path("units.txt"))
	must(err)
	directory := l.path(fmt.Sprintf("%s-%08x", peer.name, crc32.ChecksumIEEE(units)))
	if _, err := os.Stat(directory); err == nil {
		return directory
	}
	must(os.RemoveAll(directory + ".partial"))
	output(slices.Concat(peer.command, []string{"terms", l.path("units.txt"), directory + ".partial"})...)
	must(os.Rename(directory+".partial", directory))
	return directory
}

// compareSearch prints the times of one row of the table.
func (l *lab) compareSearch(peers []searchPeer, k string) {
	focusedSeconds, seconds := l.timeSearch("focused", k), l.timeSearch("thorough", k)
	expected := readRunItems(l.path("xrel.run"))
	var peerSeconds []float64
	for _, peer := range peers {
		printed := output(slices.Concat(peer.command, []string{"run", peer.indexPath, l.path("ids.txt"), l.path("terms.txt"), k, l.path("peer.run")})...)
		// PISA logs to standard output before the result.
		fields := strings.Fields(printed)
		value, err := strconv.ParseFloat(fields[len(fields)-1], 64)
		must(err)
		peerSeconds = append(peerSeconds, value)
		// The peers round lengths and break ties differently, and PISA has another idf.
		share := computeSharedFraction(expected, readRunItems(l.path("peer.run")))
		if share < 0.7 {
			log.Fatalf("%s has only %.0f%% of xrel's results", peer.name, 100*share)
		}
		fmt.Printf(" %.3f (%.0f%%) |", value, 100*share)
	}
	fmt.Printf(" %.3f | %.2fx | %.3f |\n", seconds, slices.Min(peerSeconds)/seconds, focusedSeconds)
}

// timeSearch returns the median seconds of the command, which writes xrel.run.
func (l *lab) timeSearch(task, k string) float64 {
	seconds := make([]float64, l.runs)
	for i := range seconds {
		must(os.RemoveAll(l.path("xrel.run")))
		seconds[i], _ = l.measure([]string{
			"env", "GOMAXPROCS=1", l.xrel, "search", "--index", l.path("index"), "--topics", l.path("topics.txt"),
			"--task", task, "-k", k, "--run", l.path("xrel.run"),
		})
	}
	return median(seconds)
}

// writeUnits writes each unit's terms to units.txt, and its document and path to ids.txt.
func (l *lab) writeUnits(ix *index.Index) {
	units, err := ix.DefaultUnits()
	must(err)
	var ids strings.Builder
	l.generate("units.txt", func(w *bufio.Writer) {
		next := 0
		eachDocument(ix, func(number int, doc *elements.Document, textOf func(int) string) {
			id, err := ix.ID(number)
			must(err)
			for first := next; next < len(units.All) && (next == first || units.All[next].Parent >= 0); next++ {
				element := int(units.All[next].Element)
				fmt.Fprintln(w, analyzeLine(ix, textOf(element)))
				fmt.Fprintln(&ids, id, doc.Path(element))
			}
		})
	})
	must(os.WriteFile(l.path("ids.txt"), []byte(ids.String()), 0o666))
}

// writeQueries writes topics.txt for xrel, and the same queries as terms.txt for the peers.
func (l *lab) writeQueries(ix *index.Index, queries []string) {
	l.generate("topics.txt", func(w *bufio.Writer) {
		for i, query := range queries {
			fmt.Fprintf(w, "%d\t%s\n", i+1, query)
		}
	})
	l.generate("terms.txt", func(w *bufio.Writer) {
		for _, query := range queries {
			fmt.Fprintln(w, analyzeLine(ix, query))
		}
	})
}

// readRunItems returns the topic, document and path of the first 100,000 lines of a run.
func readRunItems(path string) map[[3]string]bool {
	file, err := os.Open(path)
	must(err)
	defer file.Close()
	items, lines := map[[3]string]bool{}, bufio.NewScanner(file)
	for len(items) < 100_000 && lines.Scan() {
		fields := strings.Fields(lines.Text())
		items[[3]string{fields[0], fields[2], fields[6]}] = true
	}
	must(lines.Err())
	return items
}

func computeSharedFraction(expected, actual map[[3]string]bool) float64 {
	sharedCount := 0
	for item := range expected {
		if actual[item] {
			sharedCount++
		}
	}
	return float64(sharedCount) / float64(len(expected))
}
