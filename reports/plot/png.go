package plot

import (
	"image/png"
	"io"
	"math"
)

const (
	// pixelsPerPoint gives 300 dots to the inch, as publishers ask.
	pixelsPerPoint = 300.0 / 72
	// maxPixelCount bounds the memory of an image. A larger figure gets a lower resolution.
	maxPixelCount = 1 << 25
)

func (d *drawing) writePNG(w io.Writer) error {
	scale := min(pixelsPerPoint, math.Sqrt(maxPixelCount/(d.width*d.height)))
	colours := []colour{white}
	for _, l := range d.labels {
		colours = append(colours, l.colour)
	}
	for _, p := range d.paths {
		colours = append(colours, p.colour)
	}
	c := newCanvas(int(d.width*scale), int(d.height*scale), scale, newPalette(colours))
	for _, l := range d.labels {
		c.palette.brushes[l.colour].reserveBlends()
	}
	for _, p := range d.paths {
		c.drawPath(p)
	}
	for _, l := range d.labels {
		if err := c.drawLabel(l); err != nil {
			return err
		}
	}
	c.image.Palette = c.palette.listColours()
	return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, c.image)
}
