package scales

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// maxNumberedLabelBytes is the length above which a label is not searched for a number.
const maxNumberedLabelBytes = 500

// getNumberedPatterns returns the patterns of a label with a leading and with a trailing number.
var getNumberedPatterns = sync.OnceValues(func() (leading, trailing *regexp.Regexp) {
	const number = `([-−+]?\d{1,9}(?:\.\d+)?)`
	const bracketed = `[(\[]\s*` + number + `\s*[)\]]`
	return regexp.MustCompile(`^(?:` + bracketed + `\s*[-–—:]?|` + number + `\s*[-–—:=.)(])\s*(\pL.*)$`),
		regexp.MustCompile(`^(\pL.*?)\s*(?:` + bracketed + `|(?:[:=]|\s[-–—]\s)\s*` + number + `)$`)
})

// SplitNumberedLabel returns the number and the text of a label that has both, such as
// "Relevant (1)", "2 - Highly relevant" or "3: Perfect".
func SplitNumberedLabel(label string) (value float64, text string, ok bool) {
	label = strings.TrimSpace(label)
	if len(label) > maxNumberedLabelBytes || !strings.ContainsAny(label, "0123456789") || !strings.ContainsAny(label, "-–—:=.)]") {
		return 0, "", false
	}
	if _, isNumber := Number(label); isNumber {
		return 0, "", false
	}
	leading, trailing := getNumberedPatterns()
	if match := leading.FindStringSubmatch(label); match != nil {
		value, ok = Number(match[1] + match[2])
		text = match[3]
		if strings.Count(text, ")") > strings.Count(text, "(") {
			text = strings.TrimSuffix(text, ")")
		}
		return value, text, ok
	}
	if match := trailing.FindStringSubmatch(label); match != nil {
		value, ok = Number(match[2] + match[3])
		return value, match[1], ok
	}
	return 0, "", false
}

// ParseGradeValue returns the value of a label that is a number or a numbered label.
func ParseGradeValue(label string) (float64, bool) {
	if value, ok := Number(label); ok {
		return value, true
	}
	value, _, ok := SplitNumberedLabel(label)
	return value, ok
}

// FormatValue returns the [Scale.Value] of g as a plain number.
func (s *Scale) FormatValue(g Grade) string { return formatNumber(s.Value(g)) }

// inferNumberedLabels returns the scale of plain numbers and numbered labels, with the labels'
// spellings. It fails if a label has no number, or if numbers and texts do not correspond one to one.
func inferNumberedLabels(numeric, spelled []Seen) (Guess, bool) {
	if len(spelled) == 0 || inexScaleOf(labelsOf(spelled)) != nil {
		return Guess{}, false
	}
	values := slices.Clone(numeric)
	labelByValue, textByValue, valueByText := map[float64]string{}, map[float64]string{}, map[string]float64{}
	for _, seen := range spelled {
		value, text, ok := SplitNumberedLabel(seen.Label)
		if !ok {
			return Guess{}, false
		}
		text = foldLabel(text)
		previousText, hasValue := textByValue[value]
		previousValue, hasText := valueByText[text]
		if hasValue && previousText != text || hasText && previousValue != value {
			return Guess{}, false
		}
		// The choice among equivalent spellings must not depend on the order of the rows.
		if !hasValue || seen.Label < labelByValue[value] {
			labelByValue[value] = seen.Label
		}
		textByValue[value], valueByText[text] = text, value
		values = append(values, Seen{formatNumber(value), seen.Count})
	}
	guess := inferNumbers(values)
	name := guess.Scale.name
	if guess.Scale == Binary {
		name = "0-1"
	}
	guess.Scale = numbers(name, guess.Scale.level, guess.Scale.values)
	for g, value := range guess.Scale.values {
		if label, ok := labelByValue[value]; ok {
			guess.Scale.labels[g] = label
		}
	}
	if doubt := guess.Doubt; doubt != nil {
		// Callers locate the label in their data, so it must have the data's spelling.
		if value, _ := Number(doubt.Label); labelByValue[value] != "" {
			doubt.Label = labelByValue[value]
		}
	}
	return guess, true
}
