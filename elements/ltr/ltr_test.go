package ltr_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements/ltr"
	"github.com/xrel/xrel/elements/runs"
)

func writeFiles(t *testing.T, contents map[string]string) string {
	directory := t.TempDir()
	for name, content := range contents {
		if err := os.WriteFile(filepath.Join(directory, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return directory
}

func listRankedDocuments(t *testing.T, run *ltr.Run) (documents []string) {
	var text bytes.Buffer
	writer := runs.NewWriter(&text, runs.TREC, run.Name, "")
	if err := errors.Join(run.WriteTopics(writer), writer.Close()); err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(text.String()) {
		documents = append(documents, strings.Fields(line)[2])
	}
	return documents
}

func TestTrainedModelRanksRelevantRowsFirst(t *testing.T) {
	paths := []string{writeFiles(t, map[string]string{"rows.letor": rows, "README.md": "Not rows."})}
	trained, err := ltr.Train(t.Context(), paths, ltr.TrainOptions{FoldCount: 2, BuildRun: true})
	if err != nil {
		t.Fatal(err)
	}
	if len(trained.Warnings) != 1 || trained.Warnings[0].Code != ltr.WarnDefaultLearner {
		t.Errorf("warnings = %v, expected only WarnDefaultLearner", trained.Warnings)
	}
	var model bytes.Buffer
	if err := trained.Training.Model.Write(&model); err != nil {
		t.Fatal(err)
	}
	predicted, err := ltr.Predict(t.Context(), "-", paths, ltr.PredictOptions{Stdin: &model, BuildRun: true})
	if err != nil {
		t.Fatal(err)
	}
	expected := []string{"a", "b", "d", "c"}
	for _, run := range []*ltr.Run{trained.Run, predicted.Run} {
		if actual := listRankedDocuments(t, run); run.Name != "svm" || !slices.Equal(actual, expected) {
			t.Errorf("run %q ranks %v, expected svm to rank %v", run.Name, actual, expected)
		}
	}
}

func TestInvalidOptionsAreRefusedBeforeReading(t *testing.T) {
	for _, c := range []struct {
		options  ltr.TrainOptions
		expected error
	}{
		{ltr.TrainOptions{Learner: "forest"}, ltr.ErrInvalidOptions},
		{ltr.TrainOptions{Measure: "AP"}, ltr.ErrInvalidOptions},
		{ltr.TrainOptions{FoldCount: 1}, ltr.ErrInvalidOptions},
		{ltr.TrainOptions{SkipFinalModel: true}, ltr.ErrInvalidOptions},
		{ltr.TrainOptions{FoldsByFile: true}, ltr.ErrTooFewFiles},
		{ltr.TrainOptions{FoldCount: 2, ValidationPaths: []string{"other.letor"}}, ltr.ErrValidationWithFolds},
		{ltr.TrainOptions{BuildRun: true}, ltr.ErrRunWithoutFolds},
	} {
		if _, err := ltr.Train(t.Context(), []string{"missing.letor"}, c.options); !errors.Is(err, c.expected) {
			t.Errorf("%+v: error = %v, expected %v", c.options, err, c.expected)
		}
	}
}

func TestCanceledContextStopsReading(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := ltr.Train(ctx, []string{"-"}, ltr.TrainOptions{Stdin: strings.NewReader(rows)}); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v, expected context.Canceled", err)
	}
}

func TestListInputsIncludesCompanionFiles(t *testing.T) {
	directory := writeFiles(t, map[string]string{"a.txt": "", "a.txt.query": ""})
	path := filepath.Join(directory, "a.txt")
	expected := []string{path, path + ".query", path + ".names"}
	if actual := ltr.ListInputs([]string{directory}); !slices.Equal(actual, expected) {
		t.Errorf("inputs = %v, expected %v", actual, expected)
	}
}
