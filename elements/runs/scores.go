package runs

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/words"
)

// FromScores returns a run of documents, given their scores by topic id and then by document
// id. A topic without documents is omitted. It fails on an empty id, a NaN, or no result at all.
func FromScores(name string, scores map[string]map[string]float64) (*Run, error) {
	run := &Run{Info: Info{Name: name, File: name}}
	for _, id := range slices.SortedFunc(maps.Keys(scores), words.Compare) {
		topic := Topic{ID: id}
		for _, document := range slices.Sorted(maps.Keys(scores[id])) {
			score := scores[id][document]
			if id == "" || document == "" {
				return nil, fmt.Errorf("%s: topic %q, document %q: an id is empty", name, id, document)
			}
			if math.IsNaN(score) {
				return nil, fmt.Errorf("%s: topic %q, document %q: the score is NaN", name, id, document)
			}
			topic.Results = append(topic.Results, Result{Item: elements.Item{Document: document}, Score: score})
		}
		if len(topic.Results) > 0 {
			run.Topics = append(run.Topics, topic)
		}
	}
	if len(run.Topics) == 0 {
		return nil, fmt.Errorf("%s has no results", name)
	}
	return run, nil
}
