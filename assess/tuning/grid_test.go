package tuning_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/assess/tuning"
	"github.com/xrel/xrel/elements/pipeline"
	"github.com/xrel/xrel/elements/search"
)

func formatSettings(settings []tuning.Setting) (texts []string) {
	for _, setting := range settings {
		var parts []string
		for _, stage := range tuning.ListStages() {
			parts = append(parts, stage.Format(setting))
		}
		texts = append(texts, strings.Join(strings.Fields(strings.Join(parts, " ")), " "))
	}
	return texts
}

func TestSpellingsOfOneGrid(t *testing.T) {
	expected := []string{"bm25(k1=0.1,b=0.5)", "bm25(k1=0.1,b=1)", "bm25(k1=0.2,b=0.5)", "bm25(k1=0.2,b=1)", "bm25(k1=0.3,b=0.5)", "bm25(k1=0.3,b=1)"}
	for _, text := range []string{
		"bm25(k1=0.1,0.2,0.3,b=0.5,1)", "BM25( k1 = 0.1 : 0.3 : 0.1, b = .5, 1.0 )", "bm25(k1=[0.1, 0.2, 0.3], b=[0.5, 1])",
		"bm25(k1=0.1|0.2|0.3,b=0.5|1)", "k1=0.1,0.2,0.3;b=0.5,1", "k1=0.1:0.35:0.1 b=0.5,1,0.50",
	} {
		settings, err := tuning.ExpandGrid([]string{text}, pipeline.Options{})
		if actual := formatSettings(settings); err != nil || !slices.Equal(actual, expected) {
			t.Errorf("%q gives %v, %v", text, actual, err)
		}
	}
}

func TestGridCombinesStagesAndInheritsParameters(t *testing.T) {
	base := pipeline.Options{Model: must(search.ParseModel("bm25(k1=2,b=0.1)"))}
	settings := must(tuning.ExpandGrid([]string{"b=0.3", "document-weight=0,0.5", "pl2", "sdm"}, base))
	expected := []string{"bm25(b=0.3,k1=2) sdm", "bm25(b=0.3,k1=2) sdm 0.5", "pl2 sdm", "pl2 sdm 0.5"}
	if actual := formatSettings(settings); !slices.Equal(actual, expected) {
		t.Errorf("got %v, expected %v", actual, expected)
	}
}

func TestEntriesOfOneMethodAreJoined(t *testing.T) {
	settings := must(tuning.ExpandGrid([]string{"k1=1,2", "bm25(b=0,1)", "k1=3"}, pipeline.Options{}))
	expected := []string{"bm25(k1=1,b=0)", "bm25(k1=1,b=1)", "bm25(k1=2,b=0)", "bm25(k1=2,b=1)", "bm25(k1=3)"}
	if actual := formatSettings(settings); !slices.Equal(actual, expected) {
		t.Errorf("got %v, expected %v", actual, expected)
	}
}

func TestInvalidGridsNameTheirCause(t *testing.T) {
	for text, expected := range map[string]string{
		"":                           "not spelled",
		"bm25(k1=1,2":                "not spelled",
		"document-weight":            "is spelled",
		"bm25(1,2)":                  "not spelled",
		"bm25(k1=1)":                 "one setting",
		"bm26(k1=1,2)":               "not one of",
		"bm25(mu=1,2)":               "not one of the parameters",
		"bm25(b=0.5,2)":              "from 0 to 1",
		"bm25(b=,k1=1,2)":            "no values",
		"b=0.1,B=0.2":                "twice",
		"k1=0,9 1,2":                 "decimal",
		"k1=1:2":                     "FROM:TO:STEP",
		"k1=2:1:0.5":                 "FROM below TO",
		"k1=0.5:0.6:2":               "the order is",
		"k1=0:1000:1e-9":             "limit of 10,000",
		"k1=0:1:0.001,b=0:1:0.001":   "limit of 10,000",
		"document-weight=0.5,2":      "from 0 to 1",
		"document-weight=0.5,height": "not a number",
	} {
		_, err := tuning.ExpandGrid([]string{text}, pipeline.Options{})
		if !errors.Is(err, tuning.ErrInvalidGrid) || !strings.Contains(err.Error(), expected) {
			t.Errorf("%q gives the error %v, expected one with %q", text, err, expected)
		}
	}
}

func FuzzExpandGrid(f *testing.F) {
	f.Add("bm25(k1=0.6:1.8:0.3,b=[0.4, 0.75])", "rm3(terms=10|20)")
	f.Add("k1=1,2;b=0.5", "document-weight=0:1:0.5")
	f.Fuzz(func(t *testing.T, first, second string) {
		settings, err := tuning.ExpandGrid([]string{first, second}, pipeline.Options{})
		if err == nil && (len(settings) < 2 || len(settings) > tuning.MaxSettings) {
			t.Errorf("got %d settings", len(settings))
		}
	})
}
