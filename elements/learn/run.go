package learn

import (
	"errors"
	"fmt"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/runs"
)

// RunKind says what a run of the rows would retrieve. It fails if the rows cannot make one:
// each needs a topic and a document, and none may come twice.
func (d *Data) RunKind() (runs.Kind, error) {
	kind, seen := runs.Documents, map[elements.Item]bool{}
	for _, t := range d.Topics {
		if t.ID == "" {
			return kind, errors.New("a run needs topics: put qid:ID after each label")
		}
		clear(seen)
		for i, item := range d.Items[t.Start:t.End] {
			switch {
			case item.Document == "":
				return kind, fmt.Errorf(`a run needs documents, and row %d of topic %s names none: end each row with "# docid = ID"`, i+1, t.ID)
			case seen[item]:
				return kind, fmt.Errorf("topic %s has %s twice, which a run may not", t.ID, item)
			case item.Path != "":
				kind = runs.Elements
			case item.IsPassage():
				kind = runs.Passages
			}
			seen[item] = true
		}
	}
	return kind, nil
}

// Ranking returns a topic's rows from the highest score. scores has one for each row of d.
// Equal scores keep their order in rows with definitions, which is that of the first pass.
// Other rows may be sorted by label, so their ties are shuffled as in [Measure.Evaluate].
func (d *Data) Ranking(t Topic, scores []float64) []runs.Result {
	rows := make([]int32, t.End-t.Start)
	for index := range rows {
		rows[index] = int32(t.Start + index)
	}
	if d.Definitions == "" {
		shuffleRows(t, rows)
	}
	topicScores := make([]float64, len(rows))
	for index, row := range rows {
		topicScores[index] = scores[row]
	}
	results := make([]runs.Result, 0, len(rows))
	for _, p := range new(ranker).rank(topicScores) {
		results = append(results, runs.Result{Item: d.Items[rows[p.at]], Score: p.score})
	}
	return results
}
