package web

import (
	"context"
	"net/http"
	"os"
	"slices"
	"sync"

	"github.com/xrel/xrel/elements/clicks"
	"github.com/xrel/xrel/elements/lattice"
	"github.com/xrel/xrel/elements/lattice/contexts"
	"github.com/xrel/xrel/elements/lattice/querylattice"
	"github.com/xrel/xrel/elements/lattice/terms"
	"github.com/xrel/xrel/elements/pipeline"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/elements/syntax"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/reports/hasse"
)

type latticeView struct {
	Concepts []conceptView          `json:"concepts"`
	Drawing  *reports.DiagramLayout `json:"drawing"`
}

type conceptView struct {
	// Terms are enough to choose the concept, and Intent is all that its results share.
	Terms  []string `json:"terms"`
	Intent []string `json:"intent"`
	Ranks  []int    `json:"ranks"`
	// Above and Below are the places of its neighbours.
	Above []int `json:"above"`
	Below []int `json:"below"`
}

func (s *server) lattice(c *call) error {
	parameters, err := parseSearchParameters(c)
	if err != nil {
		return err
	}
	learned, err := s.learned(c.Context())
	if err != nil {
		return err
	}
	request := parameters.buildLatticeRequest()
	l, err := contexts.Build(c.Context(), s.Collection, request, contexts.Options{Learned: learned})
	if err != nil {
		return err
	}
	d := l.Diagram()
	view := latticeView{make([]conceptView, len(d.Nodes)), hasse.Lay(d, hasse.QueryLabels(d, request.Query))}
	for i, n := range d.Nodes {
		ranks := make([]int, len(n.Extent))
		for k, object := range n.Extent {
			ranks[k] = l.Results[object].Rank
		}
		view.Concepts[i] = conceptView{d.NameNode(i), lattice.Names(d.Attributes, n.Intent), ranks, append([]int{}, n.Above...), append([]int{}, n.Below...)}
	}
	return reply(c, view)
}

func (p searchParameters) buildLatticeRequest() search.Request {
	request := search.Request{Query: p.query.GetSearchText(), Options: p.opts}
	request.K = contexts.DefaultResults
	return request
}

// maxLatticeTerms is the maximum number of terms that may narrow a search.
const maxLatticeTerms = 20

// selectLatticeResults returns those of a lattice's results that have all the terms. The answer's
// query has the terms too, so that the snippets mark them.
func (s *server) selectLatticeResults(ctx context.Context, parameters searchParameters, termLabels []string) (*pipeline.Answer, error) {
	if len(termLabels) > maxLatticeTerms {
		return nil, badRequestf("a search may be narrowed by %d terms", maxLatticeTerms)
	}
	learned, err := s.learned(ctx)
	if err != nil {
		return nil, err
	}
	request, analyzer := parameters.buildLatticeRequest(), s.Collection.Analyzer()
	query, err := search.ParseQuery(request.Query, analyzer, s.Collection.ListFields()...)
	if err != nil {
		return nil, err
	}
	results, err := contexts.Results(ctx, s.Collection, request, contexts.Options{Learned: learned})
	if err != nil {
		return nil, err
	}
	for _, label := range termLabels {
		key := terms.Key(label, analyzer)
		results = slices.DeleteFunc(results, func(r querylattice.Result) bool { return !r.Has(key) })
		query = query.MapClauses(func(clauses []search.Clause) []search.Clause {
			return append(clauses, search.ParseClauses(syntax.Require(label), analyzer)...)
		})
	}
	query.Text = terms.Refine(request.Query, termLabels)
	answer := &pipeline.Answer{Query: query}
	for _, r := range results[:min(len(results), parameters.opts.K)] {
		answer.Results = append(answer.Results, r.Result)
	}
	return answer, nil
}

// weightsCache holds the learned weights until their file is replaced.
type weightsCache struct {
	sync.Mutex
	file  os.FileInfo
	model *clicks.Model
}

func (s *server) learned(ctx context.Context) (*clicks.Model, error) {
	w := &s.weights
	w.Lock()
	defer w.Unlock()
	file, err := os.Stat(s.Weights)
	if err == nil && os.SameFile(file, w.file) && file.ModTime().Equal(w.file.ModTime()) && file.Size() == w.file.Size() {
		return w.model, nil
	}
	weights, err := clicks.Load(context.WithoutCancel(ctx), s.Weights)
	if err != nil {
		s.logError(err)
		return nil, statusErrorf(http.StatusServiceUnavailable, "the learned weights cannot be read: the server's log says why")
	}
	w.file, w.model = file, weights.Model(s.Collection.Analyzer())
	return w.model, nil
}
