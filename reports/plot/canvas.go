package plot

import (
	"image"
	"math"

	"github.com/golang/freetype/raster"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"

	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/reports/internal/typeface"
)

// canvas rasterizes paths and labels into an indexed image.
type canvas struct {
	image   *image.Paletted
	palette *palette
	// scale is the number of pixels in a point.
	scale      float64
	rasterizer raster.Rasterizer
	outline    raster.Path
	glyphs     map[glyphKey][]raster.Span
	fontBuffer sfnt.Buffer
}

// subpixelSteps is the number of horizontal positions of a glyph within a pixel.
const subpixelSteps = 4

type glyphKey struct {
	character   rune
	size, angle float64
	subpixel    int
}

func newCanvas(width, height int, scale float64, p *palette) *canvas {
	pixels := &image.Paletted{Pix: bulk.Make[uint8](width*height, width*height), Stride: width, Rect: image.Rect(0, 0, width, height)}
	return &canvas{image: pixels, palette: p, scale: scale, rasterizer: raster.Rasterizer{UseNonZeroWinding: true}, glyphs: map[glyphKey][]raster.Span{}}
}

// setBounds clears the rasterizer for a shape within the given pixels. Its cost follows their
// height. The result converts a position in pixels to the rasterizer's coordinates.
func (c *canvas) setBounds(bounds area) func(point) fixed.Point26_6 {
	left, top := math.Floor(bounds.left)-1, math.Floor(bounds.top)-1
	c.rasterizer.SetBounds(int(bounds.right-left)+2, int(bounds.bottom-top)+2)
	c.rasterizer.Dx, c.rasterizer.Dy = int(left), int(top)
	return func(p point) fixed.Point26_6 {
		return fixed.Point26_6{X: fixed.Int26_6((p.x-left)*64 + 0.5), Y: fixed.Int26_6((p.y-top)*64 + 0.5)}
	}
}

func (c *canvas) drawPath(p path) {
	if p.isCurve {
		c.drawCurve(p)
		return
	}
	width := p.width * c.scale
	bounds := area{math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)}
	for _, at := range p.points {
		x, y := at.x*c.scale, at.y*c.scale
		bounds = area{min(bounds.left, x-width), min(bounds.top, y-width), max(bounds.right, x+width), max(bounds.bottom, y+width)}
	}
	convert := c.setBounds(bounds)
	first := convert(point{p.points[0].x * c.scale, p.points[0].y * c.scale})
	c.outline.Clear()
	c.outline.Start(first)
	last := first
	for _, at := range p.points[1:] {
		// The stroker cannot find the direction of a segment of less than 1/8 pixel.
		next := convert(point{at.x * c.scale, at.y * c.scale})
		if step := next.Sub(last); max(step.X, -step.X, step.Y, -step.Y) > 8 {
			c.outline.Add1(next)
			last = next
		}
	}
	if p.width == 0 {
		c.outline.Add1(first)
		c.rasterizer.AddPath(c.outline)
	} else {
		c.rasterizer.AddStroke(c.outline, fixed.Int26_6(width*64+0.5), raster.RoundCapper, raster.RoundJoiner)
	}
	b := c.palette.brushes[p.colour]
	c.rasterizer.Rasterize(raster.PainterFunc(func(spans []raster.Span, _ bool) { c.paintSpans(spans, 0, 0, b) }))
}

func (c *canvas) paintSpans(spans []raster.Span, offsetX, offsetY int, b *brush) {
	width, height := c.image.Rect.Dx(), c.image.Rect.Dy()
	for _, span := range spans {
		y, left, right := span.Y+offsetY, max(0, span.X0+offsetX), min(width, span.X1+offsetX)
		coverage := (span.Alpha*coverageLevels + 1<<15) >> 16
		if coverage == 0 || y < 0 || y >= height || left >= right {
			continue
		}
		pixels := c.image.Pix[y*width+left : y*width+right]
		if coverage < coverageLevels {
			for x, below := range pixels {
				pixels[x] = b.blend(below, coverage)
			}
			continue
		}
		pixels[0] = b.index
		for filled := 1; filled < len(pixels); filled *= 2 {
			copy(pixels[filled:], pixels[:filled])
		}
	}
}

// rotate turns an offset counterclockwise by angle, in degrees.
func rotate(offset point, angle float64) point {
	sin, cos := math.Sincos(angle * math.Pi / 180)
	return point{offset.x*cos + offset.y*sin, offset.y*cos - offset.x*sin}
}

func (c *canvas) drawLabel(l label) error {
	l.text = inTypeface(l.text)
	baseline, b := l.baseline(), c.palette.brushes[l.colour]
	pen := point{baseline.x - l.at.x, baseline.y - l.at.y}
	for _, character := range l.text {
		offset := rotate(pen, l.angle)
		x, y := int(math.Round((l.at.x+offset.x)*c.scale*subpixelSteps)), int(math.Round((l.at.y+offset.y)*c.scale))
		key := glyphKey{character, l.size, l.angle, x & (subpixelSteps - 1)}
		spans, isCached := c.glyphs[key]
		if !isCached {
			var err error
			if spans, err = c.rasterizeGlyph(key); err != nil {
				return err
			}
			c.glyphs[key] = spans
		}
		c.paintSpans(spans, (x-key.subpixel)/subpixelSteps, y, b)
		pen.x += typeface.MeasureText(string(character), l.size)
	}
	return nil
}

// rasterizeGlyph returns the spans of a glyph, relative to its origin.
func (c *canvas) rasterizeGlyph(key glyphKey) (spans []raster.Span, err error) {
	size := key.size * c.scale
	index, err := typeface.GetFont().GlyphIndex(&c.fontBuffer, key.character)
	if err != nil {
		return nil, err
	}
	segments, err := typeface.GetFont().LoadGlyph(&c.fontBuffer, index, fixed.Int26_6(size*64+0.5), nil)
	if err != nil {
		return nil, err
	}
	convert := c.setBounds(area{-2 * size, -2 * size, 2 * size, 2 * size})
	transform := func(p fixed.Point26_6) fixed.Point26_6 {
		at := rotate(point{float64(p.X) / 64, float64(p.Y) / 64}, key.angle)
		return convert(point{at.x + float64(key.subpixel)/subpixelSteps, at.y})
	}
	// A TrueType outline is closed, and has no cubic segments.
	for _, s := range segments {
		switch s.Op {
		case sfnt.SegmentOpMoveTo:
			c.rasterizer.Start(transform(s.Args[0]))
		case sfnt.SegmentOpLineTo:
			c.rasterizer.Add1(transform(s.Args[0]))
		case sfnt.SegmentOpQuadTo:
			c.rasterizer.Add2(transform(s.Args[0]), transform(s.Args[1]))
		}
	}
	c.rasterizer.Rasterize(raster.PainterFunc(func(batch []raster.Span, _ bool) { spans = append(spans, batch...) }))
	return spans, nil
}
