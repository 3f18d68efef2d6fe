package pipeline_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/pipeline"
	"github.com/xrel/xrel/elements/search"
)

// This example expands a query with a synonym at half weight.
func Example() {
	ctx := context.Background()
	directory, err := os.MkdirTemp("", "index")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(directory)
	source := docs.Collection{Paths: []string{"-"}, Record: "doc", Stdin: strings.NewReader(
		`<all><doc id="a">Sourdough rises</doc><doc id="b">Levain rises</doc><doc id="c">Soda bread</doc></all>`)}
	if _, err := index.Build(ctx, directory, source, index.BuildOptions{Settings: index.DefaultSettings()}); err != nil {
		log.Fatal(err)
	}
	ix, err := index.Open(directory)
	if err != nil {
		log.Fatal(err)
	}
	defer ix.Close()

	addSynonym := pipeline.RewriterFunc(func(_ context.Context, query search.Query) (search.Query, error) {
		term, _ := ix.Analyzer.Term("levain")
		return query.MapClauses(func(clauses []search.Clause) []search.Clause {
			return append(clauses, search.NewClause(0.5, term))
		}), nil
	})
	p, err := pipeline.New(ctx, search.New(ix), pipeline.Options{Rewriters: []pipeline.Rewriter{addSynonym}, Snippets: true})
	if err != nil {
		log.Fatal(err)
	}
	result, err := p.Search(ctx, pipeline.Query{Text: "sourdough"})
	if err != nil {
		log.Fatal(err)
	}
	answer := result.Answers[0]
	for i, r := range answer.Results {
		fmt.Printf("%s %.2f %s\n", r.Document, r.Score, answer.Snippets[i].Marked("[", "]"))
	}
	// Output:
	// a 0.98 [Sourdough] rises
	// b 0.49 [Levain] rises
}
