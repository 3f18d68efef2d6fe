package ltr

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/xrel/xrel/elements/features"
	"github.com/xrel/xrel/elements/learn"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/words"
)

// PredictOptions configures [Predict].
type PredictOptions struct {
	// TrainingInput is what LightGBM read in training. It is needed only if both kinds fit the rows.
	TrainingInput learn.TrainingInput
	// BuildRun asks for the scores as a run too.
	BuildRun bool
	// Encoding and Stdin are as in [learn.ReadOptions].
	Encoding string
	Stdin    io.Reader
}

// PredictResult is the result of [Predict].
type PredictResult struct {
	Model *learn.Model
	Data  *learn.Data
	// Scores has one score for each row of Data.
	Scores []float64
	// Run is nil without [PredictOptions.BuildRun].
	Run      *Run
	Warnings []diag.Warning
}

// Predict scores the rows of the LETOR files and directories at paths with the model at modelPath.
func Predict(ctx context.Context, modelPath string, paths []string, opts PredictOptions) (*PredictResult, error) {
	model, err := learn.ReadModel(ctx, modelPath, opts.Stdin)
	if err != nil {
		return nil, err
	}
	model.TrainingInput = opts.TrainingInput
	data, err := learn.Read(ctx, expandDirectories(paths), learn.ReadOptions{Encoding: opts.Encoding, Stdin: opts.Stdin, TopicsOptional: true})
	if err != nil {
		return nil, err
	}
	scores, err := scoreRows(model, data)
	if err != nil {
		var names []string
		for _, file := range data.Files {
			names = append(names, file.Name)
		}
		return nil, fmt.Errorf("%s on %s: %w", input.Name(modelPath), words.List(names), err)
	}
	result := &PredictResult{Model: model, Data: data, Scores: scores, Warnings: append(input.DescribeSkipped(paths...), listSchemaWarnings(model, data)...)}
	if !opts.BuildRun {
		return result, nil
	}
	result.Run, err = newRun(data, model.Learner)
	if err != nil {
		return nil, err
	}
	result.Run.scores = scores
	return result, nil
}

func scoreRows(model *learn.Model, data *learn.Data) ([]float64, error) {
	scores, err := model.Predict(data)
	switch {
	case err == nil:
		return scores, features.CheckFirstPass(model, data.Schema)
	case !errors.Is(err, learn.ErrUnknownTrainingInput):
		return nil, err
	case data.Width == model.Width:
		return nil, ErrArrayColumns.Errorf("%w", err)
	}
	return nil, ErrAmbiguousColumns.Errorf("%w", err)
}

func listSchemaWarnings(model *learn.Model, data *learn.Data) []diag.Warning {
	if model.Names != nil && data.Names == nil {
		return []diag.Warning{diag.Assumed.Warnf("The rows do not name their features, so they are taken to be the model's, in order: %s.", words.List(model.Names))}
	}
	if model.Definitions != "" && data.Definitions != "" && model.Definitions != data.Definitions {
		return []diag.Warning{diag.Caveat.Warnf("The rows and the model define their features differently: check that each name means the same in both.")}
	}
	return nil
}
