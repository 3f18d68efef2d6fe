package runs

import (
	"cmp"
	"math"
	"slices"
	"sync"
)

const (
	// maxInsertionCount is the most keys that are sorted by insertion.
	maxInsertionCount = 24
	// maxBucketDepth limits the passes over skewed keys, which then get a comparison sort.
	maxBucketDepth = 3
)

type sortKey struct {
	value float64
	index int32
}

// keySorter is the scratch space of [sortByKey].
type keySorter struct {
	keys, scattered []sortKey
	bucketEnds      [maxBucketDepth][]int32
	compareTies     func(a, b int32) int
}

var keySorters = sync.Pool{New: func() any { return new(keySorter) }}

// sortByKey is a stable sort by ascending key, with NaN first, and then by compareTies. It is a
// bucket sort, several times as fast as comparisons on shuffled scores, and moves each item once.
func sortByKey[T any](items []T, getKey func(*T) float64, compareTies func(a, b *T) int) {
	sorter := keySorters.Get().(*keySorter)
	keys := slices.Grow(sorter.keys[:0], len(items))[:len(items)]
	for i := range items {
		keys[i] = sortKey{getKey(&items[i]), int32(i)}
	}
	sorter.keys = keys
	sorter.compareTies = func(a, b int32) int { return cmp.Or(compareTies(&items[a], &items[b]), int(a-b)) }
	sorter.sort(keys, 0)
	for start := range int32(len(keys)) {
		if keys[start].index == start {
			continue
		}
		first, target := items[start], start
		for keys[target].index != start {
			source := keys[target].index
			items[target], keys[target].index, target = items[source], target, source
		}
		items[target], keys[target].index = first, target
	}
	sorter.compareTies = nil
	keySorters.Put(sorter)
}

func (s *keySorter) sort(keys []sortKey, depth int) {
	lowest, highest, hasNaN := math.Inf(1), math.Inf(-1), false
	for _, key := range keys {
		if key.value < lowest {
			lowest = key.value
		}
		if key.value > highest {
			highest = key.value
		}
		hasNaN = hasNaN || math.IsNaN(key.value)
	}
	scale := float64(2*len(keys)) / (highest - lowest)
	if hasNaN || depth == maxBucketDepth || !(scale > 0 && scale <= math.MaxFloat64) {
		slices.SortFunc(keys, func(a, b sortKey) int {
			if order := cmp.Compare(a.value, b.value); order != 0 {
				return order
			}
			return s.compareTies(a.index, b.index)
		})
		return
	}
	if ends, largestSize := s.distribute(keys, lowest, scale, depth); largestSize > maxInsertionCount {
		start := int32(0)
		for _, end := range ends {
			if end-start > maxInsertionCount {
				s.sort(keys[start:end], depth+1)
			}
			start = end
		}
	}
	s.sortByInsertion(keys)
}

// distribute orders keys by their bucket, int((value-lowest)*scale), and returns the end of each bucket.
func (s *keySorter) distribute(keys []sortKey, lowest, scale float64, depth int) (ends []int32, largestSize int32) {
	bucketCount := 2*len(keys) + 1
	ends = slices.Grow(s.bucketEnds[depth][:0], bucketCount)[:bucketCount]
	clear(ends)
	for _, key := range keys {
		ends[int((key.value-lowest)*scale)]++
	}
	start := int32(0)
	for bucket, size := range ends {
		ends[bucket], start, largestSize = start, start+size, max(largestSize, size)
	}
	s.bucketEnds[depth], s.scattered = ends, append(s.scattered[:0], keys...)
	for _, key := range s.scattered {
		end := &ends[int((key.value-lowest)*scale)]
		keys[*end] = key
		*end++
	}
	return ends, largestSize
}

func (s *keySorter) sortByInsertion(keys []sortKey) {
	for i := 1; i < len(keys); i++ {
		key, target := keys[i], i
		for ; target > 0 && key.value <= keys[target-1].value; target-- {
			if key.value == keys[target-1].value && s.compareTies(key.index, keys[target-1].index) > 0 {
				break
			}
			keys[target] = keys[target-1]
		}
		keys[target] = key
	}
}
