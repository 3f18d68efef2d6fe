package study_test

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/assess/formats"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/reports/study"
	"github.com/xrel/xrel/scales"
)

const judgmentsLine = "judgments = 'j.csv'\n"

func TestKeysAreDecodedIntoFields(t *testing.T) {
	createFiles(t, nil)
	getRules := func(c study.Config) any { return c.Load.Mapping.Rules }
	getColumns := func(c study.Config) any { return c.Load.Read.Columns }
	getTopics := func(c study.Config) any { return c.Load.Build.Only.Topics }
	getUnjudged := func(c study.Config) any { return c.Load.Build.Unjudged }
	getGroups := func(c study.Config) any { return c.Groups }
	for _, test := range []struct {
		text     string
		getField func(study.Config) any
		expected any
	}{
		{"[map]\n'yes, fully' = '1'\n'>=2' = 'a=b'\nno = 0", getRules, []scales.Rule{{From: "yes, fully", To: "1"}, {From: ">=2", To: "a=b"}, {From: "no", To: "0"}}},
		{"map = ['0=no,1=no', 'yes, fully=yes']", getRules, []scales.Rule{{From: "0", To: "no"}, {From: "1", To: "no"}, {From: "yes, fully", To: "yes"}}},
		{"map = '0=no,1=yes'", func(c study.Config) any { return c.Load.Mapping.Table }, "0=no,1=yes"},
		{"[columns]\ngrade = 'Grade (0=no, 1=yes)'\ntopic = 2", getColumns, []formats.Column{{Field: formats.Grade, Header: "Grade (0=no, 1=yes)"}, {Field: formats.Topic, Header: "2"}}},
		{"columns = 'grade=4, topic=T'", getColumns, []formats.Column{{Field: formats.Grade, Header: "4"}, {Field: formats.Topic, Header: "T"}}},
		{"columns = ['grade=Last, first']", getColumns, []formats.Column{{Field: formats.Grade, Header: "Last, first"}}},
		{"only-topics = '1, 2'", getTopics, []string{"1", "2"}},
		{"ONLY_Topics = [1, 'a, b', 'x=y']", getTopics, []string{"1", "a, b", "x=y"}},
		{"unjudged = ['-1,-2', 'no, cannot say']", getUnjudged, []string{"-1", "-2", "no, cannot say"}},
		{"[groups]\nb = '1, 2'\na = ['x, y']", getGroups, []study.Selection{{Name: "b", Patterns: []string{"1", "2"}}, {Name: "a", Patterns: []string{"x, y"}}}},
		{"[group]\norder = 1", getGroups, []study.Selection{{Name: "order", Patterns: []string{"1"}}}},
		{"analyses = 'Agree, profile'", func(c study.Config) any { return c.Analyses }, []study.Analysis{study.Agreement, study.Profile}},
		{"title = 2004", func(c study.Config) any { return c.Title }, "2004"},
		{"bootstrap = '200'", func(c study.Config) any { return c.Agreement.Bootstrap }, 200},
		{"shared-only = false", func(c study.Config) any { return c.Agreement.IncludeUnpaired }, true},
		{"order = 'RANK'", func(c study.Config) any { return c.Scoring.Read.Order }, runs.ByRank},
		{"measure = ['AP,RR', 'P@2']", func(c study.Config) any { return len(c.Scoring.Measures) }, 3},
		{"[outputs]", func(c study.Config) any { return len(c.Output.Paths) }, 0},
	} {
		config, err := readConfig(t, judgmentsLine+test.text, study.FileOptions{})
		if err != nil {
			t.Errorf("%s: %v", test.text, err)
			continue
		}
		if actual := test.getField(config); !reflect.DeepEqual(actual, test.expected) {
			t.Errorf("%s: the field is %v, expected %v", test.text, actual, test.expected)
		}
	}
}

func TestErrorsHaveTheirLine(t *testing.T) {
	createFiles(t, nil)
	for text, expected := range map[string]string{
		"\nrefrence = 'ann'":              `:3: unknown key "refrence": did you mean reference?`,
		"mesure = 'AP'":                   `:2: unknown key "mesure": did you mean measures?`,
		"boot = 100":                      `:2: unknown key "boot": did you mean bootstrap?`,
		"colour = 'red'":                  `:2: unknown key "colour"`,
		"bootstrap = 'many'":              `:2: bootstrap cannot be "many": use an integer`,
		"alpha = 0":                       `:2: alpha cannot be "0"`,
		"missing = 'drop'":                `:2: missing cannot be "drop": use one of skip, zero`,
		"runs = []":                       ":2: runs is an empty list",
		"runs = 'a.run, b.run'":           `:2: no file matches "a.run, b.run" in the directory .: a list is written`,
		"title = [['a']]":                 ":2: title takes text, numbers or a list of them",
		"scale = [' ', ',']":              `:2: scale cannot be`,
		"[title]\nx = 1":                  ":2: title takes a value or a list, not a table",
		"groups = 'a=1'":                  ":2: groups is a table",
		"[groups]\na = ' , '":             ":3: groups.a is empty",
		"[groups]\na = 1\nruns = 'runs'":  ":4: runs stands in the table [groups]",
		"[sets]\na = 1\norder = 'rank'":   ":4: order stands in the table [sets]",
		"[columns]\ntopic = 1\nshade = 2": `:4: columns.shade cannot be "2": there is no field "shade"`,
		"measures = 'AP'\nMeasure = 'RR'": ":3: Measure repeats the key measures",
		"version = 2":                     ":2: this xrel reads study files of version 1, not 2",
		"engine = 'x'":                    ":2: a study file cannot set engine",
		"[study]\njudgments = 'j.csv'":    ":2: the keys of a study stand in no table",
	} {
		_, err := readConfig(t, judgmentsLine+text, study.FileOptions{})
		if err == nil || !strings.HasPrefix(err.Error(), "study.toml"+expected) {
			t.Errorf("%q: the error is %v, expected study.toml%s", text, err, expected)
		}
	}
	if _, err := readConfig(t, "colour = 'red'", study.FileOptions{}); !errors.Is(err, study.ErrUnknownKey) {
		t.Errorf("the error is %v, expected ErrUnknownKey", err)
	}
}

func TestOverriddenKeysKeepTheBaseValue(t *testing.T) {
	createFiles(t, nil)
	base := study.Config{Title: "Base", Assessor: "bob", Groups: []study.Selection{{Name: "base", Patterns: []string{"2"}}}}
	config, err := readConfig(t, judgmentsLine+"title = 'File'\nruns = 'absent'\n[groups]\nfile = 1", study.FileOptions{Base: base, Overridden: []string{"group", "runs"}})
	requireNoError(t, err)
	if config.Title != "File" || config.Assessor != "bob" || config.Runs != nil || !reflect.DeepEqual(config.Groups, base.Groups) {
		t.Errorf("unexpected config %+v", config)
	}
}

func TestPathsAreResolved(t *testing.T) {
	createFiles(t, map[string]string{
		"s/study.toml": "judgments = 'u*'\noutputs = 'out/'\nmap = 'map.csv'\n[assessors]\n'a=b, c' = 'u2.csv'",
		"d[1]/u10.csv": "", "d[1]/u2.csv": "", "d[1]/u.toml": "", "d[1]/map.csv": "",
	})
	config, err := study.ReadConfig(filepath.FromSlash("s/study.toml"), study.FileOptions{Base: study.Config{DataDirectory: "d[1]"}})
	requireNoError(t, err)
	actual := filepath.ToSlash(strings.Join(slices.Concat(config.Judgments, config.Output.Paths, []string{config.Load.Mapping.Table}), "|"))
	if expected := "d[1]/u2.csv|d[1]/u10.csv|a=b, c=d[1]/u2.csv|s/out/|d[1]/map.csv"; actual != expected {
		t.Errorf("the paths are %s, expected %s", actual, expected)
	}
}

func TestCommasInGradesHeadersAndNames(t *testing.T) {
	createFiles(t, map[string]string{"words.csv": `document,"Who, exactly","Grade (a=b, c)"
a,"Doe, A","yes, fully"
a,"Roe, B","yes, partly"
a,cy,no
b,"Doe, A",no
b,"Roe, B","yes, fully"
`})
	const text = `judgments = "words.csv"
scale = ["no", "yes, partly", "yes, fully"]
to-scale = ["no", "yes, some"]
only-assessors = ["Doe, A", "Roe, B"]
[columns]
assessor = "Who, exactly"
grade = "Grade (a=b, c)"
[map]
no = "no"
"yes, partly" = "yes, some"
"yes, fully" = "yes, some"`
	requireRows(t, buildFromText(t, text), "agree_coefficients", "all,raw,0.5,")
}

func TestCommasInsideElementsStillSeparateNames(t *testing.T) {
	createFiles(t, map[string]string{"words.csv": "document,ann,bob,cy\na,low,low,mid\nb,mid,high,mid\n"})
	report := buildFromText(t, "judgments = 'words.csv'\nscale = ['low,mid', 'high']\nonly-assessors = ['ann, bob']")
	requireRows(t, report, "agree_coefficients", "all,raw,0.5,")
	report = buildFromText(t, judgmentsLine+"[columns]\nassessor = 'ann,assessor=bob'\n[map]\n0 = 'no,1=yes'")
	requireRows(t, report, "agree_coefficients", "all,raw,0.75,")
}

func FuzzReadConfig(f *testing.F) {
	f.Add("scale = ['a,b', 1]\nto-scale = [',', '']\nmap = ['=']\n[columns]\ngrade = [1]\n[groups]\norder = 'x'\n")
	f.Add("analyses = ''\ninclude = ['inferred']\nunjudged = [-1]\nroles = {user = ['u*']}\nseed = 0\n")
	path := filepath.Join(f.TempDir(), "study.toml")
	opts := study.FileOptions{Base: study.Config{Judgments: []string{"j.csv"}}, Overridden: []string{"judgments", "assessors", "runs", "docs"}}
	f.Fuzz(func(t *testing.T, text string) {
		requireNoError(t, os.WriteFile(path, []byte(text), 0o666))
		if _, err := study.ReadConfig(path, opts); err != nil && !strings.Contains(err.Error(), path) {
			t.Errorf("the error %q does not name the file", err)
		}
	})
}
