package feedback_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/feedback"
	"github.com/xrel/xrel/elements/search"
)

func TestParseOptions(t *testing.T) {
	for text, expected := range map[string]feedback.Options{
		"rm3":                        {Method: feedback.RM3, DocumentCount: 10, TermCount: 10, QueryWeight: 0.5, MaxUnitShare: 0.1},
		"RM3( Docs = 5, weight = 0)": {Method: feedback.RM3, DocumentCount: 5, TermCount: 10, MaxUnitShare: 0.1},
		"bo1":                        {Method: feedback.Bo1, DocumentCount: 3, TermCount: 10},
		"bo1(terms=40,beta=0.4)":     {Method: feedback.Bo1, DocumentCount: 3, TermCount: 40, Beta: 0.4},
		"none":                       {Method: feedback.None},
	} {
		if actual := must(feedback.ParseOptions(text))(t); actual != expected {
			t.Errorf("%s: options = %#v, expected %#v", text, actual, expected)
		}
	}
	for _, text := range []string{"", "rm1", "rm3@5", "rm3(docs=0)", "rm3(docs=2.5)", "rm3(terms=1001)", "rm3(weight=1.5)", "rm3(beta=1)", "bo1(weight=0.5)", "none(docs=3)"} {
		if _, err := feedback.ParseOptions(text); !errors.Is(err, feedback.ErrInvalidOptions) {
			t.Errorf("%q: error = %v, expected ErrInvalidOptions", text, err)
		}
	}
	if err := (feedback.Options{Method: feedback.RM3}).Validate(); !errors.Is(err, feedback.ErrInvalidOptions) {
		t.Errorf("RM3 with no documents: error = %v, expected ErrInvalidOptions", err)
	}
}

func FuzzParseOptions(f *testing.F) {
	f.Add("rm3(docs=10,terms=7,weight=0.25,maxdf=1e-3)")
	f.Add("bo1(beta=.4)")
	f.Fuzz(func(t *testing.T, text string) {
		opts, err := feedback.ParseOptions(text)
		if err == nil && must(feedback.ParseOptions(opts.String()))(t) != opts {
			t.Errorf("%q parses to %#v, and %q does not", text, opts, opts)
		}
	})
}

func newExpander(t *testing.T, markup string) *feedback.Expander {
	return must(feedback.NewExpander(t.Context(), openCollection(t, markup), feedback.GetDefaults(feedback.RM3), search.Options{}))(t)
}

func TestNEXIAndMissingItemsAreRefused(t *testing.T) {
	const markup = `<doc id="a"><p>rye flour</p></doc>`
	expander := newExpander(t, markup)
	nexiQuery := must(search.ParseQuery("//p[about(., rye)]", openCollection(t, markup).Analyzer()))(t)
	if _, err := expander.RewriteQuery(t.Context(), nexiQuery); !errors.Is(err, feedback.ErrNEXIQuery) {
		t.Errorf("NEXI: error = %v, expected ErrNEXIQuery", err)
	}
	query := search.Query{Clauses: []search.Clause{search.NewClause(1, "rye")}}
	for _, item := range []elements.Item{{Document: "a", Path: "/doc[1]/p[2]"}, {Document: "a", Offset: 5, Length: 5}} {
		if _, _, err := expander.ExpandQuery(t.Context(), query, []feedback.Item{{Item: item, Weight: 1}}); !errors.Is(err, feedback.ErrInvalidItem) {
			t.Errorf("%s: error = %v, expected ErrInvalidItem", item, err)
		}
	}
}

func TestExpansionStopsAtTheClauseLimit(t *testing.T) {
	var query search.Query
	for i := range search.MaxClauses - 1 {
		query.Clauses = append(query.Clauses, search.NewClause(1, fmt.Sprint("w", i)))
	}
	expanded := must(newExpander(t, `<doc id="a">w1 oat salt salt flour</doc>`).RewriteQuery(t.Context(), query))(t)
	if added := expanded.Clauses[len(query.Clauses):]; len(added) != 1 || strings.Join(added[0].Terms, " ") != "salt" {
		t.Errorf("added clauses = %v, expected only the most frequent term", added)
	}
}
