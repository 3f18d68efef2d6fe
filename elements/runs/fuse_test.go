package runs_test

import (
	"math"
	"testing"

	"github.com/xrel/xrel/elements/runs"
)

func TestFuseDefaultsToK60(t *testing.T) {
	run, err := runs.FromScores("run", map[string]map[string]float64{"1": {"a": 1}})
	if err != nil {
		t.Fatal(err)
	}
	for k, expected := range map[*float64]float64{nil: 1.0 / 61, new(0.0): 1} {
		fused, err := runs.Fuse([]*runs.Run{run}, runs.FuseOptions{K: k})
		if err != nil {
			t.Fatal(err)
		}
		if actual := fused.Topics[0].Results[0].Score; math.Abs(actual-expected) > 1e-9 {
			t.Errorf("score %v, expected %v", actual, expected)
		}
	}
}
