package main

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/internal/testenv"
)

func stdoutOf(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if status := run(t.Context(), args, nil, &stdout, &stderr); status != 0 {
		t.Fatalf("%v: exit status %d: %s", args, status, &stderr)
	}
	return stdout.String()
}

func TestTrecEvalsOwnCases(t *testing.T) {
	cases := readFields(t, "trec-eval/CASES.tsv")[1:]
	t.Chdir(testenv.Data(t, "trec-eval"))
	for _, c := range cases {
		want, err := os.ReadFile(c[len(c)-1])
		if err != nil || stdoutOf(t, append([]string{"trec-eval"}, c[:len(c)-1]...)...) != string(want) {
			t.Errorf("%v: the output differs (%v)", c, err)
		}
	}
	if len(cases) != 9 {
		t.Errorf("ran %d cases, not 9", len(cases))
	}
}

// randomExperiment has tied scores, spam, unjudged results, topics on one side only and
// lines in any order. Its scores are exact in single precision.
func randomExperiment(t *testing.T, random *rand.Rand) (qrelsPath, runPath string) {
	var qrels, results []string
	for topic := range 12 {
		for i, doc := range random.Perm(60)[:1+random.IntN(40)] {
			if grade := max(-1, random.IntN(2+topic%5)-random.IntN(2)); topic > 0 {
				qrels = append(qrels, fmt.Sprintf("%d 0 d%d %d\n", topic, doc, max(grade, -min(i, 1))))
			}
		}
		for _, doc := range random.Perm(60)[:1+random.IntN(59)] {
			if topic != 1 {
				results = append(results, fmt.Sprintf("%d Q0 d%d 1 %g random\n", topic, doc, float64(random.IntN(40)-10)/4))
			}
		}
	}
	random.Shuffle(len(results), func(i, j int) { results[i], results[j] = results[j], results[i] })
	qrelsPath, runPath = filepath.Join(t.TempDir(), "qrels"), filepath.Join(t.TempDir(), "run")
	if err := errors.Join(os.WriteFile(qrelsPath, []byte(strings.Join(qrels, "")), 0o666), os.WriteFile(runPath, []byte(strings.Join(results, "")), 0o666)); err != nil {
		t.Fatal(err)
	}
	return qrelsPath, runPath
}

func TestAgainstTrecEval9(t *testing.T) {
	peer, err := exec.LookPath("trec_eval")
	if err != nil {
		t.Skip("trec_eval 9.0.8 is not installed")
	}
	// Version 10 rounds the levels of recall differently.
	changed := regexp.MustCompile(`^(iprec_at_recall|11pt_avg)`)
	compared := 0
	for seed := range uint64(40) {
		qrels, results := randomExperiment(t, rand.New(rand.NewPCG(seed, 1)))
		args := append(strings.Fields("-q -m all_trec "+[]string{"", "-l2", "-M10", "-J"}[seed%4]), qrels, results)
		theirs, err := exec.Command(peer, args...).Output()
		if err != nil {
			t.Fatal(args, err)
		}
		ours := stdoutOf(t, append([]string{"trec-eval"}, args...)...)
		for line := range strings.Lines(string(theirs)) {
			if compared++; !changed.MatchString(line) && !strings.Contains(line, "nan") && !strings.Contains(ours, line) {
				t.Errorf("seed %d, %v: we lack %q", seed, args[:len(args)-2], line)
			}
		}
	}
	if compared < 30_000 {
		t.Errorf("compared only %d lines", compared)
	}
}

func TestEvalAgainstTrecEval9(t *testing.T) {
	peer, err := exec.LookPath("trec_eval")
	if err != nil {
		t.Skip("trec_eval 9.0.8 is not installed")
	}
	names := strings.Fields("map map_cut_10 P_5 recall_10 Rprec recip_rank bpref infAP ndcg ndcg_cut_10 success_5 set_P set_recall")
	comparedCount := 0
	for seed := range uint64(20) {
		qrels, results := randomExperiment(t, rand.New(rand.NewPCG(seed, 2)))
		actual := map[string]float64{}
		for _, row := range tablesOf(t, "eval", qrels, results, "--missing", "skip", "--table", "topics", "-m", strings.Join(names, " "))["topics"] {
			actual[fmt.Sprint(row["measure"], " ", row["topic"])] = row["value"].(float64)
		}
		output, err := exec.Command(peer, "-q", "-m", "all_trec", qrels, results).Output()
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(output)) {
			fields := strings.Fields(line)
			value, ok := actual[fields[0]+" "+fields[1]]
			if !ok {
				continue
			}
			comparedCount++
			if expected, _ := strconv.ParseFloat(fields[2], 64); math.Abs(value-expected) > 0.000051 {
				t.Errorf("seed %d: %v, but eval gives %v", seed, fields, value)
			}
		}
	}
	if expected := 20 * 10 * len(names); comparedCount != expected {
		t.Errorf("compared %d values, expected %d", comparedCount, expected)
	}
}

// singlePrecision copies a run with its scores rounded as trec_eval 9 holds them.
func singlePrecision(t *testing.T, path, dir string) {
	r, err := runs.Read(t.Context(), path, runs.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var text bytes.Buffer
	for _, topic := range r.Topics {
		for _, result := range topic.Results {
			fmt.Fprintln(&text, topic.ID, "Q0", result.Document, 1, float64(float32(result.Score)), "x")
		}
	}
	if err := os.WriteFile(filepath.Join(dir, strings.TrimSuffix(filepath.Base(path), ".gz")+".run"), text.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
}

// The figures are NIST's for the TREC 2019 Deep Learning track.
func TestDL19Figures(t *testing.T) {
	ours := map[string]string{"map": "AP(rel=2)", "bpref": "Bpref(rel=2)", "recip_rank": "RR(rel=2)", "ndcg": "ndcg"}
	for _, k := range []string{"10", "100", "1000"} {
		ours["P_"+k], ours["recall_"+k], ours["ndcg_cut_"+k] = "P(rel=2)@"+k, "R(rel=2)@"+k, "ndcg_cut_"+k
	}
	published := readFields(t, "dl19/published.tsv")
	misses := func(runs string) (missed []string) {
		got := map[string]float64{}
		for _, r := range tablesOf(t, "eval", testenv.Data(t, "dl19/nist.qrels"), runs, "--table", "summary", "-m", strings.Join(slices.Collect(maps.Values(ours)), " "))["summary"] {
			got[fmt.Sprint(r["run"], r["measure"])] = r["value"].(float64)
		}
		for _, f := range published {
			if value := fmt.Sprintf("%.4f", got[f[0]+ours[f[1]]]); value != f[2] {
				missed = append(missed, fmt.Sprint(f, value))
			}
		}
		return missed
	}
	paths, _ := filepath.Glob(testenv.Data(t, "dl19/runs") + "/*")
	rounded := t.TempDir()
	for _, path := range paths {
		singlePrecision(t, path, rounded)
	}
	if missed := misses(rounded); missed != nil || len(published) != 19*13 {
		t.Errorf("of %d figures, these differ in single precision: %v", len(published), missed)
	}
	moved := misses(testenv.Data(t, "dl19/runs"))
	if t.Logf("double precision moves: %v", moved); len(moved) > 5 {
		t.Errorf("double precision moves %d figures", len(moved))
	}
}

// The figures are the output of inex_eval 3.1.
func TestINEX2010Figures(t *testing.T) {
	for _, c := range []struct{ mode, run, parameters string }{
		{"f", "focused", ""}, {"t", "overlapping", ""}, {"r", "grouped", "(doc=f)"}, {"i", "grouped", "(doc=t2i)"}, {"b", "bep", "(doc=bep)"},
	} {
		ours := map[string]string{"AiP": "MAiP", "iP[0.00]": "iP@0", "iP[0.01]": "iP@0.01", "iP[0.10]": "iP@0.1"}
		if c.parameters != "" {
			ours = map[string]string{"AgP": "MAgP" + c.parameters, "gP[5]": "gP" + c.parameters + "@5", "gP[50]": "gP" + c.parameters + "@50"}
		}
		got := map[string]float64{}
		for _, r := range tablesOf(t, "eval", testenv.Data(t, "inex2010/inex2010.qrels"), testenv.Data(t, "inex2010/2010-"+c.run+".run"),
			"--missing", "skip", "--table", "topics", "-m", strings.Join(slices.Collect(maps.Values(ours)), " "))["topics"] {
			got[fmt.Sprint(r["measure"], r["topic"])] = r["value"].(float64)
		}
		compared := 0
		for _, f := range readFields(t, "inex2010/expected-"+c.mode+"-"+c.run+".txt") {
			if len(f) == 3 && ours[f[0]] != "" && f[1] != "all" {
				want, _ := strconv.ParseFloat(f[2], 64)
				if compared++; math.Abs(got[ours[f[0]]+f[1]]-want) > 1e-9 {
					t.Errorf("mode %s: %v, got %v", c.mode, f, got[ours[f[0]]+f[1]])
				}
			}
		}
		if compared != len(got) {
			t.Errorf("mode %s: compared %d of %d values", c.mode, compared, len(got))
		}
	}
}
