package typeface

import (
	"math"
	"testing"
)

// The expected widths of Latin text are those of Adobe's font metrics for Helvetica.
func TestWidthsEqualThoseOfHelvetica(t *testing.T) {
	for text, expected := range map[string]float64{"": 0, "i": 222, "W": 944, "m 0": 833 + 278 + 556, "é": 556, "…": 1000, "東京": 2000} {
		if actual := MeasureText(text, 1000); math.Abs(actual-expected) > 1 {
			t.Errorf("width of %q = %g, expected %g", text, actual, expected)
		}
	}
}
