package learn

import (
	"slices"

	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/parallel"
)

const (
	// lanes is how many features share a word. Their histograms fit the fastest cache.
	lanes = 8
	// maxPanelGroups is the most groups of lanes features that are stored together for each row.
	maxPanelGroups = 4
	// maxBins is what a byte can number.
	maxBins = 256
	// binSample is how many rows the bins are cut from.
	binSample = 1 << 15
)

// binned is rows with each value replaced by the number of its bin. It excludes the
// features that have only one. The sparse columns come first.
type binned struct {
	// features has each column's feature.
	features []int
	// edges has the highest value of each bin but the last.
	edges [][]float64
	// columns has each feature's bins by row.
	columns [][]uint8
	// panels has the same bins in row-major order, so that one cache miss serves many columns.
	panels []panel
	// groupCount is the number of histograms of a leaf.
	groupCount int
}

// panel is the columns from start up to end, which one job adds to a leaf's histograms from
// firstGroup on. It has either sparse or dense bins.
type panel struct {
	start, end, firstGroup int
	sparse                 *sparseRows
	// dense has the groups of one row after another, and then maxPanelGroups more elements.
	dense [][lanes]uint8
}

func (p *panel) countGroups() int { return divideUp(p.end-p.start, lanes) }

func divideUp(dividend, divisor int) int { return (dividend + divisor - 1) / divisor }

// featureBins is what a sample says about a feature.
type featureBins struct {
	edges []float64
	// modeShare is the share of the most common value, and modeBin its bin.
	modeShare float64
	modeBin   uint8
}

func newBinned(d *Data, rows []int32, bins, workerCount int) *binned {
	found := findEdges(d, rows, bins)
	sparse, dense := splitBySparsity(found)
	b := &binned{features: slices.Concat(sparse, dense)}
	var defaultBins []uint8
	for _, feature := range b.features {
		b.edges, defaultBins = append(b.edges, found[feature].edges), append(defaultBins, found[feature].modeBin)
	}
	b.fillColumns(d, rows)
	// A panel is one job, so each worker needs one. A narrow sparse panel would gain nothing.
	groupsPerWorker := max(1, divideUp(divideUp(len(b.features), lanes), workerCount))
	b.addPanels(0, len(sparse), min(maxSparseGroups, max(maxSparseGroups/2, groupsPerWorker)))
	b.addPanels(len(sparse), len(b.features), min(maxPanelGroups, groupsPerWorker))
	parallel.For(len(b.panels), func(i int) {
		if p := &b.panels[i]; p.start < len(sparse) {
			p.sparse = newSparseRows(b.columns[p.start:p.end], defaultBins[p.start:p.end])
		} else {
			p.dense = interleaveColumns(b.columns[p.start:p.end])
		}
	})
	return b
}

// splitBySparsity lists the features that have more than one bin.
func splitBySparsity(found []featureBins) (sparse, dense []int) {
	skippedBins := 0.0
	for feature, f := range found {
		if len(f.edges) == 0 {
			continue
		}
		if f.modeShare >= minModeShare {
			sparse, skippedBins = append(sparse, feature), skippedBins+f.modeShare
		} else {
			dense = append(dense, feature)
		}
	}
	if skippedBins < minSkippedBins {
		return nil, slices.Concat(sparse, dense)
	}
	return sparse, dense
}

// addPanels divides the columns from start up to end among panels of up to maxGroups groups.
func (b *binned) addPanels(start, end, maxGroups int) {
	groupCount := divideUp(end-start, lanes)
	for remaining := divideUp(groupCount, maxGroups); remaining > 0; remaining-- {
		width := divideUp(groupCount, remaining)
		b.panels = append(b.panels, panel{start: start, end: min(end, start+width*lanes), firstGroup: b.groupCount})
		start, groupCount, b.groupCount = start+width*lanes, groupCount-width, b.groupCount+width
	}
}

// binChunk is the number of rows that are binned at once.
const binChunk = 256

func (b *binned) fillColumns(d *Data, rows []int32) {
	n := len(rows)
	b.columns = slices.Collect(slices.Chunk(bulk.Make[uint8](n*len(b.features), n*len(b.features)), n))
	trees := make([]edgeTree, len(b.edges))
	for i, edges := range b.edges {
		trees[i].build(edges)
	}
	inFeatureOrder := make([]int, len(b.features))
	for column := range inFeatureOrder {
		inFeatureOrder[column] = column
	}
	slices.SortFunc(inFeatureOrder, func(x, y int) int { return b.features[x] - b.features[y] })
	parallel.For(divideUp(n, binChunk), func(job int) {
		from, to := job*binChunk, min(n, (job+1)*binChunk)
		// The padding keeps the lanes in different cache sets.
		var values [lanes][binChunk + 8]float64
		for columns := range slices.Chunk(inFeatureOrder, lanes) {
			for i, row := range rows[from:to] {
				source := d.Row(int(row))
				for lane, column := range columns {
					values[lane][i] = present(source[b.features[column]])
				}
			}
			for lane, column := range columns {
				trees[column].findBins(values[lane][:], b.columns[column][from:to])
			}
		}
	})
}

// interleaveColumns returns the dense bins of a panel.
func interleaveColumns(columns [][]uint8) [][lanes]uint8 {
	rowCount, stride := len(columns[0]), divideUp(len(columns), lanes)
	dense := bulk.Make[[lanes]uint8](rowCount*stride+maxPanelGroups, rowCount*stride+maxPanelGroups)
	for from := 0; from < rowCount; from += binChunk {
		for i, column := range columns {
			target, lane := dense[from*stride+i/lanes:], uint(i)%lanes
			for row, bin := range column[from:min(rowCount, from+binChunk)] {
				target[row*stride][lane] = bin
			}
		}
	}
	return dense
}
