package eval

import (
	"math/bits"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/intern"
)

// documentTable numbers the judged documents of one topic. It refers to the ids in the set of
// judgments, and so takes a third of the memory of an [intern.Table].
type documentTable struct {
	set *assess.Set
	// entries is indexed by document.
	entries []documentEntry
	// slots is a hash table of documents plus one. Its length is a power of two.
	slots []int32
	// filter has a bit for each document's hash, which spares most unjudged results a lookup.
	filter []uint64
}

type documentEntry struct {
	hash      uint32
	firstItem assess.ItemID
}

// newDocumentTable returns a table for up to maxCount documents.
func newDocumentTable(set *assess.Set, maxCount int) documentTable {
	slotCount := 1 << bits.Len(uint(maxCount+maxCount/2))
	return documentTable{set, make([]documentEntry, 0, maxCount), make([]int32, slotCount), make([]uint64, max(8, slotCount/8))}
}

// Len returns the number of documents.
func (t *documentTable) Len() int { return len(t.entries) }

// At returns the id of a document.
func (t *documentTable) At(document int32) string {
	return t.set.Item(t.entries[document].firstItem).Document
}

// add returns the number of the document of item, whose id is id, and whether it is new.
func (t *documentTable) add(item assess.ItemID, id string) (document int32, isNew bool) {
	hash := intern.Hash(id)
	slot := t.findSlot(id, hash)
	if isNew = *slot == 0; isNew {
		t.entries = append(t.entries, documentEntry{hash, item})
		*slot = int32(len(t.entries))
		t.filter[int(hash>>6)&(len(t.filter)-1)] |= 1 << (hash & 63)
	}
	return *slot - 1, isNew
}

// Find returns the number of a document, if it is judged.
func (t *documentTable) Find(id string) (document int32, ok bool) {
	hash := intern.Hash(id)
	if !t.mayHave(hash) {
		return -1, false
	}
	document = *t.findSlot(id, hash) - 1
	return document, document >= 0
}

func (t *documentTable) mayHave(hash uint32) bool {
	return t.filter[int(hash>>6)&(len(t.filter)-1)]>>(hash&63)&1 != 0
}

// findSlot returns the slot that has id, or the free one where it belongs.
func (t *documentTable) findSlot(id string, hash uint32) *int32 {
	for index := int(hash); ; index++ {
		slot := &t.slots[index&(len(t.slots)-1)]
		if *slot == 0 || t.entries[*slot-1].hash == hash && t.At(*slot-1) == id {
			return slot
		}
	}
}
