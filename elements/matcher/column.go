package matcher

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/elements/syntax"
	"github.com/xrel/xrel/elements/text"
	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/words"
)

// column is one field of all the notes. Its values are read only if a stage asks for
// them, so a field that is never matched cannot be at fault.
type column struct {
	name  string
	notes []Note
	// entries are in the order of the notes.
	entries          []entry
	decimalSeparator DecimalSeparator

	// load sets the rest.
	load func() error
	space
	// The entries of note n are those from firsts[n] up to firsts[n+1].
	firsts   []int32
	values   []value
	anyDated bool
	texts    *search.Texts
	notation notation
	// hasKnownNotation says that the values exclude all other notations.
	hasKnownNotation bool
}

type entry struct {
	*Field
	note int32
}

func newColumns(notes []Note, opts *Options) map[string]*column {
	columns := map[string]*column{}
	for n := range notes {
		for i := range notes[n].Fields {
			f := &notes[n].Fields[i]
			if f.Value == "" {
				continue
			}
			c := columns[f.Name]
			if c == nil {
				c = &column{name: f.Name, notes: notes, space: space{kind: opts.Pipeline.Kinds[f.Name]}, decimalSeparator: opts.DecimalSeparator}
				c.load, columns[f.Name] = sync.OnceValue(func() error { return c.read(opts.Analyzer) }), c
			}
			c.entries = append(bulk.Room(c.entries, 1), entry{f, int32(n)})
		}
	}
	return columns
}

// wrapError adds the location and the value of an entry to an error.
func (c *column) wrapError(e entry, err error) error {
	note := &c.notes[e.note]
	return note.errorf(e.Field, "note %s: the %s %s %w", words.Quote(note.ID), c.name, words.Quote(e.Value), err)
}

// example cites the first value.
func (c *column) example() string {
	e := c.entries[0]
	return words.Quote(e.Value) + " at " + input.Place(c.notes[e.note].File, int(e.Line))
}

func (c *column) read(analyzer *text.Analyzer) error {
	c.firsts = make([]int32, len(c.notes)+1)
	for _, e := range c.entries {
		c.firsts[e.note+1]++
		c.kind = cmp.Or(c.kind, e.declaredKind())
	}
	for n := range c.notes {
		c.firsts[n+1] += c.firsts[n]
	}
	if c.kind != Text && (c.kind != 0 || c.looksMeasured()) {
		return c.readValues()
	}
	texts := make([]string, len(c.entries))
	for i, e := range c.entries {
		texts[i] = e.Value
	}
	c.kind, c.texts = Text, search.NewTexts(texts, analyzer)
	return nil
}

// looksMeasured reports whether half the values or more are meant as something other
// than text. Then "24 C" or "n/a" among them is a fault, and does not make all text.
func (c *column) looksMeasured() bool {
	measured := 0
	for _, e := range c.entries {
		if 2*measured >= len(c.entries) {
			break
		}
		if isQuantity(e.Value) {
			measured++
		}
	}
	return 2*measured >= len(c.entries)
}

func (c *column) readValues() error {
	c.values = bulk.Make[value](len(c.entries), len(c.entries))
	declared := c.kind
	if err := c.inferNotation(); err != nil {
		return err
	}
	for i, e := range c.entries {
		var err error
		if c.values[i], err = c.notation.parseValue(e.Value); err != nil {
			return c.wrapError(e, ErrInvalidValue.Errorf("%w", err).Suggest(c.name))
		}
		if c.values[i].kind == Geo && declared == 0 {
			c.kind = Geo
		}
	}
	c.kind, c.dims = cmp.Or(c.kind, c.values[0].kind), c.values[0].dims
	for i := range c.values {
		v := &c.values[i]
		if v.kind == Geo || c.kind == Geo && v.kind == Plane {
			c.dims = min(c.dims, v.dims) // heights count only if all have one
		}
		if err := c.admit(v); err != nil {
			return c.wrapError(c.entries[i], err)
		}
		c.anyDated = c.anyDated || v.dated
	}
	if declared != 0 {
		return nil
	}
	return c.checkInferredKind()
}

// admit checks that a value can be compared with the column's.
func (c *column) admit(v *value) error {
	if c.kind == Geo && v.kind == Plane {
		v.kind = Geo
	}
	if v.kind == c.kind && (v.dims == c.dims || v.kind == Geo && v.dims > c.dims) {
		return v.check()
	}
	err := fmt.Errorf("is %s, but the field's type is %s", v.describe(), c.kind)
	if first := &c.values[0]; first.kind == c.kind && first != v {
		err = fmt.Errorf("is %s, but %s is %s", v.describe(), c.example(), first.describe())
	}
	switch {
	case v.kind == Geo && c.kind == Plane:
		return ErrMixedCoordinates.Errorf("%w", err).Suggest(c.name)
	case v.kind == Geo && c.kind == Geo:
		return errors.New("has no height, which the notes all have")
	case min(v.kind, c.kind) == Number && max(v.kind, c.kind) == Plane:
		return fmt.Errorf("%w: write a number with a decimal point and no commas", err)
	}
	return err
}

// scoreText returns how well each entry matches a query, from 0 to 2.
func (c *column) scoreText(content string, model search.Model, opts *Options) ([]float64, error) {
	query := content
	if opts.Literal {
		query = syntax.Literal(content)
	} else if _, err := syntax.Check(query, syntax.Typed); err != nil {
		return nil, err
	}
	scores, clauses := make([]float64, len(c.entries)), search.ParseClauses(query, opts.Analyzer)
	if len(clauses) > search.MaxClauses {
		return nil, fmt.Errorf("has more than the limit of %d different words", search.MaxClauses)
	}
	wanted := slices.ContainsFunc(clauses, func(c search.Clause) bool { return c.Presence != search.Excluded })
	switch {
	case len(clauses) == 0: // a value such as "on" or "A" is all stop words
		for i, e := range c.entries {
			if strings.EqualFold(e.Value, content) {
				scores[i] = Perfect
			}
		}
		return scores, nil
	case !wanted:
		for i := range clauses {
			clauses[i].Presence = search.Optional
		}
		for i := range scores {
			scores[i] = Average
		}
	}
	scored, err := c.texts.Score(clauses, model)
	scale := newScale(len(scored), func(i int) float64 { return scored[i].Score })
	for _, s := range scored {
		if scores[s.Unit] = NoMatch; wanted {
			scores[s.Unit] = scale.of(s.Score)
		}
	}
	return scores, err
}

// scale turns an engine's scores, which have no bounds, into matching scores. The best
// gets 2, and the others their share of that. Where one is not positive, as with the
// language models, shares mean nothing, and the scores are spread from 1 to 2.
type scale struct{ worst, best float64 }

func newScale(n int, score func(i int) float64) (s scale) {
	for i := range n {
		if x := score(i); i == 0 {
			s = scale{x, x}
		} else {
			s = scale{min(s.worst, x), max(s.best, x)}
		}
	}
	return s
}

func (s scale) of(score float64) float64 {
	switch {
	case score == s.best:
		return Perfect
	case s.worst > 0:
		return Perfect * (score / s.best)
	}
	return Average + (score/2-s.worst/2)/(s.best/2-s.worst/2) // halves cannot overflow
}
