package plot

import (
	"math"

	"github.com/xrel/xrel/reports"
)

const (
	// pointsPerPixel converts CSS pixels.
	pointsPerPixel = 0.75
	// maxPageSize is the longest side of a PDF page, in points, that viewers and TeX accept.
	maxPageSize  = 14400
	cornerRadius = 7

	edgeColour   colour = 0x8B94A1
	borderColour colour = 0x1F5FA8
	nodeColour   colour = 0xE9F1FB
	titleColour  colour = 0x1C2430
	noteColour   colour = 0x566170
)

// node is a rounded box with text, which SVG keeps as one group.
type node struct {
	area
	fill, border colour
	labels       []label
}

func newDiagramDrawing(layout *reports.DiagramLayout) *drawing {
	d := &drawing{width: layout.Width, height: layout.Height, scale: pointsPerPixel}
	for _, line := range layout.Lines {
		d.edges = append(d.edges, line.Path)
	}
	for _, box := range layout.Boxes {
		n := node{area: area{box.X - box.Width/2, box.Y - box.Height/2, box.X + box.Width/2, box.Y + box.Height/2}, fill: nodeColour, border: borderColour}
		if box.IsMeet {
			n.fill, n.border = white, edgeColour
		}
		for _, text := range box.Texts {
			l := label{text: text.Text, size: reports.DiagramTitleSize, colour: titleColour, anchor: middle}
			if text.IsNote {
				l.size, l.colour = reports.DiagramNoteSize, noteColour
			}
			l.at = point{box.X, text.Y - baselineOffset*l.size}
			n.labels = append(n.labels, l)
		}
		d.nodes = append(d.nodes, n)
	}
	return d
}

// flatten returns a diagram's drawing in points, with only paths and labels. It returns a
// chart's drawing unchanged.
func (d *drawing) flatten() *drawing {
	if d.scale == 1 {
		return d
	}
	scale := min(d.scale, maxPageSize/max(d.width, d.height))
	flat := &drawing{width: scale * d.width, height: scale * d.height, scale: 1}
	for _, edge := range d.edges {
		flat.paths = append(flat.paths, path{points: scalePoints(sampleSpline(edge), scale), colour: edgeColour, width: scale, isCurve: true})
	}
	for _, n := range d.nodes {
		outline := scalePoints(n.sampleOutline(), scale)
		flat.line(n.fill, 0, outline...)
		flat.line(n.border, scale, outline...)
		for _, l := range n.labels {
			l.at, l.size = point{scale * l.at.x, scale * l.at.y}, scale*l.size
			flat.text(l)
		}
	}
	return flat
}

func scalePoints(points []point, scale float64) []point {
	for i, p := range points {
		points[i] = point{scale * p.x, scale * p.y}
	}
	return points
}

// sampleSpline approximates a spline by a polyline.
func sampleSpline(s reports.Spline) []point {
	points := []point{{s[0].X, s[0].Y}}
	for i := 3; i < len(s); i += 3 {
		a, b, c, d := s[i-3], s[i-2], s[i-1], s[i]
		stepCount := 24
		if a.X == b.X && a.X == c.X && a.X == d.X {
			stepCount = 1
		}
		for step := 1; step <= stepCount; step++ {
			t := float64(step) / float64(stepCount)
			u := 1 - t
			interpolate := func(a, b, c, d float64) float64 { return u*u*u*a + 3*u*u*t*b + 3*u*t*t*c + t*t*t*d }
			points = append(points, point{interpolate(a.X, b.X, c.X, d.X), interpolate(a.Y, b.Y, c.Y, d.Y)})
		}
	}
	return points
}

// sampleOutline approximates the node's border by a closed polyline.
func (n node) sampleOutline() (points []point) {
	const stepCount = 6
	left, top, right, bottom := n.left+cornerRadius, n.top+cornerRadius, n.right-cornerRadius, n.bottom-cornerRadius
	for quadrant, centre := range []point{{right, bottom}, {left, bottom}, {left, top}, {right, top}} {
		for step := range stepCount + 1 {
			sin, cos := math.Sincos(math.Pi / 2 * (float64(quadrant) + float64(step)/stepCount))
			points = append(points, point{centre.x + cornerRadius*cos, centre.y + cornerRadius*sin})
		}
	}
	return append(points, points[0])
}
