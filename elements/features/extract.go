package features

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/learn"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/spec"
	"github.com/xrel/xrel/internal/words"
)

// MaxFeatures is the most features that a definition may have.
const MaxFeatures = 1000

// Extractor computes features on an index. It is safe for concurrent use.
type Extractor struct {
	// Definition has its defaults filled in, and a name for each feature.
	Definition
	// Warnings says what was left out of the user's tables.
	Warnings []diag.Warning
	// Proximity is the sample's dependence model, or nil. The caller applies it to each query.
	Proximity *search.SequentialDependence

	collection search.Collection
	ix         *index.Index
	opts       search.Options
	units      *index.Units
	starts     index.Starts
	columns    []column
	// Tables are read for the first feature that needs them.
	tables map[string]*table
	values sync.Pool
}

// column sets a feature's value for each row.
type column func(r *Rows, values []float64) error

// New checks a definition against a collection, and reads its tables. filter may be nil. It
// returns a [*search.UnsupportedError] for an engine that takes no samples.
func New(ctx context.Context, collection search.Collection, d Definition, filter search.Filter) (*Extractor, error) {
	opts, err := d.buildSampleOptions()
	if err != nil {
		return nil, err
	}
	opts.Filter = filter
	// An empty query finds every error that does not depend on the query.
	empty, err := collection.Sample(ctx, search.Query{}, opts)
	if err != nil {
		return nil, d.fault("sample", err)
	}
	defer empty.Release()
	x := &Extractor{Definition: d, collection: collection, ix: empty.Index(), opts: opts, tables: map[string]*table{}}
	if d.Sample.Proximity != "" {
		if x.Proximity, err = search.ParseProximity(d.Sample.Proximity); err != nil {
			return nil, d.fault("sample.proximity", err)
		}
		x.Sample.Proximity = x.Proximity.String()
	}
	x.values.New = func() any { return new([]float64) }
	if x.units, err = empty.GetRankedUnits(); err != nil {
		return nil, err
	}
	if x.starts, err = x.ix.Starts(); err != nil {
		return nil, err
	}
	if x.Version, x.Features = Version, nil; len(d.Features) == 0 {
		d.Features = []string{"default"}
	}
	for i, entry := range d.Features {
		if err := x.add(entry, &Rows{Sample: empty, units: x.units}); err != nil {
			return nil, d.fault(fmt.Sprint("features.", i), err)
		}
	}
	if len(x.Features) == 0 {
		return nil, d.fault("features", errors.New("there are no features: default-own needs a table of your own"))
	}
	return x, nil
}

// add adds a feature or a set of them, but none twice.
func (x *Extractor) add(entry string, empty *Rows) error {
	entries, err := x.expand(entry)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		s, err := spec.Parse(entry)
		if err != nil {
			return err
		}
		name := spell(s, func(string) bool { return true })
		if slices.Contains(x.Features, name) {
			continue
		} else if len(x.Features) == MaxFeatures {
			return fmt.Errorf("there are more than the limit of %s", words.Count(MaxFeatures, "feature"))
		}
		compute, err := x.parse(s)
		if err == nil {
			err = compute(empty, nil)
		}
		if err != nil {
			return err
		}
		x.Features, x.columns = append(x.Features, name), append(x.columns, compute)
	}
	return nil
}

// Schema returns the features' names and definitions, for a LETOR file.
func (x *Extractor) Schema() learn.Schema {
	text, _ := toml.Marshal(x.Definition) // it holds only text and numbers
	return learn.Schema{Names: x.Features, Definitions: string(text)}
}

// Rows are a query's sample with its features.
type Rows struct {
	*search.Sample
	// Values has the features of each row in turn.
	Values []float64

	// units are those that were ranked. Each NEXI target has its own.
	units        *index.Units
	topic        string
	areDocuments bool
	// memory goes back to the pool.
	memory *[]float64
	pool   *sync.Pool
}

// Extract takes a query's sample, and computes its features. The table of topic values is
// read at query.TopicID.
func (x *Extractor) Extract(ctx context.Context, query search.Query) (*Rows, error) {
	sample, err := x.collection.Sample(ctx, query, x.opts)
	if err != nil {
		return nil, err
	}
	units, err := sample.GetRankedUnits()
	if err != nil {
		return nil, err
	}
	n, width, memory := len(sample.Units), len(x.columns), x.values.Get().(*[]float64)
	*memory = slices.Grow((*memory)[:0], n*(width+1))[:n*(width+1)]
	r, values := &Rows{sample, (*memory)[:n*width], units, query.TopicID, x.Sample.Documents, memory, &x.values}, (*memory)[n*width:]
	for feature, compute := range x.columns {
		if err := compute(r, values); err != nil {
			return nil, err
		}
		for row, value := range values {
			r.Values[row*width+feature] = value
		}
	}
	return r, nil
}

// GetSampleOptions returns the options of the first pass.
func (x *Extractor) GetSampleOptions() search.Options { return x.opts }

// Row returns the features of a row.
func (r *Rows) Row(row int) []float64 {
	width := len(r.Values) / len(r.Units)
	return r.Values[row*width:][:width]
}

// Ranked returns the rows in the order of the first pass, and what each of those is.
func (r *Rows) Ranked() (order []int, items []elements.Item, err error) {
	results, err := r.Results(r.Scores, search.Thorough, len(r.Units))
	for _, result := range results {
		if r.areDocuments {
			result.Item = elements.Item{Document: result.Document}
		}
		items = append(items, result.Item)
	}
	return r.Order(r.Scores), items, err
}

// Release lets later queries use the memory of r, which may not be used after it.
func (r *Rows) Release() {
	r.Sample.Release()
	r.pool.Put(r.memory)
	*r = Rows{}
}

// Reranker ranks samples by a learned model. It is safe for concurrent use.
type Reranker struct {
	*Extractor
	scorer *learn.Scorer
}

// ErrMisfit is wrapped by the error for a model that was trained on other features.
var ErrMisfit = learn.ErrMisfit

// Reranker returns a reranker by a model, if that fits the features.
func (x *Extractor) Reranker(m *learn.Model) (*Reranker, error) {
	scorer, err := m.Bind(x.Features)
	if errors.Is(err, learn.ErrUnknownTrainingInput) {
		return nil, fmt.Errorf("%w: correct the features, or give LightGBM their names as feature_name", err)
	}
	if err != nil {
		return nil, err
	}
	if err := CheckFirstPass(m, x.Schema()); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrMisfit, err)
	}
	return &Reranker{x, scorer}, nil
}

// Search returns a task's k results from a query's sample, with the model's scores.
func (r *Reranker) Search(ctx context.Context, query search.Query, task search.Task, k int) ([]search.Result, error) {
	if err := r.checkQueryKind(query); err != nil {
		return nil, err
	}
	rows, err := r.Extract(ctx, query)
	if err != nil {
		return nil, err
	}
	defer rows.Release()
	scores := make([]float64, len(rows.Units))
	r.scorer.Score(rows.Values, scores)
	return rows.Results(scores, task, k)
}
