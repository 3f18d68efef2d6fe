package plot

import (
	"cmp"
	"math"
	"strconv"

	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/reports/internal/typeface"
)

// Sizes, in points.
const (
	fullWidth = 432
	fontSize  = 9
	// smallFont is the minimum size of a chart's text.
	smallFont = 7.5
	margin    = 4
	// longestLabel is the width at which a name is cut.
	longestLabel = 130
)

// point counts from the top left corner.
type point struct{ x, y float64 }

// colour is 0xRRGGBB.
type colour uint32

const (
	ink   colour = 0x222222
	grey  colour = 0x777777
	faint colour = 0xE3E3E3
	white colour = 0xFFFFFF
)

func (c colour) rgb() (r, g, b int) { return int(c >> 16), int(c >> 8 & 0xFF), int(c & 0xFF) }

// towards returns the colour a share of the way from c to other.
func (c colour) towards(other colour, share float64) (mixed colour) {
	for shift := 0; shift < 24; shift += 8 {
		from, to := float64(c>>shift&0xFF), float64(other>>shift&0xFF)
		mixed |= colour(math.Round(from+(to-from)*share)) << shift
	}
	return mixed
}

func seriesColour(i int) colour {
	c, _ := strconv.ParseUint(reports.Palette[i%len(reports.Palette)], 16, 32)
	return colour(c)
}

// anchor is the share of a text's width that lies before its place.
type anchor float64

const (
	start  anchor = 0
	middle anchor = 0.5
	end    anchor = 1
)

// label is a line of text. Its place is at half the height of its digits.
type label struct {
	at     point
	text   string
	size   float64
	anchor anchor
	// angle turns the text about its place, in degrees against the clock.
	angle  float64
	colour colour
}

// baselineOffset is half the height of digits, as a share of the font size.
const baselineOffset = 0.35

// baseline returns where the text starts, before it is turned.
func (l label) baseline() point {
	return point{l.at.x - float64(l.anchor)*typeface.MeasureText(l.text, l.size), l.at.y + baselineOffset*l.size}
}

// path is a line of some width or, with none, a filled shape.
type path struct {
	points []point
	colour colour
	width  float64
	// isCurve marks an edge of a diagram: a thin, smooth line whose ends are hidden.
	isCurve bool
}

// drawing is a figure that has been laid out. Its labels lie above its paths.
type drawing struct {
	width, height float64
	// scale is the number of points in a unit of length.
	scale  float64
	paths  []path
	labels []label
	// notes state what a chart omits or what its marks mean. They are drawn below all else.
	notes []string
	// edges and nodes are the content of a diagram.
	edges []reports.Spline
	nodes []node
}

func (d *drawing) line(c colour, width float64, points ...point) {
	d.paths = append(d.paths, path{points: points, colour: c, width: width})
}

func (d *drawing) box(c colour, left, top, right, bottom float64) {
	d.line(c, 0, point{left, top}, point{right, top}, point{right, bottom}, point{left, bottom})
}

func (d *drawing) text(l label) {
	if l.text != "" {
		l.text, l.size, l.colour = reports.Printable(l.text), cmp.Or(l.size, fontSize), cmp.Or(l.colour, ink)
		d.labels = append(d.labels, l)
	}
}

func (d *drawing) addNote(text string) { d.notes = append(d.notes, text) }

func (d *drawing) drawNotes() {
	for _, note := range d.notes {
		d.text(label{at: point{margin, d.height + 3}, text: note, size: smallFont, colour: noteColour})
		d.height += 11
	}
}

// marker draws a series' point. Shapes tell the series apart in grey print too.
func (d *drawing) marker(series int, at point) {
	shapes := [...]struct {
		corners      int
		radius, turn float64
	}{{16, 2.7, 0}, {4, 3.3, 0.125}, {3, 3.6, 0}, {4, 3.5, 0}, {3, 3.6, 0.5}, {5, 3.1, 0}, {3, 3.6, 0.25}, {3, 3.6, 0.75}}
	shape := shapes[series%len(shapes)]
	corners := make([]point, shape.corners)
	for i := range corners {
		sin, cos := math.Sincos(2 * math.Pi * (shape.turn + float64(i)/float64(shape.corners)))
		corners[i] = point{at.x + shape.radius*sin, at.y - shape.radius*cos}
	}
	d.line(seriesColour(series), 0, corners...)
}

func listSeriesNames(f *reports.Figure) (names []string) {
	for _, s := range f.Series {
		names = append(names, s.Name)
	}
	return names
}

// legend names the series at the top, if there are several, and returns its height.
func (d *drawing) legend(f *reports.Figure, left float64) float64 {
	if len(f.Series) < 2 {
		return margin
	}
	at := point{left, margin + 5}
	for i, name := range shortenAll(listSeriesNames(f), fontSize) {
		width := 11 + typeface.MeasureText(name, fontSize)
		if at.x > left && at.x+width > d.width-margin {
			at = point{left, at.y + 13}
		}
		if f.Kind == reports.Bars {
			d.box(seriesColour(i), at.x, at.y-4, at.x+8, at.y+4)
		} else {
			d.marker(i, point{at.x + 4, at.y})
		}
		d.text(label{at: point{at.x + 11, at.y}, text: name})
		at.x += width + 12
	}
	return at.y + 10
}
