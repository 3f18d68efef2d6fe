package experiment_test

import (
	"fmt"
	"testing"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/consensus"
	"github.com/xrel/xrel/assess/experiment"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/scales"
)

// The vote of "final" would make a tie, and so the only document not relevant.
func TestUnmarkedConsensusDoesNotVote(t *testing.T) {
	var b assess.Builder
	for assessor, grade := range map[string]int{"a": 1, "b": 1, "c": 0, "final": 0} {
		if err := b.Add(&assess.Record{Topic: "1", Document: "d", Assessor: assessor, Grade: fmt.Sprint(grade)}); err != nil {
			t.Fatal(err)
		}
	}
	set, err := b.Build(assess.Options{Scale: scales.Binary})
	if err != nil {
		t.Fatal(err)
	}
	set = set.WithUnmarkedConsensus(&assess.UnmarkedConsensusError{Assessor: "final"})
	run := &runs.Run{Topics: []runs.Topic{{ID: "1", Results: []runs.Result{{Item: elements.Item{Document: "d"}, Score: 1}}}}}
	result, err := experiment.EvaluateRuns(t.Context(), set, []runs.Source{{Run: run}}, experiment.Options{Consensus: consensus.Majority})
	if err != nil {
		t.Fatal(err)
	}
	if value := result.Runs[0].Summary(0).Value; value != 1 {
		t.Errorf("%s is %v, expected 1", result.Measures[0].Name, value)
	}
}
