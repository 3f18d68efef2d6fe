package formats

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/xrel/xrel/internal/jsontree"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/overlap"
)

// offsetUnit is what a tool's offsets count. The zero value is the code point.
type offsetUnit struct {
	isUTF16 bool
	// joinsCRLF counts a carriage return and a line feed as one, as a browser displays them.
	joinsCRLF bool
}

// span is a highlighted range of a task's text.
type span struct {
	// start and end are as the export spells them; end is exclusive.
	start, end string
	// unit is the tool's documented unit. A quote can contradict it.
	unit offsetUnit
	// quote is the highlighted text, or "".
	quote string
	// textField names the task's field that probably holds the text.
	textField string
}

func newSpanAnswer(question string, start, end jsontree.Value, s span) answer {
	s.start, s.end = start.Text(), end.Text()
	return answer{question: question, kind: spanAnswer, span: s}
}

// locateSpans returns spans in code points, and the length of their text, or 0 if the task does
// not hold it. Quotes decide which field is the text and which unit the offsets have.
func locateSpans(spans []span, t *task, textField string) (passages []overlap.Interval, textLength int, err error) {
	ranges := make([]overlap.Interval, len(spans))
	for i, s := range spans {
		if ranges[i].Start, err = wholeNumber("start of the span", s.start); err != nil {
			return nil, 0, err
		}
		if ranges[i].End, err = wholeNumber("end of the span", s.end); err != nil {
			return nil, 0, err
		}
		if ranges[i].End <= ranges[i].Start {
			return nil, 0, fmt.Errorf("the span from %s to %s is empty", s.start, s.end)
		}
		if s.textField != spans[0].textField {
			return nil, 0, fmt.Errorf("the spans are in two texts, %s and %s", words.Quote(spans[0].textField), words.Quote(s.textField))
		}
	}
	texts := listTexts(t, textField, slices.ContainsFunc(spans, func(s span) bool { return s.quote != "" }))
	if len(texts) == 0 {
		return ranges, 0, nil
	}
	if len(spans) == 0 {
		return nil, utf8.RuneCountInString(texts[0]), nil
	}
	units := []offsetUnit{spans[0].unit}
	if spans[0].quote != "" {
		units = append(units, offsetUnit{isUTF16: true}, offsetUnit{joinsCRLF: true}, offsetUnit{isUTF16: true, joinsCRLF: true})
	}
	for _, text := range texts {
		for _, unit := range units {
			if passages, ok := convertRanges(ranges, spans, text, unit); ok {
				return passages, utf8.RuneCountInString(text), nil
			}
		}
	}
	if slices.ContainsFunc(texts, isTextReference) {
		return ranges, 0, nil
	}
	return nil, 0, fmt.Errorf("the spans, from %s to %s first, do not match the text of the task", spans[0].start, spans[0].end)
}

// listTexts returns the field called textField or, if there is none and quotes can tell, every field.
func listTexts(t *task, textField string, hasQuotes bool) []string {
	var texts []string
	if text := t.getField(textField); text != "" && textField != "" && !isTextReference(text) {
		texts = append(texts, text)
	}
	if !hasQuotes {
		return texts
	}
	for _, field := range t.fields {
		texts = append(texts, field.Value)
	}
	return texts
}

// isTextReference reports whether a field holds the address of a text in place of the text.
func isTextReference(value string) bool {
	return !strings.ContainsAny(value, " \n") && (strings.Contains(value, "://") || strings.HasPrefix(value, "/data/"))
}

// convertRanges converts ranges from unit to code points. It fails if one is outside text,
// splits a character, or differs from the quote of its span.
func convertRanges(ranges []overlap.Interval, spans []span, text string, unit offsetUnit) ([]overlap.Interval, bool) {
	type position struct{ bytes, codePoints int }
	var offsets []int
	for _, r := range ranges {
		offsets = append(offsets, r.Start, r.End)
	}
	slices.Sort(offsets)
	offsets = slices.Compact(offsets)
	positions := make([]position, len(offsets))
	var current position
	unitCount := 0
	for i, offset := range offsets {
		for unitCount < offset && current.bytes < len(text) {
			r, size := utf8.DecodeRuneInString(text[current.bytes:])
			current = position{current.bytes + size, current.codePoints + 1}
			switch {
			case unit.joinsCRLF && r == '\r' && strings.HasPrefix(text[current.bytes:], "\n"):
			case unit.isUTF16:
				unitCount += utf16.RuneLen(r)
			default:
				unitCount++
			}
		}
		if unitCount != offset {
			return nil, false
		}
		positions[i] = current
	}
	passages := make([]overlap.Interval, len(ranges))
	for i, r := range ranges {
		startIndex, _ := slices.BinarySearch(offsets, r.Start)
		endIndex, _ := slices.BinarySearch(offsets, r.End)
		start, end := positions[startIndex], positions[endIndex]
		if spans[i].quote != "" && !matchesQuote(text[start.bytes:end.bytes], spans[i].quote) {
			return nil, false
		}
		passages[i] = overlap.Interval{Start: start.codePoints, End: end.codePoints}
	}
	return passages, true
}

// matchesQuote ignores how line breaks are spelled: Label Studio quotes one as a backslash and n.
func matchesQuote(excerpt, quote string) bool {
	normalize := func(text string) string {
		return strings.ReplaceAll(strings.ReplaceAll(strings.ReplaceAll(text, `\n`, "\n"), "\r\n", "\n"), "\r", "\n")
	}
	return excerpt == quote || normalize(excerpt) == normalize(quote)
}
