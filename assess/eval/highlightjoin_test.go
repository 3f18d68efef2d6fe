package eval_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/runs"
)

// scoreChunks returns the value of each measure for one topic.
func scoreChunks(t *testing.T, highlights, chunks []elements.Item, names string) map[string]float64 {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	var builder assess.Builder
	for _, h := range highlights {
		check(builder.Add(&assess.Record{Topic: "1", Assessor: "a", Document: h.Document, Offset: h.Offset, Length: h.Length, Grade: "1"}))
	}
	set, err := builder.Build(assess.Options{})
	check(err)
	qrels, err := eval.NewQrels(t.Context(), set, nil)
	check(err)
	measures, err := eval.ParseMeasures(names)
	check(err)
	scorer, err := eval.NewScorer(qrels, measures, runs.DefaultTies)
	check(err)
	var run strings.Builder
	for i, c := range chunks {
		fmt.Fprintln(&run, 1, "Q0", c.Document, i+1, -i, "r", c.Offset, c.Length)
	}
	scores, err := eval.Score(t.Context(), "-", runs.Options{Stdin: strings.NewReader(run.String())}, scorer)
	check(err)
	evaluation, err := scorer.Evaluate(scores, nil, eval.ZeroMissing)
	check(err)
	values := map[string]float64{}
	for i, m := range measures {
		values[m.Name] = evaluation.Runs[0].Values[0][i]
	}
	return values
}

// computeExpectedScores compares each chunk with each highlight, character by character.
func computeExpectedScores(highlights, chunks []elements.Item) map[string]float64 {
	var hitCount, reciprocalRank, creditedCount, precisionSum, dcg, idealDCG float64
	isFound, isSeen := map[elements.Item]bool{}, map[elements.Item]bool{}
	for i, c := range chunks {
		rank, isHit, previousCount := float64(i+1), false, len(isFound)
		for _, h := range highlights {
			for offset := c.Offset; offset < c.Offset+c.Length; offset++ {
				if h.Document == c.Document && h.Offset <= offset && offset < h.Offset+h.Length {
					isHit, isFound[h] = true, true
				}
			}
		}
		if isHit && !isSeen[c] {
			hitCount++
			reciprocalRank = max(reciprocalRank, 1/rank)
		}
		isSeen[c] = true
		if len(isFound) > previousCount {
			creditedCount++
			precisionSum += creditedCount / rank
			dcg += 1 / math.Log2(rank+1)
		}
	}
	relevantCount := creditedCount + float64(len(highlights)-len(isFound))
	for rank := 1.0; rank <= min(5, relevantCount); rank++ {
		idealDCG += 1 / math.Log2(rank+1)
	}
	return map[string]float64{
		"P@5": hitCount / 5, "RR@5": reciprocalRank, "Success@5": min(1, hitCount), "R@5": float64(len(isFound)) / float64(len(highlights)),
		"AP@5": precisionSum / relevantCount, "nDCG@5": dcg / idealDCG,
	}
}

func TestChunksMatchIDsInEitherNormalization(t *testing.T) {
	ids := []string{"caf\u00e9", "cafe\u0301"}
	for i, id := range ids {
		values := scoreChunks(t, []elements.Item{{Document: id, Length: 5}}, []elements.Item{{Document: ids[1-i], Length: 5}}, "RR RR(level=document) charR")
		for name, value := range values {
			if value != 1 {
				t.Errorf("judged id %+q: %s = %v, expected 1", id, name, value)
			}
		}
	}
}

func TestChunksAgainstBruteForce(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 1))
		var highlights, chunks []elements.Item
		for _, slot := range random.Perm(8)[:1+random.IntN(5)] {
			highlights = append(highlights, elements.Item{Document: fmt.Sprint("d", slot%2), Offset: slot / 2 * 6, Length: 1 + random.IntN(5)})
		}
		for range 1 + random.IntN(9) {
			chunks = append(chunks, elements.Item{Document: fmt.Sprint("d", random.IntN(3)), Offset: random.IntN(24), Length: 1 + random.IntN(9)})
		}
		actual := scoreChunks(t, highlights, chunks, "P@5 RR@5 Success@5 R@5 AP@5 nDCG@5 Bpref infAP Rprec 11pt_avg RBP ERR")
		for name, expected := range computeExpectedScores(highlights, chunks[:min(5, len(chunks))]) {
			if math.Abs(actual[name]-expected) > 1e-12 {
				t.Errorf("seed %d: %s = %v, expected %v", seed, name, actual[name], expected)
			}
		}
		hasHit := computeExpectedScores(highlights, chunks)["Success@5"] > 0
		for name, value := range actual {
			if !(value >= 0 && value <= 1+1e-9) || value > 0 && !hasHit {
				t.Errorf("seed %d: %s = %v, with hasHit = %v", seed, name, value, hasHit)
			}
		}
	}
}
