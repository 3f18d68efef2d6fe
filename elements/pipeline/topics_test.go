package pipeline_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements/pipeline"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/elements/topics"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/input"
)

func TestTopicsBecomeARunInOrderOfID(t *testing.T) {
	batch := must(pipeline.ReadTopics(t.Context(), writeFile(t, "topics.tsv", "10\tsalt\n9\tflour -wheat\n11\tbarley x^2\n"), pipeline.TopicOptions{}))(t)
	p := must(pipeline.New(t.Context(), openCollection(t, markup), pipeline.Options{Task: search.WholeDocuments}))(t)
	var out strings.Builder
	writer := runs.NewWriter(&out, p.GetRanking().GetRunKind().Format(), "test", "")
	result := must(p.SearchTopics(t.Context(), batch, pipeline.BatchOutput{Run: writer, DiscardAnswers: true}))(t)
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	var lines []string
	for line := range strings.Lines(out.String()) {
		lines = append(lines, strings.Join(strings.Fields(line)[:4], " "))
	}
	if expected := []string{"9 Q0 a 1", "9 Q0 c 2", "10 Q0 c 1"}; !slices.Equal(lines, expected) {
		t.Errorf("run = %q, expected %q", lines, expected)
	}
	if result.AnsweredCount != 2 || result.ResultCount != 3 || result.Answers != nil {
		t.Errorf("result = %+v, expected 2 topics, 3 results and no answers", result)
	}
	assertWarnings(t, result.Warnings, diag.Caveat, pipeline.WarnAmbiguousSyntax)
}

func TestReadTopicsErrors(t *testing.T) {
	path := writeFile(t, "topics.tsv", "1\trye\n2\twheat^-0.5\n")
	// The error names the file, also if its directory was given.
	_, err := pipeline.ReadTopics(t.Context(), filepath.Dir(path), pipeline.TopicOptions{})
	if located, ok := errors.AsType[*input.Error](err); !ok || located.File != path || located.Line != 2 {
		t.Errorf("error = %v, expected one at %s:2", err, path)
	}
	if batch := must(pipeline.ReadTopics(t.Context(), path, pipeline.TopicOptions{Literal: true}))(t); batch.Queries[1].Text != "wheat 0 5" {
		t.Errorf("the literal query = %q", batch.Queries[1].Text)
	}
	for expected, opts := range map[diag.Code]pipeline.TopicOptions{
		pipeline.ErrEmptyTopics:        {Fields: []topics.Field{topics.Narrative}},
		pipeline.ErrInvalidTopicFields: {Fields: []topics.Field{topics.Title, topics.CASTitle}},
		pipeline.ErrLiteralNEXI:        {Fields: []topics.Field{topics.CASTitle}, Literal: true},
	} {
		if _, err := pipeline.ReadTopics(t.Context(), path, opts); !errors.Is(err, expected) {
			t.Errorf("error = %v, expected %s", err, expected)
		}
	}
}

func TestBatchKeepsOrderAndStopsAtTheFirstError(t *testing.T) {
	batch := &pipeline.Batch{}
	for i := range 200 {
		batch.Queries = append(batch.Queries, pipeline.Query{TopicID: fmt.Sprint(i), Text: []string{"wheat", "salt"}[i%2], File: "topics.txt", Line: i + 1})
	}
	collection := openCollection(t, markup)
	p := must(pipeline.New(t.Context(), collection, pipeline.Options{}))(t)
	answers := must(p.SearchTopics(t.Context(), batch, pipeline.BatchOutput{}))(t).Answers
	if len(answers) != 200 {
		t.Fatalf("%d answers, expected 200", len(answers))
	}
	for i, answer := range answers {
		if answer.TopicID != fmt.Sprint(i) {
			t.Fatalf("answer %d is for topic %s", i, answer.TopicID)
		}
		assertResults(t, answer, []string{"b", "c"}[i%2])
	}

	errRewrite := errors.New("no feedback")
	failing := pipeline.RewriterFunc(func(_ context.Context, query search.Query) (search.Query, error) {
		if query.TopicID == "70" || query.TopicID == "71" {
			return query, errRewrite
		}
		return query, nil
	})
	failingPipeline := must(pipeline.New(t.Context(), collection, pipeline.Options{Rewriters: []pipeline.Rewriter{failing}}))(t)
	_, err := failingPipeline.SearchTopics(t.Context(), batch, pipeline.BatchOutput{})
	if !errors.Is(err, errRewrite) || err.Error() != "topics.txt:71: topic 70: no feedback" {
		t.Errorf("error = %v, expected that of topic 70", err)
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := p.SearchTopics(ctx, batch, pipeline.BatchOutput{}); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v, expected context.Canceled", err)
	}
}
