// Package judgedfeedback converts judgments to the explicit feedback of a batch of topics.
package judgedfeedback

import (
	"context"
	"maps"
	"slices"

	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/elements/feedback"
	"github.com/xrel/xrel/elements/pipeline"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/words"
)

// The codes of the package's errors.
const (
	// ErrNoJudgedTopics is a batch none of whose topics has judgments.
	ErrNoJudgedTopics diag.Code = "judgedfeedback-no-judged-topics"
	// ErrNoJudgedDocuments is a collection that has none of the judged documents.
	ErrNoJudgedDocuments diag.Code = "judgedfeedback-no-judged-documents"
)

// CollectItems returns the judged items of each query's topic, for [feedback.Judgments], with
// their gains as weights. It excludes the documents that the collection lacks.
func CollectItems(ctx context.Context, qrels *eval.Qrels, collection search.Collection, queries []pipeline.Query) (itemsByTopic map[string][]feedback.Item, warnings []diag.Warning, err error) {
	itemsByTopic = map[string][]feedback.Item{}
	isJudged := map[string]bool{}
	var unjudgedTopicIDs []string
	for _, query := range queries {
		items, err := qrels.ListJudgedItems(query.TopicID)
		if err != nil {
			return nil, nil, err
		}
		if len(items) == 0 {
			unjudgedTopicIDs = append(unjudgedTopicIDs, query.TopicID)
			continue
		}
		topicItems := make([]feedback.Item, len(items))
		for i, item := range items {
			// A file's lengths of elements may count characters differently from the index.
			if item.Path != "" {
				item.Offset, item.Length = 0, 0
			}
			topicItems[i], isJudged[item.Document] = feedback.Item{Item: item.Item, Weight: item.Gain}, true
		}
		itemsByTopic[query.TopicID] = topicItems
	}
	if len(itemsByTopic) == 0 {
		return nil, nil, ErrNoJudgedTopics.Errorf("no topic has feedback judgments: the topics are %s, and the judgments are for %s", words.List(unjudgedTopicIDs), words.List(qrels.Set().Topics()))
	}
	missingIDs, err := collection.FindMissingDocuments(ctx, slices.Sorted(maps.Keys(isJudged)))
	if err != nil {
		return nil, nil, err
	}
	if len(missingIDs) == len(isJudged) {
		return nil, nil, ErrNoJudgedDocuments.Errorf("the index has none of the judged documents (%s): check that the judgments and the index use the same document ids", words.List(missingIDs))
	}
	warnings = slices.Clone(qrels.Set().Warnings)
	if len(missingIDs) == 0 {
		return itemsByTopic, warnings, nil
	}
	for topicID, items := range itemsByTopic {
		itemsByTopic[topicID] = slices.DeleteFunc(items, func(item feedback.Item) bool {
			_, isMissing := slices.BinarySearch(missingIDs, item.Document)
			return isMissing
		})
	}
	return itemsByTopic, append(warnings, diag.Excluded.Warnf("Excluded from feedback, because the index lacks them: %s (%s).", words.Count(len(missingIDs), "judged document"), words.List(missingIDs))), nil
}
