package plot

import "image/color"

const (
	// maxPaletteSize is the number of colours of an indexed PNG, and maxSolidColours the
	// number that shapes and text may take. The rest are for antialiasing.
	maxPaletteSize, maxSolidColours = 256, 144
	// coverageLevels is the number of steps between a pixel's colour and the one drawn over it.
	coverageLevels = 16
)

// palette assigns an index to each colour of an image. An indexed image has a quarter of the
// bytes of an RGBA one, and its PNG needs no filtering.
type palette struct {
	colours []colour
	// brushes has one for each solid colour.
	brushes map[colour]*brush
}

// brush draws one colour.
type brush struct {
	palette *palette
	index   uint8
	// blends caches, for each index below and each coverage, the resulting index plus 1.
	blends [maxPaletteSize][coverageLevels]uint16
}

// newPalette returns a palette with a brush for each of solids, of which the first has index 0.
// The colours are exact unless there are more than maxSolidColours, as in a large heat map.
func newPalette(solids []colour) *palette {
	for tolerance := 0; ; tolerance++ {
		p := &palette{brushes: map[colour]*brush{}}
		indexes := map[colour]uint8{}
		for _, c := range solids {
			if _, isKnown := indexes[c]; !isKnown {
				indexes[c] = p.findIndex(c, tolerance)
			}
		}
		if len(p.colours) > maxSolidColours {
			continue
		}
		brushes := make([]brush, len(p.colours))
		for c, index := range indexes {
			p.brushes[c] = &brushes[index]
			brushes[index].palette, brushes[index].index = p, index
		}
		return p
	}
}

// findIndex returns the index of the nearest colour. It adds c if a channel of that differs by
// more than tolerance, and the palette is not full.
func (p *palette) findIndex(c colour, tolerance int) uint8 {
	nearest, leastDistance := 0, 256
	r, g, b := c.rgb()
	for index, other := range p.colours {
		otherR, otherG, otherB := other.rgb()
		if distance := max(r-otherR, otherR-r, g-otherG, otherG-g, b-otherB, otherB-b); distance < leastDistance {
			nearest, leastDistance = index, distance
		}
	}
	if leastDistance > tolerance && len(p.colours) < maxPaletteSize {
		nearest, p.colours = len(p.colours), append(p.colours, c)
	}
	return uint8(nearest)
}

// blend returns the index of a pixel that the brush covers by coverage / coverageLevels.
func (b *brush) blend(below uint8, coverage uint32) uint8 {
	if cached := b.blends[below][coverage%coverageLevels]; cached != 0 {
		return uint8(cached - 1)
	}
	return b.addBlend(below, coverage)
}

func (b *brush) addBlend(below uint8, coverage uint32) uint8 {
	p := b.palette
	mixed := p.colours[below].towards(p.colours[b.index], float64(coverage)/coverageLevels)
	// The tolerance rises as the palette fills, which leaves entries for what is drawn last.
	index := p.findIndex(mixed, 2+len(p.colours)/16)
	b.blends[below][coverage] = 1 + uint16(index)
	return index
}

// reserveBlends adds the blends with colour 0, before other shapes can fill the palette.
func (b *brush) reserveBlends() {
	for coverage := range uint32(coverageLevels) {
		b.blend(0, coverage)
	}
}

func (p *palette) listColours() (colours color.Palette) {
	for _, c := range p.colours {
		colours = append(colours, color.RGBA{uint8(c >> 16), uint8(c >> 8), uint8(c), 0xFF})
	}
	return colours
}
