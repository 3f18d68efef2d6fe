package tuning_test

import (
	"errors"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/assess/tuning"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/pipeline"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/elements/search"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}

// fixture is a random collection with judged topics. The last topic matches no document.
type fixture struct {
	collection search.Collection
	batch      *pipeline.Batch
	qrels      *eval.Qrels
	isRelevant map[[2]string]bool
}

func newFixture(t *testing.T, seed uint64, topicCount int) *fixture {
	const documentCount = 40
	random := rand.New(rand.NewPCG(seed, 1))
	drawWords := func(count int) (text string) {
		for range count {
			text += fmt.Sprintf("w%dx ", random.IntN(1+random.IntN(30)))
		}
		return text
	}
	var xml strings.Builder
	for i := range documentCount {
		fmt.Fprintf(&xml, `<doc id="d%02d">%s</doc>`, i, drawWords(3+random.IntN(80)))
	}
	directory := filepath.Join(t.TempDir(), "idx")
	source := docs.Collection{Paths: []string{"-"}, Record: "doc", Stdin: strings.NewReader("<all>" + xml.String() + "</all>")}
	must(index.Build(t.Context(), directory, source, index.BuildOptions{Settings: index.DefaultSettings()}))
	ix := must(index.Open(directory))
	t.Cleanup(func() { ix.Close() })
	f := &fixture{collection: search.New(ix), batch: &pipeline.Batch{}, isRelevant: map[[2]string]bool{}}
	var builder assess.Builder
	for i := range topicCount {
		topic := strconv.Itoa(i + 1)
		f.batch.Queries = append(f.batch.Queries, pipeline.Query{TopicID: topic, Text: drawWords(3)})
		for j := range documentCount {
			record := assess.Record{Topic: topic, Document: fmt.Sprintf("d%02d", j), Assessor: "first", Grade: strconv.Itoa(random.IntN(3) / 2)}
			f.isRelevant[[2]string{topic, record.Document}] = record.Grade == "1"
			if err := builder.Add(&record); err != nil {
				t.Fatal(err)
			}
		}
	}
	f.batch.Queries[topicCount-1].Text = "absent"
	f.qrels = must(eval.NewQrels(t.Context(), must(builder.Build(assess.Options{})), nil))
	return f
}

// computePrecisions returns P@3 for each topic, from a search for three results.
func (f *fixture) computePrecisions(t *testing.T, model string) []float64 {
	values := make([]float64, len(f.batch.Queries))
	for i, query := range f.batch.Queries {
		request := search.Request{Query: query.Text, K: 3, Task: search.WholeDocuments, Model: must(search.ParseModel(model))}
		for _, result := range must(f.collection.Search(t.Context(), request)) {
			if f.isRelevant[[2]string{query.TopicID, result.Document}] {
				values[i] += 1.0 / 3
			}
		}
	}
	return values
}

func TestCrossValidationEqualsBruteForce(t *testing.T) {
	models := []string{"bm25(k1=0.2,b=0)", "bm25(k1=0.2,b=1)", "bm25(k1=3,b=0)", "bm25(k1=3,b=1)", "dirichlet"}
	for seed, topicCount := range []int{4, 11, 30, 300} {
		f, foldCount := newFixture(t, uint64(seed), topicCount), 4
		result := must(tuning.Tune(t.Context(), f.collection, f.batch, f.qrels, tuning.Options{
			Search: pipeline.Options{Task: search.WholeDocuments, K: 3}, Grid: []string{"bm25(k1=0.2,3,b=0,1)", "dirichlet"},
			Measure: new(must(eval.ParseMeasure("P@3"))), FoldCount: foldCount,
		}))
		valuesByModel, baseline := map[string][]float64{}, f.computePrecisions(t, "bm25")
		for _, model := range models {
			valuesByModel[model] = f.computePrecisions(t, model)
		}
		written := scoreWrittenRun(t, f, result)
		for topic, query := range f.batch.Queries {
			bestModel, bestSum := "", -1.0
			for _, model := range models {
				sum := 0.0
				for other, value := range valuesByModel[model] {
					if other%foldCount != topic%foldCount {
						sum += value
					}
				}
				if sum > bestSum+1e-9 {
					bestModel, bestSum = model, sum
				}
			}
			chosen, expected := result.Trials[result.Folds[topic%foldCount].TrialIndex].Model.String(), valuesByModel[bestModel][topic]
			deviation := math.Abs(result.HeldOutValues[topic]-expected) + math.Abs(written[query.TopicID]-expected) + math.Abs(result.Baseline.Values[topic]-baseline[topic])
			if chosen != bestModel || deviation > 1e-9 {
				t.Fatalf("topic %d of %d: chose %s with %v, expected %s with %v", topic+1, topicCount, chosen, result.HeldOutValues[topic], bestModel, expected)
			}
		}
	}
}

// scoreWrittenRun returns P@3 by topic for the cross-validated run.
func scoreWrittenRun(t *testing.T, f *fixture, result *tuning.Result) map[string]float64 {
	path := filepath.Join(t.TempDir(), "tuned.run")
	file := must(os.Create(path))
	out := runs.NewWriter(file, runs.TREC, "tuned", "")
	if err := errors.Join(result.WriteRun(t.Context(), out), out.Close(), file.Close()); err != nil {
		t.Fatal(err)
	}
	values := map[string]float64{}
	for line := range strings.Lines(string(must(os.ReadFile(path)))) {
		if fields := strings.Fields(line); f.isRelevant[[2]string{fields[0], fields[2]}] {
			values[fields[0]] += 1.0 / 3
		}
	}
	return values
}

func TestTuneRejectsUnusableTopics(t *testing.T) {
	f, opts := newFixture(t, 0, 3), tuning.Options{Grid: []string{"b=0,1"}}
	if _, err := tuning.Tune(t.Context(), f.collection, f.batch, f.qrels, opts); !errors.Is(err, tuning.ErrTooFewTopics) {
		t.Errorf("five folds of three topics give the error %v", err)
	}
	unjudged := &pipeline.Batch{Queries: []pipeline.Query{{TopicID: "99", Text: "w1x"}}}
	if _, err := tuning.Tune(t.Context(), f.collection, unjudged, f.qrels, opts); !errors.Is(err, tuning.ErrNoJudgedTopics) {
		t.Errorf("an unjudged topic gives the error %v", err)
	}
}
