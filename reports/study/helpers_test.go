package study_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/reports/study"
)

// The assessors agree on 1 of 2 items in topic 1, and on both in topic 2. Under ann's grades,
// the run good has the relevant document first in each topic, and the run bad second.
var studyFiles = map[string]string{
	"j.csv":         "topic,document,ann,bob\n1,a,1,1\n1,b,0,1\n2,a,1,1\n2,b,0,0\n",
	"runs/good.run": "1 Q0 a 1 2 x\n1 Q0 b 2 1 x\n2 Q0 a 1 2 x\n2 Q0 b 2 1 x\n",
	"runs/bad.run":  "1 Q0 b 1 2 x\n1 Q0 a 2 1 x\n2 Q0 b 1 2 x\n2 Q0 a 2 1 x\n",
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// createFiles changes to a new directory that has studyFiles and files.
func createFiles(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for _, contents := range []map[string]string{studyFiles, files} {
		for path, content := range contents {
			requireNoError(t, os.MkdirAll(filepath.Dir(path), 0o777))
			requireNoError(t, os.WriteFile(path, []byte(content), 0o666))
		}
	}
}

// readConfig reads text as the file study.toml.
func readConfig(t *testing.T, text string, opts study.FileOptions) (study.Config, error) {
	requireNoError(t, os.WriteFile("study.toml", []byte(text), 0o666))
	return study.ReadConfig("study.toml", opts)
}

func buildFromText(t *testing.T, text string) *reports.Report {
	t.Helper()
	config, err := readConfig(t, text, study.FileOptions{})
	requireNoError(t, err)
	report, err := study.BuildReport(t.Context(), config)
	requireNoError(t, err)
	return report
}

// requireRows fails unless each of prefixes starts a row of the named table as CSV.
func requireRows(t *testing.T, report *reports.Report, tableName string, prefixes ...string) {
	t.Helper()
	picked, err := report.Pick([]string{tableName})
	requireNoError(t, err)
	var text strings.Builder
	requireNoError(t, picked.Write(&text, reports.CSV))
	requireLines(t, text.String(), prefixes...)
}

func requireFileLines(t *testing.T, path string, prefixes ...string) {
	t.Helper()
	content, err := os.ReadFile(path)
	requireNoError(t, err)
	requireLines(t, string(content), prefixes...)
}

func requireLines(t *testing.T, text string, prefixes ...string) {
	t.Helper()
	for _, prefix := range prefixes {
		if !slices.ContainsFunc(strings.Split(text, "\n"), func(line string) bool { return strings.HasPrefix(line, prefix) }) {
			t.Errorf("no line starts with %q in:\n%s", prefix, text)
		}
	}
}

func pathExists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
