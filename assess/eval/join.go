package eval

import (
	"errors"
	"math/bits"
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/intern"
)

// Locate gives an error from [Joiner.Join], or from a scan that called it, the name of
// the run's file.
func Locate(err error, file string) error {
	if at, ok := errors.AsType[*input.Error](err); ok && at.File == "" {
		return &input.Error{File: file, Line: at.Line, Err: at.Err}
	}
	return err
}

// Joiner joins topics of runs with judgments. It reuses its memory, so each goroutine
// needs its own.
type Joiner struct {
	*Qrels
	// hashes has the hash of each result's document.
	hashes []uint32
	// seen is a hash table of the topic's documents: a result's index plus one.
	seen []uint32
}

// Has reports whether a topic is judged: at least one of its items has a grade.
func (q *Qrels) Has(topic string) bool {
	index, ok := q.topicOf[q.topicSpellings.Resolve(topic)]
	return ok && len(q.pools[index].byDocument) > 0
}

// ListsTopic reports whether the judgments name a topic, with or without a grade.
func (q *Qrels) ListsTopic(topic string) bool {
	_, ok := q.topicOf[topic]
	return ok
}

// ListJudgedTopics returns the topics of set in which an item has a grade, in natural order.
func ListJudgedTopics(set *assess.Set) (topics []string) {
	hasGrade := func(id assess.ItemID) bool {
		return slices.ContainsFunc(set.Rows(id), func(row assess.Row) bool { return set.Grade(row) >= 0 })
	}
	for index, topic := range set.Topics() {
		if slices.ContainsFunc(set.Items(index), hasGrade) {
			topics = append(topics, topic)
		}
	}
	return topics
}

// matchesItems reports whether the judgments grade the very parts that a run retrieves.
func (q *Qrels) matchesItems(kind runs.Kind) bool {
	return kind == runs.Elements && q.parts.Elements || kind == runs.Passages && q.parts.Passages && !q.parts.Highlights
}

// Join sets out to the join of a topic that the judgments have, whose results are in
// order of rank. Parts of documents are matched as they are if the judgments grade such
// parts and byDocument is false; else each document counts once, at its first result.
// Highlights are not consulted: a [Scorer] matches results with those.
func (j *Joiner) Join(out *Join, t *runs.Topic, byDocument bool) error {
	pool := &j.pools[j.topicOf[t.ID]]
	*out = Join{Pooled: out.Pooled[:0], Pool: pool.byDocument}
	if !byDocument && j.matchesItems(t.Kind) {
		out.Retrieved, out.Pool = len(t.Results), pool.byItem
		for i, r := range t.Results {
			if grade, ok := pool.items[itemKey(r.Item)]; ok {
				out.Pooled = append(out.Pooled, Pooled{i + 1, grade})
			}
		}
		return checkDistinct(t)
	}
	if pool.ambiguousDocument != "" {
		return ErrAmbiguousDocumentGrade.Errorf("topic %s, document %s has no grade of its own, and a nominal scale does not say which of its parts' grades is the best", t.ID, pool.ambiguousDocument)
	}
	// The hashes are computed first, so that they do not wait for the stores into seen.
	hashes := slices.Grow(j.hashes[:0], len(t.Results))[:len(t.Results)]
	for i := range hashes {
		hashes[i] = intern.Hash(t.Results[i].Document)
	}
	size := 8 << bits.Len(uint(len(hashes)))
	seen := slices.Grow(j.seen[:0], size)[:size]
	clear(seen)
	j.hashes, j.seen = hashes, seen
	repeatCount := 0
	for i, hash := range hashes {
		if slot := &seen[int(hash)&(size-1)]; *slot == 0 {
			*slot = uint32(i + 1)
		} else if earlier := j.findOrInsert(t.Results, i); earlier != nil && t.Kind == runs.Documents {
			return t.Twice("", t.Results[i], earlier.Line)
		} else if earlier != nil {
			repeatCount++
			continue
		}
		if !pool.documents.mayHave(hash) {
			continue
		}
		if doc := *pool.documents.findSlot(t.Results[i].Document, hash) - 1; doc >= 0 {
			out.Pooled = append(out.Pooled, Pooled{i + 1 - repeatCount, pool.grades[doc]})
		}
	}
	out.Retrieved = len(hashes) - repeatCount
	return nil
}

// findOrInsert returns the earlier result that has the document of results[i], or adds i to j.seen.
func (j *Joiner) findOrInsert(results []runs.Result, i int) *runs.Result {
	for index := int(j.hashes[i]); ; index++ {
		if slot := &j.seen[index&(len(j.seen)-1)]; *slot == 0 {
			*slot = uint32(i + 1)
			return nil
		} else if j.hashes[*slot-1] == j.hashes[i] && results[*slot-1].Document == results[i].Document {
			return &results[*slot-1]
		}
	}
}

func checkDistinct(t *runs.Topic) error {
	lines := make(map[elements.Item]int, len(t.Results))
	for _, r := range t.Results {
		if line, twice := lines[itemKey(r.Item)]; twice {
			return t.Twice("", r, line)
		}
		lines[itemKey(r.Item)] = r.Line
	}
	return nil
}
