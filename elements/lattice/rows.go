package lattice

import (
	"math/bits"
	"slices"
)

// maxRowAttributes is the number of bits in a [rowMask].
const maxRowAttributes = 128

// rowMask is a set of a frame's live attributes, by index.
type rowMask struct{ low, high uint64 }

// mergedRow stands for weight objects that agree on all attributes that remain to be
// added. Of the earlier attributes it has those that the objects share, which is all that
// the canonicity test needs.
type mergedRow struct {
	rowMask
	weight int
}

// appendRows appends a row for each object of f that has a live attribute. f must have at
// most maxRowAttributes of them.
func (f *frame) appendRows(rows []mergedRow) []mergedRow {
	for word := range f.words {
		var masks [2][64]uint64
		var objects uint64
		for index := range f.live {
			column, half, bit := f.bits[index*f.words+word], &masks[index/64], uint64(1)<<(index%64)
			for objects |= column; column != 0; column &= column - 1 {
				half[bits.TrailingZeros64(column)%64] |= bit
			}
		}
		for ; objects != 0; objects &= objects - 1 {
			object := bits.TrailingZeros64(objects) % 64
			rows = append(rows, mergedRow{rowMask{masks[0][object], masks[1][object]}, 1})
		}
	}
	return rows
}

// rowWalker visits the same concepts as a [walker], in the same order, on the conditional
// databases of LCM (Uno, Kiyomi and Arimura, 2004). The matrix sorts its objects by their
// last attributes, so the rows that can be merged are adjacent.
type rowWalker struct {
	*recorder
	support int
	live    []liveAttribute
	// databases has a reusable buffer for each depth.
	databases [][]mergedRow
}

// visitChildren records the concepts below the one that has the given rows and intent, by
// adding each of the candidates. It returns false if the recorder's limit is exceeded.
func (w *rowWalker) visitChildren(rows []mergedRow, intent, candidates rowMask, depth int) bool {
	for len(w.databases) <= depth {
		w.databases = append(w.databases, nil)
	}
	if len(w.databases[depth]) < len(rows) {
		w.databases[depth] = slices.Grow(w.databases[depth], len(rows))
		w.databases[depth] = w.databases[depth][:cap(w.databases[depth])]
	}
	buffer := w.databases[depth]
	for candidates != (rowMask{}) {
		var index int
		var earlier rowMask
		var selected []mergedRow
		if candidates.low != 0 {
			index = bits.TrailingZeros64(candidates.low)
			candidates.low &= candidates.low - 1
			earlier, selected = rowMask{1<<(index%64) - 1, 0}, selectRows(buffer, rows, rowMask{1 << (index % 64), 0})
		} else {
			index = 64 + bits.TrailingZeros64(candidates.high)
			candidates.high &= candidates.high - 1
			earlier, selected = rowMask{^uint64(0), 1<<(index%64) - 1}, selectRows(buffer, rows, rowMask{0, 1 << (index % 64)})
		}
		shared, union, size := summarizeRows(selected)
		if shared.low&earlier.low&^intent.low|shared.high&earlier.high&^intent.high != 0 || size < w.support {
			continue
		}
		if !w.record(w.live[index].attribute, int32(size), depth) {
			return false
		}
		next := rowMask{union.low &^ shared.low &^ earlier.low, union.high &^ shared.high &^ earlier.high}
		if next != (rowMask{}) && !w.visitChildren(mergeRows(selected, next), shared, next, depth+1) {
			return false
		}
	}
	return true
}

// selectRows copies the rows that have the attribute to buffer, which must be as long as rows.
func selectRows(buffer, rows []mergedRow, attribute rowMask) []mergedRow {
	count := 0
	for i := range rows {
		row := &rows[i]
		buffer[count] = *row
		if row.low&attribute.low|row.high&attribute.high != 0 {
			count++
		}
	}
	return buffer[:count]
}

// summarizeRows returns the intersection and the union of rows, and their total weight.
func summarizeRows(rows []mergedRow) (shared, union rowMask, weight int) {
	shared = rowMask{^uint64(0), ^uint64(0)}
	for i := range rows {
		row := &rows[i]
		shared = rowMask{shared.low & row.low, shared.high & row.high}
		union = rowMask{union.low | row.low, union.high | row.high}
		weight += row.weight
	}
	return shared, union, weight
}

// mergeRows merges, in place, adjacent rows that agree on the attributes in key.
func mergeRows(rows []mergedRow, key rowMask) []mergedRow {
	if len(rows) <= 2 {
		return rows
	}
	count, last := 0, rows[0]
	for _, row := range rows[1:] {
		if (row.low^last.low)&key.low|(row.high^last.high)&key.high == 0 {
			last = mergedRow{rowMask{last.low & row.low, last.high & row.high}, last.weight + row.weight}
			continue
		}
		rows[count], last = last, row
		count++
	}
	rows[count] = last
	return rows[:count+1]
}

// maskRange returns the attributes with an index from start up to end.
func maskRange(start, end int) rowMask {
	maskBelow := func(index int) rowMask { return rowMask{1<<index - 1, 1<<max(0, index-64) - 1} }
	excluded, included := maskBelow(start), maskBelow(end)
	return rowMask{included.low &^ excluded.low, included.high &^ excluded.high}
}
