// Package intern numbers distinct strings.
package intern

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"

	"golang.org/x/text/unicode/norm"

	"github.com/xrel/xrel/internal/bulk"
)

// Table numbers strings from 0 in the order in which they first come. It copies
// them into one block, so it pins no input and gives the garbage collector nothing
// to scan; and it holds short strings in its slots, so finding one touches one
// cache line. The zero Table is ready to use. The strings may total 4 GiB.
type Table struct {
	bytes []byte
	ends  []uint32 // by number
	slots []slot   // the length is a power of two
	// capacity is the number of strings at which slots grows.
	capacity int
	// lastID answers for last, since files repeat a value on line after line.
	last   string
	lastID int32
}

// slot holds the fields of a key, without its padding.
type slot struct {
	head uint64
	tail uint32
	id   int32 // plus one; 0 marks a free slot
}

// key is a string of up to 11 bytes with its length, or else the hash of a longer one.
type key struct {
	head uint64
	tail uint32
}

const (
	maxShort = 11
	longMark = 0xff << 24
	// maxSparseSlots is the size up to which a growing table is at most an eighth full. A
	// collision is a mispredicted branch, which in a small table costs more than the lookup.
	maxSparseSlots = 2048
)

var (
	seed   = maphash.MakeSeed()
	secret = maphash.String(seed, "")
)

// keyOf reads short strings in overlapping words, which the length tells apart.
func keyOf(s string) key {
	switch b, n := bulk.Bytes(s), len(s); {
	case n > maxShort:
		return key{maphash.String(seed, s), longMark}
	case n >= 4:
		// Branches on the length are avoided, since ids of 6 to 9 bytes often alternate.
		middle := min(4, n-4)
		return key{uint64(binary.LittleEndian.Uint32(b)) | uint64(binary.LittleEndian.Uint32(b[middle:]))<<32, binary.LittleEndian.Uint32(b[n-4:])>>8 | uint32(n)<<24}
	case n > 0:
		return key{uint64(s[0]) | uint64(s[n/2])<<8 | uint64(s[n-1])<<16, uint32(n) << 24}
	}
	return key{}
}

func (k key) hash() uint32 {
	high, low := bits.Mul64(k.head^secret, uint64(k.tail)^0x9e3779b97f4a7c15)
	return uint32((high ^ low) * 0xbf58476d1ce4e5b9 >> 32)
}

// probe returns the slot that holds s, or the free one where it belongs.
func (t *Table) probe(s string, k key) *slot {
	mask := uint32(len(t.slots) - 1)
	for i := k.hash(); ; i++ {
		if at := &t.slots[i&mask]; at.id == 0 || at.head == k.head && at.tail == k.tail && (k.tail != longMark || t.At(at.id-1) == s) {
			return at
		}
	}
}

// ID returns the number of s, and whether s is new.
func (t *Table) ID(s string) (id int32, isNew bool) { return t.id(s, false) }

// TextID is [Table.ID] for text that people type, in which an accent may or may
// not be joined to its letter. The table keeps the joined form.
func (t *Table) TextID(s string) (id int32, isNew bool) { return t.id(s, true) }

func (t *Table) id(s string, join bool) (id int32, isNew bool) {
	if len(s) > maxShort && s == t.last {
		return t.lastID, false
	}
	k := keyOf(s)
	if len(s) <= maxShort && len(t.slots) > 0 {
		if at := &t.slots[k.hash()&uint32(len(t.slots)-1)]; at.head == k.head && at.tail == k.tail && at.id != 0 {
			return at.id - 1, false
		}
	}
	return t.findOrInsert(s, k, join)
}

func (t *Table) findOrInsert(s string, k key, join bool) (id int32, isNew bool) {
	if len(t.ends) >= t.capacity {
		t.grow()
	}
	at := t.probe(s, k)
	if isNew = at.id == 0; isNew {
		if join && norm.NFC.QuickSpanString(s) < len(s) && !norm.NFC.IsNormalString(s) {
			return t.id(norm.NFC.String(s), false)
		}
		t.bytes = append(bulk.Room(t.bytes, len(s)), s...)
		t.ends = append(bulk.Room(t.ends, 1), uint32(len(t.bytes)))
		*at = slot{k.head, k.tail, int32(len(t.ends))}
	}
	if len(s) > maxShort {
		t.lastID, t.last = at.id-1, t.At(at.id-1)
	}
	return at.id - 1, isNew
}

// IDs is [Table.ID] for many strings. It fetches all their slots first: those fetches
// overlap, where one lookup after another would each wait for memory.
func (t *Table) IDs(strings []string, ids []int32) {
	if len(t.slots) == 0 {
		t.grow()
	}
	var keys [128]key
	for ; len(strings) > 0; strings, ids = strings[min(len(strings), len(keys)):], ids[min(len(strings), len(keys)):] {
		some, mask := strings[:min(len(strings), len(keys))], uint32(len(t.slots)-1)
		for i, s := range some {
			keys[i] = keyOf(s)
			ids[i] = int32(keys[i].hash() & mask)
		}
		for i := range some {
			// A short string in its first slot is found without a branch; for others this leaves -1.
			at, k := &t.slots[uint32(ids[i])], &keys[i]
			headDiffers := at.head ^ k.head
			differs := uint32(headDiffers) | uint32(headDiffers>>32) | (at.tail ^ k.tail) | k.tail>>31
			ids[i] = at.id&int32((int64(differs)-1)>>32) - 1
		}
		for i, s := range some {
			if ids[i] < 0 {
				ids[i], _ = t.findOrInsert(s, keys[i], false)
			}
		}
	}
}

// Find returns the number of s, if it has one. It is safe for concurrent use.
func (t *Table) Find(s string) (id int32, ok bool) {
	if len(t.slots) == 0 {
		return -1, false
	}
	at := t.probe(s, keyOf(s))
	return at.id - 1, at.id != 0
}

// Hash returns a hash of s that is quick for short strings, and differs between processes.
func Hash(s string) uint32 {
	var head, tail uint64
	switch b, n := bulk.Bytes(s), len(s); {
	case n >= 4 && n <= 8:
		head, tail = uint64(binary.LittleEndian.Uint32(b)), uint64(binary.LittleEndian.Uint32(b[n-4:]))
	case n > 8 && n <= 16:
		head, tail = binary.LittleEndian.Uint64(b), binary.LittleEndian.Uint64(b[n-8:])
	default:
		return keyOf(s).hash()
	}
	high, low := bits.Mul64(head^secret, tail^secret*uint64(2*len(s)+1))
	return uint32((high ^ low) * 0xbf58476d1ce4e5b9 >> 32)
}

// Reserve makes room in an empty table for n strings.
func (t *Table) Reserve(n int) {
	if size := 2 << bits.Len(uint(n)); len(t.ends) == 0 {
		t.slots, t.ends, t.bytes = bulk.MakeResident[slot](size), make([]uint32, 0, n), make([]byte, 0, 8*n)
		t.capacity = size / 2
	}
}

func (t *Table) grow() {
	old := t.slots
	size := max(64, 2*len(old))
	t.slots, t.capacity = bulk.MakeResident[slot](size), size/2
	if size <= maxSparseSlots && len(t.ends) < size/8 {
		t.capacity = size / 8
	}
	mask := uint32(len(t.slots) - 1)
	for _, s := range old {
		if s.id != 0 {
			i := key{s.head, s.tail}.hash()
			for t.slots[i&mask].id != 0 {
				i++
			}
			t.slots[i&mask] = s
		}
	}
}

// At returns the string with a number.
func (t *Table) At(id int32) string {
	start := uint32(0)
	if id > 0 {
		start = t.ends[id-1]
	}
	// Bytes are only ever appended, so those of a string never change.
	return bulk.String(t.bytes[start:t.ends[id]])
}

// Strings returns the strings by number.
func (t *Table) Strings() []string {
	strings := make([]string, t.Len())
	for id := range strings {
		strings[id] = t.At(int32(id))
	}
	return strings
}

// Len returns the number of distinct strings.
func (t *Table) Len() int { return len(t.ends) }

// CountBytes returns the total length of the distinct strings.
func (t *Table) CountBytes() int64 { return int64(len(t.bytes)) }

// Seal frees the slots of a table that from now on only gives strings by number.
func (t *Table) Seal() { t.slots, t.capacity = nil, 0 }

// Reset empties the table, and keeps its slots for reuse. Strings that it has returned stay valid.
func (t *Table) Reset() {
	clear(t.slots)
	*t = Table{bytes: t.bytes[len(t.bytes):], ends: t.ends[:0], slots: t.slots, capacity: t.capacity}
}
