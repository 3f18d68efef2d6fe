package matcher

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/internal/words"
)

// Mode says which side is the query.
type Mode string

// The modes. A field that the query lacks is not asked for.
const (
	// Interactive makes the context the query. It is the default.
	Interactive Mode = "interactive"
	// Proactive makes each note a query, with the context as its target.
	Proactive Mode = "proactive"
)

// Mean is a way to combine the scores of fields.
type Mean string

// The weighted means.
const (
	// Arithmetic is Σ w·s / Σ w. It is the default.
	Arithmetic Mean = "arithmetic"
	// Geometric is Π s^(w / Σ w).
	Geometric Mean = "geometric"
)

// Carry is a way to take a note's previous score into its new one.
type Carry string

// The ways to carry a score.
const (
	// Multiply is the default.
	Multiply Carry = "multiply"
	// Halfway takes the mean of the two.
	Halfway Carry = "mean"
	// Replace forgets the previous score.
	Replace Carry = "replace"
)

// Misses says what becomes of an optional field that scores 0.
type Misses string

// The ways with misses.
const (
	// CountMisses is the default: else a miss would outrank a near miss.
	CountMisses Misses = "count"
	// IgnoreMisses leaves them out of the mean.
	IgnoreMisses Misses = "ignore"
)

// Stage is the settings of one pass over the notes. What is left at zero or nil stays
// as it is when the stage is laid over another. Names of fields are in lower case.
type Stage struct {
	// Number orders the stages, and is a context's STAGE. Settings with 0 are for all.
	Number int
	// Place is where the settings were written, for messages.
	Place string

	Mode Mode
	// Active fields must match and Optional ones may; the rest are inactive. With
	// neither of them nor Activate, every field of the context is active.
	Active, Optional []string
	// Activate makes a note's field active if its previous score is above it.
	Activate *float64
	Formulas map[string]Formula
	// Weights hold where neither the context's field nor the note's has a weight.
	Weights map[string]float64
	// Model scores text; BM25 if nil.
	Model   *search.Model
	Combine Mean
	Misses  Misses
	// Credit multiplies the mean by 1 + Credit·(n − 1), where n fields have matched.
	Credit   *float64
	Previous Carry
	// Threshold drops the notes that score less.
	Threshold *float64
	// Query has fields that each context has at this stage, unless it gives its own.
	Query map[string]string
}

var errUnknownSetting = errors.New("no such setting")

// Set reads a setting as a flag or an attribute of <notedefaults> spells it, such as
// Set("weights", "location 2; temperature 1") or Set("formula", "time: 2 - d/60").
func (s *Stage) Set(key, text string) (err error) {
	switch key {
	case "mode":
		s.Mode, err = oneOf(text, Interactive, Proactive)
	case "combine":
		s.Combine, err = oneOf(text, Arithmetic, Geometric)
	case "previous":
		s.Previous, err = oneOf(text, Multiply, Halfway, Replace)
	case "misses":
		s.Misses, err = oneOf(text, CountMisses, IgnoreMisses)
	case "active":
		s.Active, err = addNames(s.Active, text, s.Optional)
	case "optional":
		s.Optional, err = addNames(s.Optional, text, s.Active)
	case "activate":
		s.Activate, err = parseScore(text)
	case "threshold":
		s.Threshold, err = parseScore(text)
	case "credit":
		credit, ok := parseReal(text)
		if s.Credit = &credit; !ok || credit < 0 || credit > 1 {
			return fmt.Errorf("%s is not a number from 0 to 1", words.Quote(text))
		}
	case "model":
		model, err := search.ParseModel(text)
		s.Model = &model
		return err
	case "weights":
		return eachPair(text, "'location 2; temperature 1'", s.setWeight)
	case "formula":
		return s.setFormulas(text)
	default:
		return fmt.Errorf("%w: use STAGE, MODE, ACTIVE, OPTIONAL, ACTIVATE, FORMULA, WEIGHTS, MODEL, COMBINE, MISSES, CREDIT, PREVIOUS or THRESHOLD", errUnknownSetting)
	}
	return err
}

func parseScore(text string) (*float64, error) {
	score, ok := parseReal(text)
	if !ok || score != clamp(score) {
		return nil, fmt.Errorf("%s is not a score from 0 to 2", words.Quote(text))
	}
	return &score, nil
}

// ParseKinds adds kinds such as "location geo; title text" to a map.
func ParseKinds(text string, into map[string]Kind) error {
	return eachPair(text, "'location geo; title text'", func(name, word string) error { return setKind(into, name, word) })
}

func setKind(kinds map[string]Kind, name, word string) error {
	kind, ok := parseKind(word)
	if !ok {
		return fmt.Errorf("the type of %s is %s: use number, time, plane, geo or text", name, words.Quote(word))
	}
	kinds[fieldName(name)] = kind
	return nil
}

func oneOf[T ~string](text string, choices ...T) (T, error) {
	if word := T(strings.ToLower(strings.TrimSpace(text))); slices.Contains(choices, word) {
		return word, nil
	}
	return "", fmt.Errorf("%s is not one of %s", words.Quote(text), strings.ReplaceAll(strings.Trim(fmt.Sprint(choices), "[]"), " ", ", "))
}

func splitAt(text, separators string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(separators, r) })
}

func addNames(names []string, text string, others []string) ([]string, error) {
	names = append([]string{}, names...) // an empty list is a setting too
	for _, name := range splitAt(text, ",;") {
		if names = append(names, fieldName(name)); slices.Contains(others, fieldName(name)) {
			return nil, fmt.Errorf("%s cannot be both active and optional", name)
		}
	}
	return names, nil
}

func eachPair(text, example string, use func(name, value string) error) error {
	items := splitAt(text, ",;:=")
	for pair := range slices.Chunk(items, 2) {
		if len(pair) < 2 || !startsName(pair[0][0]) {
			return fmt.Errorf("%s is not a field and its value: write as in %s", words.Quote(strings.Join(pair, " ")), example)
		} else if err := use(fieldName(pair[0]), pair[1]); err != nil {
			return err
		}
	}
	return nil
}

func (s *Stage) setWeight(name, text string) error {
	weight, ok := parseReal(text)
	if !ok {
		return fmt.Errorf("the weight of %s is %s, not a finite number", name, words.Quote(text))
	}
	put(&s.Weights, fieldName(name), weight)
	return nil
}

func (s *Stage) setFormulas(text string) error {
	for item := range strings.SplitSeq(strings.TrimRight(text, "; \t\r\n"), ";") {
		name, expression, ok := strings.Cut(item, ":")
		if names := splitAt(name, "?()"); !ok || len(names) != 1 || names[0] != strings.TrimSpace(name) {
			return errors.New("name the field first, as in 'temperature: 2 - d/5'")
		} else if err := s.setFormula(name, expression); err != nil {
			return err
		}
	}
	return nil
}

func (s *Stage) setFormula(name, expression string) error {
	f, err := ParseFormula(expression)
	if name, f.place = fieldName(name), s.Place; err != nil {
		return fmt.Errorf("the formula for %s, %w", name, err)
	}
	put(&s.Formulas, name, f)
	return nil
}

func put[V any](m *map[string]V, name string, v V) {
	if *m == nil {
		*m = map[string]V{}
	}
	(*m)[name] = v
}

// with returns the entries of both maps, and changes neither.
func with[V any](under, over map[string]V) map[string]V {
	if len(over) == 0 {
		return under
	}
	both := maps.Clone(over)
	for name, v := range under {
		if _, overridden := over[name]; !overridden {
			both[name] = v
		}
	}
	return both
}

// under returns the stage with other settings laid over it.
func (s Stage) under(over Stage) Stage {
	replaced := func(names, by, moved []string) []string {
		if by != nil {
			return by
		}
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(moved, name) })
	}
	s.Active, s.Optional = replaced(s.Active, over.Active, over.Optional), replaced(s.Optional, over.Optional, over.Active)
	s.Mode, s.Combine, s.Misses, s.Previous = cmp.Or(over.Mode, s.Mode), cmp.Or(over.Combine, s.Combine), cmp.Or(over.Misses, s.Misses), cmp.Or(over.Previous, s.Previous)
	s.Activate, s.Credit, s.Threshold, s.Model = cmp.Or(over.Activate, s.Activate), cmp.Or(over.Credit, s.Credit), cmp.Or(over.Threshold, s.Threshold), cmp.Or(over.Model, s.Model)
	s.Formulas, s.Weights, s.Query = with(s.Formulas, over.Formulas), with(s.Weights, over.Weights), with(s.Query, over.Query)
	return s
}

// names returns the fields that the settings speak of.
func (s Stage) names() []string {
	return slices.Concat(s.Active, s.Optional, slices.Sorted(maps.Keys(s.Formulas)), slices.Sorted(maps.Keys(s.Weights)), slices.Sorted(maps.Keys(s.Query)))
}
