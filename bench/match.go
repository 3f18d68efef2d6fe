package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/xrel/xrel/elements/matcher"
)

func init() { benchmarks["match"] = matching }

const matchPipeline = `
[preprocessor]
clock = "time"
ahead = 1
raise = 2
[[stage]]
mode = "proactive"
active = ["location", "time", "temperature"]
formulas = { location = "2*exp(-d/5000)", time = "c1 > n1u ? 0.1 : 2/(1+gap/60)", temperature = "2/(1+gap/4)" }
[[stage]]
optional = ["body"]
combine = "geometric"
[postprocessor]
cutoff = 0.5
lift = { field = "location", factor = 1.1, within = 2000 }
list = [{ field = "location" }, { field = "time" }]
`

// matching has no peer. It times each context from its last byte to the end of its answer.
func matching(l *lab) {
	const contexts = 100
	random, notes := rand.New(rand.NewPCG(8, 9)), 100_000*l.size
	zipf := rand.NewZipf(random, 1.1, 5, 50_000)
	text := func(n int) string {
		words := make([]string, n)
		for i := range words {
			words[i] = fmt.Sprintf("w%d", zipf.Uint64())
		}
		return strings.Join(words, " ")
	}
	notesPath := l.generate("notes.xml", func(w *bufio.Writer) {
		w.WriteString("<notes>\n")
		for i := range notes {
			opens, low := random.IntN(14), random.IntN(25)
			fmt.Fprintf(w, "<note id=\"n%d\"><location>%.5fN %.5fW</location><time>%02d:00-%02d:30</time><temperature>%d-%d</temperature><season>%d</season><body>%s</body></note>\n",
				i, 50.5+random.Float64()/2, 3.2+random.Float64()/2, opens, opens+1+random.IntN(9), low, low+random.IntN(12), 1+random.IntN(4), text(10+random.IntN(30)))
		}
		w.WriteString("</notes>\n")
	})
	walk := make([]string, contexts+1)
	for i := range walk {
		walk[i] = fmt.Sprintf("<context><location>%.5fN %.5fW</location><time>%d:%02d</time><temperature>%.1f</temperature><season>2</season><body>%s</body></context>\n",
			50.7+float64(i)/2000, 3.5+random.Float64()/2000, 10+i/60, i%60, 18+random.Float64(), text(3))
	}
	walkPath := l.generate("walk.xml", func(w *bufio.Writer) { w.WriteString(strings.Join(walk, "")) })
	pipeline := l.generate("match.toml", func(w *bufio.Writer) { w.WriteString(matchPipeline) })
	const measured = "location,time,temperature,season"
	fmt.Printf("\nMatching %d notes: milliseconds a context\n\n| | First, with reading the notes | Median | 95th percentile |\n|---|--:|--:|--:|\n", notes)
	for _, c := range []contender{
		{"4 measured fields, best 10", []string{"-k", "10", "--active", measured}},
		{"4 measured fields, best 1,000", []string{"--active", measured}},
		{"3 and text, geometric, best 10", []string{"-k", "10", "--optional", "location,time,temperature,body", "--combine", "geometric"}},
		{"a pipeline on those, best 10", []string{"-k", "10", "--pipeline", pipeline}},
	} {
		printLatencies(c.name, streamContexts(exec.Command(l.xrel, slices.Concat([]string{"match", notesPath, "-", "--format", "xml"}, c.command)...), walk))
	}
	printLatencies("library: 4 measured fields, best 1,000", matchInProcess(notesPath, walkPath, measured))
	l.runs = min(l.runs, 3)
	l.race(fmt.Sprintf("Matching %d notes against a file of %d contexts", notes, len(walk)),
		contender{"a run of 1,000 each", []string{l.xrel, "match", notesPath, walkPath, "--active", measured, "--run", l.path("match.run"), "--format", "csv"}})
}

func printLatencies(name string, milliseconds []float64) {
	later := slices.Sorted(slices.Values(milliseconds[1:]))
	fmt.Printf("| %s | %.0f | %.1f | %.1f |\n", name, milliseconds[0], median(later), later[len(later)*95/100])
}

func streamContexts(cmd *exec.Cmd, contexts []string) (milliseconds []float64) {
	in, err := cmd.StdinPipe()
	must(err)
	out, err := cmd.StdoutPipe()
	must(err)
	must(cmd.Start())
	lines := bufio.NewReader(out)
	for _, context := range contexts {
		start := time.Now()
		_, err := io.WriteString(in, context)
		for line := ""; err == nil && line != "  </context>\n"; {
			line, err = lines.ReadString('\n')
		}
		must(err)
		milliseconds = append(milliseconds, 1000*time.Since(start).Seconds())
	}
	must(in.Close())
	must(cmd.Wait())
	return milliseconds
}

func matchInProcess(notesPath, contextsPath, active string) (milliseconds []float64) {
	start := time.Now()
	notes, err := matcher.ReadNotes(context.Background(), notesPath, matcher.ReadOptions{})
	must(err)
	m, err := matcher.New(notes, matcher.Options{K: 1000, Override: matcher.Stage{Active: strings.Split(active, ",")}})
	must(err)
	contexts, err := matcher.Open(context.Background(), contextsPath, matcher.ReadOptions{})
	must(err)
	defer contexts.Close()
	for c, err := contexts.Next(context.Background()); err != io.EOF; c, err = contexts.Next(context.Background()) {
		must(err)
		_, err = m.Match(c)
		must(err)
		milliseconds, start = append(milliseconds, 1000*time.Since(start).Seconds()), time.Now()
	}
	return milliseconds
}
