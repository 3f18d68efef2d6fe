package eval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/words"
)

// retrievesTopicID reports whether an unjudged result of t, which is sorted, has the topic's id.
// Topics and documents are often numbered independently, so a numeric id counts only at rank 1.
func (p *topicPools) retrievesTopicID(t *runs.Topic) bool {
	results := t.Results
	if isNumericID(t.ID) {
		results = results[:min(1, len(results))]
	}
	if !slices.ContainsFunc(results, func(r runs.Result) bool { return r.Document == t.ID }) {
		return false
	}
	_, isJudged := p.documents.Find(t.ID)
	return !isJudged
}

func isNumericID(id string) bool { return strings.Trim(id, "0123456789") == "" }

// countIdenticalIDs returns the number of topics that retrieve their own id, or 0 if chance
// explains them: the ids are numbers, and few topics are affected.
func (s *Scores) countIdenticalIDs() int {
	count, hasTextID := 0, false
	for id, topic := range s.topics {
		if topic.retrievesTopicID {
			count, hasTextID = count+1, hasTextID || !isNumericID(id)
		}
	}
	if hasTextID || count >= 2 && 2*count > len(s.topics) || count >= 5 && 10*count >= len(s.topics) {
		return count
	}
	return 0
}

func (e *Evaluation) noteIdenticalIDs(all []*Scores) {
	var scored, dropped []string
	for _, scores := range all {
		if count := scores.countIdenticalIDs(); count > 0 {
			scored = append(scored, fmt.Sprintf("%s (%s)", scores.Name, words.Count(count, "topic")))
		}
		if scores.DroppedIdenticalIDs > 0 {
			dropped = append(dropped, fmt.Sprintf("%s (%s)", scores.Name, words.Count(scores.DroppedIdenticalIDs, "result")))
		}
	}
	if scored != nil {
		e.warn(WarnIdenticalIDs, "A result has the same id as its topic, as when a query retrieves itself, in: %s. These results count as not relevant.", words.List(scored))
	}
	if dropped != nil {
		e.warn(diag.Excluded, "Results with the same id as their topic were excluded from: %s.", words.List(dropped))
	}
}
