package eval

import (
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/input"
)

// findNearMiss returns [assess.NearMiss] for an id of judgedIDs and an id of runIDs. It
// returns "" if either list has a near miss of its own, as the spelling is then significant.
func findNearMiss(kind string, judgedIDs, runIDs []string) string {
	if assess.NearMiss(kind, judgedIDs) != "" || assess.NearMiss(kind, runIDs) != "" {
		return ""
	}
	return assess.NearMiss(kind, slices.Concat(judgedIDs, runIDs))
}

// checkDocumentIDs fails if a run would score 0 because it spells document ids differently
// from the judgments.
func (q *Qrels) checkDocumentIDs(scores *Scores) error {
	for _, score := range scores.topics {
		if !score.missesPool {
			return nil
		}
	}
	for index, topic := range q.set.Topics() {
		documents := &q.pools[index].documents
		judgedIDs := make([]string, documents.Len())
		for i := range judgedIDs {
			judgedIDs[i] = documents.At(int32(i))
		}
		if nearMiss := findNearMiss("Documents", judgedIDs, scores.topics[topic].topDocuments); nearMiss != "" {
			return input.Errorf(scores.File, 0, "no result is of a judged document. %s", nearMiss)
		}
	}
	return nil
}
