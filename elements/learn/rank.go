package learn

import (
	"cmp"
	"math"
	"slices"
)

// placed is a score, and where it stood before ranking.
type placed struct {
	score float64
	at    int
}

// ranker sorts scores. It keeps its memory from one call to the next.
type ranker struct {
	ranking        []placed
	buckets, sizes []int32
}

// rank returns the scores from the highest, with equal ones in their order. It deals them
// into even buckets first, which leaves little for an insertion sort to do.
func (r *ranker) rank(scores []float64) []placed {
	n := len(scores)
	r.ranking, r.buckets, r.sizes = resized(r.ranking, n), resized(r.buckets, n), resized(r.sizes, 4*n+1)
	ranking, buckets, sizes := r.ranking, r.buckets, r.sizes
	low, high := math.Inf(1), math.Inf(-1)
	for _, s := range scores {
		if s < low {
			low = s
		}
		if s > high {
			high = s
		}
	}
	clear(sizes)
	scale := float64(4*n) / (high - low)
	for i, s := range scores {
		// As unsigned, whatever comes of equal or endless scores is still a bucket.
		buckets[i] = int32(min(uint(int((high-s)*scale)), uint(4*n)))
		sizes[buckets[i]]++
	}
	var start int32
	for i, size := range sizes {
		sizes[i], start = start, start+size
	}
	for i, bucket := range buckets {
		ranking[sizes[bucket]] = placed{scores[i], i}
		sizes[bucket]++
	}
	for i, moves := 1, 0; i < n; i++ {
		p, to := ranking[i], i
		for ; to > 0 && ranking[to-1].score < p.score; to-- {
			ranking[to] = ranking[to-1]
		}
		if ranking[to], moves = p, moves+i-to; moves > 32*n {
			slices.SortFunc(ranking, func(a, b placed) int { return cmp.Or(cmp.Compare(b.score, a.score), a.at-b.at) })
			break
		}
	}
	return ranking
}

// resized returns a slice of length n with any content, in the memory of s if that suffices.
func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// levelsOf numbers the distinct labels from the lowest, sets each row's number, and
// returns those labels.
func levelsOf(labels []float64, levels []int32) []float64 {
	distinct := slices.Clone(slices.Compact(slices.Sorted(slices.Values(labels))))
	for i, label := range labels {
		level, _ := slices.BinarySearch(distinct, label)
		levels[i] = int32(level)
	}
	return distinct
}
