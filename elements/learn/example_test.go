package learn_test

import (
	"fmt"
	"log"
	"os"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/learn"
)

func ExampleTrain() {
	d := &learn.Data{Schema: learn.Schema{Names: []string{"bm25", "depth"}}}
	d.Add("1", elements.Item{Document: "a"}, 2, []float64{7, 1})
	d.Add("1", elements.Item{Document: "b"}, 0, []float64{9, 6})
	d.Add("1", elements.Item{Document: "c"}, 0, []float64{2, 1})
	measure, _ := learn.ParseMeasure("nDCG@10")
	result, err := learn.Train(learn.SVM{Cost: 1}, d, nil, measure)
	if err != nil {
		log.Fatal(err)
	}
	// The model finds its features by name.
	scorer, err := result.Model.Bind([]string{"depth", "bm25"})
	if err != nil {
		log.Fatal(err)
	}
	scores := make([]float64, 2)
	scorer.Score([]float64{5, 8, 2, 8}, scores)
	fmt.Println(result.OnTraining, scores[1] > scores[0])
	// Output: 1 true
}

// By symmetry the weights are w and −w, and w² + (1 − 2w)² is least at w = 0.4.
func ExampleTrainPairs() {
	const horse, riding, power = 0, 1, 2
	clicked := learn.Sparse{{Feature: horse, Value: 1}, {Feature: riding, Value: 1}}
	skipped := learn.Sparse{{Feature: horse, Value: 1}, {Feature: power, Value: 1}}
	weights, err := learn.TrainPairs([]learn.Pair{{Better: clicked, Worse: skipped}}, 3, 1)
	fmt.Printf("%.3f %v\n", weights, err)
	// Output: [0.000 0.400 -0.400] <nil>
}

func ExampleNewWriter() {
	w := learn.NewWriter(os.Stdout, learn.Schema{Names: []string{"bm25", "depth"}})
	w.Write("289", elements.Item{Document: "12", Path: "/article[1]"}, 2, []float64{11.5, 1})
	w.Write("wings", elements.Item{Document: "13"}, 0, []float64{3, 0})
	w.Close()
	// Output:
	// # xrel features 1
	// # feature 1 = bm25
	// # feature 2 = depth
	// 2 qid:289 1:11.5 2:1 # docid = 12 path = /article[1]
	// 0 qid:290 1:3 2:0 # docid = 13 topic = wings
}
