package search

const (
	// bucketCount is the size of a levelHistogram, and bucketWidth the number of levels in one bucket.
	bucketCount = 256
	bucketWidth = (maxLevel + 1) / bucketCount
)

// levelHistogram estimates the quantiles of levels from every stride'th of them.
type levelHistogram struct {
	levels    []uint16
	stride    int
	counts    [bucketCount]int32
	topBucket int
}

// fill counts levels into a zero histogram. They must not change while it is in use.
func (h *levelHistogram) fill(levels []uint16, stride int) {
	topBucket := 0
	for i := 0; i < len(levels); i += stride {
		bucket := uint8(levels[i] / bucketWidth)
		h.counts[bucket]++
		topBucket = max(topBucket, int(bucket))
	}
	h.levels, h.stride, h.topBucket = levels, stride, topBucket
}

// findLevel returns a level that about count of the levels reach, or 0 if there are fewer. If far
// more are equal to that level, it returns the next higher one, provided that this is below limit.
func (h *levelHistogram) findLevel(count, limit int) int {
	remaining := count
	for bucket := h.topBucket; bucket >= 0; bucket-- {
		size := h.stride * int(h.counts[bucket])
		switch {
		case size < remaining:
			remaining -= size
		case size <= remaining+count/2+2*h.stride:
			return bucket * bucketWidth
		default:
			level, excess := h.searchBucket(bucket, remaining)
			return level + one(excess > count && level+1 < limit)
		}
	}
	return 0
}

// searchBucket returns the highest level that count of a bucket's levels reach, and how many more do.
func (h *levelHistogram) searchBucket(bucket, count int) (level, excess int) {
	var counts [bucketWidth]int32
	for i := 0; i < len(h.levels); i += h.stride {
		counts[h.levels[i]%bucketWidth] += int32(one(int(h.levels[i]/bucketWidth) == bucket))
	}
	offset := bucketWidth
	for count > 0 {
		offset--
		count -= h.stride * int(counts[offset])
	}
	return bucket*bucketWidth + offset, -count
}
