package text

import (
	"encoding/binary"
	"math/bits"

	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/intern"
	"github.com/xrel/xrel/internal/swar"
)

// WordID identifies a word within one [Tokenizer]. Several words may have the same term.
type WordID uint32

const (
	// noWord marks a free slot, and a word that has not been looked up.
	noWord WordID = iota
	// Stopword is the id of every stop word.
	Stopword
	// FirstWordID is the id of the first other word. The ids after it are consecutive.
	FirstWordID
)

// TermList has the term of each word. A copy is a snapshot, which another goroutine may read
// while the [Tokenizer] adds words.
type TermList struct {
	data []byte
	// offsets has the start of each term in data, and then the end of the last.
	offsets []uint32
}

// Len returns the greatest id plus one.
func (l *TermList) Len() int { return len(l.offsets) - 1 }

// At returns the term of a word.
func (l *TermList) At(id WordID) string { return bulk.String(l.data[l.offsets[id]:l.offsets[id+1]]) }

// vocabulary analyzes each distinct word once.
type vocabulary struct {
	analyzer *Analyzer
	terms    TermList

	// slots is a hash table with linear probing, for the words that have a [wordKey].
	slots []wordSlot
	// entries has the same words in order of insertion. Rehashing in that order leaves the
	// frequent words in the first slot that is probed.
	entries []wordSlot
	// shift reduces a hash to an index in slots.
	shift       uint
	folded      []byte
	slotIndexes [runBufferSize]uint32

	// otherWords has the words without a key, and otherIDs their ids.
	otherWords intern.Table
	otherIDs   []WordID
}

const (
	// maxKeyLength is the length of the longest word that has a key.
	maxKeyLength = 12
	// keyLoadLength is the number of bytes that loadKey reads.
	keyLoadLength = 2 * swar.Width
)

// wordKey is a short ASCII word in lower case, padded with zeros.
type wordKey struct {
	head uint64
	tail uint32
}

type wordSlot struct {
	head uint64
	tail uint32
	id   WordID
}

// keyMasks selects the bytes of a word, by its length. The last entry is for every word that is
// too long.
var keyMasks = func() (masks [maxKeyLength + 2]wordKey) {
	for length := range maxKeyLength + 1 {
		masks[length] = wordKey{1<<(8*length) - 1, 1<<(8*max(0, length-swar.Width)) - 1}
	}
	return masks
}()

// loadKey returns the key of the length letters and digits that padded starts with. padded has
// keyLoadLength bytes. The key of a word that is too long or not ASCII equals no valid key.
func loadKey(padded string, length uint) wordKey {
	const lowerCaseBits = 0x20 * swar.LowBits // digits have this bit too
	mask := &keyMasks[min(length, maxKeyLength+1)]
	return wordKey{(swar.Load(padded) | lowerCaseBits) & mask.head, uint32(swar.Load(padded[swar.Width:])|lowerCaseBits) & mask.tail}
}

func (k wordKey) isValid() bool { return k.head != 0 && (k.head|uint64(k.tail))&swar.HighBits == 0 }

// hashSeed differs between processes, so no fixed input collides.
var hashSeed = uint64(intern.Hash("head"))<<32 | uint64(intern.Hash("tail"))

func (k wordKey) hash(seed uint64) uint64 {
	high, low := bits.Mul64(k.head^seed, uint64(k.tail)^0x9e3779b97f4a7c15)
	return (high ^ low) * 0xbf58476d1ce4e5b9
}

func newVocabulary(analyzer *Analyzer) vocabulary {
	v := vocabulary{analyzer: analyzer, terms: TermList{offsets: make([]uint32, FirstWordID+1)}}
	v.rehash(1 << 10)
	return v
}

func (v *vocabulary) rehash(slotCount int) {
	v.slots, v.shift = bulk.Make[wordSlot](slotCount, slotCount), uint(bits.LeadingZeros64(uint64(slotCount-1)))
	for _, entry := range v.entries {
		*v.findSlot(wordKey{entry.head, entry.tail}) = entry
	}
}

// findSlot returns the slot that has key, or the free one where it belongs.
func (v *vocabulary) findSlot(key wordKey) *wordSlot {
	for index := key.hash(hashSeed) >> v.shift; ; index++ {
		slot := &v.slots[index&uint64(len(v.slots)-1)]
		if slot.head == key.head && slot.tail == key.tail || slot.id == noWord {
			return slot
		}
	}
}

// probeFirstSlots sets each of ids to the id of a key if that is in the first slot probed, and
// otherwise to noWord. The slots are first loaded in a loop of their own: the shorter that is,
// the more cache misses overlap.
func (v *vocabulary) probeFirstSlots(keys []wordKey, ids []WordID) {
	slots, shift, seed := v.slots, v.shift&63, hashSeed
	indexes, ids := v.slotIndexes[:len(keys)], ids[:len(keys)]
	for i, key := range keys {
		indexes[i] = uint32(key.hash(seed) >> shift)
	}
	for i, index := range indexes {
		ids[i] = slots[index].id
	}
	for i, key := range keys {
		slot, id := &slots[indexes[i]], ids[i]
		if (slot.head^key.head)|uint64(slot.tail^key.tail) != 0 {
			id = noWord
		}
		ids[i] = id
	}
}

// lookUpKey returns the id of a word with a valid key and length bytes.
func (v *vocabulary) lookUpKey(key wordKey, length int) WordID {
	slot := v.findSlot(key)
	if slot.id != noWord {
		return slot.id
	}
	v.folded = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint64(v.folded[:0], key.head), key.tail)
	entry := wordSlot{key.head, key.tail, v.addWord(bulk.String(v.folded[:length]))}
	*slot, v.entries = entry, append(bulk.Room(v.entries, 1), entry)
	if 2*len(v.entries) > len(v.slots) {
		v.rehash(2 * len(v.slots))
	}
	return entry.id
}

// lookUpWord returns the id of any word.
func (v *vocabulary) lookUpWord(word string) WordID {
	index, isNew := v.otherWords.ID(word)
	if isNew {
		v.otherIDs = append(v.otherIDs, v.addWord(Fold(word)))
	}
	return v.otherIDs[index]
}

func (v *vocabulary) addWord(folded string) WordID {
	term, isStop := v.analyzer.analyzeFolded(folded)
	if isStop {
		return Stopword
	}
	v.terms.data = append(bulk.Room(v.terms.data, len(term)), term...)
	v.terms.offsets = append(bulk.Room(v.terms.offsets, 1), uint32(len(v.terms.data)))
	return WordID(v.terms.Len() - 1)
}
