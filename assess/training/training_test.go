package training_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/assess/training"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/learn"
	"github.com/xrel/xrel/elements/pipeline"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/internal/diag"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}

// newExtractor computes the feature length on documents of 1, 2 and 3 words.
func newExtractor(ctx context.Context, task search.Task) (extractor *pipeline.FeatureExtractor, cleanUp func()) {
	directory := must(os.MkdirTemp("", "index"))
	source := docs.Collection{Paths: []string{"-"}, Record: "doc", Stdin: strings.NewReader(
		`<all><doc id="a">rye</doc><doc id="b">rye flour</doc><doc id="c">rye flour salt</doc></all>`)}
	must(index.Build(ctx, filepath.Join(directory, "idx"), source, index.BuildOptions{Settings: index.DefaultSettings()}))
	ix := must(index.Open(filepath.Join(directory, "idx")))
	opts := pipeline.Options{Task: task, FeatureFile: "-", Stdin: strings.NewReader(`features = ["length"]`)}
	return must(pipeline.NewFeatureExtractor(ctx, search.New(ix), opts)), func() { ix.Close(); os.RemoveAll(directory) }
}

// buildQrels reads judgments that are written "topic document grade".
func buildQrels(ctx context.Context, judgments ...string) *eval.Qrels {
	var builder assess.Builder
	for _, judgment := range judgments {
		fields := strings.Fields(judgment)
		if err := builder.Add(&assess.Record{Topic: fields[0], Document: fields[1], Assessor: "first", Grade: fields[2]}); err != nil {
			log.Panic(err)
		}
	}
	return must(eval.NewQrels(ctx, must(builder.Build(assess.Options{})), nil))
}

func Example() {
	ctx := context.Background()
	extractor, cleanUp := newExtractor(ctx, search.WholeDocuments)
	defer cleanUp()
	batch := &pipeline.Batch{Queries: []pipeline.Query{{TopicID: "1", Text: "rye"}}}
	var rows strings.Builder
	out := learn.NewWriter(&rows, extractor.Schema())
	_, err := training.WriteRows(ctx, extractor, batch, out, training.Options{Qrels: buildQrels(ctx, "1 a 0", "1 b 1")})
	if err := errors.Join(err, out.Close()); err != nil {
		log.Fatal(err)
	}
	for line := range strings.Lines(rows.String()) {
		if !strings.HasPrefix(line, "#") {
			fmt.Print(line)
		}
	}
	// Output:
	// 0 qid:1 1:1 # docid = a
	// 1 qid:1 1:2 # docid = b
	// 0 qid:1 1:3 # docid = c
}

func TestUnjudgedTopicsAndRowsAreExcluded(t *testing.T) {
	extractor, cleanUp := newExtractor(t.Context(), search.Focused)
	defer cleanUp()
	batch := &pipeline.Batch{Queries: []pipeline.Query{{TopicID: "2", Text: "flour"}, {TopicID: "1", Text: "rye"}}}
	opts := training.Options{Qrels: buildQrels(t.Context(), "1 a 0", "1 b 1"), OnlyJudged: true}
	result, err := training.WriteRows(t.Context(), extractor, batch, nil, opts)
	if err != nil {
		t.Fatal(err)
	}
	if topics := result.Summary.Topics; len(topics) != 1 || topics[0].ID != "1" || topics[0].Rows != 2 || topics[0].Relevant != 1 {
		t.Errorf("topics = %+v, expected topic 1 with 2 rows, 1 of them relevant", topics)
	}
	for _, code := range []diag.Code{diag.Excluded, training.WarnInheritedLabels, training.WarnNoOutput} {
		if !slices.ContainsFunc(result.Warnings, func(w diag.Warning) bool { return w.Code == code }) {
			t.Errorf("warnings = %v, expected one with the code %s", result.Warnings, code)
		}
	}
	if batch.Queries[0].TopicID != "2" {
		t.Errorf("the caller's batch changed to %+v", batch.Queries)
	}
}

func TestJudgmentsThatLabelNothingAreErrors(t *testing.T) {
	extractor, cleanUp := newExtractor(t.Context(), search.WholeDocuments)
	defer cleanUp()
	batch := &pipeline.Batch{Queries: []pipeline.Query{{TopicID: "1", Text: "rye"}}}
	for expected, opts := range map[diag.Code]training.Options{
		training.ErrNoJudgments:    {OnlyJudged: true},
		training.ErrNoJudgedTopics: {Qrels: buildQrels(t.Context(), "2 a 0", "2 b 1")},
		training.ErrNoJudgedRows:   {Qrels: buildQrels(t.Context(), "1 x 0", "1 y 1")},
	} {
		if _, err := training.WriteRows(t.Context(), extractor, batch, nil, opts); !errors.Is(err, expected) {
			t.Errorf("error = %v, expected %s", err, expected)
		}
	}
}
