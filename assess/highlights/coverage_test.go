package highlights_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/highlights"
	"github.com/xrel/xrel/internal/testenv"
	"github.com/xrel/xrel/overlap"
	"github.com/xrel/xrel/scales"
)

// With graded passages, the common text is the characters inside a graded passage of each assessor.
func TestCommonTextEqualsBitmapIntersection(t *testing.T) {
	const textLength = 40
	testenv.Check(t, func(t *rapid.T) {
		var builder assess.Builder
		var isJudged [2][textLength]bool
		for index, name := range []string{"a", "b"} {
			for _, offset := range rapid.SliceOfNDistinct(rapid.IntRange(0, 29), 2, 5, rapid.ID).Draw(t, "offsets") {
				record := assess.Record{Document: "d", Assessor: name, Offset: offset, Length: rapid.IntRange(1, 10).Draw(t, "length"), Grade: scales.Binary.Label(scales.Grade(builder.Len() % 2))}
				if err := builder.Add(&record); err != nil {
					t.Fatal(err)
				}
				for character := offset; character < offset+record.Length; character++ {
					isJudged[index][character] = true
				}
			}
		}
		set, err := builder.Build(assess.Options{})
		if err != nil {
			t.Fatal(err)
		}
		coverage, err := highlights.ComputeCoverage(t.Context(), set, nil)
		if err != nil {
			t.Fatal(err)
		}
		common := highlights.FindCommonText(&coverage[0], &coverage[1])
		for character := range textLength {
			actual := common.Shared(overlap.Interval{Start: character, End: character + 1}) == 1
			if expected := isJudged[0][character] && isJudged[1][character]; actual != expected {
				t.Fatalf("character %d in %v: got %t, expected %t", character, common, actual, expected)
			}
		}
	})
}
