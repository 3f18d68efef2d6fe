package tomlfile

import (
	"strings"
	"testing"
)

type pipeline struct {
	Title string
	Stage []struct {
		Threshold float64
		Weights   map[string]float64
	}
}

func TestKeysHaveTheirLines(t *testing.T) {
	const text = "title = 'x'\n\n[[stage]]\nthreshold = 1.0\n\n[[stage]]\n# two\nweights = {a = 1.0,\n b = 2.0}\n[[stage]]\n[stage.weights]\nc = 3.0\n"
	f, err := Read("-", strings.NewReader(text), new(pipeline))
	if err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]int{
		"title": 1, "stage.0.threshold": 4, "stage.1": 6, "stage.1.threshold": 6, "stage.1.weights.b": 9, "stage.2.weights.c": 12, "other": 0,
	} {
		if got := f.Line(key); got != want {
			t.Errorf("%s is on line %d, not %d", key, want, got)
		}
	}
}

func TestFaultsHaveTheirLines(t *testing.T) {
	for text, want := range map[string]string{
		"title = 'x'\n[[stage]]\ntreshold = 1": `stdin:3: unknown key "stage.treshold"`,
		"\ntitle = 3":                          "stdin:2: title does not take a value of the type integer",
		"title = 'x'\ntitle = 'y'":             "stdin:2: not TOML",
		"\n\ntitle = x":                        "stdin:3: not TOML",
	} {
		if _, err := Read("-", strings.NewReader(text), new(pipeline)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gives %v, not %s", text, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("a.b = [{c = 1}, [2]]\n[[d.e]]\n'f g' = 1979-05-27\n")
	f.Fuzz(func(t *testing.T, text string) {
		var keys map[string]any
		file, err := Read("-", strings.NewReader(text), &keys)
		for key := range keys {
			if err == nil && file.Line(key) == 0 {
				t.Errorf("%q has no line", key)
			}
		}
	})
}
