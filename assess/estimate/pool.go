package estimate

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/ids"
	"github.com/xrel/xrel/internal/parallel"
	"github.com/xrel/xrel/internal/words"
)

// itemKey identifies an item under any spelling that eval accepts.
type itemKey struct {
	topic, document string
	path            elements.Path
}

func newItemKey(topic string, item elements.Item) itemKey {
	item = eval.NormalizeItem(elements.Item{Document: item.Document, Path: item.Path})
	return itemKey{ids.Normalize(topic), ids.Normalize(item.Document), item.Path}
}

// rankedItem is a result, with the spelling that its run has.
type rankedItem struct {
	key  itemKey
	item elements.Item
}

// rankedRun is a run whose results are in order of rank.
type rankedRun struct {
	name string
	// topics maps a normalized topic id to the results, and topicIDs to the run's spelling.
	topics   map[string][]rankedItem
	topicIDs map[string]string
	isPooled bool
}

// rankRuns sorts copies of the results by the frame's rule, and keeps maxRank of them; 0 for all.
func rankRuns(all []*runs.Run, frame *Frame, maxRank int) ([]rankedRun, error) {
	var isSelected map[string]bool
	if frame.Topics != nil {
		isSelected = map[string]bool{}
		for _, topic := range frame.Topics {
			isSelected[ids.Normalize(topic)] = true
		}
	}
	ranked, errs := make([]rankedRun, len(all)), make([]error, len(all))
	parallel.For(len(all), func(index int) {
		run := all[index]
		ranked[index] = rankedRun{name: run.Name, topics: map[string][]rankedItem{}, topicIDs: map[string]string{}}
		var buffer []runs.Result
		lines := map[itemKey]int{}
		for _, topic := range run.Topics {
			id := ids.Normalize(topic.ID)
			if isSelected != nil && !isSelected[id] || len(topic.Results) == 0 {
				continue
			}
			buffer = append(buffer[:0], topic.Results...)
			topic.Results = buffer
			topic.Sort(frame.Ties)
			clear(lines)
			results, err := rankTopic(&topic, frame.WholeDocuments, maxRank, lines)
			if err != nil {
				errs[index] = eval.Locate(err, run.File)
				return
			}
			ranked[index].topics[id], ranked[index].topicIDs[id] = results, topic.ID
		}
	})
	return ranked, cmp.Or(errs...)
}

// rankTopic returns the distinct items of a sorted topic. lines is an empty scratch map.
func rankTopic(topic *runs.Topic, wholeDocuments bool, maxRank int, lines map[itemKey]int) ([]rankedItem, error) {
	results := make([]rankedItem, 0, min(len(topic.Results), cmp.Or(maxRank, len(topic.Results))))
	for _, result := range topic.Results {
		if len(results) == cap(results) {
			break
		}
		item := elements.Item{Document: result.Document, Path: result.Path}
		if wholeDocuments {
			item.Path = ""
		}
		key := newItemKey(topic.ID, item)
		if line, isRepeated := lines[key]; isRepeated {
			if topic.Kind == runs.Documents || topic.Kind == runs.Elements && !wholeDocuments {
				return nil, topic.Twice("", result, line)
			}
			continue
		}
		lines[key] = result.Line
		results = append(results, rankedItem{key, item})
	}
	return results, nil
}

func truncateToDepth(results []rankedItem, depth int) []rankedItem {
	if depth > 0 && len(results) > depth {
		return results[:depth]
	}
	return results
}

func compareWithinTopic(a, b itemKey) int {
	return cmp.Or(strings.Compare(a.document, b.document), strings.Compare(string(a.path), string(b.path)))
}

// computeFingerprint hashes the set of items that the run has down to depth.
func (r *rankedRun) computeFingerprint(depth int) string {
	hash := sha256.New()
	var sorted []rankedItem
	var buffer []byte
	for _, topic := range slices.Sorted(maps.Keys(r.topics)) {
		sorted = append(sorted[:0], truncateToDepth(r.topics[topic], depth)...)
		slices.SortFunc(sorted, func(a, b rankedItem) int { return compareWithinTopic(a.key, b.key) })
		buffer = append(append(buffer[:0], topic...), 1)
		for _, result := range sorted {
			buffer = append(append(buffer, result.key.document...), 0)
			buffer = append(append(buffer, result.key.path...), 0)
		}
		hash.Write(buffer)
	}
	return hex.EncodeToString(hash.Sum(nil)[:5])
}

// retrieval is a run's result for a pooled item.
type retrieval struct{ run, rank int32 }

// poolItem is a pooled item.
type poolItem struct {
	rankedItem
	topic      int
	retrievals []retrieval
}

// poolTopic is a topic, whose items are pool.items[start:end].
type poolTopic struct {
	key, id    string
	start, end int
}

// pool has the pooled items in a canonical order: by topic, document and path.
type pool struct {
	runs    []rankedRun
	topics  []poolTopic
	items   []poolItem
	indexOf map[itemKey]int
	// hasElements is true if an item is not a whole document.
	hasElements bool
}

// buildPool pools the runs that are marked as pooled, and the extra items.
func buildPool(ranked []rankedRun, depth int, extraItems []PooledItem) *pool {
	// rankingsByTopic has the extra items first, and then the runs in order: an item keeps its first spelling.
	rankingsByTopic, topicIDs := map[string][][]rankedItem{}, map[string]string{}
	addRanking := func(topic, topicID string, results []rankedItem) {
		rankingsByTopic[topic], topicIDs[topic] = append(rankingsByTopic[topic], results), cmp.Or(topicIDs[topic], topicID)
	}
	extraResults := make([]rankedItem, len(extraItems))
	for index, item := range extraItems {
		extraResults[index] = rankedItem{newItemKey(item.Topic, item.getItem()), item.getItem()}
		addRanking(extraResults[index].key.topic, item.Topic, extraResults[index:index+1])
	}
	for _, run := range ranked {
		if !run.isPooled {
			continue
		}
		for topic, results := range run.topics {
			addRanking(topic, run.topicIDs[topic], truncateToDepth(results, depth))
		}
	}
	topics := slices.SortedFunc(maps.Keys(rankingsByTopic), words.Compare)
	itemsByTopic, itemCount := make([][]*rankedItem, len(topics)), 0
	parallel.For(len(topics), func(index int) { itemsByTopic[index] = listDistinctItems(rankingsByTopic[topics[index]]) })
	for _, results := range itemsByTopic {
		itemCount += len(results)
	}
	p := &pool{runs: ranked, indexOf: make(map[itemKey]int, itemCount), items: make([]poolItem, 0, itemCount)}
	for index, topic := range topics {
		results := itemsByTopic[index]
		p.topics = append(p.topics, poolTopic{topic, topicIDs[topic], len(p.items), len(p.items) + len(results)})
		for _, result := range results {
			p.indexOf[result.key] = len(p.items)
			p.items = append(p.items, poolItem{rankedItem: *result, topic: index})
			p.hasElements = p.hasElements || result.key.path != ""
		}
	}
	parallel.For(len(p.topics), p.addRetrievals)
	return p
}

// listDistinctItems returns the first occurrence of each item in one topic's rankings, in canonical order.
func listDistinctItems(rankings [][]rankedItem) (distinct []*rankedItem) {
	isListed := make(map[itemKey]bool, 2*len(rankings[len(rankings)-1]))
	for _, results := range rankings {
		for index := range results {
			if result := &results[index]; !isListed[result.key] {
				isListed[result.key], distinct = true, append(distinct, result)
			}
		}
	}
	slices.SortFunc(distinct, func(a, b *rankedItem) int { return compareWithinTopic(a.key, b.key) })
	return distinct
}

func (p *pool) addRetrievals(topic int) {
	for runIndex, run := range p.runs {
		for index, result := range run.topics[p.topics[topic].key] {
			if itemIndex, ok := p.indexOf[result.key]; ok {
				p.items[itemIndex].retrievals = append(p.items[itemIndex].retrievals, retrieval{int32(runIndex), int32(index + 1)})
			}
		}
	}
}

// findItem returns the index of an item in p.items.
func (p *pool) findItem(item PooledItem) (index int, ok bool) {
	index, ok = p.indexOf[newItemKey(item.Topic, item.getItem())]
	return index, ok
}

// isSameDocument reports whether two items have one topic and one document.
func (p *pool) isSameDocument(a, b int) bool {
	return p.items[a].topic == p.items[b].topic && p.items[a].key.document == p.items[b].key.document
}

// iterateDocuments yields the bounds in p.items of each document of a topic.
func (p *pool) iterateDocuments(topic int) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		start := p.topics[topic].start
		for end := start + 1; end <= p.topics[topic].end; end++ {
			if end < p.topics[topic].end && p.isSameDocument(start, end) {
				continue
			}
			if !yield(start, end) {
				return
			}
			start = end
		}
	}
}

// truncateRetrievals returns a view of p with only the retrievals that formed the pool, so that
// nothing computed from it depends on the measures' cut-offs or on further runs.
func (p *pool) truncateRetrievals(depth int) *pool {
	view := *p
	view.items = slices.Clone(p.items)
	isExcluded := func(r retrieval) bool { return !p.runs[r.run].isPooled || depth > 0 && int(r.rank) > depth }
	for index, item := range view.items {
		if slices.ContainsFunc(item.retrievals, isExcluded) {
			view.items[index].retrievals = slices.DeleteFunc(slices.Clone(item.retrievals), isExcluded)
		}
	}
	return &view
}

// listTopicWarnings reports pooled topics whose ids differ only in spelling, such as 1 and 01.
func (p *pool) listTopicWarnings() []diag.Warning {
	var topicIDs []string
	for _, topic := range p.topics {
		topicIDs = append(topicIDs, topic.id)
	}
	if note := assess.NearMiss("Topics", topicIDs); note != "" {
		return []diag.Warning{diag.Caveat.Warnf("%s", note)}
	}
	return nil
}
