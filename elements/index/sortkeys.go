package index

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/intern"
)

const (
	prefixLength = 8
	// Few keys, and those with a very long common prefix, are sorted by comparing their strings.
	maxDirectSortLength = 4
	maxPrefixOffset     = 128
)

// sortKey stands for the string with an id in a table.
type sortKey struct {
	prefix uint64
	id     int32
}

// sortByString sorts keys by their strings, which are equal before the byte at offset. It compares
// prefixLength bytes at a time as a number, so that comparisons do not access the table.
func sortByString(keys []sortKey, table *intern.Table, offset int) {
	if len(keys) <= maxDirectSortLength || offset >= maxPrefixOffset {
		slices.SortFunc(keys, func(first, second sortKey) int { return cmp.Compare(table.At(first.id), table.At(second.id)) })
		return
	}
	for i := range keys {
		text := table.At(keys[i].id)
		keys[i].prefix = getPrefix(bulk.Bytes(text[min(offset, len(text)):]))
	}
	slices.SortFunc(keys, func(first, second sortKey) int { return cmp.Compare(first.prefix, second.prefix) })
	for start, end := 0, 1; start < len(keys); start, end = end, end+1 {
		for end < len(keys) && keys[end].prefix == keys[start].prefix {
			end++
		}
		if end-start > 1 {
			sortByString(keys[start:end], table, offset+prefixLength)
		}
	}
}

// sortIDs returns all ids of table in the order of their strings.
func sortIDs(table *intern.Table) []int32 {
	keys, ids := make([]sortKey, table.Len()), make([]int32, table.Len())
	for id := range keys {
		keys[id].id = int32(id)
	}
	sortByString(keys, table, 0)
	for i, key := range keys {
		ids[i] = key.id
	}
	return ids
}

// getPrefix returns the first bytes of text as a number that sorts as they do.
func getPrefix(text []byte) uint64 {
	var prefix [prefixLength]byte
	copy(prefix[:], text)
	return binary.BigEndian.Uint64(prefix[:])
}
