package eval

import (
	"github.com/xrel/xrel/elements"
)

// JudgedItem is a document, element or passage with the gain of its grade.
type JudgedItem struct {
	elements.Item
	// Gain is 0 if the item is not relevant.
	Gain float64
}

// ListJudgedItems returns a topic's graded items in reading order, or none if the topic is not
// judged. A document that has highlights has the gain 0, since only those are relevant.
func (q *Qrels) ListJudgedItems(topic string) ([]JudgedItem, error) {
	topicIndex, ok := q.topicOf[q.topicSpellings.Resolve(topic)]
	if !ok {
		return nil, nil
	}
	worths, err := relevance{}.worths(q.set.Scale())
	if err != nil {
		return nil, err
	}
	var items []JudgedItem
	hasHighlights := map[string]bool{}
	for _, id := range q.set.SortedItems(topicIndex) {
		row, err := deciding(q.set, id)
		if err != nil {
			return nil, err
		}
		if grade := q.set.Grade(row); grade >= 0 {
			item := JudgedItem{Item: q.set.Item(id), Gain: worths[grade].Gain}
			items = append(items, item)
			hasHighlights[item.Document] = hasHighlights[item.Document] || item.IsPassage() && item.Gain > 0
		}
	}
	for i, item := range items {
		if item.Path == "" && !item.IsPassage() && hasHighlights[item.Document] {
			items[i].Gain = 0
		}
	}
	return items, nil
}
