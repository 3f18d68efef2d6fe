package learn

import (
	"math"
	"sync/atomic"

	"github.com/xrel/xrel/internal/bulk"
)

// minCurve is the least second derivative that a leaf may have: its value is divided by it.
const minCurve = 1e-3

// grower grows trees, always splitting the leaf that gains most.
type grower struct {
	LambdaMART
	*binned
	crew *crew
	// rows has each leaf's rows together, and pulls their packed pulls in the same order.
	rows, spareRows   []int32
	pulls, sparePulls []packed
	// scale turns pulls into whole numbers.
	scale  pull
	leaves []*leaf
	// unused has histograms to fill again.
	unused  [][]histogram
	workers []growerScratch
}

// growerScratch is the memory of one worker.
type growerScratch struct {
	partial [max(maxPanelGroups, maxSparseGroups)]histogram
	buffer  gatherBuffer
	// searches has one for each of two siblings.
	searches [2]splitSearch
}

type leaf struct {
	start, end int
	total      packed
	// histograms has one for each group of features.
	histograms []histogram
	best       split
	gain       float64
	// parent is the node above, and isRight the side.
	parent  int
	isRight bool
}

func newGrower(settings LambdaMART, b *binned, c *crew, n int) *grower {
	return &grower{LambdaMART: settings, binned: b, crew: c, workers: make([]growerScratch, c.size),
		rows: bulk.Make[int32](n, n), spareRows: bulk.Make[int32](n, n),
		pulls: bulk.Make[packed](n, n), sparePulls: bulk.Make[packed](n, n)}
}

// grow fits a tree to the pulls, whose sizes sum to total, and adds it to the scores.
func (g *grower) grow(pulls []pull, total pull, scores []float64) (t Tree) {
	root := &leaf{end: len(pulls), total: g.pack(pulls, total), parent: -1}
	g.leaves = append(g.leaves[:0], root)
	g.survey(root, nil)
	for len(g.leaves) < g.Leaves {
		g.releaseUnreachable()
		best := 0
		for i, l := range g.leaves {
			if l.gain > g.leaves[best].gain {
				best = i
			}
		}
		if g.leaves[best].gain <= 0 {
			break
		}
		g.divide(&t, best)
	}
	t.Leaf = make([]float64, len(g.leaves))
	g.crew.run(len(g.leaves), func(_, i int) {
		var sum pull
		rows := g.rows[g.leaves[i].start:g.leaves[i].end]
		for _, row := range rows {
			sum.force, sum.curve = sum.force+pulls[row].force, sum.curve+pulls[row].curve
		}
		t.Leaf[i] = g.Rate * sum.force / max(minCurve, sum.curve+g.L2)
	})
	for i, l := range g.leaves {
		for _, row := range g.rows[l.start:l.end] {
			scores[row] += t.Leaf[i]
		}
		g.release(l)
	}
	return t
}

// pack starts all rows in the root, and returns its total. Rounding may add 1/2 to each
// row, and the sums must still fit their halves of a word.
func (g *grower) pack(pulls []pull, total pull) packed {
	const chunk = 1 << 13
	room := float64(math.MaxInt32 - len(pulls))
	g.scale = pull{room / max(total.force, 1e-100), 2 * room / max(total.curve, 1e-100)}
	var sum atomic.Int64
	g.crew.run((len(pulls)+chunk-1)/chunk, func(_, job int) {
		var part packed
		for row, scale := job*chunk, g.scale; row < min(len(pulls), (job+1)*chunk); row++ {
			force, curve := pulls[row].force*scale.force, pulls[row].curve*scale.curve
			p := packed(force+math.Copysign(0.5, force))<<32 + packed(curve+0.5)
			g.rows[row], g.pulls[row], part = int32(row), p, part+p
		}
		sum.Add(int64(part))
	})
	return packed(sum.Load())
}

// divide turns a leaf into a node. The left child keeps the leaf's number.
func (g *grower) divide(t *Tree, number int) {
	old, node := g.leaves[number], len(t.Feature)
	s := old.best
	if old.isRight {
		t.Right[old.parent] = node
	} else if old.parent >= 0 {
		t.Left[old.parent] = node
	}
	t.Feature, t.Threshold = append(t.Feature, s.feature), append(t.Threshold, g.edges[s.column][s.bin])
	t.Left, t.Right = append(t.Left, ^number), append(t.Right, ^len(g.leaves))
	t.Gain = append(t.Gain, old.gain*g.scale.curve/(g.scale.force*g.scale.force))

	kept := g.partition(old)
	left := &leaf{start: old.start, end: old.start + kept, total: s.left, parent: node}
	right := &leaf{start: left.end, end: old.end, total: old.total - s.left, parent: node, isRight: true}
	g.leaves[number] = left
	g.leaves = append(g.leaves, right)

	small, large := left, right
	if 2*kept > old.end-old.start {
		small, large = right, left
	}
	if large.histograms = old.histograms; len(g.leaves) < g.Leaves {
		g.survey(small, large)
	}
}

// countParts returns the number of jobs among which the rows of a leaf are divided.
func (g *grower) countParts(l *leaf) int {
	const minPartSize = 1 << 13
	return max(1, min((l.end-l.start)/minPartSize, g.crew.size))
}

// getPart returns the range of one of partCount parts of the leaf.
func (l *leaf) getPart(part, partCount int) (start, end int) {
	size := l.end - l.start
	return l.start + size*part/partCount, l.start + size*(part+1)/partCount
}

// partition moves the rows that the leaf's best split sends left to the front, and returns
// their number. It is stable.
func (g *grower) partition(l *leaf) int {
	leftCounts := make([]int, g.countParts(l))
	g.crew.run(len(leftCounts), func(_, part int) {
		start, end := l.getPart(part, len(leftCounts))
		leftCounts[part] = sift(g.rows[start:end], g.pulls[start:end], g.spareRows[start:], g.sparePulls[start:], g.columns[l.best.column], uint8(l.best.bin))
	})
	next := l.start
	move := func(rows []int32, pulls []packed, start, count int) {
		copy(g.rows[next:], rows[start:start+count])
		next += copy(g.pulls[next:], pulls[start:start+count])
	}
	for part, count := range leftCounts {
		start, _ := l.getPart(part, len(leftCounts))
		move(g.rows, g.pulls, start, count)
	}
	leftCount := next - l.start
	for part, count := range leftCounts {
		start, end := l.getPart(part, len(leftCounts))
		move(g.spareRows, g.sparePulls, start, end-start-count)
	}
	return leftCount
}

// sift moves the rows up to a bin to the front, and the rest to the spare lists. It
// returns the number in front.
//
//go:noinline
func sift(rows []int32, pulls []packed, spareRows []int32, sparePulls []packed, column []uint8, bin uint8) (kept int) {
	pulls, spareRows, sparePulls = pulls[:len(rows)], spareRows[:len(rows)], sparePulls[:len(rows)]
	for i, row := range rows {
		p := pulls[i]
		rows[kept], pulls[kept], spareRows[i-kept], sparePulls[i-kept] = row, p, row, p
		kept += bit(column[row] <= bin)
	}
	return kept
}

// releaseUnreachable releases the histograms of the leaves that cannot be split, because
// there are enough better ones for all remaining splits.
func (g *grower) releaseUnreachable() {
	for {
		var worst *leaf
		candidateCount := 0
		for _, l := range g.leaves {
			if l.histograms == nil {
				continue
			}
			if candidateCount++; worst == nil || l.gain <= worst.gain {
				worst = l
			}
		}
		if candidateCount <= g.Leaves-len(g.leaves) {
			return
		}
		worst.gain = 0
		g.release(worst)
	}
}

func (g *grower) release(l *leaf) {
	if l.histograms != nil {
		g.unused, l.histograms = append(g.unused, l.histograms), nil
	}
}
