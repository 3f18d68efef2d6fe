package learn

import (
	"math"
	"math/bits"
)

// split sends the bins of a column up to one of them to the left.
type split struct {
	// worth is the sum, over the two sides, of gradient² / hessian.
	worth                float64
	feature, column, bin int
	left                 packed
}

// isBetterThan is a total order, so the best split does not depend on which worker finds it.
func (s split) isBetterThan(other split) bool {
	return s.worth > other.worth || s.worth == other.worth && s.feature < other.feature
}

// segmentBits is the number of leading bits of a hessian sum that select its segment.
const segmentBits = 7

// splitSearch finds the best split of one leaf among the columns that one worker scans.
type splitSearch struct {
	best  split
	total packed
	// minHessian and maxHessian bound the left side's hessian sum, and l2 is added to each side's.
	minHessian, maxHessian uint32
	l2                     float64
	// For each segment of left hessian sums, the prunedLength left sums from prunedStart
	// cannot beat prunedWorth. Most bins then cost one integer comparison.
	prunedStart  [1 << segmentBits]packed
	prunedLength [1 << segmentBits]uint64
	prunedWorth  float64
	segmentShift int
}

func (s *splitSearch) reset(total packed, minHessian uint32, l2 float64) {
	*s = splitSearch{total: total, minHessian: minHessian, maxHessian: uint32(total) - minHessian, l2: l2,
		segmentShift: max(0, bits.Len32(uint32(total))-segmentBits)}
}

// scanColumn updates s.best with the splits after each of bins.
func (s *splitSearch) scanColumn(feature, column int, bins []packed) {
	var left packed
	bin := 0
	for ; bin < len(bins) && uint32(left+bins[bin]) < s.minHessian; bin++ {
		left += bins[bin]
	}
	for ; ; bin++ {
		bin, left = s.findCandidate(bins, bin, left)
		if bin == len(bins) || uint32(left) > s.maxHessian {
			break
		}
		right := s.total - left
		leftGradient, rightGradient, leftHessian, rightHessian := left.force(), right.force(), left.curve()+s.l2, right.curve()+s.l2
		worth := (leftGradient*leftGradient*rightHessian + rightGradient*rightGradient*leftHessian) / (leftHessian * rightHessian)
		if candidate := (split{worth, feature, column, bin, left}); candidate.isBetterThan(s.best) {
			s.best = candidate
		}
	}
	if s.best.worth > s.prunedWorth {
		s.updatePruning()
	}
}

// findCandidate adds the bins from start to left, up to the first whose sum is not pruned.
// It returns that bin, or len(bins).
//
//go:noinline
func (s *splitSearch) findCandidate(bins []packed, start int, left packed) (int, packed) {
	shift := s.segmentShift
	isCandidate := func(left packed) bool {
		segment := uint32(left) >> (shift & 31) % (1 << segmentBits)
		return uint64(left-s.prunedStart[segment]) >= s.prunedLength[segment]
	}
	bin := start
	for ; bin+8 <= len(bins); bin += 8 {
		block := (*[8]packed)(bins[bin : bin+8])
		if left += block[0]; isCandidate(left) {
			return bin, left
		}
		if left += block[1]; isCandidate(left) {
			return bin + 1, left
		}
		if left += block[2]; isCandidate(left) {
			return bin + 2, left
		}
		if left += block[3]; isCandidate(left) {
			return bin + 3, left
		}
		if left += block[4]; isCandidate(left) {
			return bin + 4, left
		}
		if left += block[5]; isCandidate(left) {
			return bin + 5, left
		}
		if left += block[6]; isCandidate(left) {
			return bin + 6, left
		}
		if left += block[7]; isCandidate(left) {
			return bin + 7, left
		}
	}
	for ; bin < len(bins); bin++ {
		if left += bins[bin]; isCandidate(left) {
			break
		}
	}
	return bin, left
}

// updatePruning recomputes the pruned ranges for s.best. With the hessian sums a and b of the two
// sides, and the gradient sums F on the left and T in all,
//
//	worth = T²/(a+b) + (F − T·a/(a+b))² · (a+b)/(a·b).
//
// The points (a, F) below a given worth thus fill an ellipse. It is convex, so a range of F
// that is inside at both ends of a segment is inside throughout.
func (s *splitSearch) updatePruning() {
	const roundingMargin = 1e-9
	s.prunedWorth = s.best.worth
	hessian := s.total.curve() + 2*s.l2
	slope := s.total.force() / hessian
	spread := (s.best.worth*(1-roundingMargin) - slope*s.total.force()) / hessian
	if spread <= 0 {
		return
	}
	getBounds := func(leftHessian uint64) (low, high int64) {
		a := float64(int64(min(max(leftHessian, uint64(s.minHessian)), uint64(s.maxHessian)))) + s.l2
		radius := math.Sqrt(spread * a * (hessian - a))
		return max(int64(slope*a-radius)+2, math.MinInt32), min(int64(slope*a+radius)-2, math.MaxInt32)
	}
	low, high := getBounds(0)
	for segment := range uint64(uint32(s.total))>>s.segmentShift + 1 {
		nextLow, nextHigh := getBounds((segment + 1) << s.segmentShift)
		low, high = max(low, nextLow), min(high, nextHigh)
		s.prunedStart[segment], s.prunedLength[segment] = packed(low<<32), uint64(max(0, high-low))<<32
		low, high = nextLow, nextHigh
	}
}
