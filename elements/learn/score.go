package learn

import (
	"math"
	"slices"
	"sync"
)

// blockRows is how many rows go down a tree together.
const blockRows = 1024

// Scorer applies a model to rows of known features. It is safe for concurrent use.
type Scorer struct {
	model *Model
	width int
	// columns has the place in a row of each feature of the model, and used the
	// features that trees ask for.
	columns, used []int
	// supplied are the used features that the rows have. The others stay 0 in a block.
	supplied []int
	blocks   sync.Pool
}

func newScorer(m *Model, columns []int, width int) *Scorer {
	s := &Scorer{model: m, width: width, columns: columns}
	for _, t := range m.Trees {
		s.used = append(s.used, t.Feature...)
	}
	slices.Sort(s.used)
	s.used = slices.Compact(s.used)
	s.supplied = slices.DeleteFunc(slices.Clone(s.used), func(feature int) bool { return columns[feature] == absentColumn })
	return s
}

// Score fills scores, on one core. values must hold that many rows, one after another.
// Many rows at once are much quicker than one at a time.
func (s *Scorer) Score(values, scores []float64) {
	if len(s.model.Weights) > 0 {
		for i := range scores {
			row, sum := values[i*s.width:][:s.width], 0.0
			for feature, weight := range s.model.Weights {
				sum += weight * present(row[s.columns[feature]])
			}
			scores[i] = sum
		}
		return
	}
	b, _ := s.blocks.Get().(*block)
	if b == nil {
		b = newBlock(s.model.Width, s.used)
	}
	defer s.blocks.Put(b)
	for part := range slices.Chunk(scores, blockRows) {
		for i := range part {
			b.set(i, values[i*s.width:][:s.width], s.supplied, s.columns)
		}
		for i := range s.model.Trees {
			b.add(&s.model.Trees[i], len(part))
		}
		copy(part, b.sums[:])
		values = values[len(part)*s.width:]
	}
	if s.model.lightGBM != nil {
		s.model.lightGBM.finish(scores, len(s.model.Trees))
	}
}

// block is the features of some rows, by column. Each node of a tree parts its rows into
// two lists, which takes no branch that the processor could guess wrong.
type block struct {
	columns []*[blockRows]float64
	sums    [blockRows]float64
	all     [blockRows]uint16
	// lists has, for each depth, the rows that went left and those that went right.
	lists []*[2][blockRows]uint16
}

func newBlock(width int, used []int) *block {
	b := &block{columns: make([]*[blockRows]float64, width)}
	// The gap keeps the columns from sharing one set of the cache.
	const stride = blockRows + 8
	all := make([]float64, len(used)*stride)
	for i, feature := range used {
		b.columns[feature] = (*[blockRows]float64)(all[i*stride:])
	}
	return b
}

// set starts row i with the used features, which row has at the given columns.
func (b *block) set(i int, row []float64, used, columns []int) {
	for _, feature := range used {
		b.columns[feature][i] = row[columns[feature]]
	}
	b.all[i], b.sums[i] = uint16(i), 0
}

// add adds a tree to the sums of the first n rows.
func (b *block) add(t *Tree, n int) { b.descend(t, -bit(len(t.Feature) == 0), 0, b.all[:n]) }

func (b *block) descend(t *Tree, node, depth int, rows []uint16) {
	if node < 0 {
		value := t.Leaf[^node]
		for _, row := range rows {
			b.sums[row%blockRows] += value
		}
		return
	}
	if depth == len(b.lists) {
		b.lists = append(b.lists, new([2][blockRows]uint16))
	}
	column, threshold, lists := b.columns[t.Feature[node]], t.Threshold[node], b.lists[depth]
	r := rule{missingLeft: 0 <= threshold}
	if t.rules != nil {
		r = t.rules[node]
	}
	var left int
	switch {
	case r.zeroIsMissing || r.categories != nil:
		for i, row := range rows {
			lists[0][left], lists[1][i-left] = row, row
			left += bit(r.goesLeft(column[row], threshold))
		}
	case r.missingLeft:
		left = len(rows) - part(rows, column, -1, nextAbove(threshold), &lists[1], &lists[0])
	default:
		left = part(rows, column, 1, threshold, &lists[0], &lists[1])
	}
	if left > 0 {
		b.descend(t, t.Left[node], depth+1, lists[0][:left])
	}
	if left < len(rows) {
		b.descend(t, t.Right[node], depth+1, lists[1][:len(rows)-left])
	}
}

// part lists in yes the rows whose value is at most the limit, or with a sign of −1 at
// least the limit, and returns their number. The rest, with the missing, go in no.
//
//go:noinline
func part(rows []uint16, column *[blockRows]float64, sign, limit float64, yes, no *[blockRows]uint16) int {
	_, _, _ = column[0], yes[0], no[0]
	limit *= sign
	var n uint
	for i, row := range rows {
		yes[n%blockRows], no[(uint(i)-n)%blockRows] = row, row
		n += uint(bit(sign*column[row%blockRows] <= limit))
	}
	return int(n)
}

func nextAbove(v float64) float64 { return math.Nextafter(v, math.Inf(1)) }
