package index

import (
	"bytes"
	"cmp"
	"container/heap"
	"context"

	"github.com/xrel/xrel/internal/bulk"
)

// mergedPartition is the sections of one partition.
type mergedPartition struct {
	lists, terms *spool
	blocks       []termBlock
	keys         []uint64
	termCount    int
}

// merger joins the runs into sections, one partition after another.
type merger struct {
	minListed int
	units     *Units
	out       *mergedPartition

	counter           counter
	term, lastTerm    []byte
	entry, encoded    []byte
	positions, sorted []uint32
}

// merge fills out from the readers of its partition.
func (m *merger) merge(ctx context.Context, readers []*runReader, out *mergedPartition) error {
	m.out = out
	var active runHeap
	for _, r := range readers {
		if r.nextTerm() {
			active = append(active, r)
		} else if r.err != nil {
			return r.err
		}
	}
	heap.Init(&active)
	for ; len(active) > 0; out.termCount++ {
		if out.termCount%termsPerBlock == 0 {
			if err := cmp.Or(ctx.Err(), wrapWriteError(out.lists.err)); err != nil {
				return err
			}
			out.blocks, m.lastTerm = append(out.blocks, termBlock{out.terms.size, out.lists.size}), m.lastTerm[:0]
			out.keys = append(out.keys, getTermKey(active[0].term))
		}
		if err := m.mergeTerm(&active); err != nil {
			return err
		}
	}
	out.blocks = append(out.blocks, termBlock{out.terms.size, out.lists.size})
	return nil
}

// mergeTerm writes the positions, the list and the dictionary entry of the least term.
func (m *merger) mergeTerm(active *runHeap) error {
	m.term, m.positions = append(m.term[:0], (*active)[0].term...), m.positions[:0]
	m.counter.resetForStorage(m.units)
	start, occurrences, lastPosition := m.out.lists.size, 0, uint32(0)
	for len(*active) > 0 && bytes.Equal((*active)[0].term, m.term) {
		r := (*active)[0]
		if lastPosition = m.copyPositions(r, lastPosition); r.err != nil {
			return r.err
		}
		// A run ends with a document, so no unit spans two calls of count.
		if occurrences += r.count; occurrences >= m.minListed {
			m.counter.count(m.units, m.positions, 1)
		}
		if occurrences >= m.minListed || m.minListed == neverListed {
			m.positions = m.positions[:0]
		}
		if r.nextTerm() {
			heap.Fix(active, 0)
		} else if heap.Pop(active); r.err != nil {
			return r.err
		}
	}
	shared := 0
	for shared < min(len(m.lastTerm), len(m.term)) && m.lastTerm[shared] == m.term[shared] {
		shared++
	}
	m.entry = append(appendVarints(m.entry[:0], shared, len(m.term)-shared), m.term[shared:]...)
	if m.entry = appendVarints(m.entry, occurrences, int(m.out.lists.size-start)); occurrences >= m.minListed {
		list := m.counter.List()
		m.out.lists.write(list.data)
		m.entry = appendVarints(m.entry, len(list.data), list.Units, list.Total, list.MaxCount, list.MinRatio)
	}
	m.out.terms.write(m.entry)
	m.lastTerm, m.term = m.term, m.lastTerm
	return nil
}

// copyPositions writes the occurrences of the term of r, which follow lastPosition, and appends
// their positions to m.positions. It returns the last of them.
func (m *merger) copyPositions(r *runReader, lastPosition uint32) uint32 {
	const maxPieceLength = 4096
	for remaining := r.count; remaining > 0 && r.err == nil; {
		piece := r.readExpected(min(remaining, maxPieceLength))
		remaining -= len(piece)
		m.positions = bulk.Room(m.positions, len(piece))[:len(m.positions)+len(piece)]
		positions := m.positions[len(m.positions)-len(piece):]
		encoded, size := bulk.Room(m.encoded[:0], 8*len(piece))[:8*len(piece)], 0
		for i, occurrence := range piece {
			position := r.firstPosition + occurrence>>2
			size += putVarint(encoded[size:], uint64(position-lastPosition)<<2|uint64(occurrence&3))
			positions[i], lastPosition = position, position
		}
		m.encoded = encoded
		m.out.lists.write(encoded[:size])
	}
	return lastPosition
}
