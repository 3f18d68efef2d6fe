package convert_test

import (
	"context"
	"errors"
	"log"
	"os"
	"strings"
	"testing"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/formats"
	"github.com/xrel/xrel/assess/load"
	"github.com/xrel/xrel/internal/output"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/reports/convert"
	"github.com/xrel/xrel/reports/publish"
)

func ExampleWriteJudgments() {
	table := strings.NewReader("topic,document,grade\n1,a,2\n1,b,0\n")
	set, err := load.Judgments([]string{"-"}, load.Options{Stdin: table})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := convert.WriteJudgments(context.Background(), set, convert.Options{Writer: os.Stdout, Target: formats.ToQrels}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 1 0 a 2
	// 1 0 b 0
}

// loadTable also changes to an empty directory.
func loadTable(t *testing.T, table string) *assess.Set {
	t.Chdir(t.TempDir())
	set, err := load.Judgments([]string{"-"}, load.Options{Stdin: strings.NewReader(table), Read: formats.Options{KeepExtras: true}})
	if err != nil {
		t.Fatal(err)
	}
	return set
}

const twoAssessors = "topic,document,ann,bob\n1,a,1,0\n"

func checkFile(t *testing.T, path, expected string) {
	t.Helper()
	if content, err := os.ReadFile(path); !strings.Contains(string(content), expected) {
		t.Errorf("%s has %q (%v), expected %q in it", path, content, err, expected)
	}
}

func TestExtensionsImplyTheForm(t *testing.T) {
	set := loadTable(t, "topic,document,assessor,grade,comment\n1,a,ann,1,unsure\n")
	warnings, err := convert.WriteJudgments(t.Context(), set, convert.Options{Output: publish.Options{Paths: []string{"a.QRELS", "a.csv"}}})
	if err != nil {
		t.Fatal(err)
	}
	checkFile(t, "a.QRELS", "1 0 a 1\n")
	checkFile(t, "a.csv", "unsure")
	if len(warnings) != len(set.Warnings)+1 || !strings.Contains(warnings[len(warnings)-1].Message, "comment") {
		t.Errorf("the warnings are %v, expected one more, about the comments", warnings)
	}
}

func TestDirectoryGetsAFileForEachAssessor(t *testing.T) {
	set := loadTable(t, twoAssessors)
	if _, err := convert.WriteJudgments(t.Context(), set, convert.Options{Target: formats.ToQrels, Output: publish.Options{Paths: []string{"out"}}}); err != nil {
		t.Fatal(err)
	}
	checkFile(t, "out/ann.qrels", "1 0 a 1\n")
	checkFile(t, "out/bob.qrels", "1 0 a 0\n")
}

func TestErrorsLeaveNoFile(t *testing.T) {
	set := loadTable(t, twoAssessors)
	for _, test := range []struct {
		target   formats.Target
		output   publish.Options
		expected error
	}{
		{"", publish.Options{Paths: []string{"a.csv", "a.qrels"}}, convert.ErrSeveralQrelsFiles},
		{"", publish.Options{Paths: []string{"a.txt"}}, convert.ErrAmbiguousExtension},
		{"", publish.Options{Paths: []string{"a.qrels"}, Inputs: []string{"a.qrels"}}, output.ErrIsInput},
		{"", publish.Options{Paths: []string{"a.csv"}, Tables: []string{"absent"}}, publish.ErrUnknownTable},
		{formats.ToQrels, publish.Options{Paths: []string{"a.xlsx"}}, convert.ErrTargetMismatch},
		{formats.ToQrels, publish.Options{Format: reports.JSON}, convert.ErrFormatConflict},
	} {
		_, err := convert.WriteJudgments(t.Context(), set, convert.Options{Target: test.target, Output: test.output})
		if entries, _ := os.ReadDir("."); !errors.Is(err, test.expected) || len(entries) > 0 {
			t.Errorf("%+v: the error is %v and the files are %v, expected %v and none", test.output, err, entries, test.expected)
		}
	}
}
