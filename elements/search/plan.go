package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/xrel/xrel/elements/index"
)

// MaxClauses is the most different words and phrases that a query may have.
const MaxClauses = 1024

// plan is a query made ready to score one set of units.
type plan struct {
	set        *unitSet
	collection collectionStats
	// terms are in the order in which they are scored: required ones first, and then
	// by falling bound.
	terms, excluded []*term
	baseline        func(length float64) float64 // nil for none
	// prunable is as in [weighting]. If it is false, gains can be negative.
	prunable bool
	// saturation is the curve of a [saturatingModel], and otherwise nil.
	saturation *saturation
	// fields is nil for a plain model on the whole text.
	fields *fieldChoice
}

// term is a clause with its postings.
type term struct {
	Clause
	// place is that of the clause in the query.
	place int
	stats termStats
	// postings has the counts, and list what gain takes in their place.
	postings, list index.List
	gain           gainFunc
	// gainBound is as in [boundedModel]. It is nil for a model of fields.
	gainBound gainFunc
	// bound is the most that the term gains any unit.
	bound float64
}

func (s *Searcher) plan(rd *reader, clauses []Clause, opts *Options, set *unitSet) (*plan, error) {
	if len(clauses) > MaxClauses {
		return nil, ErrInvalidQuery.Errorf("the query has more than the limit of %d different words", MaxClauses)
	}
	weighting := opts.Model.orDefault().weighting
	fields, err := s.chooseFields(set, weighting, opts.Fields)
	if err != nil {
		return nil, err
	}
	p := &plan{set: set, prunable: weighting.prunable(), fields: fields}
	if fields != nil {
		p.set = fields.set
	}
	p.collection = s.statsOf(p.set)
	for _, c := range clauses {
		if c.Presence != Excluded {
			p.collection.queryLength += c.Weight
		}
	}
	terms, stats := make([]term, len(clauses)), make([]termStats, 0, len(clauses))
	for i, c := range clauses {
		t := &terms[i]
		t.Clause, t.place = c, i
		if err := p.prepare(rd, t, weighting); err != nil {
			return nil, err
		}
		if c.Presence == Excluded {
			p.excluded = append(p.excluded, t)
		} else {
			p.terms, stats = append(p.terms, t), append(stats, t.stats)
		}
	}
	if language, ok := weighting.(languageModel); ok {
		p.baseline = language.baseline(&p.collection, stats)
	}
	if saturating, ok := weighting.(saturatingModel); ok {
		p.saturation = new(saturating.getSaturation(&p.collection))
	}
	slices.SortStableFunc(p.terms, func(a, b *term) int {
		return cmp.Or(cmp.Compare(b.Presence, a.Presence), cmp.Compare(b.bound, a.bound), a.list.Units-b.list.Units)
	})
	return p, nil
}

func (s *Searcher) statsOf(set *unitSet) collectionStats {
	return collectionStats{
		units: float64(len(set.All)), averageLength: float64(set.Tokens) / float64(len(set.All)),
		tokens: float64(s.ix.Tokens), terms: float64(s.ix.Terms),
	}
}

func (p *plan) prepare(rd *reader, t *term, weighting weighting) (err error) {
	var occurrences int
	if t.postings, occurrences, err = rd.postings(t.Clause, p.set.Units); err != nil {
		return err
	}
	t.list, t.stats = t.postings, termStats{float64(t.postings.Units), float64(t.postings.Total), float64(occurrences), t.Weight}
	if t.Presence == Excluded {
		return nil
	} else if p.fields != nil {
		positions, err := rd.positions(t.Clause)
		if err != nil {
			return err
		} else if byFields, ok := weighting.(fieldModel); ok {
			p.scoreFields(t, byFields, positions)
			return nil
		}
		p.narrow(t, positions)
	}
	t.gain = weighting.(plainModel).gain(&p.collection, t.stats)
	if t.list.Units == 0 {
		return nil
	}
	switch bounded, isBounded := weighting.(boundedModel); {
	case isBounded:
		t.gainBound = bounded.boundGain(&p.collection, t.stats)
	case p.prunable:
		t.gainBound = t.gain
	default:
		t.bound = math.Inf(1)
		return nil
	}
	t.bound = t.gainBound.evaluate(uint32(t.list.MaxCount), uint32(min(math.MaxUint32, t.list.MaxCount*t.list.MinRatio)))
	return nil
}

func (t *term) gainOf(count, length uint32) float64 { return t.gain.evaluate(count, length) }

// evaluate returns the gain of one unit.
func (f gainFunc) evaluate(count, length uint32) float64 {
	// One allocation holds the arguments, which escape.
	var arguments struct {
		count, length [1]uint32
		gain          [1]float64
	}
	arguments.count[0], arguments.length[0] = count, length
	f(arguments.count[:], arguments.length[:], arguments.gain[:])
	return arguments.gain[0]
}
