package index

import "math/bits"

// storageBufferSize is the number of postings from which the encoding of a stored list is chosen.
const storageBufferSize = 1 << 14

// ListWriter makes a [List] from postings in ascending order of unit. The zero value is ready to
// use, and makes packed lists.
type ListWriter struct {
	stats       ListStats
	data, skips []byte
	// buffer has the postings that are not encoded yet. They are encoded when there are flushSize.
	buffer    []posting
	flushSize int
	// storage is nil unless the list is to be stored in an index.
	storage  *listStorage
	encoding listEncoding
}

type listEncoding uint8

const (
	undecidedEncoding listEncoding = iota
	packedEncoding
	bitmapEncoding
)

// listStorage is what a ListWriter needs to write bitmaps for one set of units.
type listStorage struct {
	units         *Units
	averageLength float64
	maxLength     uint32
	bitmap        bitmapWriter
}

// Reset starts another list, and reuses the memory of the last.
func (w *ListWriter) Reset() {
	w.stats, w.data, w.skips, w.buffer, w.encoding = ListStats{}, w.data[:0], w.skips[:0], w.buffer[:0], undecidedEncoding
}

// resetForStorage is Reset for a list of postings in units that the index stores. Such a list
// may become a [Bitmap].
func (w *ListWriter) resetForStorage(units *Units) {
	w.Reset()
	if w.storage != nil && w.storage.units == units {
		return
	}
	w.storage, w.flushSize = &listStorage{units: units}, storageBufferSize
	totalLength := int64(0)
	for _, unit := range units.All {
		totalLength, w.storage.maxLength = totalLength+int64(unit.End-unit.Start), max(w.storage.maxLength, unit.End-unit.Start)
	}
	w.storage.averageLength = float64(totalLength) / float64(len(units.All))
}

// Add adds a unit of the given length that holds the term count times, from 1.
func (w *ListWriter) Add(unit int32, count, length uint32) {
	if len(w.buffer) >= w.flushSize {
		w.flush(false)
	}
	w.buffer = append(w.buffer, posting{unit, count, length})
}

// List returns the list, which is valid until Reset.
func (w *ListWriter) List() List {
	w.flush(true)
	if w.encoding == bitmapEncoding {
		w.data = w.storage.bitmap.appendTo(w.data[:0])
	}
	w.data, w.skips = append(w.data, w.skips...), w.skips[:0]
	return List{w.stats, w.data}
}

// flush encodes the buffer. Unless isLast, a bitmap's last group stays there, as it may be incomplete.
func (w *ListWriter) flush(isLast bool) {
	if w.flushSize == 0 {
		w.flushSize = 4 * blockSize
	}
	if len(w.buffer) == 0 {
		return
	}
	unitCount := int(w.buffer[len(w.buffer)-1].unit)
	if isLast && w.storage != nil {
		unitCount = len(w.storage.units.All)
	}
	if w.encoding == undecidedEncoding {
		w.encoding = packedEncoding
		if w.storage != nil && prefersBitmap(w.buffer, unitCount) {
			w.encoding = bitmapEncoding
			w.storage.bitmap.reset(w.storage.averageLength, w.storage.maxLength)
		}
	}
	var remaining []posting
	switch {
	case w.encoding == packedEncoding:
		for start := 0; start < len(w.buffer); start += blockSize {
			w.packBlock(w.buffer[start:min(start+blockSize, len(w.buffer))])
		}
	case isLast:
		w.storage.bitmap.writeGroups(w.buffer, CountRanges(unitCount)/rangesPerGroup)
	default:
		remaining = w.storage.bitmap.writeGroups(w.buffer, unitCount/unitsPerGroup)
	}
	w.stats.add(w.buffer[:len(w.buffer)-len(remaining)])
	w.buffer = w.buffer[:copy(w.buffer, remaining)]
}

func (s *ListStats) add(postings []posting) {
	if s.Units == 0 && len(postings) > 0 {
		s.MinRatio = int(postings[0].length / postings[0].count)
	}
	total, maxCount, minRatio := 0, uint32(s.MaxCount), uint64(s.MinRatio)
	for _, p := range postings {
		if uint64(p.length) < minRatio*uint64(p.count) {
			minRatio = uint64(p.length / p.count)
		}
		total, maxCount = total+int(p.count), max(maxCount, p.count)
	}
	*s = ListStats{Units: s.Units + len(postings), Total: s.Total + total, MaxCount: int(maxCount), MinRatio: int(minRatio)}
}

// packBlock appends a block of a packed list, with at least one posting.
func (w *ListWriter) packBlock(postings []posting) {
	first, allCounts := postings[0].unit, uint32(0)
	for _, p := range postings {
		allCounts |= p.count - 1
	}
	countBits, unitBits := uint(bits.Len32(allCounts)), uint(bits.Len32(uint32(postings[len(postings)-1].unit-first)))
	w.skips = littleEndian.AppendUint32(littleEndian.AppendUint32(w.skips, uint32(first)), uint32(len(w.data)))
	var packed [blockSize*8 + 8]byte
	var pending uint64
	var filled, size uint
	for _, p := range postings {
		pending |= (uint64(p.unit-first)<<(countBits&63) | uint64(p.count-1)) << (filled & 7)
		filled += countBits + unitBits
		littleEndian.PutUint64(packed[size:size+8], pending)
		size, pending, filled = size+filled/8, pending>>(filled&^7), filled&7
	}
	w.data = append(append(w.data, byte(countBits), byte(unitBits)), packed[:size+min(filled, 1)]...)
}
