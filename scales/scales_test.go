package scales_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/xrel/xrel/scales"
)

func mustParse(t *testing.T, spec string) *scales.Scale {
	t.Helper()
	s, err := scales.Parse(spec)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestSpellings(t *testing.T) {
	for _, c := range []struct{ scale, text, want string }{
		{"es", "E3S3", "E3S3"}, {"es", "e3s3", "E3S3"}, {"es", "E3 S3", "E3S3"}, {"es", "E3/S3", "E3S3"},
		{"es", "E0S2", ""}, {"es", "E4S1", ""}, {"es", "E1S0", ""},
		{"five", "Exact Answer", "EA"}, {"five", "na", "NA"}, {"five", "E3S2|E3S1", "BA"}, {"five", "E3S3|E3S1", ""},
		{"coverage", "3e", "3E"}, {"coverage", "0E", ""},
		{"0-3", "3.0", "3"}, {"0-3", "2,0", "2"}, {"0-3", "-0", "0"}, {"0-3", "4", ""}, {"0-3", "1.5", ""}, {"0-3", "NaN", ""},
		{"-2..4", "−2", "-2"}, {"binary", "Yes", "1"}, {"low,very high", "Very  High", "very high"},
	} {
		s, got := mustParse(t, c.scale), ""
		if g, ok := s.Grade(c.text); ok {
			got = s.Label(g)
		}
		if got != c.want {
			t.Errorf("%q on %s: got %q, want %q", c.text, c.scale, got, c.want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for _, spec := range []string{"", "ten", "3-0", "0-5000", "a,A", "a,,b"} {
		if _, err := scales.Parse(spec); err == nil {
			t.Errorf("%q was accepted", spec)
		}
	}
}

// The five-point mapping is that of slide 24 of Pehcevski, Thom and Vercoustre.
func TestMappings(t *testing.T) {
	for _, c := range []struct {
		from, to string
		pick     scales.Pick
		want     string // the images of the grades, in the scale's order
	}{
		{"es", "five", 0, "NR PA PA NA PA PA NA BA BA EA"},
		{"es", "exhaustivity", 0, "0 1 1 1 2 2 2 3 3 3"},
		{"es", "specificity", 0, "0 1 2 3 1 2 3 1 2 3"},
		{"es", "binary", 0, "0 1 1 1 1 1 1 1 1 1"},
		{"es", "strict", 0, "0 0 0 0 0 0 0 0 0 1"},
		{"es", "generalised", 0, "0 0.25 0.25 0.5 0.5 0.5 0.75 0.75 0.75 1"},
		{"es", "sog", 0, "0 0.1 0.25 0.75 0.1 0.5 0.9 0.25 0.75 1"},
		{"five", "es", 0, "E0S0 E1S1|E1S2|E2S1|E2S2 E3S3 E3S1|E3S2 E1S3|E2S3"},
		{"five", "es", scales.PickLowest, "E0S0 E1S1 E3S3 E3S1 E1S3"},
		{"five", "es", scales.PickHighest, "E0S0 E2S2 E3S3 E3S2 E2S3"},
		{"five", "specificity", scales.PickLowest, "0 1 3 1 3"},
		{"five", "generalised", 0, "0 0.375 1 0.75 0.625"},
		{"five", "exact", 0, "0 0 1 0 0"},
		{"coverage", "generalised", 0, "0 0.25 0.25 0.5 0.5 0.5 0.75 0.75 0.75 1"},
		{"coverage", "coverage", 0, "N S L E S L E S L E"},
		{"0-3", "cut=2", 0, "0 0 1 1"},
		{"-1..2", "binary", 0, "0 0 1 1"},
		{"low,mid,high", "cut=mid", 0, "0 1 1"},
	} {
		from := mustParse(t, c.from)
		m, err := from.To(c.to, c.pick)
		if err != nil {
			t.Errorf("%s to %s: %v", c.from, c.to, err)
			continue
		}
		var images []string
		for g := range scales.Grade(from.Len()) {
			image, _ := m.Map(g)
			images = append(images, m.To.Label(image))
		}
		if got := strings.Join(images, " "); got != c.want {
			t.Errorf("%s to %s: got %s, want %s", c.from, c.to, got, c.want)
		}
	}
}

func TestMappingsInventNothing(t *testing.T) {
	for _, c := range [][2]string{{"five", "exhaustivity"}, {"0-3", "five"}, {"1-5", "binary"}, {"es", "cut=E2S2"}, {"0-3", "sog"}} {
		if _, err := mustParse(t, c[0]).To(c[1], scales.PickNone); err == nil {
			t.Errorf("%s to %s was accepted", c[0], c[1])
		}
	}
}

func TestOwnTable(t *testing.T) {
	from := mustParse(t, "0-3")
	m, err := from.Table([]scales.Rule{{"3", "good"}, {"0", "poor"}, {"1", "poor"}}, nil)
	if err != nil || m.To.String() != "poor,good" {
		t.Fatalf("got the scale %v, %v; want poor,good", m.To, err)
	}
	if _, ok := m.Map(2); ok {
		t.Error("grade 2 has no rule, but was mapped")
	}
	_, err = from.Table([]scales.Rule{{"0", "a"}, {"0.0", "b"}}, nil)
	if bad, ok := errors.AsType[*scales.RuleError](err); !ok || bad.Index != 1 {
		t.Errorf("two rules for one grade: got %v", err)
	}
}

func TestDistances(t *testing.T) {
	a, _ := scales.ES.Grade("E1S3")
	b, _ := scales.ES.Grade("E3S2")
	gapped := mustParse(t, "0,2,8")
	for i, c := range [][2]float64{
		{scales.ES.Linear(a, b), 3.0 / 6}, {scales.ES.Quadratic(a, b), 5.0 / 18},
		{gapped.Linear(0, 1), 0.25}, {gapped.Quadratic(1, 2), 0.5625}, {scales.Five.Quadratic(scales.NR, scales.PA), 1},
	} {
		if math.Abs(c[0]-c[1]) > 1e-15 {
			t.Errorf("case %d: got %v, want %v", i, c[0], c[1])
		}
	}
}

func TestInfer(t *testing.T) {
	for _, c := range []struct {
		common, rare  string
		scale, blamed string // no scale: an error
	}{
		{"0 1 3", "", "0-3", ""},
		{"0 1 NA", "", "binary", ""},
		{"0 0.9", "", "continuous", ""},
		{"E3S3 e0s0", "", "es", ""},
		{"NA EA", "", "five", ""},
		{"NA", "", "five", ""},
		{"E3S3 E3S1|E3S2", "", "five", ""},
		{"3E 0N", "", "coverage", ""},
		{"none high", "", "nominal", ""},
		{"0 1 2 3", "5", "0-5", "5"},
		{"0 2 4 8 16", "", "0-16", "16"},
		{"0 1 -1", "", "-1..1", "-1"},
		{"0 1", "yes", "", "yes"},
		{"0 1", "NaN", "", "NaN"},
		{"E3S3", "E0S2", "", "E0S2"},
		{"E3S3 E2S2", "NA", "", "NA"},
		{"E3S3 E2S2", "PA", "", "PA"},
		{"EA PA NR", "AE", "", "AE"},
		{"red green", "NA", "", "NA"},
	} {
		var seen []scales.Seen
		for label := range strings.FieldsSeq(c.common) {
			seen = append(seen, scales.Seen{Label: label, Count: 1000})
		}
		if c.rare != "" {
			seen = append(seen, scales.Seen{Label: c.rare, Count: 1})
		}
		guess, err := scales.Infer(seen)
		scale, blamed := "", ""
		if bad, ok := errors.AsType[*scales.LabelError](err); ok {
			blamed = bad.Label
		} else if scale = guess.Scale.String(); guess.Doubt != nil {
			blamed = guess.Doubt.Label
		}
		if scale != c.scale || blamed != c.blamed {
			t.Errorf("%s + %s: got scale %q blaming %q, want %q blaming %q", c.common, c.rare, scale, blamed, c.scale, c.blamed)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, spec := range []string{"es", "0-3", "-2..4", "low,mid,high", "nominal:a,b", "0,2,4.5"} {
		f.Add(spec)
	}
	f.Fuzz(func(t *testing.T, spec string) {
		s, err := scales.Parse(spec)
		if err != nil {
			return
		}
		for want := range scales.Grade(s.Len()) {
			if got, ok := s.Grade(s.Label(want)); !ok || got != want {
				t.Errorf("%q reads back as grade %d, want %d", s.Label(want), got, want)
			}
		}
	})
}
