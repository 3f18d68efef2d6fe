package matcher

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements/runs"
)

// parseField returns the notes' values of a field and then the context's, joined by " | ".
func parseField(name, noteValues, contextValue string, kind Kind, separator DecimalSeparator) (string, error) {
	var notes Collection
	for content := range strings.SplitSeq(noteValues, "|") {
		notes.Notes = append(notes.Notes, Note{Record: Record{ID: content, Fields: []Field{{Name: name, Value: content}}}})
	}
	m, err := New(&notes, Options{Pipeline: Pipeline{Kinds: map[string]Kind{name: kind}}, DecimalSeparator: separator})
	if err != nil {
		return "", err
	}
	context, err := m.read(&Context{}, Field{Name: name, Value: contextValue})
	if err != nil || m.columns[name].kind == Text {
		return "text", err
	}
	var parsed []string
	for _, v := range append(m.columns[name].values, context.value) {
		parsed = append(parsed, v.String())
	}
	return strings.Join(parsed, " | "), nil
}

func TestUnambiguousNotations(t *testing.T) {
	for _, c := range []struct {
		notes, context string
		kind           Kind
		separator      DecimalSeparator
		expected       string
	}{
		{"20|24,5", "20,9", 0, "", "20 | 24.5 | 20.9"},
		{"20.5|21", "20,9", 0, "", "20.5 | 21 | 20.9"},
		{"20,5|-3,0", "20.9", Number, "", "20.5 | -3 | 20.9"},
		{"20,5|-3,0", "20,9", Plane, "", "20, 5 | -3, 0 | 20, 9"},
		{"20,5-21,5|19", "1", 0, "", "20.5..21.5 | 19 | 1"},
		{"1,234.5|950", "1,200", 0, "", "1234.5 | 950 | 1200"},
		{"1.234,5|1.200", "1,200", 0, "", "1234.5 | 1200 | 1.2"},
		{"1.234.567|950", "1", 0, "", "1234567 | 950 | 1"},
		{"12 500|950|1'000|2\u202f000", "1 000", 0, "", "12500 | 950 | 1000 | 2000 | 1000"},
		{"1,00,000|5", "1", 0, "", "100000 | 5 | 1"},
		{"1,000-2,000|3,000", "1,500", Number, DecimalPoint, "1000..2000 | 3000 | 1500"},
		{"1,200", "1.200", 0, DecimalComma, "1.2 | 1200"},
		{"3, 4|5,6", "100,200", 0, "", "3, 4 | 5, 6 | 100, 200"},
		{"100 200|300 400", "10 200", Plane, "", "100, 200 | 300, 400 | 10, 200"},
		{"50,72N 3,53W", "50.7N 3.5W", 0, "", "50.72, -3.53 | 50.7, -3.5"},
		{"0.125|3.141", "1.500", 0, "", "0.125 | 3.141 | 1.5"},
		{"2:00-5:00 pm|11:00-1:00 pm|09:00-05:00", "9:00", 0, "", "14:00:00..17:00:00 | 11:00:00..13:00:00 | 09:00:00..05:00:00 | 09:00:00"},
		{"10 Downing Street|Route 66", "street", 0, "", "text"},
	} {
		if actual, err := parseField("f", c.notes, c.context, c.kind, c.separator); err != nil || actual != c.expected {
			t.Errorf("%s and %s = %q, %v; expected %q", c.notes, c.context, actual, err, c.expected)
		}
	}
}

func TestAmbiguousValuesAreErrors(t *testing.T) {
	for _, c := range []struct {
		name, notes, context string
		// expected has a part of the description.
		expected Interpretation
	}{
		{"f", "20,5|21,0", "1", Interpretation{Kind: Number}},
		{"f", "20,5-21,5", "1", Interpretation{Kind: Number}},
		{"f", "12 500|13 000", "1", Interpretation{Kind: Number}},
		{"f", "1,200|3,400", "1", Interpretation{Kind: Number, DecimalSeparator: DecimalPoint}},
		{"f", "1,200|950", "1", Interpretation{DecimalSeparator: DecimalComma}},
		{"f", "950", "1,200", Interpretation{DecimalSeparator: DecimalPoint}},
		{"f", "1,234,567", "1", Interpretation{Kind: Plane}},
		{"f", "50.72, -3.53", "1, 1", Interpretation{Kind: Geo}},
		{"f", "20 -25", "1", Interpretation{Description: "20..25"}},
		{"f", "20260501|20260430", "1", Interpretation{Description: "2026-05-01"}},
		{"f", "1 5 2026", "1", Interpretation{Description: "2026-05-01"}},
		{"f", "05-2026", "1", Interpretation{Description: "2026-05-01"}},
		{"f", "1430|0930", "1", Interpretation{Description: "09:30"}},
		{"time", "14.30|9.15", "1", Interpretation{Description: "14:30"}},
	} {
		_, err := parseField(c.name, c.notes, c.context, 0, "")
		isExpected := func(actual Interpretation) bool {
			return actual.Kind == c.expected.Kind && actual.DecimalSeparator == c.expected.DecimalSeparator && strings.Contains(actual.Description, c.expected.Description)
		}
		if ambiguous, ok := errors.AsType[*AmbiguousValueError](err); !ok || ambiguous.Field != c.name || !slices.ContainsFunc(ambiguous.Interpretations, isExpected) {
			t.Errorf("%s and %s: error = %v, expected an AmbiguousValueError with %+v", c.notes, c.context, err, c.expected)
		}
	}
}

func TestUnparsedQuantitiesAreNotText(t *testing.T) {
	for _, content := range []string{"1 May 2026", "May 1, 2026", "Fri 1st May 2026", "01/02/2026", "$20", "€ 1.200,50", "20 to 25 C", "between 5 and 10", "< 5", "20 degrees C", "50° 43' N 3° 32' W", "9:00-5:00"} {
		if actual, err := parseField("f", content, content, 0, ""); !errors.Is(err, ErrInvalidValue) {
			t.Errorf("%s = %q, %v; expected ErrInvalidValue", content, actual, err)
		}
	}
}

func TestContextDoesNotRerankAnotherContextsTopic(t *testing.T) {
	fields := []Field{{Name: "f", Value: "1"}}
	run := &runs.Run{Topics: []runs.Topic{{ID: "101", Results: make([]runs.Result, 1)}}}
	run.Topics[0].Results[0].Document = "a"
	m, err := New(&Collection{Notes: []Note{{Record: Record{ID: "a", Fields: fields}}}}, Options{Candidates: run})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		id            string
		expectedCount int
	}{{"101", 1}, {"102", 0}} {
		result, err := m.Match(&Context{Record: Record{ID: c.id, Fields: fields}})
		if err != nil || len(result.Matches) != c.expectedCount {
			t.Errorf("context %s: %+v, %v; expected %d matches", c.id, result, err, c.expectedCount)
		}
	}
}

func FuzzNotation(f *testing.F) {
	for _, content := range []string{"20,5", "1.234,5|7", "1 000-2 000", "2:00-5:00 pm", "3, 4|5,6", "0930"} {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, notes string) {
		first, _, _ := strings.Cut(notes, "|")
		if first == "" {
			return
		}
		actual, err := parseField("f", notes, first, 0, "")
		if parsed := strings.Split(actual, " | "); err == nil && parsed[0] != parsed[len(parsed)-1] {
			t.Errorf("%q is %s in a note and %s in the context", first, parsed[0], parsed[len(parsed)-1])
		}
	})
}
