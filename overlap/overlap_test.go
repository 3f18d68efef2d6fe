package overlap_test

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/xrel/xrel/internal/testenv"
	"github.com/xrel/xrel/overlap"
)

func ExampleMeasure() {
	count := overlap.Measure([]overlap.Interval{{0, 100}, {10, 20}, {90, 120}})
	fmt.Println(count.Contained, "of", count.Elements)
	// Output: 1 of 3
}

func interval(t *rapid.T) overlap.Interval {
	start := rapid.IntRange(0, 30).Draw(t, "start")
	return overlap.Interval{Start: start, End: start + rapid.IntRange(1, 15).Draw(t, "length")}
}

func TestMeasureEqualsAllPairs(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		intervals := rapid.SliceOf(rapid.Custom(interval)).Draw(t, "intervals")
		want := overlap.Count{Elements: len(intervals)}
		for i, inner := range intervals {
			for j, outer := range intervals {
				if outer.Start <= inner.Start && inner.End <= outer.End && (outer != inner || j < i) {
					want.Contained++
					break
				}
			}
		}
		if got := overlap.Measure(intervals); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestSetEqualsABitmap(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		var set overlap.Set
		held := map[int]bool{}
		for _, v := range rapid.SliceOf(rapid.Custom(interval)).Draw(t, "intervals") {
			shared, missing := 0, map[int]bool{}
			for _, part := range set.Missing(v) {
				for n := part.Start; n < part.End; n++ {
					missing[n] = true
				}
			}
			for n := v.Start; n < v.End; n++ {
				if held[n] == missing[n] {
					t.Fatalf("%v in %v: %d is held and missing alike", v, set, n)
				} else if held[n] {
					shared++
				}
				held[n] = true
			}
			if got := set.Shared(v); got != shared {
				t.Fatalf("%v shares %d with %v, want %d", v, got, set, shared)
			}
			if set.Add(v); set.Len() != len(held) {
				t.Fatalf("%v holds %d, want %d", set, set.Len(), len(held))
			}
		}
	})
}
