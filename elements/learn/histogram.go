package learn

import "encoding/binary"

// packed is a pull in whole numbers: the force in the upper half, and the curve in the
// lower. One addition sums both, and the sums are exact in any order, which is why the
// number of cores cannot change a tree.
type packed int64

func (p packed) force() float64 { return float64(int32(p >> 32)) }
func (p packed) curve() float64 { return float64(uint32(p)) }

// histogram sums the pulls in each bin of a group of features.
type histogram [lanes][laneStride]packed

// laneStride pads each lane by a cache line. Otherwise the low bins of all lanes, which are
// the most used, would compete for the same cache sets.
const laneStride = maxBins + 8

// gatherRows is the number of rows that are gathered at once.
const gatherRows = 2048

// gatherBuffer has the bins of some rows for each group of a panel. The padding keeps the
// groups in different cache sets.
type gatherBuffer [maxPanelGroups][gatherRows + 8][lanes]uint8

// fillHistograms adds rows to the histogram of each group of a panel. The rows have their
// gradients in the same order.
func fillHistograms(histograms []histogram, p *panel, rows []int32, gradients []packed, buffer *gatherBuffer) {
	for start := 0; start < len(rows); start += gatherRows {
		chunk := rows[start:min(len(rows), start+gatherRows)]
		buffer.gather(p.dense, len(histograms), chunk)
		for group := range histograms {
			if p.end-p.start-group*lanes <= lanes/2 {
				histograms[group].addLowLanes(buffer[group][:len(chunk)], gradients[start:])
			} else {
				histograms[group].addBins(buffer[group][:len(chunk)], gradients[start:])
			}
		}
	}
}

// gather loads rows in a loop of its own, so that many cache misses overlap.
//
//go:noinline
func (b *gatherBuffer) gather(panel [][lanes]uint8, groupCount int, rows []int32) {
	rows = rows[:min(len(rows), gatherRows)]
	_ = b[0]
	for i, row := range rows {
		// A narrower panel yields the next row's bins for its absent groups, which are ignored.
		source := (*[maxPanelGroups][lanes]uint8)(panel[int(row)*groupCount:])
		b[0][i], b[1][i], b[2][i], b[3][i] = source[0], source[1], source[2], source[3]
	}
}

//go:noinline
func (h *histogram) addBins(rows [][lanes]uint8, pulls []packed) {
	_ = h[0]
	for i, p := range pulls[:len(rows)] {
		low, high := binary.LittleEndian.Uint32(rows[i][:]), binary.LittleEndian.Uint32(rows[i][4:])
		h[0][uint8(low)] += p
		h[1][uint8(low>>8)] += p
		h[2][uint8(low>>16)] += p
		h[3][uint8(low>>24)] += p
		h[4][uint8(high)] += p
		h[5][uint8(high>>8)] += p
		h[6][uint8(high>>16)] += p
		h[7][uint8(high>>24)] += p
	}
}

// addLowLanes is addBins for a group whose upper lanes are unused.
//
//go:noinline
func (h *histogram) addLowLanes(rows [][lanes]uint8, gradients []packed) {
	_ = h[0]
	for i, p := range gradients[:len(rows)] {
		low := binary.LittleEndian.Uint32(rows[i][:])
		h[0][uint8(low)] += p
		h[1][uint8(low>>8)] += p
		h[2][uint8(low>>16)] += p
		h[3][uint8(low>>24)] += p
	}
}

// merge adds another histogram.
func (h *histogram) merge(other *histogram) {
	for lane := range h {
		to, from := &h[lane], &other[lane]
		for bin := range to {
			to[bin] += from[bin]
		}
	}
}

// subtractBins subtracts the first count bins of other, rounded up to a multiple of 4.
func subtractBins(bins, other *[laneStride]packed, count int) {
	for quad := range uint(min(count+3, maxBins) / 4) {
		bin := quad % (maxBins / 4) * 4
		bins[bin] -= other[bin]
		bins[bin+1] -= other[bin+1]
		bins[bin+2] -= other[bin+2]
		bins[bin+3] -= other[bin+3]
	}
}
