package main

import (
	"bufio"
	"fmt"
	"log"
	"math/rand/v2"
	"strings"
)

func init() { benchmarks["evaluation"] = evaluation }

func evaluation(l *lab) {
	for _, shape := range []struct {
		name           string
		topics, judged int
		interleaved    bool
	}{{"in order", 6980 * l.size, 2, false}, {"interleaved and unsorted", 6980 * l.size, 2, true}, {"in order", 50, 200, false}, {"in order, deeply judged", 50, 1700, false}} {
		qrels := l.generate("eval.qrels", func(w *bufio.Writer) {
			for topic := range shape.topics {
				for i := range shape.judged {
					fmt.Fprintf(w, "%d 0 %d %d\n", 100_000+topic, documentAt(topic, i*3+topic%7), (i+1)%3)
				}
			}
		})
		run := l.generate("eval.run", func(w *bufio.Writer) { writeRun(w, shape.topics, shape.interleaved) })
		peer, same := []string{"trec_eval", qrels, run}, []string{l.xrel, "trec-eval", qrels, run}
		if theirs, ours := strings.Split(output(peer...), "iprec")[0], output(same...); !strings.HasPrefix(ours, theirs) {
			log.Fatalf("xrel gives\n%s\nand trec_eval\n%s", ours, theirs)
		}
		l.race(fmt.Sprintf("Evaluation of %d topics of 1,000 results, %s", shape.topics, shape.name),
			contender{"trec_eval", peer}, contender{"xrel trec-eval", same}, contender{"xrel eval", []string{l.xrel, "eval", qrels, run}})
	}
}

func documentAt(topic, rank int) int { return (topic*7919 + rank*104_729) % 8_841_823 }

func writeRun(w *bufio.Writer, topics int, interleaved bool) {
	random := rand.New(rand.NewPCG(3, 4))
	ranks := random.Perm(1000)
	for line := range topics * 1000 {
		topic, rank := line/1000, line%1000
		if interleaved {
			topic, rank = line%topics, ranks[line/topics]
		}
		fmt.Fprintf(w, "%d Q0 %d %d %.6f bench\n", 100_000+topic, documentAt(topic, rank), rank+1, 30-0.02*float64(rank)-0.01*random.Float64())
	}
}
