package opensearch

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/search"
)

// pageSize is the most hits that one request returns.
const pageSize = 10_000

// found is the answer to a search.
type found struct {
	whole
	Hits struct {
		Total struct{ Value int }
		Hits  []hit
	}
	Aggregations struct {
		Holders struct {
			Buckets []struct {
				Count int `json:"doc_count"`
			}
		}
		Occurrences struct{ Value float64 }
	}
}

type hit struct {
	// Sort has the score, and then the element's place in the collection.
	Sort   []json.Number
	Fields struct {
		Document       []string
		Path           []elements.Path
		Offset, Length []int
	}
}

func (c *Cluster) search(ctx context.Context, index string, body object) (found, error) {
	return call[found](ctx, c, request{http.MethodPost, "/" + index + "/_search", url.Values{
		"allow_partial_search_results": {"false"},
		"filter_path":                  {"timed_out,_shards,hits.total,hits.hits.sort,hits.hits.fields,aggregations"},
	}, body})
}

// Search implements [search.Engine].
func (ix *Index) Search(ctx context.Context, r search.Request) ([]search.Result, error) {
	query, err := search.ParseQuery(r.Query, ix.analyzer, ix.ListFields()...)
	if err != nil {
		return nil, err
	}
	return ix.SearchQuery(ctx, query, r.Options)
}

// SearchQuery implements [search.Engine]. It returns a [*search.UnsupportedError] for NEXI, windows,
// a DocumentWeight, a Filter, aggressive pruning, the field anchor and models other than [Models].
func (ix *Index) SearchQuery(ctx context.Context, query search.Query, opts search.Options) ([]search.Result, error) {
	if err := cmp.Or(opts.Normalize(), query.Validate(), checkSupported(query, opts), query.CheckFields(ix.ListFields())); err != nil {
		return nil, err
	}
	p, err := ix.plan(query.Clauses, opts)
	if err != nil {
		return nil, err
	}
	body, err := p.query(ctx)
	if err != nil || body == nil {
		return nil, ix.explain(err)
	}
	pages := &pager{Index: ix, query: body, shift: p.shift}
	results, err := opts.Task.Choose(func(n int) ([]search.Result, error) { return pages.top(ctx, n) }, opts.K)
	return results, ix.explain(err)
}

// pager reads a ranking as deep as it is asked to. The index never changes and the order has
// no ties, so any node can go on from the last hit, and nothing is held open.
type pager struct {
	*Index
	query object
	shift float64

	results []search.Result
	after   []json.Number
	isDone  bool
}

func (p *pager) top(ctx context.Context, n int) ([]search.Result, error) {
	for len(p.results) < n && !p.isDone {
		size := min(n-len(p.results), pageSize)
		body := object{
			"query": p.query, "size": size, "track_total_hits": false, "sort": []string{"_score", "number", "element"},
			"stored_fields": "_none_", "docvalue_fields": []string{"document", "path", "offset", "length"},
		}
		if p.after != nil {
			body["search_after"] = p.after
		}
		page, err := p.cluster.search(ctx, p.edition.name, body)
		if err != nil {
			return nil, err
		}
		for _, h := range page.Hits.Hits {
			score, err := strconv.ParseFloat(string(first(h.Sort)), 64)
			f := h.Fields
			if err != nil || first(f.Path) == "" {
				return nil, p.cluster.failure(&fault{text: "a hit came without its score or path"})
			}
			item := elements.Item{Document: first(f.Document), Path: first(f.Path), Offset: first(f.Offset), Length: first(f.Length)}
			p.results, p.after = append(p.results, search.Result{Item: item, Score: score + p.shift}), h.Sort
		}
		p.isDone = len(page.Hits.Hits) < size
	}
	return p.results[:min(n, len(p.results))], nil
}
