package plot

import (
	"bytes"
	"image"
	"image/png"
	"math"
	"testing"
)

func renderPNG(t *testing.T, d *drawing) image.Image {
	t.Helper()
	var file bytes.Buffer
	if err := d.writePNG(&file); err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

func TestManyHeatColoursStayCloseToTheirValues(t *testing.T) {
	const cellCount = 800
	d := &drawing{width: cellCount, height: 4}
	for i := range cellCount {
		d.box(heatColour(2*float64(i)/cellCount-1), float64(i), 0, float64(i+1), 4)
	}
	picture := renderPNG(t, d)
	for i, p := range d.paths {
		r, g, b, _ := picture.At(int((float64(i)+0.5)*pixelsPerPoint), 8).RGBA()
		expectedR, expectedG, expectedB := p.colour.rgb()
		for _, difference := range []int{int(r>>8) - expectedR, int(g>>8) - expectedG, int(b>>8) - expectedB} {
			if max(difference, -difference) > 4 {
				t.Fatalf("cell %d differs from #%06x by %d", i, p.colour, difference)
			}
		}
	}
}

func TestStrokesCoverTheirAreaAndAreClipped(t *testing.T) {
	for _, isCurve := range []bool{false, true} {
		for _, slope := range []float64{0, 0.3, -0.9, 2.5} {
			const size, lineWidth = 100, 0.75
			d := &drawing{width: size, height: size}
			d.paths = []path{{points: []point{{-50, 50 - 100*slope}, {50, 50}, {150, 50 + 100*slope}}, width: lineWidth, isCurve: isCurve}}
			picture, coveredPixels := renderPNG(t, d), 0.0
			for y := range picture.Bounds().Dy() {
				for x := range picture.Bounds().Dx() {
					r, _, _, _ := picture.At(x, y).RGBA()
					coveredPixels += 1 - float64(r)/0xFFFF
				}
			}
			length := size * math.Hypot(1, slope) / max(1, math.Abs(slope))
			if expected := lineWidth * length * pixelsPerPoint * pixelsPerPoint; math.Abs(coveredPixels/expected-1) > 0.025 {
				t.Errorf("slope %g, isCurve %v: the line covers %.0f pixels, expected %.0f", slope, isCurve, coveredPixels, expected)
			}
		}
	}
}
