package search

import "slices"

// seek returns the place of the first of some ascending values that is at least want.
// It is quickest if that lies a little after from.
func seek[T int32 | uint32](values []T, from int, want T) int {
	size := 8
	if from > 0 && values[from-1] >= want {
		from, size = 0, from
	}
	for ; from+size < len(values) && values[from+size] < want; size *= 4 {
		from += size
	}
	if size = min(size, len(values)-from); size == 0 {
		return from
	}
	for ; size > 1; size -= size / 2 {
		from += size / 2 & below(values[from+size/2], want)
	}
	return from - below(values[from], want)
}

// below is -1 if a < b, and else 0.
func below[T int32 | uint32](a, b T) int { return int((int64(a) - int64(b)) >> 63) }

// seekAll is seek for many wants that roughly ascend. It takes the steps of several
// searches in turn, so that none waits for the one before.
func seekAll[T int32 | uint32](values, wants []T, places []int32) {
	const together = 32
	high := 0
	for first := 0; first < len(wants); first += together {
		wants := wants[first:min(len(wants), first+together)]
		places := places[first:][:len(wants)]
		low := seek(values, high, slices.Min(wants))
		high = seek(values, low, slices.Max(wants))
		for i := range places {
			places[i] = int32(low)
		}
		for size := high - low + 1; size > 1; size -= size / 2 {
			for i, at := range places {
				places[i] = at + int32(size/2&below(values[int(at)+size/2-1], wants[i]))
			}
		}
	}
}
