package pipeline

import (
	"slices"
	"strings"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/elements/search"
)

var inexTasks = map[search.Task]string{
	search.Focused: "Focused", search.Thorough: "Thorough", search.InContext: "RelevantInContext", search.BestEntry: "BestInContext", search.WholeDocuments: "Article",
}

// GetINEXTask returns the name of the task in an INEX submission.
func (r Ranking) GetINEXTask() string { return inexTasks[r.Task] }

// GetRunKind returns what the results of a run are. A group stands in place of a document.
func (r Ranking) GetRunKind() runs.Kind {
	if r.Task == search.WholeDocuments || r.GroupBy != "" {
		return runs.Documents
	}
	return runs.Elements
}

// BuildRunTopic returns an answer as a topic of a run. A group's id is its value, with
// underscores in place of spaces.
func (r Ranking) BuildRunTopic(answer *Answer) runs.Topic { return r.fillRunTopic(answer, nil) }

// fillRunTopic is [Ranking.BuildRunTopic] in the memory of results.
func (r Ranking) fillRunTopic(answer *Answer, results []runs.Result) runs.Topic {
	topic := runs.Topic{ID: answer.TopicID, Kind: r.GetRunKind(), Results: slices.Grow(results[:0], len(answer.Results))[:len(answer.Results)]}
	for i := range answer.Results {
		topic.Results[i].Item, topic.Results[i].Score = answer.Results[i].Item, answer.Results[i].Score
	}
	for i, group := range answer.Groups {
		topic.Results[i] = runs.Result{Item: elements.Item{Document: strings.ReplaceAll(group.Value, " ", "_")}, Score: group.Score}
	}
	return topic
}
