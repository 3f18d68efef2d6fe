package search

import (
	"cmp"
	"math"
	"slices"
)

// selector finds the best of many scores with a histogram, which unlike a heap or
// quickselect has no branches that depend on the scores.
type selector struct {
	above  []float64
	counts []int32
	ranked []Scored
	// A score's bucket is (score − low) · scale.
	low, scale float64
}

// maxInsertionDistance is how far insertion sort moves a result before its whole bucket is sorted.
const maxInsertionDistance = 48

// tally counts scores, of which there is at least one, into buckets.
func (s *selector) tally(scores []float64, buckets int) {
	low, high := findExtremes(scores)
	scale := float64(buckets-1) / max(high-low, 1e-300)
	counts := resizeSlice(s.counts, buckets)
	clear(counts)
	for _, score := range scores {
		counts[int((score-low)*scale)]++
	}
	s.low, s.scale, s.counts = low, scale, counts
}

// findExtremes returns the least and the greatest of scores, which must not be empty.
func findExtremes(scores []float64) (low, high float64) {
	low, high = scores[0], scores[0]
	for _, score := range scores {
		if score < low {
			low = score
		}
		if score > high {
			high = score
		}
	}
	return low, high
}

func (s *selector) bucket(score float64) int { return int((score - s.low) * s.scale) }

// floor returns a number a little under the k'th best score; or known, which is
// such a number from before, if that is greater or there are not k scores.
func (s *selector) floor(scores []float64, k int, known float64) float64 {
	if len(scores)/64 > k {
		// The k'th best of a prefix is a lower bound, which keeps most scores out of the histogram.
		known = s.floor(scores[:len(scores)/8], k, known)
	}
	s.above = slices.Grow(s.above[:0], len(scores))[:len(scores)]
	above, n := s.above, 0
	for _, score := range scores {
		above[n] = score
		n += one(score >= known)
	}
	if n < k {
		return known
	}
	s.tally(above[:n], min(n, 256)+1)
	bucket := len(s.counts) - 1
	for seen := int(s.counts[bucket]); seen < k; seen += int(s.counts[bucket]) {
		bucket--
	}
	// The bucket's edge is taken a little low, to be safe from rounding.
	return max(known, s.low, s.low+(float64(bucket)-0.01)/s.scale-1e-12*math.Abs(s.low))
}

// best returns the k best candidates in order. Of equal scores the earlier unit wins.
// The result is valid until the next call.
func (r *ranker) best(k int) []Scored {
	s := &r.selector
	if len(r.candidates.scores) > k+k/2 {
		r.keep(s.floor(r.candidates.scores, k, r.floor))
	}
	c := r.candidates
	if len(c.scores) == 0 {
		return nil
	}
	// A counting sort by bucket leaves little for the comparisons to do.
	s.tally(c.scores, 2*len(c.scores))
	s.ranked = slices.Grow(s.ranked[:0], len(c.scores))[:len(c.scores)]
	ranked, start := s.ranked, int32(0)
	for bucket, count := range slices.Backward(s.counts) {
		s.counts[bucket], start = start, start+count
	}
	for i, score := range c.scores {
		at := &s.counts[s.bucket(score)]
		ranked[*at] = Scored{c.units[i], score}
		*at++
	}
	// The counting sort is stable, so an insertion sort by score keeps ties in order of unit.
	for i := 1; i < len(ranked); i++ {
		current, j := ranked[i], i
		if current.Score <= ranked[i-1].Score {
			continue
		}
		if i > maxInsertionDistance && current.Score > ranked[i-maxInsertionDistance].Score {
			i = s.sortBucket(ranked, i) - 1
			continue
		}
		for ; j > 0 && ranked[j-1].Score < current.Score; j-- {
			ranked[j] = ranked[j-1]
		}
		ranked[j] = current
	}
	return ranked[:min(k, len(ranked))]
}

// cut leaves only the candidates that best would return, still in order of unit.
func (r *ranker) cut(k int) {
	s := &r.selector
	if len(r.candidates.scores) > 2*k {
		r.keep(s.floor(r.candidates.scores, k, r.floor))
	}
	c := r.candidates
	if len(c.scores) <= k {
		return
	}
	// Only the bucket of the k'th score needs sorting.
	s.tally(c.scores, len(c.scores))
	bucket, edge := len(s.counts)-1, s.above[:0]
	for ; int(s.counts[bucket]) < k; bucket-- {
		k -= int(s.counts[bucket])
	}
	for _, score := range c.scores {
		if s.bucket(score) == bucket {
			edge = append(edge, score)
		}
	}
	slices.Sort(edge)
	least, ties, kept := edge[len(edge)-k], 0, 0
	for _, score := range edge[len(edge)-k:] {
		ties += one(score == least)
	}
	for i, score := range c.scores {
		c.units[kept], c.scores[kept] = c.units[i], score
		ties -= one(score == least)
		kept += one(score > least) | one(score == least)&one(ties >= 0)
	}
	r.candidates = candidates{c.units[:kept], c.scores[:kept]}
}

// sortBucket sorts the bucket that ranked[i] is in, and returns where it ends.
func (s *selector) sortBucket(ranked []Scored, i int) (end int) {
	bucket, start := s.bucket(ranked[i].Score), int32(0)
	if end = int(s.counts[bucket]); bucket+1 < len(s.counts) {
		start = s.counts[bucket+1]
	}
	slices.SortFunc(ranked[start:end], func(a, b Scored) int {
		if a.Score != b.Score {
			return cmp.Compare(b.Score, a.Score)
		}
		return int(a.Unit - b.Unit)
	})
	return end
}
