// Package contexts makes the lattice of a query: its objects are the top results, and its
// attributes a few terms that tell their contexts apart.
package contexts

import (
	"cmp"
	"context"
	"maps"
	"math"
	"runtime"
	"slices"
	"strings"

	"github.com/xrel/xrel/elements/clicks"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/lattice"
	"github.com/xrel/xrel/elements/lattice/extract"
	"github.com/xrel/xrel/elements/lattice/querylattice"
	"github.com/xrel/xrel/elements/lattice/terms"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/parallel"
	"github.com/xrel/xrel/internal/words"
)

// The defaults give a lattice that fits a screen.
const (
	DefaultResults   = 100
	DefaultTerms     = 10
	DefaultConcepts  = 18
	DefaultThreshold = 0.2
)

// Options shape a lattice. Each that is 0 has its default.
type Options struct {
	// Terms and Concepts are the most that the lattice may have.
	Terms, Concepts int
	// MinSupport is the fewest results in a concept, and MinShare the least share of them.
	// Without either, a concept has 4% of the results, and at least 2.
	MinSupport int
	MinShare   float64
	// Threshold is the weight below which a term is dropped.
	Threshold float64
	// Learned adapts the terms' weights. It may be nil.
	Learned *clicks.Model
}

// The upper limits of a request's K, and of [Options].
const (
	MaxResults  = 10_000
	MaxTerms    = 100
	MaxConcepts = 1000
)

// ErrInvalidOptions is an option, or a request's K, that is out of range.
const ErrInvalidOptions diag.Code = "lattice-invalid-options"

func (o Options) validate(resultCount int) error {
	switch {
	case resultCount < 0 || resultCount > MaxResults:
		return ErrInvalidOptions.Errorf("the number of results is %d, and must be from 1 to %s", resultCount, words.Thousands(MaxResults))
	case o.Terms < 0 || o.Terms > MaxTerms:
		return ErrInvalidOptions.Errorf("the number of terms is %d, and must be from 1 to %d", o.Terms, MaxTerms)
	case o.Concepts < 0 || o.Concepts > MaxConcepts:
		return ErrInvalidOptions.Errorf("the number of concepts is %d, and must be from 1 to %s", o.Concepts, words.Thousands(MaxConcepts))
	case o.MinSupport < 0 || !(o.Threshold >= 0):
		return ErrInvalidOptions.Errorf("the minimum support %d and the threshold %g cannot be negative", o.MinSupport, o.Threshold)
	}
	return nil
}

// getSortKey keeps slight preferences, such as a common word brings from other queries, from
// reversing the ranking.
func getSortKey(r querylattice.Result) float64 { return 2*r.Preference - math.Log(float64(r.Rank)) }

// builder chooses the attributes of a lattice.
type builder struct{ querylattice.Lattice }

// Build searches a collection, and makes the lattice of the results. The request's K is
// [DefaultResults] if 0.
func Build(ctx context.Context, c search.Collection, request search.Request, opts Options) (*querylattice.Lattice, error) {
	all, err := Results(ctx, c, request, opts)
	if err != nil {
		return nil, err
	}
	l := &builder{querylattice.Lattice{Query: request.Query}}
	for _, r := range all {
		if len(r.Terms) > 0 || len(r.Dropped) == 0 {
			l.Results = append(l.Results, r)
		} else {
			l.Dropped = append(l.Dropped, r)
		}
	}
	l.MinSupport = cmp.Or(lattice.Options{MinSupport: opts.MinSupport, MinShare: opts.MinShare}.Support(len(l.Results)), min(len(l.Results), max(2, len(l.Results)/25)))
	candidates, err := l.candidates(ctx, c)
	if err != nil {
		return nil, err
	}
	result := l.Lattice
	result.Lattice, err = l.choose(candidates, cmp.Or(opts.Terms, DefaultTerms), cmp.Or(opts.Concepts, DefaultConcepts))
	return &result, err
}

// Results is the first half of [Build]: the results, with their adapted terms. They
// are in order of rank, but a preference of 1 moves a result up to a seventh of its rank.
func Results(ctx context.Context, c search.Collection, request search.Request, opts Options) ([]querylattice.Result, error) {
	if err := opts.validate(request.K); err != nil {
		return nil, err
	}
	request.K = cmp.Or(request.K, DefaultResults)
	found, err := c.Search(ctx, request)
	if err != nil {
		return nil, err
	}
	results, places := make([]querylattice.Result, len(found)), map[string][]int{}
	for i, r := range found {
		results[i], places[r.Document] = querylattice.Result{Result: r, Rank: i + 1}, append(places[r.Document], i)
	}
	query, ids := terms.OfQuery(request.Query, c.Analyzer()), slices.Sorted(maps.Keys(places))
	errs := make([]error, min(len(ids), runtime.GOMAXPROCS(0), 8))
	parallel.For(len(errs), func(share int) {
		finder, err := extract.NewFinder(query, c.Analyzer())
		if errs[share] = err; err != nil {
			return
		}
		errs[share] = c.Visit(ctx, ids[share*len(ids)/len(errs):(share+1)*len(ids)/len(errs)], func(doc *docs.Parsed) error {
			for _, i := range places[doc.ID] {
				element, ok := doc.Find(results[i].Path)
				if !ok {
					_, err := doc.Readable(results[i].Path)
					return err
				}
				weighTerms(&results[i], finder.Find(blocksOf(doc, element)), query, opts)
			}
			return nil
		})
	})
	slices.SortStableFunc(results, func(a, b querylattice.Result) int { return cmp.Compare(getSortKey(b), getSortKey(a)) })
	return results, cmp.Or(errs...)
}

// blocksOf returns the text of each block in an element.
func blocksOf(doc *docs.Parsed, element int) (blocks []string) {
	e := doc.Elements[element]
	first, _ := slices.BinarySearchFunc(doc.Pieces, e.Start, func(p docs.Piece, at int32) int { return int(p.End - at) })
	var block []string
	for _, p := range doc.Pieces[first:] {
		if p.Start >= e.End {
			break
		} else if p.AfterBlock {
			blocks, block = append(blocks, strings.Join(block, " ")), block[:0]
		}
		block = append(block, doc.Text[max(p.Start, e.Start):min(p.End, e.End)])
	}
	return append(blocks, strings.Join(block, " "))
}

func weighTerms(r *querylattice.Result, found []extract.Found, query []terms.Term, opts Options) {
	own := make([]clicks.Weighted, len(found))
	for i, t := range found {
		weight := float64(t.Count) / float64(t.Count+1)
		own[i] = clicks.Weighted{Term: t.Term, Text: weight, Weight: weight}
	}
	all, preference := opts.Learned.Adapt(r.Item, query, own)
	slices.SortStableFunc(all, func(a, b clicks.Weighted) int { return cmp.Compare(b.Weight, a.Weight) })
	kept := 0
	for _, t := range all {
		if r.IsAdapted = r.IsAdapted || t.Weight != t.Text; t.Weight >= cmp.Or(opts.Threshold, DefaultThreshold) {
			kept++
		}
	}
	r.Terms, r.Dropped, r.Preference = all[:kept:kept], all[kept:], preference
}
