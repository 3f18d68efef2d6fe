package search

import (
	"maps"
	"slices"
)

// Weigh sets each row's score by a model, on some of [Fields] or, for none, on the whole
// text. For a row that the search would find, it is the score that the search would give.
func (s *Sample) Weigh(model Model, fields []string, scope Scope, scores []float64) error {
	v, err := s.view(scope)
	if err != nil {
		return err
	}
	weighting := model.orDefault().weighting
	choice, err := s.query.chooseFields(v.set, weighting, fields)
	set, lengths := v.set, v.lengths
	if err == nil && choice != nil {
		if set, err = choice.set, v.split(choice.fieldLengths); set != v.set {
			lengths = v.gather(set.Lengths, v.units)
		}
	}
	if err != nil {
		return err
	}
	c := s.query.statsOf(set)
	c.queryLength = s.query.units.collection.queryLength
	clear(scores)
	if byFields, ok := weighting.(fieldModel); ok {
		v.weighFields(byFields, choice, &c, scores)
		return nil
	}
	if language, ok := weighting.(languageModel); ok {
		v.setBaselines(language.baseline(&c, v.stats), lengths, choice == nil, scores)
	}
	gains := s.space.scores.take(len(scores))
	for term := range v.whole {
		p := &v.whole[term]
		if choice != nil {
			p = v.inFields(term, choice)
		}
		k := v.classify(p, lengths)
		weighting.(plainModel).gain(&c, v.stats[term])(k.counts, k.lengths, gains)
		for i, row := range p.rows {
			scores[row] += gains[k.of[i]]
		}
	}
	return nil
}

func (v *view) setBaselines(baseline func(length float64) float64, lengths []uint32, areWhole bool, scores []float64) {
	all := &v.everyRow
	if !areWhole {
		all = new(rowPostings)
	}
	if all.rows == nil {
		*all = v.newPostings(len(lengths))
		for row := range all.rows {
			all.rows[row], all.counts[row] = int32(row), 0
		}
	}
	k := v.classify(all, lengths)
	byKind := v.space.scores.take(len(k.lengths))
	for kind, length := range k.lengths {
		byKind[kind] = baseline(float64(length))
	}
	for row, kind := range k.of {
		scores[row] = byKind[kind]
	}
}

// inFields returns a term's postings in the chosen fields together.
func (v *view) inFields(term int, choice *fieldChoice) *rowPostings {
	if first := slices.Index(choice.weights, 1); !slices.Contains(choice.weights[first+1:], 1) {
		return v.inField(term, first)
	}
	counts := v.space.words.take(len(v.units))
	clear(counts)
	for field, weight := range choice.weights {
		p := v.inField(term, field)
		for i, row := range p.rows {
			counts[row] += uint32(weight) * p.counts[i]
		}
	}
	return new(v.nonzero(counts, nil))
}

func (v *view) weighFields(model fieldModel, choice *fieldChoice, c *collectionStats, scores []float64) {
	frequencies, gains, shares := v.space.scores.take(len(scores)), v.space.scores.take(len(scores)), make([][]float64, len(choice.weights))
	clear(frequencies)
	for field := range shares {
		shares[field] = v.space.scores.take(len(scores))
	}
	for term := range v.terms {
		for field, shares := range shares {
			p := v.inField(term, field)
			k := v.classify(p, v.fieldLengths[field])
			for kind, count := range k.counts {
				shares[kind] = choice.share(model, field, count, k.lengths[kind])
			}
			for i, row := range p.rows {
				frequencies[row] += shares[k.of[i]]
			}
		}
		saturate := model.saturate(c, v.stats[term])
		for field, shares := range shares {
			p := v.inField(term, field)
			for kind, share := range shares[:len(p.kinds.counts)] {
				gains[kind] = saturate(share)
			}
			for i, row := range p.rows {
				// Most rows have the term in one field, and take their kind's gain.
				if f, kind := frequencies[row], p.kinds.of[i]; f > 0 && f == shares[kind] {
					scores[row] += gains[kind]
				} else if f > 0 {
					scores[row] += saturate(f)
				}
				frequencies[row] = 0
			}
		}
	}
}

// Coverage sets each row's share of the query's different words and phrases.
func (s *Sample) Coverage(scope Scope, shares []float64) error {
	v, err := s.view(scope)
	if err != nil {
		return err
	}
	clear(shares)
	for _, p := range v.whole {
		for _, row := range p.rows {
			shares[row]++
		}
	}
	for row := range shares {
		shares[row] /= float64(max(1, len(v.whole)))
	}
	return nil
}

// Proximity sets each row's score for the terms that are neighbours in the query. A pair's
// count is how often its first term has the second at most window words away, or if
// ordered that far after it. Each pair adds BM25 of that count, with the lesser idf of the two.
// Windows, and the clauses that a rewriter added, form no pairs.
func (s *Sample) Proximity(window int, ordered bool, scope Scope, scores []float64) error {
	v, err := s.view(scope)
	if err != nil {
		return err
	} else if clear(scores); len(s.terms) < 2 {
		return nil
	} else if err := v.locate(); err != nil {
		return err
	}
	c, last := s.query.statsOf(v.set), -1
	for term, stats := range v.stats {
		if stats.units == 0 || !s.canFormPair(s.terms[term].Clause) {
			continue
		} else if last >= 0 {
			p := v.pairs(last, term, int64(window), ordered)
			gains := s.space.scores.take(len(p.rows))
			Model{}.orDefault().weighting.(plainModel).gain(&c, termStats{units: max(stats.units, v.stats[last].units), inQuery: 1})(p.counts, v.gather(v.lengths, p.rows), gains)
			for i, row := range p.rows {
				scores[row] += gains[i]
			}
		}
		last = term
	}
	return nil
}

func (s *Sample) canFormPair(clause Clause) bool {
	written := slices.Concat(append(slices.Collect(maps.Values(s.source.AboutSequences)), s.source.Sequence)...)
	key := clause.getMatchKey()
	return clause.Window == 0 && (len(written) == 0 || slices.ContainsFunc(written, func(c Clause) bool { return c.getMatchKey() == key }))
}

// pairs returns the rows in which the term a has b near it, and how often.
func (v *view) pairs(a, b int, window int64, ordered bool) rowPostings {
	// These bound where b starts, from the start of a.
	low, high := 1-int64(len(v.terms[b].Terms))-window, int64(len(v.terms[a].Terms))-1+window
	if ordered {
		low = int64(len(v.terms[a].Terms))
	}
	rowsA, rowsB := v.whole[a].rows, v.whole[b].rows
	p, n := v.newPostings(min(len(rowsA), len(rowsB))), 0
	for i, j := 0, 0; i < len(rowsA) && j < len(rowsB); i, j = i+one(rowsA[i] <= rowsB[j]), j+one(rowsB[j] <= rowsA[i]) {
		if rowsA[i] != rowsB[j] {
			continue
		}
		first, second, count := v.within(a, i), v.within(b, j), 0
		for x, y := 0, 0; x < len(first) && y < len(second); {
			distance := int64(second[y]) - int64(first[x])
			reached := one(distance >= low)
			count, x, y = count+reached&one(distance <= high), x+reached, y+1-reached
		}
		p.rows[n], p.counts[n] = rowsA[i], uint32(count)
		n += one(count > 0)
	}
	return p.first(n)
}
