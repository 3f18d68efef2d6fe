package learn

import (
	"slices"
	"unsafe"

	"github.com/xrel/xrel/internal/bulk"
)

const (
	// maxSparseGroups is the most groups of a sparse panel.
	maxSparseGroups = 8
	// minModeShare is the share of rows that must have a feature's most common value for the
	// feature to be stored sparsely.
	minModeShare = 0.4
	// minSkippedBins is the mean number of bins per row that sparse storage must skip, to repay
	// its loops of varying length.
	minSkippedBins = 16
)

// sparseRows lists, for each row, the bins of a panel that are not their column's default bin.
// A histogram's default bin follows from its total.
type sparseRows struct {
	// entries[offsets[row]:offsets[row+1]] has the row's indexes into the panel's histograms,
	// as four 16-bit numbers an element, padded with default bins.
	offsets     []uint32
	entries     []uint64
	defaultBins []uint8
}

func newSparseRows(columns [][]uint8, defaultBins []uint8) *sparseRows {
	rowCount := len(columns[0])
	counts, entryCount := make([]uint8, rowCount), 0
	for i, column := range columns {
		for row, bin := range column[:rowCount] {
			counts[row] += uint8(bit(bin != defaultBins[i]))
		}
	}
	for _, count := range counts {
		entryCount += (int(count) + 3) / 4
	}
	// The extra element lets an empty last row be prefetched.
	s := &sparseRows{offsets: make([]uint32, rowCount+1), entries: bulk.Make[uint64](0, entryCount+1), defaultBins: defaultBins}
	var padding [3]uint64
	for i := range padding {
		column := i % len(columns)
		padding[i] = uint64(column*laneStride + int(defaultBins[column]))
	}
	var indexes [maxSparseGroups*lanes + len(padding)]uint64
	for row := range rowCount {
		count := 0
		for i, column := range columns {
			indexes[count] = uint64(i*laneStride + int(column[row]))
			count += bit(column[row] != defaultBins[i])
		}
		copy(indexes[count:], padding[:])
		for start := 0; start < count; start += 4 {
			s.entries = append(s.entries, indexes[start]|indexes[start+1]<<16|indexes[start+2]<<32|indexes[start+3]<<48)
		}
		s.offsets[row+1] = uint32(len(s.entries))
	}
	s.entries = append(s.entries, 0)
	return s
}

// sparseSpan is the range of a row's entries. prefetched is loaded only to bring them
// into the cache.
type sparseSpan struct {
	start, end uint32
	prefetched uint64
}

// fill adds rows to histograms, except to the default bins. The rows have their gradients in
// the same order.
func (s *sparseRows) fill(histograms []histogram, rows []int32, gradients []packed) {
	bins := unsafe.Slice(&histograms[0][0][0], len(histograms)*lanes*laneStride)
	var spans [256]sparseSpan
	for chunk := range slices.Chunk(rows, len(spans)) {
		s.gather(spans[:len(chunk)], chunk)
		addEntries(bins, s.entries, spans[:len(chunk)], gradients)
		gradients = gradients[len(chunk):]
	}
}

//go:noinline
func (s *sparseRows) gather(spans []sparseSpan, rows []int32) {
	offsets, entries := s.offsets, s.entries
	for i, row := range rows[:len(spans)] {
		start, end := offsets[row], offsets[row+1]
		spans[i] = sparseSpan{start, end, entries[start] ^ entries[end]}
	}
}

//go:noinline
func addEntries(bins []packed, entries []uint64, spans []sparseSpan, gradients []packed) {
	for i, p := range gradients[:len(spans)] {
		for k, end := spans[i].start, spans[i].end; k < end; k++ {
			entry := entries[k]
			bins[uint16(entry)] += p
			bins[uint16(entry>>16)] += p
			bins[uint16(entry>>32)] += p
			bins[entry>>48] += p
		}
	}
}

// restoreDefaultBin sets the default bin so that bins sum to total.
func restoreDefaultBin(bins []packed, defaultBin uint8, total packed) {
	missing, rest := total, bins
	for ; len(rest) >= 4; rest = rest[4:] {
		missing -= rest[0] + rest[1] + rest[2] + rest[3]
	}
	for _, p := range rest {
		missing -= p
	}
	bins[defaultBin] += missing
}
