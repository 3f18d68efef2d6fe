package assess

import (
	"sync"

	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/intern"
)

// itemBatch is how many records have their items numbered at a time.
const itemBatch = 4096

// itemNumbers numbers the items of records. With many documents this is mostly
// waiting for memory, so it works in batches, on another core than the parser.
type itemNumbers struct {
	filling itemQueue
	busy    sync.WaitGroup
	// isDeferred keeps all records in filling, for the builder that a [Part] is appended to.
	isDeferred bool

	// The fields below belong to the worker until finish returns. The padding keeps
	// them off the cache lines that the parser writes.
	_         [128]byte
	working   itemQueue
	documents intern.Table
	numbers   []int32  // of the queue's documents
	queueIDs  []ItemID // of the queue's keys
	items     []itemKey
	ids       []ItemID // by record
	// Most documents are one item, so a map is needed only for their others.
	first  []ItemID
	others map[itemKey]ItemID
	_      [128]byte
}

// itemQueue has one entry for each run of consecutive records with the same item.
type itemQueue struct {
	documents []string
	keys      []itemKey // without their document
	entries   []int32   // by record
}

// reset empties q, and reserves capacity for recordCount records.
func (q *itemQueue) reset(recordCount int) {
	q.documents, q.keys, q.entries = bulk.Room(q.documents[:0], recordCount), bulk.Room(q.keys[:0], recordCount), bulk.Room(q.entries[:0], recordCount)
}

func (n *itemNumbers) add(r *Record, topic, path int32) {
	q, offset, length := &n.filling, int32(r.Offset), int32(r.Length)
	if last := len(q.keys) - 1; last < 0 || q.keys[last].topic != topic || q.documents[last] != r.Document ||
		q.keys[last].path != path || q.keys[last].offset != offset || q.keys[last].length != length {
		q.documents, q.keys = append(q.documents, r.Document), append(q.keys, itemKey{})
		key := &q.keys[last+1]
		key.topic, key.path, key.offset, key.length = topic, path, offset, length
	}
	if q.entries = append(q.entries, int32(len(q.keys)-1)); len(q.entries) == itemBatch && !n.isDeferred {
		n.busy.Wait()
		n.filling, n.working = n.working, n.filling
		n.busy.Go(func() { n.number(&n.working) })
	}
}

// grow makes room for more records. Each may be a new item, but in large files most
// are not.
func (n *itemNumbers) grow(records int) {
	const likelyNew = 120_000
	n.finish()
	items := min(records, likelyNew)
	n.documents.Reserve(items)
	n.ids, n.items, n.first = bulk.Room(n.ids, records), bulk.Room(n.items, items), bulk.Room(n.first, items)
}

// finish numbers the records that are still queued.
func (n *itemNumbers) finish() {
	n.busy.Wait()
	n.number(&n.filling)
}

// isFull reports whether the distinct document ids exceed maxDocumentIDBytes.
func (n *itemNumbers) isFull() bool { return n.documents.CountBytes() > maxDocumentIDBytes }

func (n *itemNumbers) number(q *itemQueue) {
	if n.isFull() { // Build reports it
		q.reset(0)
		return
	}
	numbers, ids := bulk.Room(n.numbers[:0], len(q.keys))[:len(q.keys)], bulk.Room(n.queueIDs[:0], len(q.keys))[:len(q.keys)]
	n.documents.IDs(q.documents, numbers)
	for i, number := range numbers {
		q.keys[i].document = number
	}
	n.findFirstItems(q.keys, ids)
	for i, id := range ids {
		if id < 0 {
			ids[i] = n.id(&q.keys[i])
		}
	}
	n.numbers, n.queueIDs, n.ids = numbers, ids, appendMapped(n.ids, q.entries, ids)
	clear(q.documents)
	q.reset(0)
}

// findFirstItems sets the id of each key that is the first item of a known document, and -1 for
// the others. Its loops have no unpredictable branch, so their cache misses overlap.
func (n *itemNumbers) findFirstItems(keys []itemKey, ids []ItemID) {
	if len(n.first) == 0 {
		for i := range ids {
			ids[i] = -1
		}
		return
	}
	first, items := n.first, n.items
	for i := range keys {
		ids[i] = ItemID(min(int(keys[i].document), len(first)-1))
	}
	if len(items) > len(first) { // otherwise each document is one item, with the document's number
		for i, document := range ids {
			ids[i] = first[document]
		}
	}
	for i := range keys {
		a, b := &items[ids[i]], &keys[i]
		difference := (a.topic ^ b.topic) | (a.document ^ b.document) | (a.path ^ b.path) | (a.offset ^ b.offset) | (a.length ^ b.length)
		ids[i] |= ItemID(-difference >> 31) // no field is negative
	}
}

func (n *itemNumbers) id(entry *itemKey) ItemID {
	key, next := *entry, ItemID(len(n.items))
	if int(key.document) == len(n.first) {
		n.first = append(bulk.Room(n.first, 1), next)
	} else if first := n.first[key.document]; n.items[first] == key {
		return first
	} else if id, ok := n.others[key]; ok {
		return id
	} else if n.others == nil {
		n.others = map[itemKey]ItemID{key: next}
	} else {
		n.others[key] = next
	}
	n.items = append(bulk.Room(n.items, 1), key)
	return next
}
