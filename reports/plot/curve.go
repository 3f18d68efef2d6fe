package plot

import "math"

// drawCurve draws a thin polyline without caps, by Wu's method with a line width. It is
// several times faster than an outline for the thousands of long edges of a diagram.
func (c *canvas) drawCurve(p path) {
	b, width, height := c.palette.brushes[p.colour], c.image.Rect.Dx(), c.image.Rect.Dy()
	alongX, alongY := pixelAxis{length: width, stride: 1}, pixelAxis{length: height, stride: width}
	wasSteep := false
	for i := 1; i < len(p.points); i++ {
		from, to := point{p.points[i-1].x * c.scale, p.points[i-1].y * c.scale}, point{p.points[i].x * c.scale, p.points[i].y * c.scale}
		if from == to {
			continue
		}
		isSteep := math.Abs(to.y-from.y) > math.Abs(to.x-from.x)
		// Where the major axis changes, the ends of two segments would leave a notch.
		overlap := 0.0
		if i > 1 && isSteep != wasSteep {
			overlap = p.width * c.scale / 2
		}
		if wasSteep = isSteep; isSteep {
			c.drawSegment(point{from.y, from.x}, point{to.y, to.x}, alongY, alongX, p.width*c.scale, overlap, b)
		} else {
			c.drawSegment(from, to, alongX, alongY, p.width*c.scale, overlap, b)
		}
	}
}

// pixelAxis is one dimension of an image's pixels.
type pixelAxis struct{ length, stride int }

// drawSegment draws a line whose x is on the major axis. It starts overlap pixels before from.
func (c *canvas) drawSegment(from, to point, major, minor pixelAxis, lineWidth, overlap float64, b *brush) {
	// Positions on the minor axis are fixed-point numbers.
	const fractionBits, one = 24, 1 << 24
	slope := (to.y - from.y) / (to.x - from.x)
	thickness := lineWidth * math.Sqrt(1+slope*slope)
	startX := from.x - math.Copysign(overlap, to.x-from.x)
	start, end := max(0, int(math.Round(min(startX, to.x)))), min(major.length, int(math.Round(max(startX, to.x))))
	position := int((from.y + slope*(float64(start)+0.5-from.x) - thickness/2) * one)
	step, extent, pixels := int(slope*one), int(thickness*one), c.image.Pix
	for x := start; x < end; x, position = x+1, position+step {
		low, high := max(0, position), min(minor.length<<fractionBits, position+extent)
		for index := x*major.stride + low>>fractionBits*minor.stride; low < high; index += minor.stride {
			next := low&^(one-1) + one
			if coverage := uint32((min(next, high)-low)*coverageLevels+one/2) >> fractionBits; coverage >= coverageLevels {
				pixels[index] = b.index
			} else {
				pixels[index] = b.blend(pixels[index], coverage)
			}
			low = next
		}
	}
}
