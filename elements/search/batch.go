package search

import (
	"math"

	"github.com/xrel/xrel/elements/index"
)

// batch is the units that [ranker.scoreByBlockMax] is scoring exactly, in ascending order.
type batch struct {
	units []int32
	rows  []batchRow
	// matches and survivors are buffers.
	matches   []index.Match
	survivors candidates
}

type batchRow struct {
	score  float64
	length uint32
	// slack is how far the unit's level is above the needed level. It falls as bounds are
	// replaced by gains, and the unit is dropped when it is negative.
	slack int32
}

// scorePending scores the pending units in batches of descending levels, until the rest cannot
// reach the threshold.
func (r *ranker) scorePending(k int) {
	s := &r.blockMax
	if len(s.pendingUnits) == 0 {
		return
	}
	var histogram levelHistogram
	histogram.fill(s.pendingLevels, 1)
	previous, scoredCount := maxLevel+1, 0
	for size := min(k, len(s.pendingUnits))*3/2 + 16; scoredCount < len(s.pendingUnits) && r.getNeededLevel(s.divisor) < previous; size *= 2 {
		level := r.getNeededLevel(s.divisor)
		if scoredCount+size+size/4 < len(s.pendingUnits) {
			level = max(level, histogram.findLevel(scoredCount+size, previous))
		}
		r.fillBatch(level, previous)
		previous, scoredCount = level, scoredCount+len(s.batch.units)
		r.scoreBatch()
		r.mergeBatch(k)
	}
}

// fillBatch sets the batch to the pending units with a level from low to high − 1.
func (r *ranker) fillBatch(low, high int) {
	s, b := &r.blockMax, &r.blockMax.batch
	pending, needed, found := s.pendingUnits[:len(s.pendingLevels)], int32(r.getNeededLevel(1)), 0
	units, rows := resizeSlice(b.units, len(pending)), resizeSlice(b.rows, len(pending))
	for i, level := range s.pendingLevels {
		units[found], rows[found].slack = pending[i], int32(level)-needed
		found += one(uint(int(level)-low) < uint(high-low))
	}
	lengths := r.set.Lengths
	for i, unit := range units[:found] {
		rows[i].score, rows[i].length = 0, lengths[unit]
	}
	b.units, b.rows, b.matches = units[:found], rows[:found], resizeSlice(b.matches, found)
	r.room(found)
}

// scoreBatch sets the scores of the batch, and drops units that are excluded or cannot reach the threshold.
func (r *ranker) scoreBatch() {
	s, b := &r.blockMax, &r.blockMax.batch
	hasThreshold := r.floor > math.Inf(-1)
	if r.baseline != nil {
		assumedLevel := r.getNeededLevel(1)
		for i := range b.rows {
			row := &b.rows[i]
			row.score = r.baseline(float64(row.length))
			row.slack -= int32(s.getLevel(r.need(row.score)) - assumedLevel)
		}
		b.dropNegativeSlack()
	}
	for i := 0; i < len(s.terms) && len(b.units) > 0; i++ {
		t := &s.terms[i]
		r.Probes += len(b.units)
		if !t.list.IsBitmap() {
			b.addDecodedGains(t, r.units)
			continue
		}
		if r.addBitmapGains(t); hasThreshold && i+1 < len(s.terms) {
			b.dropNegativeSlack()
		}
	}
	for _, t := range r.excluded {
		t.list.Probe(b.units, r.counts)
		for i, count := range r.counts[:len(b.units)] {
			b.rows[i].slack |= -int32(one(count > 0))
		}
		b.dropNegativeSlack()
	}
}

// addBitmapGains adds the gains of t to the batch, and replaces its bounds by them in the slack.
func (r *ranker) addBitmapGains(t *blockMaxTerm) {
	s, b := &r.blockMax, &r.blockMax.batch
	matches := t.bitmap.FindUnits(b.units, b.matches)
	counts, lengths, gains := r.counts[:len(matches)], r.lengths[:len(matches)], r.gains[:len(matches)]
	b.readMatches(matches, counts, lengths)
	t.gain(counts, lengths, gains)
	b.addMatches(matches, gains, &t.levels, s.scale, s.getBaseLevel(t.term))
}

func (b *batch) readMatches(matches []index.Match, counts, lengths []uint32) {
	rows := b.rows
	counts, lengths = counts[:len(matches)], lengths[:len(matches)]
	for i, m := range matches {
		counts[i], lengths[i] = m.Count, rows[m.Index].length
	}
}

func (b *batch) addMatches(matches []index.Match, gains []float64, levels *[index.ImpactCodes]uint16, scale float64, baseLevel int) {
	rows := b.rows
	gains = gains[:len(matches)]
	for i, m := range matches {
		row := &rows[m.Index]
		row.score += gains[i]
		row.slack += int32(baseLevel + quantize(gains[i], scale) - int(levels[uint8(m.Impact)]))
	}
}

func (b *batch) dropNegativeSlack() {
	rows, kept := b.rows, 0
	units := b.units[:len(rows)]
	for i := range rows {
		isKept := one(rows[i].slack >= 0)
		units[kept], rows[kept] = units[i], rows[i]
		kept += isKept
	}
	b.units, b.rows = units[:kept], rows[:kept]
}

// addDecodedGains adds the gains of a term with decoded postings to a batch that is not empty. It
// searches the longer of the two for the units of the shorter. buffer must be as long as the batch.
func (b *batch) addDecodedGains(t *blockMaxTerm, buffer []int32) {
	if len(t.units) < len(b.units) {
		seekAll(b.units, t.units, buffer)
		for j, unit := range t.units {
			i := min(int(buffer[j]), len(b.units)-1)
			b.rows[i].score += selectOrZero(t.gains[j], b.units[i] == unit)
		}
		return
	}
	seekAll(t.units, b.units, buffer)
	for i, unit := range b.units {
		j := min(int(buffer[i]), len(t.units)-1)
		b.rows[i].score += selectOrZero(t.gains[j], t.units[j] == unit)
	}
}

// selectOrZero returns value if condition is true and otherwise 0, without a branch.
func selectOrZero(value float64, condition bool) float64 {
	return math.Float64frombits(math.Float64bits(value) & -uint64(one(condition)))
}

// mergeBatch merges the batch into the candidates in order of unit, and raises the threshold.
func (r *ranker) mergeBatch(k int) {
	added := r.blockMax.batch.selectSurvivors(r.floor)
	if len(added.units) == 0 {
		return
	}
	r.spare.resize(len(r.candidates.units) + len(added.units))
	r.spare.merge(r.candidates, added)
	r.candidates, r.spare = r.spare, r.candidates
	if len(r.candidates.units) >= k+k/16 {
		r.floor = r.selector.floor(r.candidates.scores, k, r.floor)
		r.keep(r.floor)
	}
}

// selectSurvivors returns the units whose score is at least threshold.
func (b *batch) selectSurvivors(threshold float64) candidates {
	b.survivors.resize(len(b.rows))
	units, scores, kept := b.survivors.units, b.survivors.scores, 0
	for i, row := range b.rows {
		units[kept], scores[kept] = b.units[i], row.score
		kept += one(row.score >= threshold)
	}
	return candidates{units[:kept], scores[:kept]}
}

// merge fills c with the units of a and b, which have none in common.
func (c *candidates) merge(a, b candidates) {
	units, scores, i, j := c.units, c.scores[:len(c.units)], 0, 0
	a.scores, b.scores = a.scores[:len(a.units)], b.scores[:len(b.units)]
	for i < len(a.units) && j < len(b.units) {
		isFirst := one(a.units[i] < b.units[j])
		units[i+j], scores[i+j] = min(a.units[i], b.units[j]), [2]float64{b.scores[j], a.scores[i]}[isFirst&1]
		i, j = i+isFirst, j+1-isFirst
	}
	if i == len(a.units) {
		a, i, j = b, j, i
	}
	copy(units[i+j:], a.units[i:])
	copy(scores[i+j:], a.scores[i:])
}
