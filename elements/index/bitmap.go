package index

import (
	"math"
	"math/bits"
	"unsafe"
)

// RangeSize is the number of consecutive units that share one impact code in a [Bitmap].
const RangeSize = 32

// Bitmap is the encoding of a stored [List] whose term is in many units. The units are divided
// into ranges of [RangeSize], and the ranges into groups of 64. A range with postings has an
// entry. A lookup takes constant time, and an entry's impact code bounds the scores in its range.
//
//	header   bitmapMarker, the number of groups, the number of entries, and the width of
//	         the last count class (uint32 each); the average length of a unit (float64)
//	groups   a bit for each range that has an entry (uint64), the index of the group's
//	         first entry, and the byte offset of its counts (uint32 each)
//	impacts  the impact code of each entry; see impact.go
//	entries  a bit for each unit that has the term (uint32), and the bit offset of the
//	         entry's counts from those of its group (uint16)
//	counts   each count less 1, in the width of its entry's count class
//
// A group that is nearly full has an entry for every range. The last entry is an empty
// sentinel, and 8 bytes of padding follow the counts.
type Bitmap struct {
	groups                   [][groupSize]byte
	impacts, entries, counts []byte
	widths                   [classCount]uint8
	countMasks               [classCount]uint32
	averageLength            float64
}

const (
	// bitmapMarker has a low byte that no packed list starts with.
	bitmapMarker     = 0xff
	bitmapHeaderSize = 24
	groupSize        = 16
	entrySize        = 6
	rangesPerGroup   = 64
	unitsPerGroup    = rangesPerGroup * RangeSize
)

// CountRanges returns the number of ranges of unitCount units, rounded up to whole groups of 64.
func CountRanges(unitCount int) int {
	return (unitCount + unitsPerGroup - 1) / unitsPerGroup * rangesPerGroup
}

// IsBitmap reports whether the list is encoded as a [Bitmap].
func (l *List) IsBitmap() bool { return len(l.data) > 0 && l.data[0] == bitmapMarker }

// GetBitmap returns the parts of a list for which IsBitmap is true.
func (l *List) GetBitmap() Bitmap {
	groupCount, entryCount := int(littleEndian.Uint32(l.data[4:])), int(littleEndian.Uint32(l.data[8:]))
	impactsStart := bitmapHeaderSize + groupSize*groupCount
	entriesStart := impactsStart + entryCount
	b := Bitmap{
		groups:        fromBytes[[groupSize]byte](l.data[bitmapHeaderSize:impactsStart]),
		impacts:       l.data[impactsStart:entriesStart],
		entries:       l.data[entriesStart:],
		counts:        l.data[entriesStart+entrySize*entryCount:],
		widths:        getClassWidths(l.data[12]),
		averageLength: math.Float64frombits(littleEndian.Uint64(l.data[16:])),
	}
	for class, width := range b.widths {
		b.countMasks[class] = uint32(uint64(1)<<width - 1)
	}
	return b
}

// findEntry returns the index of the first entry at or after a range of group. present has all
// bits set if that entry is the range's, and is 0 otherwise.
func findEntry(group *[groupSize]byte, rangeIndex uint) (entryIndex, present uint) {
	upToRange := littleEndian.Uint64(group[:]) << (^rangeIndex % rangesPerGroup)
	return uint(littleEndian.Uint32(group[8:])) + uint(bits.OnesCount64(upToRange<<1)), uint(int64(upToRange) >> 63)
}

// readEntry returns an entry's mask in the low 32 bits, and its bit offset in the next 16.
// entryIndex must be an index of impacts, which keeps the load inside the list.
func readEntry(entries []byte, entryIndex uint) uint64 {
	return littleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(entries)), entryIndex*entrySize))[:])
}

// AddImpacts adds levels[code] to sums[i], for the impact code of each range i that has an entry.
// sums has [CountRanges] values, of which none may overflow.
func (b *Bitmap) AddImpacts(levels *[ImpactCodes]uint16, sums []uint16) {
	impacts := b.impacts
	for i := range b.groups {
		presence, groupSums := littleEndian.Uint64(b.groups[i][:]), (*[rangesPerGroup]uint16)(sums[i*rangesPerGroup:])
		if presence == math.MaxUint64 {
			addFullGroup((*[rangesPerGroup]byte)(impacts), levels, groupSums)
			impacts = impacts[rangesPerGroup:]
			continue
		}
		impacts = addSparseGroup(presence, impacts, levels, groupSums)
	}
}

// addSparseGroup returns the impacts after those of the group.
func addSparseGroup(presence uint64, impacts []byte, levels *[ImpactCodes]uint16, sums *[rangesPerGroup]uint16) []byte {
	_, _ = levels[0], sums[0] // moves the nil checks out of the loop
	entryCount := 0
	for ; presence != 0; presence &= presence - 1 {
		sums[uint(bits.TrailingZeros64(presence))%rangesPerGroup] += levels[impacts[entryCount]]
		entryCount++
	}
	return impacts[entryCount:]
}

func addFullGroup(codes *[rangesPerGroup]byte, levels *[ImpactCodes]uint16, sums *[rangesPerGroup]uint16) {
	for i := 0; i <= rangesPerGroup-8; i += 8 {
		c, s := (*[8]byte)(codes[i:]), (*[8]uint16)(sums[i:])
		s[0] += levels[c[0]]
		s[1] += levels[c[1]]
		s[2] += levels[c[2]]
		s[3] += levels[c[3]]
		s[4] += levels[c[4]]
		s[5] += levels[c[5]]
		s[6] += levels[c[6]]
		s[7] += levels[c[7]]
	}
}

// Range is the postings of a [Bitmap] in one range of units.
type Range struct {
	// Index is the number of the range's first unit, divided by [RangeSize].
	Index int32
	// Mask has bit i set if the range's unit i has the term.
	Mask uint32
	// Impact is the impact code.
	Impact uint32
}

// ReadRanges returns the ranges with the given indexes that have an entry. The result is a
// prefix of buffer, which must be as long as indexes.
func (b *Bitmap) ReadRanges(indexes []int32, buffer []Range) []Range {
	groups, found := b.groups, uint(0)
	for _, rangeIndex := range indexes {
		entryIndex, present := findEntry(&groups[uint(rangeIndex)/rangesPerGroup], uint(rangeIndex))
		r := &buffer[found]
		r.Index, r.Mask = rangeIndex, uint32(entryIndex)
		found -= present
	}
	// In a loop of their own, the cache misses of the entries overlap.
	ranges, impacts, entries := buffer[:found], b.impacts, b.entries
	for i := range ranges {
		r := &ranges[i]
		r.Impact = uint32(impacts[r.Mask])
		r.Mask = uint32(readEntry(entries, uint(r.Mask)))
	}
	return ranges
}

// Match is a posting of a [Bitmap] that was looked up.
type Match struct {
	// Index is the index of the unit among those that were looked up.
	Index uint32
	// Count is the term's count in the unit, and Impact the impact code of the unit's range.
	Count, Impact uint32
	// groupOffset is the byte offset of the counts of the unit's group.
	groupOffset uint32
}

// FindUnits returns the postings of those of units that have the term. The result is a prefix
// of buffer, which must be as long as units. No branch depends on the data.
func (b *Bitmap) FindUnits(units []int32, buffer []Match) []Match {
	matches := buffer[:findRanges(b.groups, units, buffer)]
	matches = matches[:b.filterByMask(matches)]
	counts, impacts := b.counts, b.impacts
	for i := range matches {
		m := &matches[i]
		code := impacts[m.Impact]
		bitOffset := uint(m.groupOffset)*8 + uint(m.Count>>16) + uint(uint16(m.Count))*uint(b.widths[code/ImpactLevels])
		_ = counts[bitOffset/8+7]
		m.Impact, m.Count = uint32(code), uint32(load(unsafe.Pointer(unsafe.SliceData(counts)), bitOffset))&b.countMasks[code/ImpactLevels]+1
	}
	return matches
}

// findRanges starts a Match for each of units whose range has an entry, and returns their number.
// It sets Impact to the index of the entry, and Count to the unit.
func findRanges(groups [][groupSize]byte, units []int32, matches []Match) (found uint) {
	for i, unit := range units {
		group := &groups[uint32(unit)/unitsPerGroup]
		entryIndex, present := findEntry(group, uint(uint32(unit)/RangeSize))
		matches[found] = Match{uint32(i), uint32(unit), uint32(entryIndex), littleEndian.Uint32(group[12:])}
		found -= present
	}
	return found
}

// filterByMask moves the matches of findRanges whose units have the term to the front, and returns
// their number. It sets Count to the entry's bit offset times 65,536, plus the number of earlier units in it.
func (b *Bitmap) filterByMask(matches []Match) (found uint) {
	entries, entryCount := b.entries, uint32(len(b.impacts))
	for _, m := range matches {
		if m.Impact >= entryCount {
			panic(ErrDamaged)
		}
		entry := readEntry(entries, uint(m.Impact))
		upToUnit := uint32(entry) << (^m.Count % RangeSize)
		m.Count = uint32(entry>>32)<<16 + uint32(bits.OnesCount32(upToUnit<<1))
		matches[found] = m
		found += uint(upToUnit >> 31)
	}
	return found
}

// probe implements [List.Probe].
func (b *Bitmap) probe(units []int32, counts []uint32) {
	var buffer [128]Match
	clear(counts[:len(units)])
	for start := 0; start < len(units); start += len(buffer) {
		for _, m := range b.FindUnits(units[start:min(start+len(buffer), len(units))], buffer[:]) {
			counts[start+int(m.Index)] = m.Count
		}
	}
}

// decodeGroup sets the start of units and counts to the postings of a group, and returns their
// number. The sizes of the ranges cannot be predicted, so one loop runs over all postings.
func (b *Bitmap) decodeGroup(groupIndex int, units []int32, counts []uint32) int {
	group := &b.groups[groupIndex]
	entryIndex, presence := uint(littleEndian.Uint32(group[8:])), littleEndian.Uint64(group[:])
	var ranges [2 * rangesPerGroup]decodedRange
	rangeCount, postingCount, bitCount := uint(0), 0, 0
	for i, code := range b.impacts[entryIndex:][:bits.OnesCount64(presence)] {
		mask, width := uint32(readEntry(b.entries, entryIndex+uint(i))), b.widths[code/ImpactLevels]
		ranges[(rangeCount+1)%uint(len(ranges))] = decodedRange{
			mask: mask, start: uint16(postingCount), width: uint16(width), countMask: b.countMasks[code/ImpactLevels],
			firstUnit: int32(groupIndex*unitsPerGroup + bits.TrailingZeros64(presence|1<<63)*RangeSize),
		}
		size := bits.OnesCount32(mask)
		presence, rangeCount = presence&(presence-1), rangeCount+uint(uint64(-int64(mask))>>63)
		postingCount, bitCount = postingCount+size, bitCount+size*int(width)
	}
	counts = counts[:postingCount]
	clear(counts)
	for i := range ranges[1 : rangeCount+1] {
		counts[ranges[i+1].start] = ranges[i+1].mask
	}
	unpackRanges(&ranges, b.counts[littleEndian.Uint32(group[12:]):][:bitCount/8+8], units, counts)
	return postingCount
}

// decodedRange is an entry that has postings. start is the index of its first posting in its group.
type decodedRange struct {
	mask, countMask uint32
	firstUnit       int32
	start, width    uint16
}

// unpackRanges decodes the postings of ranges[1:]. At the call, counts has the mask of each range
// at the index of its first posting, and zeros elsewhere.
func unpackRanges(ranges *[2 * rangesPerGroup]decodedRange, packed []byte, units []int32, counts []uint32) {
	data := unsafe.Pointer(unsafe.SliceData(packed))
	units = units[:len(counts)]
	var mask uint32
	var rangeNumber, bitOffset uint
	for i, nextMask := range counts {
		mask, rangeNumber = mask&(mask-1)|nextMask, rangeNumber+uint(uint64(-int64(nextMask))>>63)
		r := &ranges[rangeNumber%uint(len(ranges))]
		units[i], counts[i] = r.firstUnit+int32(bits.TrailingZeros32(mask)), uint32(load(data, bitOffset))&r.countMask+1
		bitOffset += uint(r.width)
	}
}
