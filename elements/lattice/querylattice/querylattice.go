// Package querylattice has the lattice of a query's ranked results, which the package contexts
// builds. It is separate so that code which only shows a lattice does not link the tagger.
package querylattice

import (
	"slices"

	"github.com/xrel/xrel/elements/clicks"
	"github.com/xrel/xrel/elements/lattice"
	"github.com/xrel/xrel/elements/search"
)

// Result is a search result with its terms.
type Result struct {
	search.Result
	// Rank is its rank in the search, from 1.
	Rank int
	// Terms is sorted by descending weight. A term that was seen n times weighs n/(n+1) before
	// adapting. Dropped has the terms below the threshold.
	Terms, Dropped []clicks.Weighted
	// IsAdapted says that clicks changed a weight. Preference is the [clicks.Model.Score].
	IsAdapted  bool
	Preference float64
}

// Has reports whether the result has the term with a key.
func (r Result) Has(key string) bool {
	return slices.ContainsFunc(r.Terms, func(t clicks.Weighted) bool { return t.Key == key })
}

// Lattice is the lattice of a query.
type Lattice struct {
	*lattice.Lattice
	Query string
	// Results are the objects, and Dropped the results that have no term left.
	Results, Dropped []Result
	MinSupport       int
}
