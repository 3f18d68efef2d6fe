package index

import (
	"math"
	"math/bits"
	"slices"
)

const (
	// A list is stored as a Bitmap if it has minBitmapPostings postings, and either one posting
	// for every maxUnitsPerPosting units or at most maxBytesPerPosting bytes of groups, impacts
	// and entries for each posting.
	minBitmapPostings  = 256
	maxUnitsPerPosting = 32
	maxBytesPerPosting = 3

	// minFullGroup is the number of ranges with postings from which all ranges of a group get an
	// entry, so that [Bitmap.AddImpacts] need not decode which do.
	minFullGroup = 48
)

// prefersBitmap reports whether postings, which lie in the first unitCount units, are to be
// stored as a Bitmap.
func prefersBitmap(postings []posting, unitCount int) bool {
	if len(postings) < minBitmapPostings {
		return false
	}
	size, previous := CountRanges(unitCount)/rangesPerGroup*groupSize, int32(-RangeSize)
	for _, p := range postings {
		size += (entrySize + 1) * int(min(1, uint32(p.unit^previous)/RangeSize))
		previous = p.unit
	}
	return len(postings)*maxUnitsPerPosting >= unitCount || size <= len(postings)*maxBytesPerPosting
}

// bitmapWriter encodes a [Bitmap], one group at a time.
type bitmapWriter struct {
	averageLength                    float64
	widths                           [classCount]uint8
	groups, impacts, entries, counts []byte
	// ranges is all zeros between groups.
	ranges [rangesPerGroup]struct {
		impactBuilder
		mask uint32
	}
}

// reset starts a list whose counts are at most maxCount, and reuses the memory of the last.
func (w *bitmapWriter) reset(averageLength float64, maxCount uint32) {
	w.averageLength, w.widths = averageLength, getClassWidths(uint8(bits.Len32(maxCount-1)))
	w.groups, w.impacts, w.entries, w.counts = w.groups[:0], w.impacts[:0], w.entries[:0], w.counts[:0]
}

// writeGroups writes the groups before endGroup, and returns the postings after them.
func (w *bitmapWriter) writeGroups(postings []posting, endGroup int) []posting {
	for groupIndex := len(w.groups) / groupSize; groupIndex < endGroup; groupIndex++ {
		presence, postingCount := w.collectRanges(postings, int32(groupIndex+1)*unitsPerGroup)
		if bits.OnesCount64(presence) >= minFullGroup {
			presence = math.MaxUint64
		}
		w.groups = littleEndian.AppendUint64(w.groups, presence)
		w.groups = littleEndian.AppendUint32(littleEndian.AppendUint32(w.groups, uint32(len(w.impacts))), uint32(len(w.counts)))
		var widths [rangesPerGroup]uint8
		w.writeEntries(presence, &widths)
		w.writeCounts(postings[:postingCount], &widths)
		postings = postings[postingCount:]
	}
	return postings
}

// collectRanges adds the postings before endUnit to w.ranges.
func (w *bitmapWriter) collectRanges(postings []posting, endUnit int32) (presence uint64, postingCount int) {
	lengthWeight := impactB / w.averageLength
	for i, p := range postings {
		if p.unit >= endUnit {
			return presence, i
		}
		rangeIndex := uint32(p.unit) / RangeSize % rangesPerGroup
		r := &w.ranges[rangeIndex]
		presence, r.mask = presence|1<<rangeIndex, r.mask|1<<(uint32(p.unit)%RangeSize)
		r.add(p.count, p.length, lengthWeight)
	}
	return presence, len(postings)
}

// writeEntries moves w.ranges to the entries and impacts, and sets the width of each range's counts.
func (w *bitmapWriter) writeEntries(presence uint64, widths *[rangesPerGroup]uint8) {
	var impacts [rangesPerGroup]byte
	var entries [rangesPerGroup*entrySize + 2]byte
	entryCount, bitOffset := bits.OnesCount64(presence), 0
	for i := range entryCount {
		rangeIndex := bits.TrailingZeros64(presence) % rangesPerGroup
		r := &w.ranges[rangeIndex]
		impacts[i] = r.getCode()
		widths[rangeIndex] = w.widths[impacts[i]/ImpactLevels]
		littleEndian.PutUint64(entries[i*entrySize:], uint64(r.mask)|uint64(bitOffset)<<32)
		bitOffset += bits.OnesCount32(r.mask) * int(widths[rangeIndex])
		r.impactBuilder, r.mask, presence = impactBuilder{}, 0, presence&(presence-1)
	}
	w.impacts, w.entries = append(w.impacts, impacts[:entryCount]...), append(w.entries, entries[:entryCount*entrySize]...)
}

func (w *bitmapWriter) writeCounts(postings []posting, widths *[rangesPerGroup]uint8) {
	size := uint(len(w.counts))
	packed := slices.Grow(w.counts, 4*len(postings)+8)
	packed = packed[:cap(packed)]
	var pending uint64
	var filled uint
	for _, p := range postings {
		pending |= uint64(p.count-1) << (filled & 7)
		filled += uint(widths[uint32(p.unit)/RangeSize%rangesPerGroup])
		littleEndian.PutUint64(packed[size:size+8], pending)
		size, pending, filled = size+filled/8, pending>>(filled&56), filled&7
	}
	w.counts = packed[:size+min(filled, 1)]
}

// appendTo appends the finished bitmap to data.
func (w *bitmapWriter) appendTo(data []byte) []byte {
	for _, value := range []int{bitmapMarker, len(w.groups) / groupSize, len(w.impacts) + 1, int(w.widths[classCount-1])} {
		data = littleEndian.AppendUint32(data, uint32(value))
	}
	var zeros [8]byte
	data = littleEndian.AppendUint64(data, math.Float64bits(w.averageLength))
	for _, part := range [][]byte{w.groups, w.impacts, zeros[:1], w.entries, zeros[:entrySize], w.counts, zeros[:]} {
		data = append(data, part...)
	}
	return data
}
