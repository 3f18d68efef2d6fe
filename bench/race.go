package main

import (
	"bufio"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// contender is a command to time.
type contender struct {
	name    string
	command []string
}

// race runs the contenders in turn, so that noise falls on all alike, and prints
// each one's median against that of the first.
func (l *lab) race(title string, contenders ...contender) {
	l.raceFromScratch(title, nil, contenders...)
}

// raceFromScratch is race, and removes outputPaths before each command.
func (l *lab) raceFromScratch(title string, outputPaths []string, contenders ...contender) {
	seconds, mebibytes := make([][]float64, len(contenders)), make([][]float64, len(contenders))
	for range l.runs {
		for i, c := range contenders {
			for _, path := range outputPaths {
				must(os.RemoveAll(path))
			}
			s, m := l.measure(c.command)
			seconds[i], mebibytes[i] = append(seconds[i], s), append(mebibytes[i], m)
		}
	}
	fmt.Printf("\n%s\n\n| | Seconds | MiB | Speed against the first | Memory against the first |\n|---|--:|--:|--:|--:|\n", title)
	for i, c := range contenders {
		s, m := median(seconds[i]), median(mebibytes[i])
		fmt.Printf("| %s | %.3f | %.0f | %.2fx | %.2f |\n", c.name, s, m, median(seconds[0])/s, m/median(mebibytes[0]))
	}
}

// measure runs a command once.
func (l *lab) measure(command []string) (seconds, mebibytes float64) {
	start := time.Now()
	output(slices.Concat([]string{"time", "-f", "%M", "-o", l.path("peak")}, command)...)
	seconds = time.Since(start).Seconds()
	peak, err := os.ReadFile(l.path("peak"))
	must(err)
	kibibytes, err := strconv.ParseFloat(strings.TrimSpace(string(peak)), 64)
	must(err)
	return seconds, kibibytes / 1024
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// generate writes an input file, and returns its path.
func (l *lab) generate(name string, write func(w *bufio.Writer)) string {
	f, err := os.Create(l.path(name))
	must(err)
	w := bufio.NewWriter(f)
	write(w)
	must(w.Flush())
	must(f.Close())
	return l.path(name)
}
