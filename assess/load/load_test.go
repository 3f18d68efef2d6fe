package load_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/load"
	"github.com/xrel/xrel/scales"
)

// writeFiles changes to a new directory that holds the given files.
func writeFiles(t *testing.T, contents map[string]string) {
	t.Chdir(t.TempDir())
	for path, content := range contents {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

func formatJudgments(set *assess.Set) string {
	var judgments []string
	for _, j := range set.All() {
		judgments = append(judgments, j.Assessor.Name+":"+j.Item.Document+"="+set.Label(j.Grade))
	}
	return strings.Join(judgments, " ")
}

func TestAssessorsAreNamedAfterTheirFiles(t *testing.T) {
	writeFiles(t, map[string]string{"all/x/j.qrels": "1 0 a 1\n", "all/y/j.qrels": "1 0 a 0\n", "all/README.md": "# Judgments\n", "z.qrels": "1 0 b 1\n"})
	set, err := load.Judgments([]string{"all", "first=z.qrels", "all/x/j.qrels", "piped=-"}, load.Options{Stdin: strings.NewReader("1 0 c 0\n")})
	if err != nil {
		t.Fatal(err)
	}
	if actual, expected := formatJudgments(set), "x/j:a=1 y/j:a=0 first:b=1 piped:c=0"; actual != expected {
		t.Errorf("judgments %s, expected %s", actual, expected)
	}
}

func TestNamedFileReplacesItsEntryInADirectory(t *testing.T) {
	writeFiles(t, map[string]string{"all/x.qrels": "1 0 a 1\n", "all/y.qrels": "1 0 a 0\n"})
	set, err := load.Judgments([]string{"all", "named=all/y.qrels"}, load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if actual, expected := formatJudgments(set), "x:a=1 named:a=0"; actual != expected {
		t.Errorf("judgments %s, expected %s", actual, expected)
	}
}

func TestGradeMappings(t *testing.T) {
	writeFiles(t, map[string]string{
		"j.qrels": "1 0 a 0\n1 0 b 1\n1 0 c 2\n", "map.csv": "from,to\n0,0\n1,0\n2,1\n",
		"words.csv": "document,assessor,grade\na,j,no\nb,j,a=b\nc,j,\"yes, fully\"\n",
	})
	for _, test := range []struct {
		path    string
		mapping load.GradeMapping
	}{
		{"j.qrels", load.GradeMapping{Target: "cut=2"}},
		{"j.qrels", load.GradeMapping{Target: "map.csv"}},
		{"j.qrels", load.GradeMapping{Table: "map.csv", Target: "binary"}},
		{"j.qrels", load.GradeMapping{Table: "0=0, 1=0, 2=1"}},
		{"words.csv", load.GradeMapping{Rules: []scales.Rule{{From: "no", To: "0"}, {From: "a=b", To: "0"}, {From: "yes, fully", To: "1"}}}},
	} {
		set, err := load.Judgments([]string{test.path}, load.Options{Mapping: test.mapping})
		if err != nil {
			t.Errorf("%+v: %v", test.mapping, err)
			continue
		}
		if actual, expected := formatJudgments(set), "j:a=0 j:b=0 j:c=1"; actual != expected {
			t.Errorf("%+v: judgments %s, expected %s", test.mapping, actual, expected)
		}
	}
	paths, err := load.ListInputs([]string{"j.qrels"}, load.Options{Mapping: load.GradeMapping{Table: "map.csv", Target: "binary"}})
	if err != nil || !slices.Equal(paths, []string{"map.csv", "j.qrels"}) {
		t.Errorf("ListInputs returned %v, %v", paths, err)
	}
}

func TestErrorsAreTyped(t *testing.T) {
	writeFiles(t, map[string]string{"j.qrels": "1 0 a 0\n"})
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, test := range []struct {
		ctx      context.Context
		path     string
		opts     load.Options
		expected error
	}{
		{cancelled, "j.qrels", load.Options{}, context.Canceled},
		{t.Context(), "absent.qrels", load.Options{}, os.ErrNotExist},
		{t.Context(), "j.qrels", load.Options{Build: assess.Options{OutOfScale: assess.SkipOutOfScale}}, load.ErrScaleRequired},
		{t.Context(), "j.qrels", load.Options{Mapping: load.GradeMapping{Table: "0=1", Target: "3-"}}, load.ErrInvalidTargetScale},
	} {
		if _, err := load.JudgmentsContext(test.ctx, []string{test.path}, test.opts); !errors.Is(err, test.expected) {
			t.Errorf("error %v, expected %v", err, test.expected)
		}
	}
}
