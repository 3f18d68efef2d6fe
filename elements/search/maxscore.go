package search

import "math"

// probeCost is how many postings can be merged in the time of one probe.
const probeCost = 2

// scoreByMaxScore ranks a plan a term at a time, with MaxScore's pruning (Turtle and Flood
// 1995). It keeps the candidates in order of unit with their partial scores. The k'th best of
// those is a threshold under the final k'th score, so a unit that cannot reach it even with the
// bounds of all remaining terms is dropped. Once no new unit could reach it, a long list is
// probed for the candidates and not decoded. With k = 0, or with gains that can be negative,
// nothing is pruned.
//
// Aggressive pruning divides the bounds by a factor, as WAND multiplies its threshold.
// That starts only when no new unit would enter, and then none does. So units are
// lost, but none is returned with a partial score.
func (r *ranker) scoreByMaxScore(k int) {
	p, highestBaseline := r.plan, r.highestBaseline
	for i, t := range p.terms {
		rest := 0.0
		for _, later := range p.terms[i+1:] {
			rest += later.bound
		}
		if r.aggressiveness > 1 && (r.closed || (t.bound+rest)/r.aggressiveness+highestBaseline < r.floor) {
			r.closed, rest = true, rest/r.aggressiveness
		}
		need := r.need(rest)
		restricted := i > 0 && p.terms[0].Presence == Required
		if restricted || (r.closed || t.bound+highestBaseline < need) && probeCost*len(r.candidates.units) < t.list.Units {
			r.probe(t, need)
		} else {
			r.merge(t, need, highestBaseline)
		}
		if i+1 < len(p.terms) && k > 0 && p.prunable && p.terms[i+1].Presence != Required {
			r.exclude()
			r.floor = r.selector.floor(r.candidates.scores, k, r.floor)
			if need := r.need(rest); need > 0 || p.baseline != nil {
				r.keep(need)
			}
		}
	}
	r.exclude()
}

// merge adds a term's whole list to the candidates. A new unit enters only with a
// score of at least need.
func (r *ranker) merge(t *term, need, highestBaseline float64) {
	r.spare.resize(len(r.candidates.units) + t.list.Units + 1)
	oldUnits, oldScores := r.candidates.units, r.candidates.scores
	newUnits, newScores := r.spare.units, r.spare.scores
	from, to := 0, 0
	for cursor, decoded := 0, 0; decoded < t.list.Units; {
		n := t.list.DecodeChunk(&cursor, r.units, r.counts)
		decoded += n
		r.weigh(t, n)
		from, to = r.join(n, from, to, need, highestBaseline)
	}
	copy(newUnits[to:], oldUnits[from:])
	to += copy(newScores[to:], oldScores[from:])
	r.Decoded += t.list.Units
	r.candidates, r.spare = candidates{newUnits[:to], newScores[:to]}, candidates{oldUnits, oldScores}
}

// join merges n weighed postings with the candidates from a place on, into the spare
// candidates from a place on, and returns the two places that it reaches.
func (r *ranker) join(n, from, to int, need, highestBaseline float64) (int, int) {
	oldUnits, oldScores, newUnits, newScores := r.candidates.units, r.candidates.scores, r.spare.units, r.spare.scores
	units, gains, i := r.units[:n], r.gains[:n], 0
	entering := gains // the scores of units that are not candidates yet
	if r.closed {
		entering = r.entering[:n]
		for i := range entering {
			entering[i] = math.Inf(-1)
		}
	} else if r.baseline != nil {
		entering = r.entering[:n]
		for i, gain := range gains {
			if entering[i] = math.Inf(-1); gain+highestBaseline >= need {
				entering[i] = gain + r.baseline(float64(r.lengths[i]))
			}
		}
	}
	// Which list is ahead cannot be predicted, so it selects values and not branches.
	for oldScores = oldScores[:len(oldUnits)]; i < n && from < len(oldUnits); {
		old, unit := oldUnits[from], units[i]
		isOld, isNew := one(old <= unit), one(unit <= old)
		score := [4]float64{1: oldScores[from], 2: entering[i], 3: oldScores[from] + gains[i]}[(isOld+2*isNew)&3]
		newUnits[to], newScores[to] = min(old, unit), score
		from, i, to = from+isOld, i+isNew, to+one(score >= need)
	}
	for ; i < n; i++ {
		newUnits[to], newScores[to] = units[i], entering[i]
		to += one(entering[i] >= need)
	}
	return from, to
}

// probe adds a term's gains to the candidates alone.
func (r *ranker) probe(t *term, need float64) {
	c := &r.candidates
	counts, found := r.lookUp(&t.list), 0
	if t.Presence == Required {
		for i, count := range counts {
			if count == 0 {
				c.scores[i] = math.NaN() // which keep drops
			}
		}
	}
	r.spare.resize(len(counts))
	places := r.spare.units
	for i, count := range counts {
		places[found], r.units[found], r.counts[found] = int32(i), c.units[i], count
		found += one(count > 0)
	}
	r.weigh(t, found)
	for i, place := range places[:found] {
		c.scores[place] += r.gains[i]
	}
	if t.Presence == Required {
		r.keep(need)
	}
}
