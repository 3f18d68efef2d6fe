// Package search ranks the elements of an index for a query: words and phrases, or
// NEXI. It has the weighting models, the ranking with its pruning, and INEX's tasks.
package search

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/internal/group"
)

// Result is a retrieved element, with its path and its characters.
type Result struct {
	elements.Item
	Score float64

	doc, unit int32 // the unit is -1 for NEXI
}

// Searcher is the [Collection] of an embedded index. It is safe for concurrent use.
type Searcher struct {
	ix       *index.Index
	fieldMap func() (*index.FieldMap, error)
	anchors  func() (*index.Anchors, error)
	sets     cache[*unitSet]

	rankers, workspaces, trees, buffers, focusers sync.Pool
}

// New returns a searcher, which is valid while the index is open.
func New(ix *index.Index) *Searcher {
	s := &Searcher{ix: ix, fieldMap: sync.OnceValues(ix.FieldMap), anchors: sync.OnceValues(ix.Anchors)}
	s.rankers.New = func() any { return new(ranker) }
	s.workspaces.New = func() any { return new(workspace) }
	s.trees.New = func() any { return new(index.Tree) }
	s.buffers.New = func() any { return new(ResultBuffer) }
	s.focusers.New = func() any { return new(focuser) }
	return s
}

// Search implements [Engine].
func (s *Searcher) Search(ctx context.Context, r Request) ([]Result, error) {
	query, err := ParseQuery(r.Query, s.ix.Analyzer, s.ListFields()...)
	if err != nil {
		return nil, err
	}
	return s.SearchQuery(ctx, query, r.Options)
}

// SearchQuery implements [Engine].
func (s *Searcher) SearchQuery(ctx context.Context, query Query, opts Options) ([]Result, error) {
	if err := cmp.Or(opts.Normalize(), query.Validate(), ctx.Err()); err != nil {
		return nil, err
	}
	if query.IsNEXI() {
		return s.searchNEXI(ctx, query, opts)
	}
	q, err := s.newKeywordQuery(query.Clauses, opts, nil)
	if err != nil {
		return nil, err
	}
	ranker := s.rankers.Get().(*ranker)
	defer s.rankers.Put(ranker)
	top := func(n int) []Scored { return q.rank(ranker, n) }
	var filterErr error
	if opts.Filter != nil {
		all := top(everything)
		top = func(n int) (passed []Scored) {
			passed, filterErr = passing(all, n, func(s Scored) int32 { return q.documentOf(s.Unit) }, opts.Filter)
			return passed
		}
	}
	results, err := q.selectResults(top, opts.Task, opts.K, opts.Buffer)
	if err := cmp.Or(filterErr, err); err != nil {
		return nil, err
	}
	return results, nil
}

func (s *Searcher) searchNEXI(ctx context.Context, query Query, opts Options) ([]Result, error) {
	top, err := s.nexiRanking(ctx, query, opts)
	if err != nil {
		return nil, err
	}
	if filter := opts.Filter; filter != nil {
		all := top(everything)
		top = func(n int) (hits []hit) {
			hits, err = passing(all, n, func(h hit) int32 { return h.doc }, filter)
			return hits
		}
	}
	chosen := opts.Task.choose(top, opts.K)
	if err != nil {
		return nil, err
	}
	return s.resolve(chosen)
}

func (s *Searcher) ranking(ctx context.Context, query Query, opts Options) (ranking, error) {
	if query.IsNEXI() {
		return s.nexiRanking(ctx, query, opts)
	}
	return s.keywordRanking(query.Clauses, opts)
}

// Rank returns the r.K best units for a query of words, overlap and all, by their
// numbers in the set that r ranks. It is Search without tasks and paths.
func (s *Searcher) Rank(r Request) ([]Scored, Work, error) {
	query, err := ParseQuery(r.Query, s.ix.Analyzer, s.ListFields()...)
	if err := cmp.Or(err, r.Normalize()); err != nil {
		return nil, Work{}, err
	}
	if query.IsNEXI() {
		return nil, Work{}, ErrInvalidQuery.Errorf("units can be ranked for queries of words, not for NEXI")
	}
	q, err := s.newKeywordQuery(query.Clauses, r.Options, nil)
	if err != nil {
		return nil, Work{}, err
	}
	ranker := s.rankers.Get().(*ranker)
	defer s.rankers.Put(ranker)
	best, err := q.rankPassing(ranker, r.K)
	return slices.Clone(best), ranker.Work, err
}

// keywordQuery is the plan of a query of words.
type keywordQuery struct {
	*Searcher
	Options
	units, inDocuments *plan // inDocuments is nil without a DocumentWeight
	starts             index.Starts
	reader             *reader
}

// newKeywordQuery plans a query. Positions go into space, unless that is nil.
func (s *Searcher) newKeywordQuery(clauses []Clause, opts Options, space *arena[uint32]) (*keywordQuery, error) {
	q := &keywordQuery{Searcher: s, Options: opts, reader: s.newReader(clauses, space)}
	set, err := s.unitsFor(&opts)
	if err != nil {
		return nil, err
	}
	if q.starts, err = s.ix.Starts(); err != nil {
		return nil, err
	}
	if q.units, err = s.plan(q.reader, clauses, &opts, set); err != nil {
		return nil, err
	}
	if opts.DocumentWeight == 0 {
		return q, nil
	}
	if set, err = s.documents(); err != nil {
		return nil, err
	}
	// The document of a result need not satisfy the required and excluded clauses.
	q.inDocuments, err = s.plan(q.reader, loosened(clauses), &opts, set)
	return q, err
}

// loosened returns the clauses that add to a score, all optional.
func loosened(clauses []Clause) (optional []Clause) {
	for _, c := range clauses {
		if c.Presence != Excluded {
			c.Presence = Optional
			optional = append(optional, c)
		}
	}
	return optional
}

func (q *keywordQuery) documentOf(unit int32) int32 {
	return int32(q.starts.Document(q.units.set.All[unit].Start))
}

// rankPassing is rank among the units that pass the filter.
func (q *keywordQuery) rankPassing(r *ranker, k int) ([]Scored, error) {
	if q.Filter == nil {
		return q.rank(r, k), nil
	}
	return passing(q.rank(r, everything), k, func(s Scored) int32 { return q.documentOf(s.Unit) }, q.Filter)
}

func (q *keywordQuery) rank(r *ranker, k int) []Scored {
	q.score(r, k)
	return r.best(k)
}

// score leaves at least the k best units as a ranker's candidates.
func (q *keywordQuery) score(r *ranker, k int) {
	if r.aggressiveness = max(1, q.Aggressiveness); q.inDocuments == nil && !q.Exhaustive && k < everything {
		r.score(q.units, k)
		return
	}
	if r.score(q.units, 0); q.inDocuments != nil {
		documents, at := q.scoreAll(q.inDocuments), 0
		for i, unit := range r.candidates.units {
			// A unit that matches lies in a document that does.
			for q.starts[documents.units[at]+1] <= q.units.set.All[unit].Start {
				at++
			}
			r.candidates.scores[i] = (1-q.DocumentWeight)*r.candidates.scores[i] + q.DocumentWeight*documents.scores[at]
		}
	}
}

// scoreAll returns every unit that matches a plan, in the order of the collection.
func (s *Searcher) scoreAll(p *plan) candidates {
	r := s.rankers.Get().(*ranker)
	defer s.rankers.Put(r)
	r.score(p, 0)
	return candidates{slices.Clone(r.candidates.units), slices.Clone(r.candidates.scores)}
}

func (s *Searcher) keywordRanking(clauses []Clause, opts Options) (ranking, error) {
	q, err := s.newKeywordQuery(clauses, opts, nil)
	return func(n int) []hit {
		ranker := s.rankers.Get().(*ranker)
		defer s.rankers.Put(ranker)
		return q.hitsOf(q.rank(ranker, n))
	}, err
}

func (q *keywordQuery) hitsOf(ranked []Scored) []hit {
	hits, all := make([]hit, len(ranked)), q.units.set.All
	for i, s := range ranked {
		hits[i] = hit{score: s.Score, unit: s.Unit, element: all[s.Unit].Element, start: all[s.Unit].Start, end: all[s.Unit].End}
	}
	// With a loop of their own, the waits for the units above overlap.
	for i := range hits {
		hits[i].doc = int32(q.starts.Document(hits[i].start))
	}
	return hits
}

// resolve gives hits their ids, paths and characters.
func (s *Searcher) resolve(hits []hit) ([]Result, error) {
	results := make([]Result, len(hits))
	return results, s.locate(len(hits), func(i int) (doc, element int32) { return hits[i].doc, hits[i].element }, func(i int, tree *index.Tree, at int) {
		e := &tree.Elements[at]
		item := elements.Item{Document: tree.ID, Path: tree.Path(at), Offset: int(e.Offset), Length: int(e.Length)}
		results[i] = Result{item, hits[i].score, hits[i].doc, hits[i].unit}
	})
}

// locate is [index.Index.Locate] for n elements of any documents. at is the element's place in
// the tree, and so the number of its ancestors.
func (s *Searcher) locate(n int, which func(i int) (doc, element int32), visit func(i int, tree *index.Tree, at int)) error {
	type wanted struct {
		key uint64
		i   int
	}
	all, places := make([]wanted, n), make([]int32, n)
	for i := range all {
		doc, element := which(i)
		all[i] = wanted{uint64(doc)<<32 | uint64(element), i}
	}
	slices.SortFunc(all, func(a, b wanted) int { return cmp.Compare(a.key, b.key) })
	tree := s.trees.Get().(*index.Tree)
	defer s.trees.Put(tree)
	for inDocument := range group.Runs(all, func(a, b wanted) bool { return a.key>>32 == b.key>>32 }) {
		for j, w := range inDocument {
			places[j] = int32(w.key)
		}
		err := s.ix.Locate(tree, int(inDocument[0].key>>32), places[:len(inDocument)], func(j int) {
			visit(inDocument[j].i, tree, len(tree.Elements)-1)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
