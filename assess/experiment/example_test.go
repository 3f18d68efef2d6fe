package experiment_test

import (
	"context"
	"fmt"
	"log"

	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/assess/experiment"
	"github.com/xrel/xrel/assess/load"
	"github.com/xrel/xrel/elements/runs"
)

// Two assessors graded the same documents. Do they rank three runs alike?
func Example() {
	ctx := context.Background()
	judgments, err := load.JudgmentsContext(ctx, []string{"testdata/judgments.csv"}, load.Options{})
	if err != nil {
		log.Fatal(err)
	}
	sources, err := runs.ListSources(ctx, []string{"testdata/runs"})
	if err != nil {
		log.Fatal(err)
	}
	measures, err := eval.ParseMeasures("RR")
	if err != nil {
		log.Fatal(err)
	}

	sets := experiment.SplitSets([]experiment.NamedSet{{Name: "study", Set: judgments}}, experiment.ByAssessor)
	comparison, err := experiment.CompareRuns(ctx, sets, sources, experiment.Options{Measures: measures})
	if err != nil {
		log.Fatal(err)
	}
	for _, set := range comparison.Sets {
		for _, run := range set.Runs {
			fmt.Printf("%s %s %.3f\n", set.Name, run.Name, run.Summary(0).Value)
		}
	}
	fmt.Printf("Kendall's tau %.3f\n", comparison.Correlations()[0].Tau)
	// Output:
	// first bm25 1.000
	// first dense 0.500
	// first random 0.333
	// second bm25 0.750
	// second dense 1.000
	// second random 0.500
	// Kendall's tau 0.333
}
