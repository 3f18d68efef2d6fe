package hints

import (
	"fmt"
	"testing"

	"github.com/xrel/xrel/elements/matcher"
)

func TestAmbiguousValueNamesTheFlagsOfEachInterpretation(t *testing.T) {
	err := fmt.Errorf("1,200 %w", &matcher.AmbiguousValueError{Field: "price", Interpretations: []matcher.Interpretation{
		{Description: "A", Kind: matcher.Plane},
		{Description: "B"},
		{Description: "C", Kind: matcher.Number, DecimalSeparator: matcher.DecimalComma},
	}})
	const expected = "1,200 is ambiguous: it may be A, or B, or C: pass --types 'price plane' for A; or --types 'price number' --decimal-separator comma for C"
	if actual := newFormatter(t, "types decimal-separator").FormatError(err); actual != expected {
		t.Errorf("text = %q, expected %q", actual, expected)
	}
}
