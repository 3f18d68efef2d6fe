package main

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/assess/compare"
	"github.com/xrel/xrel/reports/publish"
	"github.com/xrel/xrel/reports/study"
)

func newReportFlags() (*reportFlags, *pflag.FlagSet) {
	flags, cmd := &reportFlags{}, &cobra.Command{}
	flags.declare(cmd)
	return flags, cmd.Flags()
}

// readStudyLine reads a study file with one line, over the defaults of the flags.
func readStudyLine(t *testing.T, line string) (study.Config, error) {
	succeeds(t, os.WriteFile("study.toml", []byte(line), 0o666))
	defaults, _ := newReportFlags()
	base := defaults.getConfig(&app{})
	base.Judgments = []string{"j.csv"}
	return study.ReadConfig("study.toml", study.FileOptions{Base: base})
}

func TestEveryReportFlagHasAKey(t *testing.T) {
	t.Chdir(t.TempDir())
	_, flags := newReportFlags()
	flags.VisitAll(func(flag *pflag.Flag) {
		_, err := readStudyLine(t, flag.Name+" = 1")
		if errors.Is(err, study.ErrUnknownKey) || errors.Is(err, study.ErrMisspelledKey) {
			t.Errorf("--%s has no key: %v", flag.Name, err)
		}
		if isReserved := slices.Contains([]string{"data", "engine", "format"}, flag.Name); errors.Is(err, study.ErrReservedKey) != isReserved {
			t.Errorf("--%s: the error is %v, expected the key to be reserved: %t", flag.Name, err, isReserved)
		}
	})
	for _, key := range study.ListKeys() {
		hasFlag := flags.Lookup(key) != nil || flags.Lookup(strings.TrimSuffix(key, "s")) != nil
		if !hasFlag && key != "judgments" && key != "version" {
			t.Errorf("the key %s has no flag", key)
		}
	}
}

// Flags with a fixed list of values are tried with each of them.
func TestKeysAndFlagsGiveTheSameConfig(t *testing.T) {
	t.Chdir(t.TempDir())
	succeeds(t, os.WriteFile("file", nil, 0o666))
	values := map[string]string{
		"title": "T", "analyses": "agree,eval", "reference": "ann", "include": "inferred,consensus,models", "epsilon": "0.15", "shared-only": "false",
		"bootstrap": "200", "seed": "0", "versus": "cut=2", "disputes": "7", "runs": "file", "assessor": "ann", "baseline": "b",
		"alpha": "0.1", "top": "3", "resamples": "500", "permute-assessors": "100", "hold-out-reference": "true", "ceiling": "true", "docs": "file", "record": "r", "id": "@id", "path-ids": "true", "doc-columns": "id=k,text=2",
		"output": "a.csv", "table": "a,b", "scale": "es", "unjudged": "-1,x", "to-scale": "five", "map": "0=a,1=b",
		"only-topics": "1,2", "only-assessors": "a,b", "only-tags": "p,q", "ignore-identical-ids": "true", "run-columns": "score=4", "columns": "grade=4,topic=T", "no-header": "true",
		"sheet": "s", "encoding": "windows-1252", "group": "a=1,2", "set": "a=x,y", "role": "user=u*,v*", "measure": "AP,P@5",
	}
	_, allFlags := newReportFlags()
	allFlags.VisitAll(func(flag *pflag.Flag) {
		options := []string{values[flag.Name]}
		if choice, ok := flag.Value.(interface{ ListWords() []string }); ok {
			options = choice.ListWords()
		}
		for _, value := range options {
			line := flag.Name + " = '" + value + "'"
			if name, patterns, _ := strings.Cut(value, "="); slices.Contains([]string{"group", "set", "role"}, flag.Name) {
				line = flag.Name + "." + name + " = '" + patterns + "'"
			}
			fromKey, err := readStudyLine(t, line)
			if errors.Is(err, study.ErrReservedKey) {
				return
			}
			given, flags := newReportFlags()
			if err := errors.Join(err, flags.Set(flag.Name, value)); err != nil || value == "" {
				t.Fatalf("--%s needs a valid value in this test, and has %q: %v", flag.Name, value, err)
			}
			fromFlag := given.getConfig(&app{})
			fromFlag.Judgments, fromFlag.File, fromFlag.DataDirectory = fromKey.Judgments, "study.toml", "."
			if !reflect.DeepEqual(normalizeConfig(fromKey), normalizeConfig(fromFlag)) {
				t.Errorf("%s gives\n%+v\nand the flag gives\n%+v", line, fromKey, fromFlag)
			}
		}
	})
}

// normalizeConfig makes config comparable. Only the names of its measures are kept, in Title.
func normalizeConfig(config study.Config) study.Config {
	for _, measure := range config.Scoring.Measures {
		config.Title += " " + measure.Name
	}
	config.Scoring.Measures, config.Output.Hints = nil, nil
	return config
}

func TestLibraryWritesTheSameReportAsTheCommand(t *testing.T) {
	t.Chdir(t.TempDir())
	stdoutOf(t, "demo", ".")
	flags, _ := newReportFlags()
	output := flags.out.GetOptions()
	config, err := study.ReadConfig("study.toml", study.FileOptions{})
	succeeds(t, err)
	config.Scoring.Tests.Test, config.Agreement.Bootstrap = compare.Randomisation, 100
	report, err := study.BuildReport(t.Context(), config)
	succeeds(t, err)
	output.Paths = []string{"library/report.html", "library/{name}.csv"}
	_, err = publish.WriteContext(t.Context(), report, output)
	succeeds(t, err)
	stdoutOf(t, "report", "study.toml", "--test", "randomisation", "--bootstrap", "100", "-o", "command/report.html", "-o", filepath.Join("command", "{name}.csv"))
	fromLibrary, fromCommand := filesIn(t, "library"), filesIn(t, "command")
	if len(fromCommand) < 20 || len(fromLibrary) != len(fromCommand) {
		t.Fatalf("the library wrote %d files, and the command %d", len(fromLibrary), len(fromCommand))
	}
	for _, name := range slices.Sorted(maps.Keys(fromCommand)) {
		if fromLibrary[name] != fromCommand[name] {
			t.Errorf("%s differs", name)
		}
	}
}
