package learn

import (
	"math"
	"slices"
)

// floatSorter sorts by an LSD radix sort. It keeps its buffers between calls.
type floatSorter struct{ keys, spare []uint64 }

// sort sorts values, which must not include NaN.
func (s *floatSorter) sort(values []float64) {
	// Many features are mostly 0, and zeros need no sorting.
	count := 0
	for _, v := range values {
		values[count] = v
		count += bit(v != 0)
	}
	s.sortByRadix(values[:count])
	negativeCount, _ := slices.BinarySearch(values[:count], 0)
	zerosEnd := negativeCount + len(values) - count
	copy(values[zerosEnd:], values[negativeCount:count])
	clear(values[negativeCount:zerosEnd])
}

func (s *floatSorter) sortByRadix(values []float64) {
	const digitBits, digitCount, minRadixLength = 11, 3, 512
	// The passes order the leading 33 bits. Few distinct values share those.
	const lowBits = 64 - digitBits*digitCount
	if len(values) < minRadixLength {
		slices.Sort(values)
		return
	}
	s.keys, s.spare = resized(s.keys, len(values)), resized(s.spare, len(values))
	keys, spare := s.keys, s.spare
	var offsets [digitCount][1 << digitBits]uint32
	for i, v := range values {
		key := math.Float64bits(v)
		key ^= uint64(int64(key)>>63) | 1<<63
		keys[i] = key
		offsets[0][key>>lowBits%(1<<digitBits)]++
		offsets[1][key>>(lowBits+digitBits)%(1<<digitBits)]++
		offsets[2][key>>(lowBits+2*digitBits)]++
	}
	for digit := range digitCount {
		offset, shift, start := &offsets[digit], (lowBits+digit*digitBits)&63, uint32(0)
		for i, count := range offset {
			offset[i], start = start, start+count
		}
		for _, key := range keys {
			index := &offset[key>>shift%(1<<digitBits)]
			spare[*index] = key
			*index++
		}
		keys, spare = spare, keys
	}
	for start, end := 0, 1; start < len(keys); end++ {
		if end < len(keys) && keys[end]>>lowBits == keys[start]>>lowBits {
			continue
		}
		if end-start > 1 {
			slices.Sort(keys[start:end])
		}
		start = end
	}
	for i, key := range keys {
		values[i] = math.Float64frombits(key ^ (uint64(^int64(key)>>63) | 1<<63))
	}
}
