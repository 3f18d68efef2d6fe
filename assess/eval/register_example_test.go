package eval_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/assess/score"
)

// Discounted cumulative gain, with the base of the logarithm as a parameter.
func ExampleRegister() {
	err := eval.Register(eval.Declaration{
		Name:        "LogDCG",
		Spelling:    "LogDCG(base=2)[@k]",
		Description: "The sum of the gains. From the rank base on, each is divided by the logarithm of its rank.",
		Source:      "Järvelin and Kekäläinen 2002",
		Build: func(p *eval.Parameters) func(*eval.Ranking) float64 {
			cutoff, base := p.Cutoff(), p.Number("base", 2, 2, 100)
			return func(r *eval.Ranking) (sum float64) {
				for _, hit := range r.Top(cutoff) {
					sum += hit.Gain / max(1, math.Log(float64(hit.Rank))/math.Log(base))
				}
				return sum
			}
		},
	})
	if err != nil {
		log.Fatal(err)
	}

	grades := map[string]map[string]int{"1": {"a": 3, "b": 2, "c": 3, "d": 0}}
	run := map[string]map[string]float64{"1": {"a": 0.9, "b": 0.8, "c": 0.7, "d": 0.6}}
	result, err := score.Maps(context.Background(), grades, run, "LogDCG@3", "LogDCG(base=10,rel=3)")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f %.2f\n", result.Means["LogDCG@3"], result.Means["LogDCG(base=10,rel=3)"])
	// Output: 6.89 6.00
}
