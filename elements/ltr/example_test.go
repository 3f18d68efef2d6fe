package ltr_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/xrel/xrel/elements/ltr"
)

// In both topics, the relevant row has the greater feature 1.
const rows = `1 qid:1 1:0.9 2:5 # docid = a
0 qid:1 1:0.2 2:5 # docid = b
0 qid:2 1:0.1 2:3 # docid = c
1 qid:2 1:0.7 2:3 # docid = d
`

func Example() {
	result, err := ltr.Train(context.Background(), []string{"-"}, ltr.TrainOptions{FoldCount: 2, Stdin: strings.NewReader(rows)})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: %s is %.2f on held-out topics\n", result.Learner, result.Measure, result.Folds.Value)
	// Output: svm(c=1): nDCG@10 is 1.00 on held-out topics
}
