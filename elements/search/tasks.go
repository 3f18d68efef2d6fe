package search

import (
	"cmp"
	"slices"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/intern"
	"github.com/xrel/xrel/overlap"
)

// Task says what a list of results is for.
type Task string

// INEX's tasks.
const (
	// Focused results do not overlap: of two that do, the better one stays.
	Focused Task = "focused"
	// Thorough ranks every unit.
	Thorough Task = "thorough"
	// InContext groups the focused results by document. A document ranks where its
	// best result does, and its results are in reading order.
	InContext Task = "in-context"
	// BestEntry gives the best element of each document, as the place to start reading.
	BestEntry Task = "best-entry"
	// WholeDocuments ranks documents, with statistics counted over documents.
	WholeDocuments Task = "document"
)

// Tasks lists the tasks.
var Tasks = []Task{Focused, Thorough, InContext, BestEntry, WholeDocuments}

// hit is a result that has no path yet.
type hit struct {
	score              float64
	doc, element, unit int32
	// start and end are any interval that nests as the elements of a document do.
	start, end uint32
}

// ranking returns the n best hits, or all if there are fewer.
type ranking func(n int) []hit

// Apply returns a task's k results from candidates with their paths and offsets, which may
// overlap and come in any order. Of equal scores the earlier wins. For [WholeDocuments]
// the candidates are the documents' roots.
func (task Task) Apply(candidates []Result, k int) []Result {
	ranked := slices.Clone(candidates)
	slices.SortStableFunc(ranked, func(a, b Result) int { return cmp.Compare(b.Score, a.Score) })
	results, _ := task.Choose(func(n int) ([]Result, error) { return ranked[:min(n, len(ranked))], nil }, k)
	return results
}

// Choose is [Task.Apply] for a ranking that is dear to fetch. top returns the n best
// candidates in order, or all if there are fewer; it is asked for more until k are chosen.
func (task Task) Choose(top func(n int) ([]Result, error), k int) (results []Result, err error) {
	if k <= 0 {
		return nil, nil
	}
	var ranked []Result
	chosen := task.choose(func(n int) []hit {
		if ranked, err = top(n); err != nil {
			return nil
		}
		return hitsOf(ranked)
	}, k)
	for _, h := range chosen {
		results = append(results, ranked[h.unit])
	}
	return results, err
}

// hitsOf makes up numbers for some results. The unit is a result's place among them, and
// its offset serves as the element, for the order of reading.
func hitsOf(ranked []Result) []hit {
	hits, paths := make([]hit, len(ranked)), make([]elements.Path, len(ranked))
	for i, r := range ranked {
		paths[i] = r.Path
	}
	var ids intern.Table
	for i, span := range elements.Nest(paths) {
		doc, _ := ids.ID(ranked[i].Document)
		hits[i] = hit{ranked[i].Score, doc, int32(ranked[i].Offset), int32(i), uint32(span.Start), uint32(span.End)}
	}
	return hits
}

// choose takes a task's k results from a ranking, going deeper until it has them.
func (task Task) choose(top ranking, k int) []hit {
	if task == Thorough {
		return top(k)
	}
	depth := k
	if task != WholeDocuments {
		depth = 4 * min(k, everything)
	}
	return task.arrange(selectByDeepening(top, k, depth, func(hits []hit) []hit { return task.pick(hits, k) }))
}

// selectByDeepening applies selectFrom to the depth best of a ranking, and to more until it
// returns k or the ranking ends. selectFrom must keep the first.
func selectByDeepening[T any](top func(n int) []T, k, depth int, selectFrom func([]T) []T) []T {
	k, depth = min(k, everything), min(depth, everything)
	for {
		ranked := top(depth)
		selected := selectFrom(ranked)
		if len(selected) == k || len(ranked) < depth {
			return selected
		}
		// The fewer were selected, the deeper the next try goes.
		depth = min(depth*min(64, 3*k/len(selected)), everything)
	}
}

// pick returns the first k hits that no earlier pick rules out, in their own memory.
func (task Task) pick(hits []hit, k int) []hit {
	taken, chosen := make(map[int32]overlap.Set, min(k, len(hits))), hits[:0]
	for _, h := range hits {
		set, seen := taken[h.doc]
		if onePerDocument := task == BestEntry || task == WholeDocuments; onePerDocument && !seen || !onePerDocument && set.Claim(overlap.Interval{Start: int(h.start), End: int(h.end)}) {
			if taken[h.doc], chosen = set, append(chosen, h); len(chosen) == k {
				break
			}
		}
	}
	return chosen
}

func (task Task) arrange(hits []hit) []hit {
	switch task {
	case WholeDocuments:
		for i := range hits {
			hits[i].element = 0
		}
	case InContext:
		rankOf := map[int32]int{}
		for i, h := range slices.Backward(hits) {
			rankOf[h.doc] = i
		}
		slices.SortFunc(hits, func(a, b hit) int {
			return cmp.Or(rankOf[a.doc]-rankOf[b.doc], cmp.Compare(a.element, b.element), cmp.Compare(a.start, b.start))
		})
	}
	return hits
}
