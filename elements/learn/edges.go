package learn

import (
	"math"
	"math/bits"
	"slices"

	"github.com/xrel/xrel/internal/group"
	"github.com/xrel/xrel/internal/parallel"
)

// edgeTree is a complete binary search tree of edges. Node i has the children 2i and 2i+1.
type edgeTree [maxBins]float64

func (t *edgeTree) build(edges []float64) {
	for node := 1; node < maxBins; node++ {
		depth := bits.Len(uint(node)) - 1
		if index := (2*node+1)*maxBins>>(depth+1) - maxBins - 1; index < len(edges) {
			t[node] = edges[index]
		} else {
			t[node] = math.Inf(1)
		}
	}
}

// findBins sets each of bins to the number of edges below the value at its index. It
// interleaves four searches, so values needs three more elements than bins.
func (t *edgeTree) findBins(values []float64, bins []uint8) {
	for start := 0; start < len(bins); start += 4 {
		v := (*[4]float64)(values[start:])
		var a, b, c, d uint8 = 1, 1, 1, 1
		for range 8 {
			a = 2*a + uint8(bit(v[0] > t[a]))
			b = 2*b + uint8(bit(v[1] > t[b]))
			c = 2*c + uint8(bit(v[2] > t[c]))
			d = 2*d + uint8(bit(v[3] > t[d]))
		}
		if start+4 <= len(bins) {
			*(*[4]uint8)(bins[start:]) = [4]uint8{a, b, c, d}
		} else {
			copy(bins[start:], []uint8{a, b, c})
		}
	}
}

func findEdges(d *Data, rows []int32, bins int) []featureBins {
	found := make([]featureBins, d.Width)
	size := min(len(rows), binSample)
	// A job samples the features that share a cache line.
	parallel.With(divideUp(d.Width, lanes), func() func(int) {
		var sorter floatSorter
		var runs [][]float64
		stride := size + 8
		samples := make([]float64, lanes*stride)
		return func(job int) {
			start, end := job*lanes, min(d.Width, (job+1)*lanes)
			for i := range size {
				for lane, v := range d.Row(int(rows[i*len(rows)/size]))[start:end] {
					samples[lane*stride+i] = v
				}
			}
			for feature := start; feature < end; feature++ {
				sample := samples[(feature-start)*stride:][:size]
				for i, v := range sample {
					sample[i] = present(v)
				}
				mode, modeCount := sample[0], size
				isConstant := !slices.ContainsFunc(sample, func(v float64) bool { return v != mode })
				if isConstant {
					sample = listRareValues(d, rows, feature, sample[0])
				}
				sorter.sort(sample)
				runs = slices.AppendSeq(runs[:0], group.Runs(sample, func(a, b float64) bool { return a == b }))
				if !isConstant {
					longest := slices.MaxFunc(runs, func(a, b []float64) int { return len(a) - len(b) })
					mode, modeCount = longest[0], len(longest)
				}
				edges := cut(runs, len(sample), bins)
				modeBin, _ := slices.BinarySearch(edges, mode)
				found[feature] = featureBins{edges, float64(modeCount) / float64(size), uint8(modeBin)}
			}
		}
	})
	return found
}

// listRareValues returns commonValue and all other values of a feature, which a sample may miss.
func listRareValues(d *Data, rows []int32, feature int, commonValue float64) []float64 {
	values := []float64{commonValue}
	for _, row := range rows {
		if v := present(d.Values[int(row)*d.Width+feature]); v != commonValue {
			values = append(values, v)
		}
	}
	return values
}

// cut divides sorted runs of equal values into bins of about equal size. A value that fills a
// bin has it alone.
func cut(runs [][]float64, valueCount, bins int) (edges []float64) {
	isBig := func(run []float64) bool { return len(runs) <= bins || len(run)*bins >= valueCount }
	smallRows, smallBins := valueCount, bins
	for _, run := range runs {
		if isBig(run) {
			smallRows, smallBins = smallRows-len(run), smallBins-1
		}
	}
	filled := 0
	for i := 1; i < len(runs) && len(edges) < bins-1; i++ {
		run, next := runs[i-1], runs[i]
		if !isBig(run) {
			if filled += len(run); filled*smallBins < smallRows && !isBig(next) {
				continue
			}
			smallRows, smallBins, filled = smallRows-filled, smallBins-1, 0
		}
		edge := run[0]/2 + next[0]/2
		if edge >= next[0] || edge < run[0] {
			edge = run[0]
		}
		edges = append(edges, edge)
	}
	return edges
}
