package search

import (
	"slices"

	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/text"
	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/group"
	"github.com/xrel/xrel/internal/intern"
)

// Texts scores plain texts in memory, with no index on disk. Each text is a unit, and
// gets the score that it would get as a document of an index of them all. It is safe
// for concurrent use.
type Texts struct {
	analyzer *text.Analyzer
	terms    intern.Table
	// By position: the term, the stop words before it, and the text that holds it.
	tokens  []int32
	gaps    []index.Gap
	holders []int32
	lengths []uint32
	// The positions of term t are positions[firsts[t]:firsts[t+1]].
	positions, firsts []int32
}

// NewTexts analyses some texts.
func NewTexts(texts []string, analyzer *text.Analyzer) *Texts {
	const stopword = -1
	t := &Texts{analyzer: analyzer, lengths: make([]uint32, len(texts))}
	var spellings intern.Table
	var termOf []int32
	for unit, s := range texts {
		gap := index.Gap(0)
		t.tokens, t.gaps, t.holders = bulk.Room(t.tokens, len(s)), bulk.Room(t.gaps, len(s)), bulk.Room(t.holders, len(s))
		for start, end := range text.Words(s) {
			spelling, isNew := spellings.ID(s[start:end])
			if isNew {
				termOf = append(termOf, stopword)
				if term, isStop := analyzer.Term(s[start:end]); !isStop {
					termOf[spelling], _ = t.terms.ID(term)
				}
			}
			if termOf[spelling] == stopword {
				gap = min(gap+1, index.ManyStopwords)
				continue
			}
			t.tokens, t.gaps, t.holders, gap = append(t.tokens, termOf[spelling]), append(t.gaps, gap), append(t.holders, int32(unit)), 0
			t.lengths[unit]++
		}
	}
	t.positions, t.firsts = bulk.Make[int32](len(t.tokens), len(t.tokens)), make([]int32, t.terms.Len()+2)
	for _, term := range t.tokens {
		t.firsts[term+2]++
	}
	for i := 2; i < len(t.firsts); i++ {
		t.firsts[i] += t.firsts[i-1]
	}
	for position, term := range t.tokens {
		t.positions[t.firsts[term+1]] = int32(position)
		t.firsts[term+1]++
	}
	return t
}

// postings returns the texts that hold a clause, and how often.
func (t *Texts) postings(c Clause) (units []int32, counts []uint32, total int) {
	terms := make([]int32, len(c.Terms))
	for i, term := range c.Terms {
		var known bool
		if terms[i], known = t.terms.Find(term); !known {
			return nil, nil, 0
		}
	}
	if c.Window > 0 {
		return t.countWindows(c, terms)
	}
	starts := t.positions[t.firsts[terms[0]]:t.firsts[terms[0]+1]]
	units, counts = make([]int32, 0, min(len(starts), len(t.lengths))), make([]uint32, 0, min(len(starts), len(t.lengths)))
	for _, start := range starts {
		unit, end := t.holders[start], int(start)+len(terms)
		if len(terms) > 1 && (end > len(t.tokens) || t.holders[end-1] != unit || !slices.Equal(t.tokens[start:end], terms) || !slices.Equal(t.gaps[start+1:end], c.Gaps[1:])) {
			continue
		}
		if len(units) == 0 || units[len(units)-1] != unit {
			units, counts = append(units, unit), append(counts, 0)
		}
		counts[len(counts)-1]++
		total++
	}
	return units, counts, total
}

// countWindows is postings for a clause with a Window, whose terms have the given ids.
func (t *Texts) countWindows(c Clause, terms []int32) (units []int32, counts []uint32, total int) {
	textStarts := make([]uint32, len(t.lengths)+1)
	for unit, length := range t.lengths {
		textStarts[unit+1] = textStarts[unit] + length
	}
	getPositions := func(i int) (positions []uint32) {
		for _, position := range t.positions[t.firsts[terms[i]]:t.firsts[terms[i]+1]] {
			positions = append(positions, uint32(position))
		}
		return positions
	}
	starts := findWindows(c, getPositions, textStarts).starts
	for run := range group.Runs(starts, func(a, b uint32) bool { return t.holders[a] == t.holders[b] }) {
		units, counts = append(units, t.holders[run[0]]), append(counts, uint32(len(run)))
	}
	return units, counts, len(starts)
}

// Score returns the texts that match the clauses of a query, in their order. To a
// model with fields, each text is all body.
func (t *Texts) Score(clauses []Clause, model Model) ([]Scored, error) {
	if err := (Query{Clauses: clauses}).CheckFields([]string{index.BodyField}); err != nil {
		return nil, err
	}
	weighting := model.orDefault().weighting
	c := &collectionStats{units: float64(len(t.lengths)), tokens: float64(len(t.tokens)), terms: float64(t.terms.Len())}
	c.averageLength = c.tokens / c.units
	for _, clause := range loosened(clauses) {
		c.queryLength += clause.Weight
	}
	type tally struct {
		score             float64
		required          int32
		matched, excluded bool
	}
	tallies, required, matches := make([]tally, len(t.lengths)), int32(0), 0
	var all []termStats
	for _, clause := range clauses {
		units, counts, total := t.postings(clause)
		if clause.Presence == Excluded {
			for _, unit := range units {
				tallies[unit].excluded = true
			}
			continue
		}
		stats := termStats{units: float64(len(units)), total: float64(total), occurrences: float64(total), inQuery: clause.Weight}
		gain, err := bodyGain(weighting, c, stats)
		if err != nil {
			return nil, err
		}
		lengths, gains, isRequired := make([]uint32, len(units)), make([]float64, len(units)), int32(one(clause.Presence == Required))
		for i, unit := range units {
			lengths[i] = t.lengths[unit]
		}
		gain(counts, lengths, gains)
		for i, unit := range units {
			tallies[unit].score += gains[i]
			tallies[unit].required += isRequired
			tallies[unit].matched = true
		}
		all, required, matches = append(all, stats), required+isRequired, matches+len(units)
	}
	baseline := func(float64) float64 { return 0 }
	if language, ok := weighting.(languageModel); ok {
		baseline = language.baseline(c, all)
	}
	scored := make([]Scored, 0, min(matches, len(tallies)))
	for unit, tally := range tallies {
		if tally.matched && !tally.excluded && tally.required == required {
			scored = append(scored, Scored{int32(unit), tally.score + baseline(float64(t.lengths[unit]))})
		}
	}
	return scored, nil
}

// bodyGain is a model's gain for units that have no field but the body.
func bodyGain(w weighting, c *collectionStats, t termStats) (gainFunc, error) {
	model, isFielded := w.(fieldModel)
	if !isFielded {
		return w.(plainModel).gain(c, t), nil
	}
	weights, norms, err := model.fields().resolve([]string{index.BodyField})
	saturate := model.saturate(c, t)
	return eachUnit(func(count, length float64) float64 {
		if frequency := weights[0] * model.normalise(count, length/c.averageLength, norms[0]); frequency > 0 {
			return saturate(frequency)
		}
		return 0
	}), err
}
