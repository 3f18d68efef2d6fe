package compare

import (
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/ids"
)

// coverage says which items a judgment set has judged. That can be more than it lists:
// qrels may list only relevant documents, and highlights and INEX's assessments may list
// only the relevant parts of a document.
type coverage struct {
	set   *assess.Set
	items []gradedItem
	// isGraded and isExcluded are indexed by key. An excluded document is not relevant as a
	// whole, which implies the grade of each of its parts.
	isGraded, isExcluded []bool
	listsOnlyRelevant    bool
	// listsNonRelevant is indexed by itemKind.
	listsNonRelevant [itemKindCount]bool
}

type itemKind uint8

const (
	wholeDocument itemKind = iota // or its root element
	innerElement
	passage
	itemKindCount
)

func getItemKind(item elements.Item) itemKind {
	switch {
	case item.IsPassage():
		return passage
	case strings.Count(string(item.Path), "/") > 1:
		return innerElement
	}
	return wholeDocument
}

// gradedItem is an item of one set, with keys that are the same in all sets.
type gradedItem struct {
	id               assess.ItemID
	topic            int32
	key, documentKey int32
	kind             itemKind
	isRelevant       bool
}

// hasJudged reports whether the set has judged an item of other. Where both list only relevant
// items, they can disagree only by omitting one, so each counts as having judged every item.
func (c *coverage) hasJudged(item gradedItem, other *coverage) bool {
	if c.isGraded[item.key] || c.listsOnlyRelevant && other.listsOnlyRelevant {
		return true
	}
	return c.isGraded[item.documentKey] && (!c.listsNonRelevant[item.kind] || c.isExcluded[item.documentKey])
}

// itemKeys numbers the items of all sets.
type itemKeys map[topicItem]int32

type topicItem struct {
	topic int32
	item  elements.Item
}

func (keys itemKeys) getKey(topic int32, item elements.Item) int32 {
	key, ok := keys[topicItem{topic, item}]
	if !ok {
		key = int32(len(keys))
		keys[topicItem{topic, item}] = key
	}
	return key
}

// indexCoverages returns each set's coverage of the given topics.
func indexCoverages(sets []*assess.Set, topics []string) []*coverage {
	topicIndexes := make(map[string]int32, len(topics))
	for i, topic := range topics {
		topicIndexes[ids.Normalize(topic)] = int32(i)
	}
	keys := itemKeys{}
	coverages := make([]*coverage, len(sets))
	for i, set := range sets {
		coverages[i] = &coverage{set: set, items: listGradedItems(set, topicIndexes, keys)}
	}
	for _, c := range coverages {
		c.isGraded, c.isExcluded = make([]bool, len(keys)), make([]bool, len(keys))
		for _, item := range c.items {
			c.isGraded[item.key], c.isGraded[item.documentKey] = true, true
			if !item.isRelevant {
				c.listsNonRelevant[item.kind] = true
				c.isExcluded[item.documentKey] = c.isExcluded[item.documentKey] || item.kind == wholeDocument
			}
		}
		c.listsOnlyRelevant = c.listsNonRelevant == [itemKindCount]bool{}
	}
	return coverages
}

func listGradedItems(set *assess.Set, topicIndexes map[string]int32, keys itemKeys) (items []gradedItem) {
	hasThreshold := hasRelevanceThreshold(set)
	for ownIndex, name := range set.Topics() {
		topic, ok := topicIndexes[ids.Normalize(name)]
		if !ok {
			continue
		}
		for _, id := range set.Items(ownIndex) {
			isGraded, isRelevant := false, hasThreshold
			for _, row := range set.Rows(id) {
				if grade := set.Grade(row); grade >= 0 {
					isGraded, isRelevant = true, isRelevant && set.Scale().Relevant(grade)
				}
			}
			if !isGraded {
				continue
			}
			item := set.Item(id)
			document := elements.Item{Document: ids.Normalize(item.Document)}
			graded := gradedItem{id: id, topic: topic, documentKey: keys.getKey(topic, document), kind: getItemKind(item), isRelevant: isRelevant}
			switch graded.kind {
			case innerElement:
				graded.key = keys.getKey(topic, elements.Item{Document: document.Document, Path: item.Path})
			case passage:
				graded.key = keys.getKey(topic, elements.Item{Document: document.Document, Offset: item.Offset, Length: item.Length})
			default:
				graded.key = graded.documentKey
			}
			items = append(items, graded)
		}
	}
	return items
}

// hasRelevanceThreshold reports whether the set's scale says which grades are relevant. If it
// does not, any grade may stand for "not relevant".
func hasRelevanceThreshold(set *assess.Set) bool {
	if set.Scale().Ordered() {
		return !eval.NeedsThreshold(set)
	}
	_, ok := set.Scale().NotRelevant()
	return ok
}
