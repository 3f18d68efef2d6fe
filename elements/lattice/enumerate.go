package lattice

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/parallel"
)

// step is a concept in the preorder of the search tree. The children of the top have depth 0.
type step struct{ attribute, size, depth int32 }

// recordBatch is the number of steps after which a recorder updates the shared total.
const recordBatch = 256

// recorder collects the steps of one branch, and counts those of all workers against a limit.
type recorder struct {
	steps []step
	total *atomic.Int64
	limit int64
}

// record returns false if the limit is exceeded.
func (r *recorder) record(attribute, size int32, depth int) bool {
	r.steps = append(r.steps, step{attribute, size, int32(depth)})
	return len(r.steps)%recordBatch != 0 || r.flushBatch()
}

func (r *recorder) flushBatch() bool {
	r.steps = bulk.Room(r.steps, recordBatch)
	return r.total.Add(recordBatch) <= r.limit
}

// maxRowSupport is the highest minimum support at which merged rows are used. Columns
// exclude an infrequent attribute once for a whole subtree, and rows test it at each concept.
const maxRowSupport = 8

func (f *frame) suitsRows(support int32) bool {
	return len(f.live) <= maxRowAttributes && support <= maxRowSupport
}

// enumerate returns the steps under each live attribute of top, and their total number.
// Once that reaches limit, the branches are incomplete.
func enumerate(top *frame, support int32, limit int) (branches [][]step, stepCount int) {
	var topRows []mergedRow
	if top.suitsRows(support) {
		topRows = mergeRows(top.appendRows(make([]mergedRow, 0, top.size)), maskRange(0, len(top.live)))
	}
	var total atomic.Int64
	branches = make([][]step, len(top.live))
	parallel.With(len(branches), func() func(int) {
		r := &recorder{total: &total, limit: int64(limit)}
		e := &enumerator{columns: walker{support: support}, rows: rowWalker{recorder: r, support: int(support), live: top.live}}
		return func(index int) {
			if r.steps = r.steps[:0]; total.Load() > r.limit {
				return
			}
			if top.suitsRows(support) {
				e.rows.visitChildren(topRows, rowMask{}, maskRange(index, index+1), 0)
			} else {
				e.visitChild(top, index, 0)
			}
			total.Add(int64(len(r.steps) % recordBatch))
			branches[index] = slices.Clone(r.steps)
		}
	})
	return branches, int(total.Load())
}

// enumerator descends by columns until a frame suits rows.
type enumerator struct {
	columns walker
	rows    rowWalker
	buffer  []mergedRow
	// columnTable is a hash table of live indexes, from 1.
	columnTable []int32
}

// visitChild records the concepts that the live attribute of f at index leads to. It returns
// false if the limit is exceeded.
func (e *enumerator) visitChild(f *frame, index, depth int) bool {
	by := f.live[index]
	if !e.columns.isFirstWay(f, index) {
		return true
	}
	if !e.rows.record(by.attribute, by.size, depth) {
		return false
	}
	if !e.columns.splits(f, index) {
		return true
	}
	lower := e.columns.getFrame(depth)
	e.columns.narrow(lower, f, by.size)
	if len(lower.live) > maxRowAttributes {
		e.dropDuplicateColumns(lower)
	}
	first := lower.findLive(by.attribute)
	if lower.suitsRows(e.columns.support) {
		candidates := maskRange(first, len(lower.live))
		e.buffer, e.rows.live = lower.appendRows(e.buffer[:0]), lower.live
		return e.rows.visitChildren(mergeRows(e.buffer, candidates), rowMask{}, candidates, depth+1)
	}
	for next := first; next < len(lower.live); next++ {
		if !e.visitChild(lower, next, depth+1) {
			return false
		}
	}
	return true
}

// dropDuplicateColumns keeps only the first of the live attributes that have equal columns. The
// others fail every canonicity test, and decide none. In a wide context most are duplicates.
func (e *enumerator) dropDuplicateColumns(f *frame) {
	tableBits := bits.Len(uint(len(f.live))) + 1
	e.columnTable = append(e.columnTable[:0], make([]int32, 1<<tableBits)...)
	keptCount := 0
	for index, attribute := range f.live {
		column, hash := f.column(index)[:f.words], uint64(0)
		for _, word := range column {
			hash = (bits.RotateLeft64(hash, 29) ^ word) * 0x9E3779B97F4A7C15
		}
		slot := int(hash >> (64 - tableBits))
		for e.columnTable[slot] != 0 && !slices.Equal(column, f.column(int(e.columnTable[slot] - 1))[:f.words]) {
			slot = (slot + 1) & (len(e.columnTable) - 1)
		}
		if e.columnTable[slot] == 0 {
			copy(f.column(keptCount), column)
			f.live[keptCount] = attribute
			keptCount++
			e.columnTable[slot] = int32(keptCount)
		}
	}
	f.live = f.live[:keptCount]
}

// linkNodes turns the steps into nodes.
func (l *Lattice) linkNodes() []node {
	if l.conceptCount == 0 {
		return nil
	}
	nodes := append(bulk.Make[node](0, l.conceptCount), node{parent: -1, attribute: -1, size: l.top.size})
	ancestors := []int32{0}
	closeSubtrees := func(keptCount int32) {
		for _, index := range ancestors[keptCount:] {
			nodes[index].next = int32(len(nodes))
		}
		ancestors = ancestors[:keptCount]
	}
	for _, branch := range l.steps {
		for _, s := range branch {
			closeSubtrees(s.depth + 1)
			ancestors = append(ancestors, int32(len(nodes)))
			nodes = append(nodes, node{parent: ancestors[s.depth], attribute: s.attribute, size: s.size})
		}
	}
	closeSubtrees(0)
	if l.hasEmpty {
		nodes = append(nodes, node{parent: -1})
	}
	return nodes
}
