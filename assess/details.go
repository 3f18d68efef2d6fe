package assess

import "slices"

// Details is what judgments of highlighted text know beside the grade. The zero
// Details is nothing known.
type Details struct {
	// Characters is the length of an element's text, or else of the document's; or 0.
	Characters int
	// EntryPoint is the offset at which to start reading a document, if HasEntryPoint.
	EntryPoint    int
	HasEntryPoint bool
	// Exhaustivity is INEX 2005's, for an element whose grade is its specificity.
	Exhaustivity Exhaustivity
}

// Exhaustivity is how much of a topic an element covers, on INEX 2005's scale.
type Exhaustivity uint8

// The grades of [Exhaustivity].
const (
	NoExhaustivity Exhaustivity = iota
	PartlyExhaustive
	HighlyExhaustive
	TooSmall
)

// String returns INEX's spelling: "1", "2", "?", or "" for none.
func (e Exhaustivity) String() string { return [...]string{"", "1", "2", "?"}[e&3] }

// ParseExhaustivity reads what [Exhaustivity.String] writes.
func ParseExhaustivity(text string) (Exhaustivity, bool) {
	for e := range TooSmall + 1 {
		if e.String() == text {
			return e, true
		}
	}
	return NoExhaustivity, text == "0"
}

// Details returns a judgment's details.
func (s *Set) Details(row Row) Details {
	if int(row) < len(s.rows.details) {
		return s.rows.details[row]
	}
	return Details{}
}

// HasDetails reports whether any judgment has details.
func (s *Set) HasDetails() bool { return len(s.rows.details) > 0 }

// Parts says which parts of documents a set judges.
type Parts struct {
	Elements, Passages bool
	// Highlights says that the passages are marked text rather than graded items: all
	// have one grade, which means relevant.
	Highlights bool
}

// Parts returns which parts of documents the set judges.
func (s *Set) Parts() Parts {
	if s.parts == nil {
		return Parts{}
	}
	return s.parts()
}

func (s *Set) findParts() (p Parts) {
	only := Unjudged
	p.Highlights = true
	for id, key := range s.items {
		if isElement := s.paths[key.path] != ""; key.topic < 0 || isElement || key.length == 0 {
			p.Elements = p.Elements || isElement && key.topic >= 0
			continue
		}
		for _, row := range s.Rows(ItemID(id)) {
			if g := s.Grade(row); g >= 0 {
				p.Passages, p.Highlights, only = true, p.Highlights && s.scale.Relevant(g) && (only < 0 || only == g), g
			}
		}
	}
	p.Highlights = p.Highlights && p.Passages
	return p
}

// Derive builds a set from records that were worked out from this one, whose sources
// and notes it takes over.
func (s *Set) Derive(b *Builder, opts Options) (*Set, error) {
	derived, err := b.Build(opts)
	if err != nil {
		return nil, err
	}
	derived.Warnings = slices.Concat(s.Warnings, slices.DeleteFunc(derived.Warnings, func(note Warning) bool { return slices.Contains(s.Warnings, note) }))
	if derived.scale == s.scale {
		derived.scaleError = s.scaleError
	}
	derived.derivedFrom, derived.unmarkedConsensus = s.Inputs(), s.unmarkedConsensus
	return derived, nil
}

// Inputs returns the files that the judgments came from, also in a derived set.
func (s *Set) Inputs() []Source {
	if s.derivedFrom != nil {
		return s.derivedFrom
	}
	return s.sources
}

// Adjudicators returns which of the set's assessors gave only adjudicated grades.
func (s *Set) Adjudicators() []bool { return s.FindAssessorsWithOnly(Adjudicated) }
