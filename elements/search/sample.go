package search

import (
	"cmp"
	"context"
	"slices"

	"github.com/xrel/xrel/elements/index"
)

// Sample is the best units for a query with the postings that the first pass read for
// them: the fat result set of Macdonald, Santos, Ounis and He (2013). Further scores come
// from those. Fields, proximity and the units around need the terms' positions too,
// which are decoded once. A Sample is not safe for concurrent use.
type Sample struct {
	// Units are the rows of the sample, in the order of the collection, and Scores what the
	// first pass gave them.
	Units  []int32
	Scores []float64
	// Work is that of the first pass. Selected says that [Options.Selective] cut it short.
	Work     Work
	Selected bool

	// source is the query, and query the plan of its words.
	source Query
	query  *keywordQuery
	// terms are those that add to a score, in the order of the query.
	terms     []*term
	space     *workspace
	documents []int32
	shapes    []Shape
	views     [len(Scopes)]*view
}

// workspace is the memory of a sample.
type workspace struct {
	ranker
	words  arena[uint32]
	rows   arena[int32]
	scores arena[float64]
}

func newSample(source Query, q *keywordQuery, space *workspace) *Sample {
	sample := &Sample{source: source, query: q, space: space, terms: slices.Clone(q.units.terms), Selected: q.Selective.applies(q.units)}
	slices.SortFunc(sample.terms, func(a, b *term) int { return a.place - b.place })
	return sample
}

// Sample implements [Capabilities].
func (s *Searcher) Sample(ctx context.Context, query Query, opts Options) (*Sample, error) {
	if err := cmp.Or(opts.Normalize(), query.Validate(), ctx.Err()); err != nil {
		return nil, err
	}
	space := s.workspaces.Get().(*workspace)
	space.words.used, space.rows.used, space.scores.used = 0, 0, 0
	if query.IsNEXI() {
		return s.sampleNEXI(ctx, query, opts, space)
	}
	q, err := s.newKeywordQuery(query.Clauses, opts, &space.words)
	if err != nil {
		return nil, err
	}
	sample := newSample(query, q, space)
	if sample.Selected {
		opts.K, q.Aggressiveness = min(opts.K, opts.Selective.size), opts.Selective.aggressiveness
	}
	clauses := len(q.units.terms) + len(q.units.excluded)
	space.kept = slices.Grow(space.kept[:0], clauses)[:clauses]
	for i, kept := range space.kept {
		space.kept[i] = postings{kept.units[:0], kept.counts[:0]}
	}
	err = sample.take(opts.K)
	sample.Work = space.Work
	return sample, err
}

func (s *Sample) take(k int) error {
	r := &s.space.ranker
	if s.query.Filter == nil {
		s.query.score(r, k)
		r.cut(k)
		s.Units, s.Scores = r.candidates.units, r.candidates.scores
		return nil
	}
	best, err := s.query.rankPassing(r, k)
	slices.SortFunc(best, func(a, b Scored) int { return int(a.Unit - b.Unit) })
	for _, b := range best {
		s.Units, s.Scores = append(s.Units, b.Unit), append(s.Scores, b.Score)
	}
	return err
}

// Release lets later samples use this one's memory. After it, nothing of s may be used
// but the results that it gave.
func (s *Sample) Release() {
	s.query.workspaces.Put(s.space)
	*s = Sample{}
}

// Index returns the index that the sample was taken from.
func (s *Sample) Index() *index.Index { return s.query.ix }

// GetRankedUnits returns all units that were ranked. [Sample.Units] are indexes into them.
func (s *Sample) GetRankedUnits() (*index.Units, error) {
	set, err := s.query.unitsFor(&s.query.Options)
	if err != nil {
		return nil, err
	}
	return set.Units, nil
}

// GetAnchors returns the text of the links between the documents of the index.
func (s *Sample) GetAnchors() (*index.Anchors, error) { return s.query.anchors() }

// Documents returns the number of each row's document.
func (s *Sample) Documents() []int32 {
	if s.documents == nil {
		s.documents = s.space.rows.take(len(s.Units))
		seconds := s.space.words.take(len(s.Units))
		for i, unit := range s.Units {
			seconds[i] = s.query.units.set.All[unit].Start + 1
		}
		seekAll(s.query.starts, seconds, s.documents)
		for i := range s.documents {
			s.documents[i]--
		}
	}
	return s.documents
}

// Shape says where an element stands in its document's tree.
type Shape struct {
	// Tag is the place of its tag in the index's Tags.
	Tag int32
	// Depth is 1 for a root. Sibling counts the siblings with the same tag from 1, as a path does.
	Depth, Sibling int32
}

// Shapes returns the shape of each row.
func (s *Sample) Shapes() ([]Shape, error) {
	if s.shapes != nil {
		return s.shapes, nil
	}
	buffer := s.query.buffers.Get().(*ResultBuffer)
	defer s.query.buffers.Put(buffer)
	if err := s.query.ix.LocateUnits(s.query.units.set.Units, s.Units, &buffer.locations); err != nil {
		return nil, err
	}
	s.shapes = make([]Shape, len(s.Units))
	for row := range s.shapes {
		_, path := buffer.locations.GetNames(row)
		location := buffer.locations.At(row)
		s.shapes[row] = Shape{location.Tag, int32(path.Depth()), location.Sibling}
	}
	return s.shapes, nil
}

// Predict returns a predictor's value for the query.
func (s *Sample) Predict(p Predictor) float64 { return p.of(s.query.units) }

// Order returns the rows by falling scores, of which there is one for each. Where those
// are equal, the order is that of the first pass.
func (s *Sample) Order(scores []float64) []int {
	rows := make([]int, len(s.Units))
	for i := range rows {
		rows[i] = i
	}
	slices.SortFunc(rows, func(a, b int) int {
		if scores[a] != scores[b] {
			return cmp.Compare(scores[b], scores[a])
		}
		return cmp.Or(cmp.Compare(s.Scores[b], s.Scores[a]), a-b)
	})
	return rows
}

// Results returns a task's k results, with the rows ranked by a score for each. For
// [WholeDocuments], a document ranks where its best row does.
func (s *Sample) Results(scores []float64, task Task, k int) ([]Result, error) {
	opts := Options{Task: task, K: k}
	if err := opts.Normalize(); err != nil {
		return nil, err
	}
	order := s.Order(scores)
	return s.query.selectResults(func(n int) []Scored {
		ranked := make([]Scored, min(n, len(order)))
		for i, row := range order[:len(ranked)] {
			ranked[i] = Scored{s.Units[row], scores[row]}
		}
		return ranked
	}, opts.Task, opts.K, nil)
}
