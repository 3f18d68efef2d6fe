package hasse

import (
	"cmp"
	"math"
	"slices"

	"github.com/xrel/xrel/elements/lattice"
	"github.com/xrel/xrel/reports"
)

const (
	margin    = 8
	pageWidth = 900
	// gap is the least room between boxes, and laneGap that beside a line.
	gap, laneGap = 10, 7
)

// stop is a box, or the place where a line passes through a layer.
type stop struct {
	width, x     float64
	isBox        bool
	above, below []*stop
}

// Lay lays a diagram out by Sugiyama's method: layers by the longest path from the top, an
// order in each with few crossings, and places near the neighbours. No line crosses a box.
func Lay(d *lattice.Diagram, labels []Label) *reports.DiagramLayout {
	drawing := &reports.DiagramLayout{Boxes: make([]reports.DiagramBox, len(d.Nodes)), Lines: []reports.DiagramLine{}}
	members := layersOf(d)
	layers, heights, stops := make([][]*stop, len(members)), make([]float64, len(members)), make([]*stop, len(d.Nodes))
	for layer, nodes := range members {
		heights[layer] = fitLayer(drawing, nodes, labels)
		for _, i := range nodes {
			drawing.Boxes[i].Layer, stops[i] = layer, &stop{width: drawing.Boxes[i].Width, isBox: true}
			layers[layer] = append(layers[layer], stops[i])
		}
	}
	routes := make([][]*stop, len(d.Edges))
	for i, e := range d.Edges {
		routes[i] = []*stop{stops[e.Upper]}
		for layer, last := drawing.Boxes[e.Upper].Layer+1, drawing.Boxes[e.Lower].Layer; layer <= last; layer++ {
			from, to := routes[i][len(routes[i])-1], stops[e.Lower]
			if layer < last {
				to = &stop{}
				layers[layer] = append(layers[layer], to)
			}
			from.below, to.above, routes[i] = append(from.below, to), append(to.above, from), append(routes[i], to)
		}
	}
	untangle(layers)
	drawing.Width = place(layers)
	centres, y := make([]float64, len(layers)), float64(margin)
	for layer, height := range heights {
		centres[layer], drawing.Height = y+height/2, y+height+margin
		// Many lines need more room, or they would run too flat to follow.
		lines := 0
		for _, s := range layers[layer] {
			lines += len(s.below)
		}
		y += height + min(160, 22+1.5*float64(lines))
	}
	for i := range drawing.Boxes {
		b := &drawing.Boxes[i]
		b.X, b.Y = stops[i].x, centres[b.Layer]
		for t := range b.Texts {
			b.Texts[t].Y += b.Y - b.Height/2
		}
		if len(b.Texts) > 0 {
			b.Height = heights[b.Layer]
		}
	}
	for i, e := range d.Edges {
		upper, lower := drawing.Boxes[e.Upper], drawing.Boxes[e.Lower]
		path := reports.Spline{{X: upper.X, Y: upper.Y + upper.Height/2}}
		for step, to := range routes[i][1:] {
			layer := upper.Layer + step
			from, leave, arrive := routes[i][step], centres[layer]+heights[layer]/2, centres[layer+1]-heights[layer+1]/2
			bend := math.Round((arrive - leave) * 0.35)
			path = path.AppendLine(reports.Point{X: from.x, Y: leave})
			path = append(path, reports.Spline{{X: from.x, Y: leave + bend}, {X: to.x, Y: arrive - bend}, {X: to.x, Y: arrive}}...)
		}
		path = path.AppendLine(reports.Point{X: lower.X, Y: lower.Y - lower.Height/2})
		drawing.Lines = append(drawing.Lines, reports.DiagramLine{Upper: int(e.Upper), Lower: int(e.Lower), Path: path})
	}
	return drawing
}

func layersOf(d *lattice.Diagram) (members [][]int) {
	layerOf := make([]int, len(d.Nodes))
	for i, n := range d.Nodes {
		for _, upper := range n.Above {
			layerOf[i] = max(layerOf[i], layerOf[upper]+1)
		}
		if layerOf[i] == len(members) {
			members = append(members, nil)
		}
		members[layerOf[i]] = append(members[layerOf[i]], i)
	}
	return members
}

// fitLayer makes the boxes of a layer, with the longest lines of text that keep it to the page's
// width, and returns its height.
func fitLayer(d *reports.DiagramLayout, nodes []int, labels []Label) (height float64) {
	for _, limit := range []float64{480, 200, 160, 130, 105, 84} {
		width := 0.0
		height = 0
		for _, i := range nodes {
			d.Boxes[i] = newBox(labels[i], limit)
			width, height = width+d.Boxes[i].Width+gap, max(height, d.Boxes[i].Height)
		}
		if width <= pageWidth {
			break
		}
	}
	return height
}

// pull returns the mean place of some stops, or s's own if there are none.
func (s *stop) pull(groups ...[]*stop) float64 {
	sum, n := 0.0, 0
	for _, group := range groups {
		for _, other := range group {
			sum, n = sum+other.x, n+1
		}
	}
	if n == 0 {
		return s.x
	}
	return sum / float64(n)
}

func number(layer []*stop) {
	for i, s := range layer {
		s.x = float64(i)
	}
}

// crossings counts those between the lines of two stops of a layer, with a to the left.
func crossings(a, b *stop) (n int) {
	for _, sides := range [][2][]*stop{{a.above, b.above}, {a.below, b.below}} {
		for _, left := range sides[0] {
			for _, right := range sides[1] {
				if left.x > right.x {
					n++
				}
			}
		}
	}
	return n
}

// untangle orders the layers by their neighbours' mean places, down and up in turn, and
// then moves each stop to where it crosses least.
func untangle(layers [][]*stop) {
	for _, layer := range layers {
		number(layer)
	}
	for sweep := range 8 {
		for i := range layers {
			layer, side := layers[i], func(s *stop) []*stop { return s.above }
			if sweep%2 == 1 {
				layer, side = layers[len(layers)-1-i], func(s *stop) []*stop { return s.below }
			}
			pulls := map[*stop]float64{}
			for _, s := range layer {
				pulls[s] = s.pull(side(s))
			}
			slices.SortStableFunc(layer, func(a, b *stop) int { return cmp.Compare(pulls[a], pulls[b]) })
			number(layer)
		}
	}
	for round, moved := 0, true; moved && round < 8; round++ {
		moved = false
		for _, layer := range layers {
			moved = len(layer) <= 200 && sift(layer) || moved
		}
	}
}

func sift(layer []*stop) (moved bool) {
	for _, s := range slices.Clone(layer) {
		from := int(s.x)
		others := slices.Delete(slices.Clone(layer), from, from+1)
		costs := make([]int, len(layer))
		for i, other := range others {
			costs[i+1] = costs[i] + crossings(other, s) - crossings(s, other)
		}
		if least := slices.Min(costs); least < costs[from] {
			copy(layer, slices.Insert(others, slices.Index(costs, least), s))
			number(layer)
			moved = true
		}
	}
	return moved
}

// place gives each stop its x, and returns the width, which is that of the widest layer.
func place(layers [][]*stop) (width float64) {
	// offsets are the places in a layer that is packed tight.
	offsets, spans := make([][]float64, len(layers)), make([]float64, len(layers))
	for i, layer := range layers {
		for k, s := range layer {
			if k > 0 && s.isBox && layer[k-1].isBox {
				spans[i] += gap
			} else if k > 0 {
				spans[i] += laneGap
			}
			offsets[i], spans[i] = append(offsets[i], spans[i]+s.width/2), spans[i]+s.width
		}
		width = max(width, spans[i])
	}
	for i, layer := range layers {
		for k, s := range layer {
			s.x = offsets[i][k] + (width-spans[i])*(float64(k)+0.5)/float64(len(layer))
		}
	}
	for range 12 {
		for i, layer := range layers {
			shifts := make([]float64, len(layer))
			for k, s := range layer {
				if shifts[k] = s.pull(s.above, s.below) - offsets[i][k]; i == 0 {
					shifts[k] = (width - spans[i]) / 2
				}
			}
			for k, shift := range rising(shifts) {
				layer[k].x = offsets[i][k] + max(0, min(shift, width-spans[i]))
			}
		}
	}
	for _, s := range slices.Concat(layers...) {
		s.x = math.Round(s.x + margin)
	}
	return width + 2*margin
}

// rising returns the nearest values that never fall, by pooling neighbours that do.
func rising(values []float64) (fitted []float64) {
	type pool struct{ sum, n float64 }
	var pools []pool
	for _, value := range values {
		p := pool{value, 1}
		for n := len(pools); n > 0 && pools[n-1].sum/pools[n-1].n > p.sum/p.n; n-- {
			p, pools = pool{p.sum + pools[n-1].sum, p.n + pools[n-1].n}, pools[:n-1]
		}
		pools = append(pools, p)
	}
	for _, p := range pools {
		fitted = append(fitted, slices.Repeat([]float64{p.sum / p.n}, int(p.n))...)
	}
	return fitted
}
