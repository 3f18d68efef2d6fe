package search

import (
	"slices"

	"github.com/xrel/xrel/elements/index"
)

// ResultBuffer is memory for the results of one search after another; see [Options.Buffer].
// The zero value is ready to use. It is not safe for concurrent use.
type ResultBuffer struct {
	results   []Result
	units     []int32
	locations index.Locations
}

// selectResults returns the k results of a task, given a function that returns the n best units.
// buffer may be nil.
func (q *keywordQuery) selectResults(top func(n int) []Scored, task Task, k int, buffer *ResultBuffer) ([]Result, error) {
	set := q.units.set
	switch {
	case task == Thorough, task == WholeDocuments && q.Task == WholeDocuments:
		return q.resolveUnits(set, top(k), buffer)
	case task == Focused:
		return q.resolveUnits(set, q.selectFocused(top, k), buffer)
	case task == InContext:
		return q.resolveHits(task.arrange(q.hitsOf(q.selectFocused(top, k))), task, buffer)
	}
	return q.resolveHits(task.choose(func(n int) []hit { return q.hitsOf(top(n)) }, k), task, buffer)
}

func (q *keywordQuery) resolveHits(hits []hit, task Task, buffer *ResultBuffer) (_ []Result, err error) {
	set, ranked := q.units.set, make([]Scored, len(hits))
	for i, h := range hits {
		if ranked[i] = (Scored{h.unit, h.score}); task == WholeDocuments {
			ranked[i].Unit = h.doc
		}
	}
	if task == WholeDocuments {
		if set, err = q.documents(); err != nil {
			return nil, err
		}
	}
	return q.resolveUnits(set, ranked, buffer)
}

// resolveUnits gives ranked units of a set their ids, paths and spans. If buffer is nil, the
// results have memory of their own.
func (s *Searcher) resolveUnits(set *unitSet, ranked []Scored, buffer *ResultBuffer) ([]Result, error) {
	if buffer == nil {
		buffer = s.buffers.Get().(*ResultBuffer)
		defer func() {
			buffer.results = nil
			buffer.locations.Detach()
			s.buffers.Put(buffer)
		}()
	}
	buffer.units = slices.Grow(buffer.units[:0], len(ranked))[:len(ranked)]
	for i, scored := range ranked {
		buffer.units[i] = scored.Unit
	}
	if err := s.ix.LocateUnits(set.Units, buffer.units, &buffer.locations); err != nil {
		return nil, err
	}
	if buffer.results == nil || cap(buffer.results) < len(ranked) {
		buffer.results = make([]Result, len(ranked))
	}
	results := buffer.results[:len(ranked)]
	for i, scored := range ranked {
		r, location := &results[i], buffer.locations.At(i)
		r.Document, r.Path = buffer.locations.GetNames(i)
		r.Offset, r.Length, r.Score, r.doc, r.unit = int(location.Offset), int(location.Length), scored.Score, location.Document, scored.Unit
	}
	return results, nil
}
