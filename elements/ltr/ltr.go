// Package ltr is learning to rank on LETOR files: it trains, cross-validates and applies the
// models of the package learn.
package ltr

import (
	"cmp"
	"slices"
	"strings"

	"github.com/xrel/xrel/elements/learn"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/internal/input"
)

// expandDirectories replaces each directory with its LETOR files. A path that cannot be
// listed stays, so that reading it reports the error.
func expandDirectories(paths []string) (expanded []string) {
	for _, path := range paths {
		files, isDirectory, err := input.Files(path)
		files = slices.DeleteFunc(files, func(file string) bool { return input.IsDocumentation(file) || learn.IsCompanion(file) })
		if err != nil || !isDirectory || len(files) == 0 {
			files = []string{path}
		}
		expanded = append(expanded, files...)
	}
	return expanded
}

// ListInputs returns every file that [Train] or [Predict] may read for paths.
func ListInputs(paths []string) (inputs []string) {
	for _, path := range expandDirectories(paths) {
		inputs = append(inputs, path)
		inputs = append(inputs, learn.Companions(path)...)
	}
	return inputs
}

// Run is scored rows as a run.
type Run struct {
	// Name is that of the learner, without its settings.
	Name   string
	Kind   runs.Kind
	data   *learn.Data
	scores []float64
}

// newRun returns a run without scores. It fails if a row lacks a topic or a document, or is a duplicate.
func newRun(data *learn.Data, learner string) (*Run, error) {
	kind, err := data.RunKind()
	if err != nil {
		return nil, err
	}
	name := learner[:strings.IndexAny(learner+" ", " (")]
	return &Run{Name: cmp.Or(strings.ToLower(name), "xrel"), Kind: kind, data: data}, nil
}

// WriteTopics writes the ranking of each topic. It does not close writer.
func (r *Run) WriteTopics(writer *runs.Writer) error {
	for _, topic := range r.data.Topics {
		if err := writer.Write(runs.Topic{ID: topic.ID, Kind: r.Kind, Results: r.data.Ranking(topic, r.scores)}); err != nil {
			return err
		}
	}
	return nil
}
