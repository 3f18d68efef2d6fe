package eval

import (
	"slices"

	"github.com/xrel/xrel/elements/runs"
)

// resolveIDs returns t, or a copy of it whose ids have the Unicode form that the judgments use.
// If the run has a document under both spellings, they are two documents and keep their ids.
func (q *Qrels) resolveIDs(t *runs.Topic) *runs.Topic {
	id := q.topicSpellings.Resolve(t.ID)
	index, ok := q.topicOf[id]
	if !ok || id == t.ID && q.pools[index].documentSpellings.IsIdentity() {
		return t
	}
	resolved, spellings := *t, &q.pools[index].documentSpellings
	resolved.ID, resolved.Results = id, slices.Clone(t.Results)
	for i, result := range t.Results {
		judgedID := spellings.Resolve(result.Document)
		if judgedID != result.Document && !slices.ContainsFunc(t.Results, func(other runs.Result) bool { return other.Document == judgedID }) {
			resolved.Results[i].Document = judgedID
		}
	}
	return &resolved
}
