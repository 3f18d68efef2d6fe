package search

import (
	"math"
	"math/bits"
	"slices"

	"github.com/xrel/xrel/elements/index"
)

const (
	// sampleStride is the distance between the ranges from which the distribution of levels is estimated.
	sampleStride = 17
	// scanFactor is how many more ranges a scan collects than its round needs, for later rounds.
	scanFactor = 8
	// rangesPerChunk is the number of ranges whose unit levels fit in the first-level cache with room to spare.
	rangesPerChunk = 128
)

// blockMaxState is the memory of [ranker.scoreByBlockMax]. A level is a quantized upper bound on
// a gain, or a sum of those.
type blockMaxState struct {
	quantizer
	terms []blockMaxTerm
	// divisor is 1 for safe pruning.
	divisor float64

	// unitLanes has a level for each unit, and rangeLanes one for each range, which is at least
	// that of its units. unitLevels and rangeLevels are the same memory. All are 0 between queries.
	unitLanes, rangeLanes   []rangeLanes
	unitLevels, rangeLevels []uint16
	// scannedRanges reach scannedLevel, and liveRanges the level of the current round.
	scannedRanges, liveRanges []int32
	scannedLevel              int
	// selectedRanges have the pending units in their masks.
	selectedRanges []index.Range
	// pendingUnits reach the level of the current round and no earlier one.
	pendingUnits  []int32
	pendingLevels []uint16

	batch     batch
	unitArena arena[int32]
	gainArena arena[float64]
}

// blockMaxTerm is a term with the levels of its impact codes if its list is a bitmap, and
// otherwise with its decoded postings.
type blockMaxTerm struct {
	*term
	bitmap index.Bitmap
	levels [index.ImpactCodes]uint16
	units  []int32
	gains  []float64
}

// scoreByBlockMax finds the k best units in descending order of their bounds, after Block-Max
// Pruning (Mallia, Suel and Tonellotto 2024).
//
// It first sums a level for each range of 32 units: from the impact codes of bitmaps, and from the
// gains of the other lists, which are short. Each round then takes the ranges above a lower level
// than the last, adds the bitmaps' masks to get a level for each of their units, and scores the
// units above that level. It ends when the level is below the k'th best score.
//
// Aggressive pruning divides the levels by the fourth root of the factor. They are much tighter
// than MaxScore's bounds, and with that root the two algorithms lose about as many results.
func (r *ranker) scoreByBlockMax(k int) {
	s := &r.blockMax
	s.divisor = math.Sqrt(math.Sqrt(max(1, r.aggressiveness)))
	r.sumRangeLevels()
	var sample levelHistogram
	sample.fill(s.rangeLevels, sampleStride)
	for previous, targetRanges := maxLevel+1, min(16+k/2, len(s.rangeLevels)); r.getNeededLevel(s.divisor) < previous; targetRanges *= 2 {
		needed := r.getNeededLevel(s.divisor)
		level := max(needed, sample.findLevel(targetRanges, previous))
		if level >= previous {
			continue
		}
		if level < s.scannedLevel {
			s.scanRanges(min(level, max(needed, sample.findLevel(scanFactor*targetRanges, level))))
		}
		s.selectRanges(level)
		s.selectUnits(level, previous)
		r.scorePending(k)
		previous = level
	}
	r.keepPostings()
	s.clearLevels()
}

// getNeededLevel returns the least level with which any unit can reach the threshold, if its
// bound is divided by divisor.
func (r *ranker) getNeededLevel(divisor float64) int {
	return r.blockMax.getLevel(r.need(r.highestBaseline) * divisor)
}

// sumRangeLevels prepares the terms, and sets the level of each range.
func (r *ranker) sumRangeLevels() {
	s := &r.blockMax
	rangeCount := index.CountRanges(len(r.set.All))
	s.unitLanes, s.rangeLanes = resizeSlice(s.unitLanes, rangeCount), resizeSlice(s.rangeLanes, rangeCount/index.RangeSize)
	s.unitLevels, s.rangeLevels = viewLevels(s.unitLanes), viewLevels(s.rangeLanes)
	s.terms, s.liveRanges, s.unitArena.used, s.gainArena.used = resizeSlice(s.terms, len(r.terms)), s.liveRanges[:0], 0, 0
	s.scannedLevel = maxLevel + 1
	s.quantizer.reset(r.plan)
	// The packed lists come first, because they set a range's level to the maximum of its units'.
	for i, t := range r.terms {
		if s.terms[i].term = t; !t.list.IsBitmap() {
			r.addPackedList(&s.terms[i])
		}
	}
	for i := range s.terms {
		if t := &s.terms[i]; t.list.IsBitmap() {
			t.bitmap = t.list.GetBitmap()
			s.computeImpactLevels(t, r.saturation)
			t.bitmap.AddImpacts(&t.levels, s.rangeLevels)
		}
	}
}

// addPackedList decodes and weighs the list of t, and adds it to the levels of units and ranges.
func (r *ranker) addPackedList(t *blockMaxTerm) {
	s := &r.blockMax
	t.units, t.gains = s.unitArena.take(t.list.Units), s.gainArena.take(t.list.Units)
	for cursor, start := 0, 0; start < len(t.units); {
		end := start + t.list.DecodeChunk(&cursor, t.units[start:], r.counts)
		r.computeGains(t.term, t.units[start:end], t.gains[start:end])
		s.addGains(t.units[start:end], t.gains[start:end], s.getBaseLevel(t.term))
		start = end
	}
	r.Decoded += t.list.Units
}

func (s *blockMaxState) addGains(units []int32, gains []float64, baseLevel int) {
	unitLevels, rangeLevels, scale := s.unitLevels, s.rangeLevels, s.scale
	gains = gains[:len(units)]
	for i, unit := range units {
		level := int(unitLevels[unit]) + baseLevel + quantize(gains[i], scale)
		unitLevels[unit] = uint16(level)
		// This is the maximum, without a branch.
		rangeLevel := &rangeLevels[uint32(unit)/index.RangeSize]
		difference := level - int(*rangeLevel)
		*rangeLevel = uint16(level - difference&(difference>>(bits.UintSize-1)))
	}
}

// scanRanges sets scannedRanges to the ranges that reach level.
func (s *blockMaxState) scanRanges(level int) {
	scanned, bias := s.scannedRanges[:0], getBias(level)
	for i := range s.rangeLanes {
		for mask := s.rangeLanes[i].compare(bias); mask != 0; mask &= mask - 1 {
			scanned = append(scanned, int32(i*index.RangeSize+bits.TrailingZeros32(mask)))
		}
	}
	s.scannedRanges, s.scannedLevel = scanned, level
}

// selectRanges sets liveRanges to the scanned ranges that reach level.
func (s *blockMaxState) selectRanges(level int) {
	s.liveRanges = filterRanges(resizeSlice(s.liveRanges, len(s.scannedRanges)), s.scannedRanges, s.rangeLevels, level, maxLevel+1)
}

// filterRanges returns, in buffer, those of ranges whose levels are from low to high − 1.
func filterRanges(buffer, ranges []int32, levels []uint16, low, high int) []int32 {
	found := 0
	for _, rangeIndex := range ranges {
		buffer[found] = rangeIndex
		found += one(uint(int(levels[rangeIndex])-low) < uint(high-low))
	}
	return buffer[:found]
}

// selectUnits sets pendingUnits to the units of liveRanges that reach level, and their levels to 0.
// It first adds the bitmaps to the unit levels of the ranges that are below the previous level.
func (s *blockMaxState) selectUnits(level, previous int) {
	selected, found, bias := resizeSlice(s.selectedRanges, len(s.liveRanges)), 0, getBias(level)
	var indexBuffer [rangesPerChunk]int32
	var rangeBuffer [rangesPerChunk]index.Range
	for chunk := range slices.Chunk(s.liveRanges, rangesPerChunk) {
		newRanges := filterRanges(indexBuffer[:], chunk, s.rangeLevels, 0, previous)
		for i := range s.terms {
			if t := &s.terms[i]; t.list.IsBitmap() {
				addRanges(s.unitLanes, t.bitmap.ReadRanges(newRanges, rangeBuffer[:]), &t.levels)
			}
		}
		for _, rangeIndex := range chunk {
			mask := s.unitLanes[rangeIndex].compare(bias)
			selected[found].Index, selected[found].Mask = rangeIndex, mask
			found += one(mask != 0)
		}
	}
	s.selectedRanges = selected[:found]
	s.takePendingUnits()
}

func (s *blockMaxState) takePendingUnits() {
	units := s.pendingUnits[:0]
	for _, r := range s.selectedRanges {
		for mask := r.Mask; mask != 0; mask &= mask - 1 {
			units = append(units, r.Index*index.RangeSize+int32(bits.TrailingZeros32(mask)))
		}
	}
	pendingLevels, unitLevels := resizeSlice(s.pendingLevels, len(units)), s.unitLevels
	for i, unit := range units {
		pendingLevels[i], unitLevels[unit] = unitLevels[unit], 0
	}
	s.pendingUnits, s.pendingLevels = units, pendingLevels
}

// clearLevels sets all levels to 0, and drops the references to the plan.
func (s *blockMaxState) clearLevels() {
	for _, rangeIndex := range s.liveRanges {
		s.unitLanes[rangeIndex] = rangeLanes{}
	}
	unitLevels := s.unitLevels
	for i := range s.terms {
		for _, unit := range s.terms[i].units {
			unitLevels[unit] = 0
		}
		s.terms[i].term, s.terms[i].units = nil, nil
	}
	clear(s.rangeLanes)
}

// keepPostings gives r.kept, unless it is nil, the postings of the candidates.
func (r *ranker) keepPostings() {
	if r.kept == nil {
		return
	}
	for _, t := range r.terms {
		kept := &r.kept[t.place]
		for i, count := range r.lookUp(&t.list) {
			if count > 0 {
				kept.units, kept.counts = append(kept.units, r.candidates.units[i]), append(kept.counts, count)
			}
		}
	}
}
