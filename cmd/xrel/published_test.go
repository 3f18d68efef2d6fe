package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/xrel/xrel/internal/testenv"
)

// row is a row of xrel's JSON: text, numbers and nulls.
type row map[string]any

// tablesOf runs a command line, and returns its tables.
func tablesOf(t *testing.T, args ...string) map[string][]row {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if status := run(t.Context(), append(args, "--format", "json"), nil, &stdout, &stderr); status != 0 {
		t.Fatalf("exit status %d: %s", status, &stderr)
	}
	var report struct{ Tables map[string][]row }
	if err := json.Unmarshal(stdout.Bytes(), &report); err != nil {
		t.Fatal(err)
	}
	return report.Tables
}

// readFields returns the space-separated fields of each line of a data file.
func readFields(t *testing.T, name string) (lines [][]string) {
	t.Helper()
	text, err := os.ReadFile(testenv.Data(t, name))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		lines = append(lines, strings.Fields(line))
	}
	return lines
}

// The figures are those of the LLMJudge benchmark (arXiv 2502.13908).
func TestLLMJudgeFigures(t *testing.T) {
	tables := tablesOf(t, "agree", testenv.Data(t, "llmjudge/human.txt"), testenv.Data(t, "llmjudge/llm"),
		"--reference", "human", "--scale", "0-3", "--out-of-scale", "clamp", "--table", "pairs,cuts")
	got := map[string]string{}
	for _, r := range append(tables["pairs"], tables["cuts"]...) {
		if r["a"] == "human" {
			got[fmt.Sprint(r["b"])] += fmt.Sprintf("%.4f ", r["kappa"])
			if alpha, ok := r["alpha"]; ok {
				got[fmt.Sprint(r["b"])] += fmt.Sprintf("%.4f ", alpha)
			}
		}
	}
	published := readFields(t, "llmjudge/published.tsv")[1:]
	for _, f := range published {
		if want := strings.Join([]string{f[1], f[2], f[5], f[6], f[7], ""}, " "); got[f[0]] != want {
			t.Errorf("%s: got %s, want %s", f[0], got[f[0]], want)
		}
	}
	if len(published) != 14 {
		t.Errorf("compared %d judges, not 14", len(published))
	}
}
