package index

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"math/bits"
	"sort"
	"unsafe"

	"github.com/xrel/xrel/internal/bulk"
)

// Terms are split among partitions by a hash, so that they can be merged on several
// cores. A partition has four sections:
//
//	lists        for each term, its positions and then its List, if one is stored
//	terms        for each term in order, as varints: the bytes shared with the last
//	             term, the number of other bytes (and those bytes), its occurrences,
//	             the size of its positions; then, if it has a List, the size of that
//	             and its ListStats
//	term-blocks  a termBlock for every 16th term, which shares no bytes; and one
//	             more for the end
//	term-keys    the first 8 bytes of each of those terms; see getTermKey
//
// Each position is a varint: four times its distance from the last, plus its Gap.
const (
	partitions    = 8
	termsPerBlock = 16
)

// minListed returns how often a term must occur to have its List stored. The others have
// their postings counted from their positions when asked for. So do all where units nest
// so deeply that lists would be many times the size of the text.
func (s *Summary) minListed() int {
	if s.UnitTokens > 16*s.Tokens {
		return neverListed
	}
	return 96
}

const neverListed = math.MaxInt

type termBlock struct{ Terms, Lists int64 }

type dictionary struct{ terms, blocks, lists, keys section }

// getTermKey returns the first 8 bytes of term, padded with zeros, as a number that sorts as they do.
func getTermKey(term []byte) uint64 {
	var prefix [8]byte
	copy(prefix[:], term)
	return binary.BigEndian.Uint64(prefix[:])
}

func partitionOf(term string) int {
	return int(crc32.Checksum(bulk.Bytes(term), castagnoli) % partitions)
}

// Gap says what stands between a word and the indexed word before it.
type Gap uint8

// A gap is a number of stop words up to ManyStopwords, or the edge of a block.
const (
	ManyStopwords Gap = 2
	BlockEdge     Gap = 3
)

// Term is a term's entry in the index.
type Term struct {
	// Occurrences is how often the collection has the term (ctf); 0 if never.
	Occurrences int

	lists                           section
	offset, positionsSize, listSize int64
	stats                           ListStats
}

// Term looks a term up.
func (ix *Index) Term(term string) (Term, error) {
	d := &ix.dictionaries[partitionOf(term)]
	blockIndex, err := ix.findTermBlock(d, term)
	if err != nil || blockIndex < 0 {
		return Term{}, err
	}
	entries, offset, err := ix.readTermBlock(d, blockIndex)
	// matched is the number of bytes that term shares with the last entry, which is less than term.
	for minListed, matched := ix.minListed(), 0; len(entries) > 0; {
		shared, size := entries.int(), entries.int()
		suffix := entries[:size]
		entries = entries[size:]
		occurrences, positionsSize, listSize := entries.int(), int64(entries.next()), int64(0)
		if occurrences >= minListed {
			listSize = int64(entries.next())
		}
		if shared == matched && string(suffix) == term[matched:] {
			t := Term{Occurrences: occurrences, lists: d.lists, offset: offset, positionsSize: positionsSize, listSize: listSize}
			if occurrences >= minListed {
				t.stats = ListStats{entries.int(), entries.int(), entries.int(), entries.int()}
			}
			return t, nil
		}
		if shared < matched {
			break
		}
		for i := 0; shared+i == matched && i < size && matched < len(term) && suffix[i] == term[matched]; i++ {
			matched++
		}
		if occurrences >= minListed {
			_ = ListStats{entries.int(), entries.int(), entries.int(), entries.int()}
		}
		offset += positionsSize + listSize
	}
	return Term{}, err
}

// findTermBlock returns the index of the last block whose first term is not after term, or -1.
func (ix *Index) findTermBlock(d *dictionary, term string) (int, error) {
	keys, err := recordsOf[uint64](ix.file, d.keys, 0, int(d.blocks.Size/int64(unsafe.Sizeof(termBlock{})))-1)
	key := getTermKey(bulk.Bytes(term))
	after := sort.Search(len(keys), func(i int) bool {
		if keys[i] != key || err != nil {
			return keys[i] > key
		}
		var entries varints
		entries, _, err = ix.readTermBlock(d, i)
		entries.next()
		size := entries.int()
		return string(entries[:size]) > term
	})
	return after - 1, err
}

// readTermBlock returns the entries of a block, and the offset of its first term in the section of lists.
func (ix *Index) readTermBlock(d *dictionary, blockIndex int) (entries varints, listsOffset int64, err error) {
	bounds, err := recordsOf[termBlock](ix.file, d.blocks, blockIndex, 2)
	if err != nil {
		return nil, 0, err
	}
	entries, err = ix.read(d.terms, bounds[0].Terms, bounds[1].Terms-bounds[0].Terms)
	return entries, bounds[0].Lists, err
}

// ListsRead counts the lists of positions that have been decoded and the stored lists of
// postings that have been fetched, since the index was opened.
func (ix *Index) ListsRead() int64 { return ix.listsRead.Load() }

// Positions returns where a term occurs, and the gap before each occurrence.
func (ix *Index) Positions(t Term) (positions []uint32, gaps []Gap, err error) {
	positions, gaps = make([]uint32, t.Occurrences), make([]Gap, t.Occurrences)
	return positions, gaps, ix.ReadPositions(t, positions, gaps)
}

// ReadPositions is [Index.Positions] into slices of t.Occurrences each. gaps may be nil.
func (ix *Index) ReadPositions(t Term, positions []uint32, gaps []Gap) error {
	data, err := ix.read(t.lists, t.offset, t.positionsSize)
	if err == nil {
		ix.listsRead.Add(1)
		decodePositions(data, 0, positions, gaps)
	}
	return err
}

// decodePositions fills positions and, unless it is nil, gaps.
func decodePositions(data varints, last uint32, positions []uint32, gaps []Gap) {
	i, at := 0, 0
	// The size of a varint cannot be predicted, so it is worked out without a branch.
	for ; i < len(positions) && at+8 <= len(data); i++ {
		word := littleEndian.Uint64(data[at:])
		ends := ^word & 0x8080808080808080
		at += bits.TrailingZeros64(ends)/8 + 1
		word &= ends ^ (ends - 1)
		value := word&0x7f | word>>1&(0x7f<<7) | word>>2&(0x7f<<14) | word>>3&(0x7f<<21) | word>>4&(0x7f<<28)
		last += uint32(value >> 2)
		if positions[i] = last; gaps != nil {
			gaps[i] = Gap(value & 3)
		}
	}
	for data = data[at:]; i < len(positions); i++ {
		value := data.next()
		last += uint32(value >> 2)
		if positions[i] = last; gaps != nil {
			gaps[i] = Gap(value & 3)
		}
	}
}

// HasList reports whether the index stores a term's postings in a set of units. If it
// does not, they are counted from the term's positions.
func (u *Units) HasList(t Term) bool { return u.isDefault && t.listSize > 0 }

// Postings returns a term's postings in a set of units.
func (ix *Index) Postings(t Term, u *Units) (List, error) {
	if u.HasList(t) {
		ix.listsRead.Add(1)
		data, err := ix.read(t.lists, t.offset+t.positionsSize, t.listSize)
		return List{t.stats, data}, err
	}
	positions, _, err := ix.Positions(t)
	return u.ListOf(positions, 1), err
}
