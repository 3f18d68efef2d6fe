package opensearch

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/internal/parallel"
	"github.com/xrel/xrel/internal/words"
)

// Models lists the models that a cluster can rank by.
func Models() []string { return []string{"bm25", "bm25f", "dirichlet", "jm"} }

// maxLeaves keeps a query under the 1,024 clauses that a cluster allows by default.
const maxLeaves = 1000

// plan turns a request into a query. The formulas are those of the search package, with
// counts over the whole collection as their parameters.
type plan struct {
	*Index
	search.Parameters
	model   string
	clauses []search.Clause
	// ranked matches the units, and units counts them.
	ranked object
	units  lengths
	// fields are those that hold any word, and searched those of them that are chosen.
	fields, searched []int
	// shift is added to every score, since the cluster has none below 0.
	shift float64
}

func (ix *Index) plan(clauses []search.Clause, opts search.Options) (p *plan, err error) {
	selectedFields, err := ix.findFields(opts.Fields)
	if err != nil {
		return nil, err
	}
	all := ix.edition.Totals
	p = &plan{Index: ix, model: opts.Model.Name(), clauses: clauses, ranked: term("role", unitRole), units: all.Units}
	if p.Parameters, err = opts.Model.Parameters(ix.edition.Settings.NamesOfFields()); err != nil {
		return nil, err
	}
	for field, n := range all.Roots.Words {
		if n > 0 {
			if p.fields = append(p.fields, field); selectedFields == nil || slices.Contains(selectedFields, field) {
				p.searched = append(p.searched, field)
			}
		}
	}
	if opts.Task == search.WholeDocuments {
		p.ranked, p.units = term("role", rootRole), all.Roots
	} else if len(opts.Units) > 0 {
		p.ranked, p.units = object{"bool": object{"filter": []object{p.ranked, {"terms": object{"tag": opts.Units}}}}}, lengths{}
		for _, tag := range slices.Compact(slices.Sorted(slices.Values(opts.Units))) {
			if !slices.Contains(ix.edition.Settings.UnitTags, tag) {
				return nil, search.ErrNotUnitTag.Errorf("%s is not a unit tag of the index", words.Quote(tag))
			}
			p.units.add(all.Tags[tag])
		}
	}
	terms := 0
	for _, c := range p.clauses {
		terms += len(c.Terms)
	}
	if limit := (maxLeaves - len(opts.Units)) / max(1, len(p.fields)); terms > limit {
		return nil, search.ErrInvalidQuery.Errorf("the query has more than the limit of %d different words for this index on a cluster", limit)
	}
	return p, nil
}

// query returns the query, or nil if nothing can match.
func (p *plan) query(ctx context.Context) (object, error) {
	if len(p.searched) == 0 || p.units.Count == 0 || !slices.ContainsFunc(p.clauses, func(c search.Clause) bool { return c.Presence != search.Excluded }) {
		return nil, nil
	}
	counts, err := p.statistics(ctx)
	if err != nil {
		return nil, err
	}
	byPresence, known := map[search.Presence][]object{}, 0.0
	for i, c := range p.clauses {
		switch {
		case c.Presence == search.Excluded:
			byPresence[c.Presence] = append(byPresence[c.Presence], p.matches(c, p.fields))
		case counts[i] > 0:
			byPresence[c.Presence], known = append(byPresence[c.Presence], p.gain(c, counts[i])), known+c.Weight
		case c.Presence == search.Required:
			return nil, nil
		}
	}
	if known == 0 {
		return nil, nil
	}
	clauses := object{"filter": p.ranked}
	for presence, list := range byPresence {
		clauses[[...]string{search.Optional: "should", search.Required: "must", search.Excluded: "must_not"}[presence]] = list
	}
	if byPresence[search.Required] == nil {
		clauses["minimum_should_match"] = 1
	}
	query := object{"bool": clauses}
	if p.model == "dirichlet" {
		longest := float64(p.edition.Totals.Longest) + p.Mu
		p.shift -= known * math.Log(longest)
		query = scored(query, "_score + known * ln(max(1, longest / ("+p.length()+" + mu)))", object{"known": known, "longest": longest, "mu": p.Mu})
	}
	return query, nil
}

// statistics returns for each clause the number of units that have it (df) or, for a
// language model, how often the collection does (ctf).
func (p *plan) statistics(ctx context.Context) (counts []float64, err error) {
	if p.model == "bm25" || p.model == "bm25f" {
		var filters []object
		for _, c := range p.clauses {
			filters = append(filters, p.matches(c, p.fields))
		}
		answer, err := p.cluster.search(ctx, p.edition.name, object{
			"size": 0, "track_total_hits": false, "query": object{"bool": object{"filter": p.ranked, "should": filters, "minimum_should_match": 1}},
			"aggs": object{"holders": object{"filters": object{"filters": filters}}},
		})
		for _, bucket := range answer.Aggregations.Holders.Buckets {
			counts = append(counts, float64(bucket.Count))
		}
		if err == nil && len(counts) != len(filters) {
			err = p.cluster.failure(&fault{text: "it did not count every word of the query"})
		}
		return counts, err
	}
	counts, errs := make([]float64, len(p.clauses)), make([]error, len(p.clauses))
	parallel.For(len(p.clauses), func(i int) {
		var answer found
		answer, errs[i] = p.cluster.search(ctx, p.edition.name, object{
			"size": 0, "track_total_hits": false, "query": object{"bool": object{"filter": term("role", rootRole), "must": p.frequency(p.clauses[i], p.fields)}},
			"aggs": object{"occurrences": object{"sum": object{"script": script("_score", nil)}}},
		})
		counts[i] = answer.Aggregations.Occurrences.Value
	})
	return counts, cmp.Or(errs...)
}

// gain returns the query for what a clause adds to a score, given its df or ctf.
func (p *plan) gain(c search.Clause, count float64) object {
	inQuery, units := c.Weight, float64(p.units.Count)
	share := count / float64(p.edition.Totals.Tokens)
	switch p.model {
	case "dirichlet":
		p.shift += inQuery * math.Log(p.Mu*share)
		return scored(p.frequency(c, p.searched), "weight * ln(1 + _score / prior)", object{"weight": inQuery, "prior": p.Mu * share})
	case "jm":
		p.shift += inQuery * math.Log(p.Lambda*share)
		return scored(p.frequency(c, p.searched), "weight * ln(1 + odds * _score / "+p.length()+")", object{"weight": inQuery, "odds": (1 - p.Lambda) / (p.Lambda * share)})
	}
	weight := inQuery * math.Log(1+(units-count+0.5)/(count+0.5)) * (p.K1 + 1)
	if p.model == "bm25" {
		total := 0
		for _, field := range p.searched {
			total += p.units.Words[field]
		}
		return scored(p.frequency(c, p.searched), "weight * _score / (_score + fixed + perWord * "+p.length()+")",
			object{"weight": weight, "fixed": p.K1 * (1 - p.B), "perWord": p.K1 * p.B * units / float64(max(1, total))})
	}
	var shares []object
	for _, field := range p.searched {
		if b := p.FieldNorms[field]; p.FieldWeights[field] > 0 && p.units.Words[field] > 0 {
			shares = append(shares, scored(p.frequency(c, []int{field}), "weight * _score / (fixed + perWord * "+lengthIn(field)+")",
				object{"weight": p.FieldWeights[field], "fixed": 1 - b, "perWord": b * units / float64(p.units.Words[field])}))
		}
	}
	return scored(anyOf(shares), "weight * _score / (_score + k1)", object{"weight": weight, "k1": p.K1})
}

// length is a unit's length in the searched fields, in a formula.
func (p *plan) length() string {
	if len(p.searched) == len(p.fields) {
		return "doc['size'].value"
	}
	var parts []string
	for _, field := range p.searched {
		parts = append(parts, lengthIn(field))
	}
	return "(" + strings.Join(parts, " + ") + ")"
}

func lengthIn(field int) string { return "doc['sizes." + fieldKey(field) + "'].value" }

// frequency returns a query whose score is how often a clause starts in one of some fields.
func (p *plan) frequency(c search.Clause, fields []int) object {
	if len(c.Terms) == 1 {
		return p.matches(c, fields)
	}
	// Intervals score n matches as n/(n+1), whatever the shard holds.
	return scored(p.matches(c, fields), "floor(_score / max(1 - _score, 0.00000001) + 0.5)", nil)
}

func (p *plan) matches(c search.Clause, fields []int) object {
	var parts []object
	lastFields := p.fields
	if c.Field != "" {
		field, _ := c.FindField(p.ListFields()) // SearchQuery has checked it
		if !slices.Contains(fields, field) {
			return anyOf(nil)
		}
		fields, lastFields = []int{field}, []int{field}
	}
	if len(c.Terms) == 1 {
		for _, field := range fields {
			parts = append(parts, term("words", string(appendTerm(nil, c.Terms[0], field))))
		}
		return anyOf(parts)
	}
	token := func(text string) object { return object{"match": object{"query": text}} }
	for i, spelling := range c.Terms {
		if i > 0 && c.Gaps[i] > 0 {
			parts = append(parts, token(gapToken(c.Gaps[i])))
		}
		if i == len(c.Terms)-1 {
			fields = lastFields
		}
		var spellings []object
		for _, field := range fields {
			spellings = append(spellings, token(string(appendTerm(nil, spelling, field))))
		}
		parts, fields = append(parts, object{"any_of": object{"intervals": spellings}}), p.fields
	}
	return object{"intervals": object{"words": object{"all_of": object{"intervals": parts, "ordered": true, "max_gaps": 0}}}}
}

func term[Value string | int](field string, value Value) object {
	return object{"term": object{field: value}}
}

// anyOf sums the scores of the queries that match.
func anyOf(queries []object) object {
	if len(queries) == 0 {
		return object{"match_none": object{}}
	}
	return object{"bool": object{"should": queries}}
}

// scored gives a query's matches the score of a formula. A formula holds nothing that a
// user typed, and the cluster compiles it once: what varies is among the numbers.
func scored(query object, formula string, numbers object) object {
	return object{"script_score": object{"query": query, "script": script(formula, numbers)}}
}

func script(formula string, numbers object) object {
	s := object{"lang": "expression", "source": formula}
	if numbers != nil {
		s["params"] = numbers
	}
	return s
}
