package search

import (
	"cmp"
	"slices"

	"github.com/xrel/xrel/internal/words"
)

const (
	// DefaultK is the default of [Options.K].
	DefaultK = 10
	// MaxAggressiveness is the upper limit of [Options.Aggressiveness].
	MaxAggressiveness = 1000
)

// Options say how a query is ranked. The zero value returns the [DefaultK] best focused
// results by BM25 on the whole text.
type Options struct {
	Model Model
	// Task is [Focused] if empty.
	Task Task
	// K is the maximum number of results.
	K int
	// Units are the tags to rank, in place of the index's default units.
	Units []string
	// Fields are those of [Fields] to search, in place of the whole text.
	Fields []string
	// DocumentWeight, from 0 to 1, is the share of an element's score that is its
	// document's.
	DocumentWeight float64
	// Vague reads the structure of a NEXI query as a hint.
	Vague bool
	// Exhaustive turns pruning off. The results are the same.
	Exhaustive bool
	// Aggressiveness above 1 divides each term's score bound. That is quicker and may lose
	// results, but the scores stay exact.
	Aggressiveness float64
	// Selective takes a cheaper [Sample] for some queries.
	Selective *Selective
	// Filter, unless it is nil, selects the documents that may hold results.
	Filter Filter
	// Buffer, unless it is nil, may hold the results of [Engine.SearchQuery], to save allocations.
	// They and their strings are then valid only until the next search with it.
	Buffer *ResultBuffer
}

// Filter reports which of some documents, given by their numbers, may hold results.
type Filter func(documents []int32) (pass []bool, err error)

// Request is the text of a query with its options. Only Query is needed.
type Request struct {
	// Query is parsed by [ParseQuery].
	Query string
	Options
}

// Normalize sets the defaults, and returns an [ErrInvalidOptions] or [ErrUnitsOfDocuments]
// for values that no engine accepts.
func (o *Options) Normalize() error {
	o.K, o.Task, o.Aggressiveness = cmp.Or(o.K, DefaultK), cmp.Or(o.Task, Focused), cmp.Or(o.Aggressiveness, 1)
	switch {
	case o.K < 0:
		return ErrInvalidOptions.Errorf("the number of results is %d, and must be positive", o.K)
	case !(o.DocumentWeight >= 0 && o.DocumentWeight <= 1):
		return ErrInvalidOptions.Errorf("the document weight is %g, and must lie from 0 to 1", o.DocumentWeight)
	case !(o.Aggressiveness >= 1 && o.Aggressiveness <= MaxAggressiveness):
		return ErrInvalidOptions.Errorf("the aggressiveness is %g, and must lie from 1, which is safe, to %d", o.Aggressiveness, MaxAggressiveness)
	case !slices.Contains(Tasks, o.Task):
		return ErrInvalidOptions.Errorf("unknown task %s", words.Quote(string(o.Task)))
	case o.Task == WholeDocuments && len(o.Units) > 0:
		return ErrUnitsOfDocuments.Errorf("the task document ranks whole documents, so it takes no units")
	}
	return nil
}
