package main

import (
	"bufio"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"
	"strings"
)

func init() { benchmarks["reading"] = benchmarkReading }

// benchmarkReading times reading judgments and counting them by assessor.
func benchmarkReading(l *lab) {
	const script = "bench/peers/reading.py"
	itemCount := 200_000 * l.size
	csvPath := l.generate("judgments.csv", func(w *bufio.Writer) { writeJudgments(w, itemCount, false, true) })
	parquetPath, jsonlPath := l.path("judgments.parquet"), l.path("judgments.jsonl")
	output("python3", script, "convert", csvPath, parquetPath, jsonlPath)
	labelStudioPath := l.generate("label-studio.json", func(w *bufio.Writer) { writeLabelStudioTasks(w, itemCount) })
	for _, format := range []struct {
		name, path string
		peerModes  []string
	}{
		{"Parquet", parquetPath, []string{"parquet"}},
		{"JSON Lines", jsonlPath, []string{"jsonl-pyarrow", "jsonl"}},
		{"Label Studio JSON", labelStudioPath, []string{"label-studio"}},
	} {
		xrel := []string{l.xrel, "agree", format.path, "--show-input", "--table", "assessors", "--format", "csv"}
		_, counts, _ := strings.Cut(output(xrel...), "\n")
		var contenders []contender
		for _, mode := range format.peerModes {
			peer := []string{"python3", script, mode, format.path}
			if !slices.Equal(slices.Sorted(strings.Lines(counts)), slices.Sorted(strings.Lines(output(peer...)))) {
				log.Fatalf("%s: xrel's counts differ from those of pandas in the mode %s", format.name, mode)
			}
			contenders = append(contenders, contender{"pandas (" + mode + ")", peer})
		}
		l.race(fmt.Sprintf("Reading %dM judgments as %s", l.size, format.name), append(contenders, contender{"xrel", xrel})...)
	}
}

// writeLabelStudioTasks writes an export in which 5 of 50 annotators choose a grade for each task.
func writeLabelStudioTasks(w *bufio.Writer, taskCount int) {
	random := rand.New(rand.NewPCG(1, 2))
	for task, separator := 0, "["; task < taskCount; task, separator = task+1, "," {
		fmt.Fprintf(w, `%s{"id":%d,"annotations":[`, separator, task+1)
		for index, annotator := range random.Perm(50)[:5] {
			if index > 0 {
				w.WriteByte(',')
			}
			fmt.Fprintf(w, `{"id":%d,"completed_by":%d,"result":[{"value":{"choices":["%d"]},"from_name":"relevance","to_name":"text","type":"choices"}],`+
				`"was_cancelled":false,"created_at":"2026-03-01T10:00:00Z","lead_time":%.1f}`, 5*task+index+1, annotator+1, random.IntN(4), 60*random.Float64())
		}
		fmt.Fprintf(w, `],"predictions":[],"data":{"text":"Passage %d"},"total_annotations":5,"project":1}`, task)
	}
	w.WriteString("]\n")
}
