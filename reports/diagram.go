package reports

import "fmt"

// The font sizes of a diagram's text, in pixels.
const (
	DiagramTitleSize = 13
	DiagramNoteSize  = 11
)

// DiagramLayout is a laid-out graph of concepts. Lengths are in CSS pixels, from the top left.
type DiagramLayout struct {
	Width  float64       `json:"width"`
	Height float64       `json:"height"`
	Boxes  []DiagramBox  `json:"boxes"`
	Lines  []DiagramLine `json:"lines"`
}

// DiagramBox is a node. X and Y are its centre.
type DiagramBox struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	Layer  int     `json:"layer"`
	// IsMeet marks a concept that has no attribute of its own.
	IsMeet bool          `json:"meet"`
	Texts  []DiagramText `json:"texts"`
}

// DiagramText is a line of text, centred in its box. Y is its baseline.
type DiagramText struct {
	Text   string  `json:"text"`
	Y      float64 `json:"y"`
	IsNote bool    `json:"note"`
}

// DiagramLine is an edge. Upper and Lower are the indexes of its boxes.
type DiagramLine struct {
	Upper int    `json:"upper"`
	Lower int    `json:"lower"`
	Path  Spline `json:"path"`
}

// Point is a position in a diagram.
type Point struct{ X, Y float64 }

// Spline is a chain of cubic Bézier curves: a start point, and then two control points and
// an end point for each curve.
type Spline []Point

// AppendLine returns the spline with a straight segment to end.
func (s Spline) AppendLine(end Point) Spline {
	start := s[len(s)-1]
	if start == end {
		return s
	}
	return append(s, start, end, end)
}

// MarshalText returns the spline in SVG's path notation.
func (s Spline) MarshalText() ([]byte, error) {
	if len(s) == 0 {
		return nil, nil
	}
	text := fmt.Appendf(nil, "M%g %g", s[0].X, s[0].Y)
	for i := 3; i < len(s); i += 3 {
		start, first, second, end := s[i-3], s[i-2], s[i-1], s[i]
		if first == start && second == end {
			text = fmt.Appendf(text, "L%g %g", end.X, end.Y)
			continue
		}
		text = fmt.Appendf(text, "C%g %g %g %g %g %g", first.X, first.Y, second.X, second.Y, end.X, end.Y)
	}
	return text, nil
}
