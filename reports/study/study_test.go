package study_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/reports/publish"
	"github.com/xrel/xrel/reports/study"
)

func newConfig(t *testing.T, outputPaths ...string) study.Config {
	config := study.Config{Judgments: []string{"j.csv"}, Runs: []string{"runs"}, Output: publish.Options{Paths: outputPaths}}
	measures, err := eval.ParseMeasures("RR")
	requireNoError(t, err)
	config.Scoring.Measures = measures
	return config
}

func listPrefixes(report *reports.Report) (prefixes []string) {
	for _, table := range report.Tables {
		prefix, _, _ := strings.Cut(table.Name, "_")
		prefixes = append(prefixes, prefix)
	}
	return slices.Compact(prefixes)
}

func TestAnalysesDefaultToThoseThatTheInputsAllow(t *testing.T) {
	createFiles(t, nil)
	for text, expected := range map[string]string{
		"":                                 "agree profile",
		"only-assessors = 'ann'":           "profile",
		"runs = 'runs/good.run'":           "agree profile eval",
		"runs = 'runs'\nonly-topics = 1":   "agree profile eval",
		"runs = 'runs'\n[groups]\na = 1":   "agree profile eval compare groups",
		"runs = 'runs'\nanalyses = 'eval'": "eval",
	} {
		if actual := strings.Join(listPrefixes(buildFromText(t, judgmentsLine+text)), " "); actual != expected {
			t.Errorf("%q: the sections are %s, expected %s", text, actual, expected)
		}
	}
}

func TestGroupsHaveTheirOwnFigures(t *testing.T) {
	createFiles(t, nil)
	config := newConfig(t)
	config.Groups = []study.Selection{{Name: "first", Patterns: []string{"1"}}, {Name: "second", Patterns: []string{"2"}}}
	report, err := study.BuildReport(t.Context(), config)
	requireNoError(t, err)
	requireRows(t, report, "agree_coefficients", "all,raw,0.75,")
	requireRows(t, report, "groups_coefficients", "first,raw,0.5,", "second,raw,1,")
	requireRows(t, report, "groups_summary", "first,good,RR,1,1,", "second,bad,RR,0.5,1,")
}

func TestInvalidConfigs(t *testing.T) {
	createFiles(t, nil)
	everyone := []study.Selection{{Name: "everyone", Patterns: []string{"*"}}}
	for i, test := range []struct {
		modify   func(*study.Config)
		expected error
	}{
		{func(c *study.Config) { c.Judgments = nil }, study.ErrNoJudgments},
		{func(c *study.Config) { c.Runs = nil }, study.ErrNoRuns},
		{func(c *study.Config) { c.Sets, c.Assessor = everyone, "ann" }, study.ErrAssessorWithSets},
		{func(c *study.Config) { c.Sets = everyone }, study.ErrOverlappingSet},
		{func(c *study.Config) { c.Groups = slices.Repeat(everyone, 2) }, study.ErrInvalidValue},
		{func(c *study.Config) { c.Analyses = []study.Analysis{"agreement"} }, study.ErrInvalidValue},
		{func(c *study.Config) { c.Split, c.Output.Format = study.ByTopic, reports.JSON }, study.ErrSplitWithoutFiles},
		{func(c *study.Config) { c.Output.Paths = []string{"runs/out/"} }, study.ErrOutputInInputs},
		{func(c *study.Config) { c.Output.Tables = []string{"absent"} }, publish.ErrUnknownTable},
	} {
		config := newConfig(t, "out.md")
		test.modify(&config)
		if _, err := study.WriteReport(t.Context(), config); !errors.Is(err, test.expected) || pathExists("out.md") {
			t.Errorf("case %d: the error is %v, expected %v and no file", i, err, test.expected)
		}
	}
}

func TestSplitWritesAReportForEachPart(t *testing.T) {
	createFiles(t, nil)
	config := newConfig(t, "out/{name}.csv")
	config.Split = study.ByTopic
	result, err := study.WriteReport(t.Context(), config)
	requireNoError(t, err)
	if result.Report != nil || len(result.Output.Paths) != 2 {
		t.Errorf("unexpected result %+v", result)
	}
	requireFileLines(t, "out/1/agree_coefficients.csv", "all,raw,0.5,")
	requireFileLines(t, "out/2/agree_coefficients.csv", "all,raw,1,")

	config.Split = study.ByAssessor
	_, err = study.WriteReport(t.Context(), config)
	requireNoError(t, err)
	requireFileLines(t, "out/ann/eval_summary.csv", "bad,RR,0.5,")
	requireFileLines(t, "out/bob/eval_summary.csv", "bad,RR,0.75,")
}

func TestFailedPartLeavesNoFile(t *testing.T) {
	createFiles(t, map[string]string{"j.csv": "topic,document,ann,bob\n1,a,1,\n1,b,,0\n2,a,1,0\n"})
	config := newConfig(t, "out/report.md")
	config.Split, config.Sets = study.ByTopic, []study.Selection{{Name: "everyone", Patterns: []string{"*"}}}
	_, err := study.WriteReport(t.Context(), config)
	splitErr, ok := errors.AsType[*study.SplitError](err)
	if !ok || splitErr.ReportCount != 2 || len(splitErr.Errors) != 1 || !errors.Is(splitErr.Errors[0], eval.ErrTwoGrades) {
		t.Fatalf("the error is %#v, expected a SplitError for topic 2", err)
	}
	if pathExists("out/1/report.md") {
		t.Error("the report of topic 1 was written")
	}
}

func TestCanceledContextWritesNothing(t *testing.T) {
	createFiles(t, nil)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := study.WriteReport(ctx, newConfig(t, "out.md")); !errors.Is(err, context.Canceled) || pathExists("out.md") {
		t.Errorf("the error is %v, expected context.Canceled and no file", err)
	}
}

func TestDocsIsANameOnACluster(t *testing.T) {
	createFiles(t, nil)
	base := study.Config{DataDirectory: "runs"}
	base.Documents.ClusterURLs = "unused"
	config, err := readConfig(t, "judgments = '../j.csv'\ndocs = 'articles'", study.FileOptions{Base: base})
	requireNoError(t, err)
	if expected := []string{"articles"}; !slices.Equal(config.Documents.Paths, expected) {
		t.Errorf("the paths are %v, expected %v", config.Documents.Paths, expected)
	}
}

func TestBatchContinuesAfterAFailure(t *testing.T) {
	createFiles(t, map[string]string{
		"k.csv":     studyFiles["j.csv"],
		"typo.toml": "judgment = 'j.csv'",
		"a.toml":    "judgments = 'k.csv'\noutputs = 'same.md'",
		"b.toml":    judgmentsLine + "outputs = 'same.md'",
		"c.toml":    judgmentsLine + "outputs = 'k.csv'",
		"d.toml":    judgmentsLine + "outputs = 'd.md'",
	})
	var outcomes []string
	err := study.WriteReports(t.Context(), []string{"typo.toml", "a.toml", "b.toml", "c.toml", "d.toml"}, study.FileOptions{}, func(outcome study.Outcome) error {
		if outcome.Err == nil {
			outcomes = append(outcomes, outcome.Result.Title)
		}
		return outcome.Err
	})
	batchErr, ok := errors.AsType[*study.BatchError](err)
	if !ok || !slices.Equal(outcomes, []string{"a", "d"}) {
		t.Fatalf("the error is %v and the written studies are %v, expected a and d", err, outcomes)
	}
	requireLines(t, errors.Join(batchErr.Errors...).Error(), "typo.toml:1: unknown key", "b.toml: same.md is also an output of a.toml", "c.toml: k.csv is also an input")
	requireFileLines(t, "k.csv", "topic,document,ann,bob")
}

func TestBatchGivesEachStudyASubdirectoryOfSharedOutputs(t *testing.T) {
	createFiles(t, map[string]string{"a.toml": judgmentsLine, "b.toml": judgmentsLine + "outputs = 'own.md'"})
	opts := study.FileOptions{Base: study.Config{Output: publish.Options{Paths: []string{"out/r.md"}}}, Overridden: []string{"outputs"}}
	requireNoError(t, study.WriteReports(t.Context(), []string{"a.toml", "b.toml"}, opts, nil))
	if !pathExists("out/a/r.md") || !pathExists("out/b/r.md") || pathExists("own.md") {
		t.Error("expected out/a/r.md and out/b/r.md, and no own.md")
	}
}
