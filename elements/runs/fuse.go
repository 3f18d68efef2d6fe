package runs

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/parallel"
	"github.com/xrel/xrel/internal/words"
)

// Fusion is a way to merge rankings.
type Fusion string

// The fusions.
const (
	// RRF sums 1/(k+rank), after Cormack, Clarke and Büttcher (2009).
	RRF Fusion = "rrf"
	// CombSUM sums the scores, and CombMNZ multiplies that by the number of runs that
	// have the result, after Fox and Shaw (1994).
	CombSUM Fusion = "combsum"
	CombMNZ Fusion = "combmnz"
)

// DefaultK is the constant of RRF in its publication.
const DefaultK = 60

// FuseOptions says how to fuse runs.
type FuseOptions struct {
	// Method is RRF if empty.
	Method Fusion
	// K is RRF's constant. The default, nil, is [DefaultK].
	K *float64
	// RawScores keeps CombSUM and CombMNZ from first scaling each ranking's scores to run from 0 to 1.
	RawScores bool
	// Weights, unless it is nil, has a factor for what each run adds to a score. A run with the
	// weight 0 is excluded.
	Weights []float64
	// Depth limits the results of a topic; 0 for all.
	Depth int
	// Ties ranks the equal scores of the given runs.
	Ties Ties
}

// GetWeight returns the weight of the run at runIndex.
func (o FuseOptions) GetWeight(runIndex int) float64 {
	if o.Weights == nil {
		return 1
	}
	return o.Weights[runIndex]
}

// Fuse merges runs of one kind, whose topics it sorts in place. Results are the same
// only if their items are: nested elements and overlapping passages stay apart.
func Fuse(all []*Run, opts FuseOptions) (*Run, error) {
	opts.Method, opts.K = cmp.Or(opts.Method, RRF), cmp.Or(opts.K, new(float64(DefaultK)))
	if !slices.Contains([]Fusion{RRF, CombSUM, CombMNZ}, opts.Method) || !(*opts.K >= 0 && *opts.K <= 1e6) || len(all) == 0 {
		return nil, errors.New("fusion needs runs, the method rrf, combsum or combmnz, and a k from 0 to 1,000,000")
	}
	if err := validateWeights(opts.Weights, len(all)); err != nil {
		return nil, err
	}
	type ranking struct {
		*Topic
		file   string
		weight float64
	}
	fused, byTopic := &Run{Info: Info{Name: string(opts.Method), Kind: all[0].Kind}}, map[string][]ranking{}
	for runIndex, run := range all {
		if run.Kind != fused.Kind {
			return nil, fmt.Errorf("%s has %s and %s has %s, which can never be the same result", all[0].File, fused.Kind, run.File, run.Kind)
		}
		weight := opts.GetWeight(runIndex)
		if weight == 0 {
			continue
		}
		for i := range run.Topics {
			byTopic[run.Topics[i].ID] = append(byTopic[run.Topics[i].ID], ranking{&run.Topics[i], run.File, weight})
		}
	}
	ids := slices.SortedFunc(maps.Keys(byTopic), words.Compare)
	fused.Topics = make([]Topic, len(ids))
	errs := make([]error, len(ids))
	parallel.With(len(ids), func() func(int) {
		f := fuser{FuseOptions: opts, indexes: map[elements.Item]int{}}
		return func(i int) {
			f.reset()
			for _, r := range byTopic[ids[i]] {
				errs[i] = cmp.Or(errs[i], f.add(r.Topic, r.file, r.weight))
			}
			fused.Topics[i] = f.finish(Topic{ID: ids[i], Kind: fused.Kind})
		}
	})
	return fused, cmp.Or(errs...)
}

// fuser merges the rankings of one topic at a time, and reuses its buffers.
type fuser struct {
	FuseOptions
	indexes map[elements.Item]int
	results []Result
	// terms has what each run adds to each result. lastTerms has the index of each result's last term.
	terms     []fusionTerm
	lastTerms []int
}

// fusionTerm is one run's contribution to a score. previous is the index of the same
// result's previous term, or -1.
type fusionTerm struct {
	value    float64
	previous int
}

func (f *fuser) reset() {
	// Clearing a map costs its capacity, which one large topic must not impose on all later ones.
	if cap(f.results) > 8*len(f.results) {
		f.indexes, f.results = map[elements.Item]int{}, nil
	}
	clear(f.indexes)
	f.results, f.terms, f.lastTerms = f.results[:0], f.terms[:0], f.lastTerms[:0]
}

func (f *fuser) add(t *Topic, file string, weight float64) error {
	t.Sort(f.Ties)
	firstTerm := len(f.terms)
	for i, r := range t.Results {
		at, known := f.indexes[r.Item]
		if !known {
			at, f.indexes[r.Item] = len(f.results), len(f.results)
			f.results, f.lastTerms = append(f.results, r), append(f.lastTerms, -1)
		} else if f.lastTerms[at] >= firstTerm {
			return t.Twice(file, r, f.results[at].Line)
		}
		part := r.Score
		switch high, low := t.Results[0].Score, t.Results[len(t.Results)-1].Score; {
		case f.Method == RRF:
			part = 1 / (*f.K + float64(i+1))
		case math.IsInf(high-low, 0) || math.IsNaN(high-low):
			return input.Errorf(file, r.Line, "topic %s has scores that are infinite or nearly so, which only rrf can fuse", t.ID)
		case !f.RawScores && high == low:
			part = 1
		case !f.RawScores:
			part = (part - low) / (high - low)
		}
		f.terms = append(f.terms, fusionTerm{weight * part, f.lastTerms[at]})
		f.results[at].Line, f.lastTerms[at] = r.Line, len(f.terms)-1
	}
	return nil
}

func (f *fuser) finish(t Topic) Topic {
	var parts []float64
	for i, term := range f.lastTerms {
		for parts = parts[:0]; term >= 0; term = f.terms[term].previous {
			parts = append(parts, f.terms[term].value)
		}
		slices.Sort(parts) // so that rounding does not depend on the order of the runs
		sum := 0.0
		for _, part := range parts {
			sum += part
		}
		if f.Method == CombMNZ {
			sum *= float64(len(parts))
		}
		f.results[i].Score = sum
	}
	t.Results = f.results
	if t.Sort(ByIDDescending); f.Depth > 0 {
		t.Results = t.Results[:min(f.Depth, len(t.Results))]
	}
	t.Results = slices.Clone(t.Results)
	return t
}
