package feedback

import (
	"context"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/search"
)

// Judgments are explicit feedback, which replaces the assumption that top results are relevant.
type Judgments struct {
	// ItemsByTopic has each topic's judged items. Those that are not relevant have the weight 0.
	ItemsByTopic map[string][]Item
	// Depth, unless it is 0, simulates a user who judges only that many top results.
	Depth int
	// Residual omits the results that overlap a judged item.
	Residual bool
}

// SelectItems returns the items that count as judged for a query: those of its topic or, with a
// Depth, its top results under firstPass.
func (j *Judgments) SelectItems(ctx context.Context, collection search.Collection, query search.Query, firstPass search.Options) ([]Item, error) {
	items := j.ItemsByTopic[query.TopicID]
	if j.Depth == 0 {
		return items, nil
	}
	results, err := retrieveDisjointResults(ctx, collection, query, firstPass, j.Depth)
	if err != nil {
		return nil, err
	}
	judged, topItems := NewItemSet(items), make([]Item, len(results))
	for i, result := range results {
		topItems[i] = Item{Item: result.Item, Weight: judged.getWeight(result.Item)}
	}
	return topItems, nil
}

// ItemSet finds the items that overlap a result.
type ItemSet struct {
	itemsByDocument map[string][]Item
}

// NewItemSet indexes items by each id that a collection may store their document under.
func NewItemSet(items []Item) ItemSet {
	set := ItemSet{itemsByDocument: map[string][]Item{}}
	for _, item := range items {
		for _, id := range docs.ListCandidateIDs(item.Document) {
			set.itemsByDocument[id] = append(set.itemsByDocument[id], item)
		}
	}
	return set
}

// Overlaps reports whether a result, which has its path and its characters, shares text with an item.
func (s ItemSet) Overlaps(result elements.Item) bool {
	for _, item := range s.itemsByDocument[result.Document] {
		if isInResult(item.Item, result) || !item.IsPassage() && item.Path.Contains(result.Path) {
			return true
		}
	}
	return false
}

// getWeight returns the greatest weight of the items in a result. In a document that is only
// judged as a whole, each result has the document's weight.
func (s ItemSet) getWeight(result elements.Item) (weight float64) {
	items := s.itemsByDocument[result.Document]
	for _, item := range items {
		if isInResult(item.Item, result) || len(items) == 1 && item.Path == "" && !item.IsPassage() {
			weight = max(weight, item.Weight)
		}
	}
	return weight
}

// isInResult reports whether item is the result, an element in it, or a passage that overlaps it.
func isInResult(item, result elements.Item) bool {
	if item.IsPassage() {
		return item.Offset < result.Offset+result.Length && result.Offset < item.Offset+item.Length
	}
	return result.Path.Depth() == 1 || result.Path.Contains(item.Path)
}
