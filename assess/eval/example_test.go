package eval_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/elements/runs"
)

func Example() {
	var b assess.Builder
	for document, grade := range map[string]string{"a": "1", "b": "0", "c": "1"} {
		b.Add(&assess.Record{Topic: "1", Document: document, Assessor: "assessor", Grade: grade})
	}
	set, _ := b.Build(assess.Options{})
	qrels, _ := eval.NewQrels(context.Background(), set, nil)
	measures, _ := eval.ParseMeasures("AP P@2")
	scorer, _ := eval.NewScorer(qrels, measures, runs.DefaultTies)

	run := strings.NewReader("1 Q0 a 1 3 mine\n1 Q0 b 2 2 mine\n1 Q0 c 3 1 mine\n")
	scores, _ := eval.Score(context.Background(), "-", runs.Options{Stdin: run}, scorer)
	result, _ := scorer.Evaluate(scores, nil, eval.ZeroMissing)
	for i, m := range measures {
		fmt.Printf("%s %.4f\n", m.Name, result.Runs[0].Summary(i).Value)
	}
	// Output:
	// AP 0.8333
	// P@2 0.5000
}
