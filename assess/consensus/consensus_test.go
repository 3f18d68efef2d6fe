package consensus_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/consensus"
)

// Two careful assessors are outnumbered by five who nearly guess.
func TestDawidSkeneFindsPlantedAccuracies(t *testing.T) {
	random, planted := rand.New(rand.NewPCG(1, 2)), []float64{0.95, 0.9, 0.4, 0.4, 0.45, 0.5, 0.34}
	var b assess.Builder
	for item := range 3000 {
		for who, accuracy := range planted {
			grade := item % 3
			if random.Float64() > accuracy {
				grade = (grade + 1 + random.IntN(2)) % 3
			}
			b.Add(&assess.Record{Document: fmt.Sprint(item), Assessor: fmt.Sprint(who), Grade: fmt.Sprint(grade)})
		}
	}
	set, _ := b.Build(assess.Options{})
	right := map[consensus.Method]int{}
	for _, method := range consensus.Methods {
		result, err := consensus.Merge(t.Context(), set, method)
		if err != nil {
			t.Fatal(err)
		}
		for _, j := range result.Set.All() {
			if item, _ := strconv.Atoi(j.Item.Document); int(j.Grade) == item%3 {
				right[method]++
			}
		}
		for who, a := range result.Assessors {
			if method == consensus.DawidSkene && !(math.Abs(a.Accuracy-planted[who]) < 0.03) {
				t.Errorf("assessor %d has the accuracy %.3f, not about %v", who, a.Accuracy, planted[who])
			}
		}
	}
	if right[consensus.DawidSkene] < 2820 || right[consensus.Majority] > 2600 {
		t.Errorf("right of 3000: %v", right)
	}
}
