package score_test

import (
	"context"
	"fmt"
	"log"

	"github.com/xrel/xrel/assess/score"
)

func ExampleFiles() {
	result, err := score.Files(context.Background(), "testdata/example.qrels", "testdata/bm25.run", "AP", "P@2")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("AP %.4f, P@2 %.4f\n", result.Means["AP"], result.Means["P@2"])
	// Output: AP 0.6667, P@2 0.5000
}

func ExampleMaps() {
	grades := map[string]map[string]int{
		"1": {"a": 1, "b": 0, "c": 2},
		"2": {"a": 0, "d": 1},
	}
	run := map[string]map[string]float64{
		"1": {"a": 3, "b": 2, "c": 1},
		"2": {"a": 2, "d": 1},
	}
	result, err := score.Maps(context.Background(), grades, run, "AP", "RR(rel=2)")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("AP %.4f, RR(rel=2) on topic 1 %.4f\n", result.Means["AP"], result.Topics["1"]["RR(rel=2)"])
	// Output: AP 0.6667, RR(rel=2) on topic 1 0.3333
}
