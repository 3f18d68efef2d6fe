package publish

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/internal/output"
	"github.com/xrel/xrel/reports"
)

// newTwoTableReport returns a report with the tables first and second, each of one cell.
func newTwoTableReport() *reports.Report {
	r := &reports.Report{Title: "Two tables"}
	for i, name := range []string{"first", "second"} {
		rows := slices.Values([][]reports.Cell{{reports.Int(i + 1)}})
		r.Tables = append(r.Tables, &reports.Table{Name: name, Columns: []reports.Column{{Name: "n", Kind: reports.Count}}, Rows: rows})
	}
	return r
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	requireNoError(t, err)
	return string(content)
}

func TestOptionsCheck(t *testing.T) {
	t.Chdir(t.TempDir())
	createFile(t, "input.csv", "own")
	bothTables := []string{"first", "second"}
	for _, test := range []struct {
		opts     Options
		expected error
	}{
		{Options{}, nil},
		{Options{Paths: []string{"a.CSV", "out/", "{name}.tsv"}}, nil},
		{Options{Paths: []string{"{name}.csv", "out/", "a.json"}, Tables: bothTables}, nil},
		{Options{Paths: []string{"a.docx"}}, ErrUnknownExtension},
		{Options{Paths: []string{"a.csv", "./a.csv"}}, ErrDuplicateOutput},
		{Options{Paths: []string{"out/", "out/report.html"}}, ErrDuplicateOutput},
		{Options{Paths: []string{"a.csv"}, Tables: bothTables}, ErrTooManyTables},
		{Options{Format: reports.JSONL, Tables: bothTables}, ErrTooManyTables},
		{Options{Paths: []string{"input.csv"}, Inputs: []string{"./input.csv"}}, output.ErrIsInput},
	} {
		if err := test.opts.Check(); !errors.Is(err, test.expected) {
			t.Errorf("%+v: the error is %v, expected %v", test.opts, err, test.expected)
		}
	}
}

func TestWriteContextSelectsTablesAndRecordsTheVersion(t *testing.T) {
	t.Chdir(t.TempDir())
	report := newTwoTableReport()
	_, err := WriteContext(t.Context(), report, Options{Paths: []string{"{name}.csv", "page.html"}, Tables: []string{"second"}, Version: "v1.2.3"})
	requireNoError(t, err)
	if readFile(t, "second.csv") != "n\n2\n" || pathExists("first.csv") {
		t.Error("expected only second.csv, with the value 2")
	}
	if !strings.Contains(readFile(t, "page.html"), pageSignature+"v1.2.3") || report.Facts != nil {
		t.Error("expected the version in the page, and not in the caller's report")
	}
}

func TestFailedWriteChangesNoFile(t *testing.T) {
	t.Chdir(t.TempDir())
	createFile(t, "a.csv", "earlier")
	canceled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := WriteContext(canceled, newTwoTableReport(), Options{Paths: []string{"a.csv"}})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v, expected context.Canceled", err)
	}
	err = Write(newTwoTableReport(), []string{"a.csv", "{name}.csv"}, []string{"second.csv"})
	if !errors.Is(err, output.ErrIsInput) {
		t.Errorf("the error is %v, expected ErrIsInput", err)
	}
	if entries, _ := os.ReadDir("."); len(entries) != 1 || readFile(t, "a.csv") != "earlier" {
		t.Errorf("the directory has %v, expected only the earlier a.csv", entries)
	}
}

func TestResultListsStaleFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	requireNoError(t, Write(newTwoTableReport(), []string{"out/"}, nil))
	result, err := WriteContext(t.Context(), newTwoTableReport(), Options{Paths: []string{"out/"}, Tables: []string{"first"}})
	requireNoError(t, err)
	if len(result.Removed) != 1 || !strings.HasSuffix(result.Removed[0], "second.csv") || len(result.ListWarnings()) != 1 {
		t.Errorf("the result is %+v, expected second.csv to be removed", result)
	}
}

func TestPrintSkipsTablesThatAreWrittenToFiles(t *testing.T) {
	for format, expected := range map[reports.Format]string{"": "", reports.CSV: "n\n2\n"} {
		var text strings.Builder
		requireNoError(t, Options{Paths: []string{"a.csv"}, Tables: []string{"second"}, Format: format}.Print(&text, newTwoTableReport()))
		if text.String() != expected {
			t.Errorf("format %q: the output is %q, expected %q", format, &text, expected)
		}
	}
}
