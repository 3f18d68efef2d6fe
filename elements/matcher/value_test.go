package matcher

import (
	"math"
	"testing"
)

var spellings = map[string]string{
	"24": "number 24", "−3.5": "number -3.5", "1e3": "number 1000", ".5": "number 0.5", "0-9": "number 0..9", "0 - 9": "number 0..9", "0 to 9": "number 0..9",
	"-5--1": "number -5..-1", "-5..5": "number -5..5", "0–9": "number 0..9", "1990-2000": "number 1990..2000",
	"3,4": "plane 3, 4", "3 -4": "plane 3, -4", "(3; 4; 5)": "plane 3, 4, 5", "0..10, -2..2": "plane 0..10, -2..2",
	"50.7N 3.5W": "geo 50.7, -3.5", "3.5°E, 50.7° S": "geo -50.7, 3.5", "geo:50.7,-3.5,20": "geo 50.7, -3.5, 20",
	"9:05": "time 09:05:00", "12am": "time 00:00:00", "2:30 PM": "time 14:30:00", "14:30:15.0": "time 14:30:15", "9am to 5pm": "time 09:00:00..17:00:00",
	"22:00-02:00": "time 22:00:00..02:00:00", "2026-05-01": "time 2026-05-01T00:00:00..2026-05-02T00:00:00",
	"2026-05-01 09:00-11:00": "time 2026-05-01T09:00:00..2026-05-01T11:00:00", "2026-05-01T09:00-11:00": "time 2026-05-01T09:00:00-11:00",
	"2026-05-01T09:00Z/2026-05-01T12:00+0200": "time 2026-05-01T09:00:00Z..2026-05-01T10:00:00Z",
	"2026-05-01 - 2026-05-03":                 "time 2026-05-01T00:00:00..2026-05-04T00:00:00",
	// No values:
	"": "", "NaN": "", "1e999": "", "24C": "", "9-0": "", "1,2,3,4": "", "1,": "", "1.2.3": "", "91N 0E": "", "3N": "", "25:00": "", "9:60": "", "2026-02-30": "", "01/02/2026": "",
}

func TestSpellings(t *testing.T) {
	for text, want := range spellings {
		got := ""
		if v, err := parseValue(text); err == nil {
			got = v.kind.String() + " " + v.String()
		}
		if got != want {
			t.Errorf("%q reads as %q, want %q", text, got, want)
		}
	}
}

func TestDistancesOnTheGlobe(t *testing.T) {
	const degree = 6_371_008.8 * math.Pi / 180
	for _, c := range []struct {
		a, b   string
		d, gap float64 // in degrees of a great circle
	}{
		{"0N 0E", "90N 0E", 90, 90}, {"0N 179E", "0N 179W", 2, 2}, {"60N 0E", "60N 180E", 60, 60}, {"45N 0E", "45N 90E", 60, 60},
		{"0N 0E", "geo:0, 10..20", 15, 10}, {"0N 179W", "geo:0, 160..170", 16, 11}, {"0N 12E", "geo:-1..1, 10..20", 3, 0},
	} {
		a, _ := parseValue(c.a)
		b, _ := parseValue(c.b)
		s := space{Geo, 2}
		if d, gap := s.distance(new(a.middle()), new(b.middle()))/degree, s.gap(&a, &b)/degree; math.Abs(d-c.d)+math.Abs(gap-c.gap) > 1e-9 {
			t.Errorf("%s to %s: d is %v and gap %v degrees, want %v and %v", c.a, c.b, d, gap, c.d, c.gap)
		}
	}
}

func FuzzValue(f *testing.F) {
	for text := range spellings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v, err := parseValue(text)
		if err != nil {
			return
		}
		s := space{v.kind, v.dims}
		if d := s.distance(&v.low, &v.high); v.dims == 0 || v.String() == "" || !(d >= 0 && d < math.Inf(1)) || s.gap(&v, &v) != 0 {
			t.Fatalf("%q reads as %+v", text, v)
		}
	})
}
