package main

import (
	"bufio"
	"cmp"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
)

func init() { benchmarks["agreement"] = agreement }

func agreement(l *lab) {
	script := cmp.Or(os.Getenv("AGREEMENT_PEER"), "bench/peers/agreement.py")
	for _, shape := range []struct {
		name             string
		shuffled, topics bool
	}{{"in order of item", false, false}, {"shuffled, on 200 topics", true, true}} {
		file := l.generate("judgments.csv", func(w *bufio.Writer) { writeJudgments(w, 200_000*l.size, shape.shuffled, shape.topics) })
		peer := []string{"python3", script, file}
		xrel := []string{l.xrel, "agree", file, "--table", "coefficients,pairs", "--format", "json"}
		ours := regexp.MustCompile(`"alpha_ordinal", "value": (0\.\d{8})`).FindStringSubmatch(output(xrel...))
		if ours == nil || !regexp.MustCompile("alpha_ordinal "+ours[1]).MatchString(output(peer...)) {
			log.Fatalf("xrel's ordinal alpha %v is not the peer's", ours)
		}
		l.race(fmt.Sprintf("Agreement on %dM judgments, %s", l.size, shape.name),
			contender{"NumPy", peer}, contender{"xrel", xrel}, contender{"xrel --bootstrap 1000", slices.Concat(xrel, []string{"--bootstrap", "1000"})})
	}
}

// writeJudgments has 5 of 50 assessors grade each item from 0 to 3.
func writeJudgments(w *bufio.Writer, items int, shuffled, topics bool) {
	random := rand.New(rand.NewPCG(1, 2))
	var rows [][3]int
	for item := range items {
		truth := random.IntN(4)
		for _, who := range random.Perm(50)[:5] {
			rows = append(rows, [3]int{item, who, []int{truth, truth, random.IntN(4)}[random.IntN(3)]})
		}
	}
	if shuffled {
		random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	}
	if topics {
		w.WriteString("topic,")
	}
	w.WriteString("item,assessor,label\n")
	for _, row := range rows {
		if topics {
			fmt.Fprintf(w, "%d,", row[0]%200)
		}
		fmt.Fprintf(w, "doc%d,judge%d,%d\n", row[0], row[1], row[2])
	}
}
