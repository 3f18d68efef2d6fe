// Package typeface measures text in the font of all figures: Liberation Sans (SIL Open Font
// License), which has the same advance widths as Arial and Helvetica.
package typeface

import (
	"sync"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// emSize is the font size at which advances are read.
const emSize = fixed.Int26_6(1000 << 6)

// GetFont returns the parsed font.
var GetFont = sync.OnceValue(func() *sfnt.Font {
	parsed, _ := sfnt.Parse(liberationsansregular.TTF) // the embedded file is valid
	return parsed
})

// getCommonAdvances caches the advances of the code points up to the end of Cyrillic.
var getCommonAdvances = sync.OnceValue(func() []fixed.Int26_6 {
	var buffer sfnt.Buffer
	advances := make([]fixed.Int26_6, 0x500)
	for r := range advances {
		advances[r] = readAdvance(&buffer, rune(r))
	}
	return advances
})

func readAdvance(buffer *sfnt.Buffer, r rune) fixed.Int26_6 {
	glyph, _ := GetFont().GlyphIndex(buffer, r)
	if glyph == 0 {
		return emSize
	}
	advance, _ := GetFont().GlyphAdvance(buffer, glyph, emSize, font.HintingNone)
	return advance
}

// MeasureText returns the width of text, in the unit of fontSize. A character that the font
// lacks counts as one em, since a browser takes it from another font.
func MeasureText(text string, fontSize float64) (width float64) {
	advances := getCommonAdvances()
	for _, r := range text {
		var advance fixed.Int26_6
		if int(r) < len(advances) {
			advance = advances[r]
		} else {
			advance = readAdvance(nil, r)
		}
		width += fontSize * float64(advance) / float64(emSize)
	}
	return width
}
