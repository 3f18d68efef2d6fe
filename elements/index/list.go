package index

import (
	"math"
	"unsafe"
)

const (
	// blockSize is the number of postings in each block of a packed list but the last.
	blockSize = 64
	// minChunkSize is the least number of postings in a chunk but the last.
	minChunkSize = 8 * blockSize
	// MaxChunkSize is the most postings that [List.DecodeChunk] returns.
	MaxChunkSize = minChunkSize + unitsPerGroup
)

// List is a term's postings: the units that hold it, in order, and how often each does.
// It is either packed or, if it is the stored list of a frequent term, a [Bitmap].
//
// A packed list is its blocks, and then for each block its first unit and its offset
// (uint32). A block is two widths in bits (a byte each) and then, for each posting,
// the count less 1 and the unit less the block's first, in those widths. Fixed
// widths cost a few bits more than gaps would, but let a search find one posting
// without decoding its neighbours.
type List struct {
	ListStats
	data []byte
}

// ListStats describes a [List].
type ListStats struct {
	// Units is the number of postings (df), and Total the sum of their counts.
	Units, Total int
	// MaxCount is the greatest count, and no unit is shorter than MinRatio times its
	// count. Together they bound the term's score.
	MaxCount, MinRatio int
}

// countBlocks returns the number of blocks of a packed list.
func (l *List) countBlocks() int { return (l.Units + blockSize - 1) / blockSize }

// skips returns the table at the end of the list.
func (l *List) skips() []byte { return l.data[len(l.data)-8*l.countBlocks():] }

// block is an unpacked header.
type block struct {
	bits             []byte // runs on into the skips, so 8 bytes can always be loaded
	first            int32
	size             int
	countBits, width uint
}

func (l *List) block(skips []byte, i int) block {
	entry := littleEndian.Uint64(skips[8*i:])
	data := l.data[entry>>32:]
	b := block{data[2:], int32(entry), min(blockSize, l.Units-i*blockSize), uint(data[0]), uint(data[0] + data[1])}
	_ = b.bits[uint(b.size-1)*b.width/8+7]
	return b
}

// DecodeChunk sets the start of units and counts to the next postings, advances cursor and returns
// their number, which is 0 at the end of the list. cursor starts at 0. units and counts must hold
// [MaxChunkSize] postings, or all that remain.
func (l *List) DecodeChunk(cursor *int, units []int32, counts []uint32) (postingCount int) {
	if l.IsBitmap() {
		for bitmap := l.GetBitmap(); *cursor < len(bitmap.groups) && postingCount < minChunkSize; *cursor++ {
			postingCount += bitmap.decodeGroup(*cursor, units[postingCount:], counts[postingCount:])
		}
		return postingCount
	}
	for skips := l.skips(); *cursor < len(skips)/8 && postingCount < minChunkSize; *cursor++ {
		b := l.block(skips, *cursor)
		b.unpack(units[postingCount:][:b.size], counts[postingCount:][:b.size])
		postingCount += b.size
	}
	return postingCount
}

func (b *block) unpack(units []int32, counts []uint32) {
	data, first, width, shift := unsafe.Pointer(unsafe.SliceData(b.bits)), b.first, b.width, b.countBits&31
	mask, countMask, bit := uint64(1)<<(width&63)-1, uint32(1)<<shift-1, uint(0)
	counts = counts[:len(units)]
	for i := range units {
		posting := load(data, bit) & mask
		units[i], counts[i], bit = first+int32(posting>>shift), uint32(posting)&countMask+1, bit+width
	}
}

// load returns at least 57 bits from a bit of a block on. List.block has checked the bounds.
func load(data unsafe.Pointer, bit uint) uint64 {
	return littleEndian.Uint64((*[8]byte)(unsafe.Add(data, bit>>3))[:]) >> (bit & 7)
}

// All returns every posting.
func (l *List) All() (units []int32, counts []uint32) {
	units, counts = make([]int32, l.Units), make([]uint32, l.Units)
	for cursor, decoded := 0, 0; decoded < l.Units; {
		decoded += l.DecodeChunk(&cursor, units[decoded:], counts[decoded:])
	}
	return units, counts
}

// Probe sets counts[i] to how often units[i] holds the term. The units must ascend.
func (l *List) Probe(units []int32, counts []uint32) {
	if l.IsBitmap() {
		bitmap := l.GetBitmap()
		bitmap.probe(units, counts)
		return
	}
	skips, blocks := l.skips(), l.countBlocks()
	if counts = counts[:len(units)]; blocks == 0 {
		clear(counts)
		return
	}
	firstOf := func(i int) int32 { return int32(littleEndian.Uint32(skips[8*i:])) }
	var table postingTable
	for i, at := 0, 0; i < len(units); {
		unit, step := units[i], 1
		for ; at+step < blocks && firstOf(at+step) <= unit; step *= 4 {
			at += step
		}
		for size := min(step, blocks-at); size > 1; size -= size / 2 {
			at += size / 2 &^ int((unit-firstOf(at+size/2))>>31)
		}
		b, end := l.block(skips, at), int64(math.MaxInt64)
		if at+1 < blocks {
			end = int64(firstOf(at + 1))
		}
		if i+manyProbes < len(units) && int64(units[i+manyProbes]) < end {
			i += b.countAll(units[i:], end, counts[i:], &table)
			continue
		}
		for ; i < len(units) && int64(units[i]) < end; i++ {
			counts[i] = b.count(units[i])
		}
	}
}

// manyProbes is how many searches of a block take as long as unpacking it.
const manyProbes = 4

// postingTable holds postings by the low bits of their units.
type postingTable [1024]struct {
	unit  int32
	count uint32
}

// countAll is count for the units before end, and returns how many those are.
func (b *block) countAll(units []int32, end int64, counts []uint32, table *postingTable) (n int) {
	var own [blockSize]int32
	var ownCounts [blockSize]uint32
	b.unpack(own[:b.size], ownCounts[:b.size])
	counts = counts[:len(units)]
	for next := 0; n < len(units) && int64(units[n]) < end; {
		reach := min(end, int64(units[n])+int64(len(table)))
		for ; next < b.size && int64(own[next%blockSize]) < reach; next++ {
			unit := own[next%blockSize]
			slot := &table[uint32(unit)%uint32(len(table))]
			slot.unit, slot.count = unit, ownCounts[next%blockSize]
		}
		for ; n < len(units) && int64(units[n]) < reach; n++ {
			slot := table[uint32(units[n])%uint32(len(table))]
			// The count is kept if the units are equal, without a branch.
			counts[n] = slot.count & uint32((int64(slot.unit^units[n])-1)>>63)
		}
	}
	return n
}

func (b *block) count(unit int32) uint32 {
	data, width, shift := unsafe.Pointer(unsafe.SliceData(b.bits)), b.width, b.countBits&63
	mask, want := uint64(1)<<(width&63)-1, uint64(uint32(unit-b.first))
	beyond, bit := (want+1)<<shift, uint(0)
	for size := uint(b.size); size > 1; size -= size / 2 {
		// The sign of the difference steers the search without a branch.
		step := size / 2 * width
		bit += step & uint(int64(load(data, bit+step)&mask-beyond)>>63)
	}
	posting, count := load(data, bit)&mask, uint32(0)
	if found := uint32(posting&(1<<shift-1)) + 1; posting>>shift == want {
		count = found
	}
	return count
}
