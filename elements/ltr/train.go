package ltr

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/xrel/xrel/elements/learn"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/words"
)

// DefaultMeasure is the default of [TrainOptions.Measure].
const DefaultMeasure = "nDCG@10"

// TrainOptions configures [Train]. The zero value trains one model on all topics.
type TrainOptions struct {
	// Learner is read by [learn.ParseLearner]. If it is empty, [learn.LearnerFor] chooses one.
	Learner string
	// Measure is read by [learn.ParseMeasure]; [DefaultMeasure] if empty.
	Measure string
	// ValidationPaths hold other topics, on which the model is measured and stops early.
	ValidationPaths []string
	// FoldCount cross-validates in that many folds of topics.
	FoldCount int
	// FoldsByFile cross-validates with one fold for each file.
	FoldsByFile bool
	// SkipFinalModel only cross-validates, and trains no model on all topics.
	SkipFinalModel bool
	// BuildRun asks for the held-out scores of cross-validation as a run.
	BuildRun bool
	// Encoding and Stdin are as in [learn.ReadOptions].
	Encoding string
	Stdin    io.Reader
}

func (o TrainOptions) hasFolds() bool { return o.FoldCount != 0 || o.FoldsByFile }

func (o TrainOptions) validate(fileCount int) error {
	switch {
	case o.FoldCount != 0 && (o.FoldCount < 2 || o.FoldsByFile):
		return ErrInvalidOptions.Errorf("FoldCount is %d: it must be at least 2, or 0 with FoldsByFile", o.FoldCount)
	case o.SkipFinalModel && !o.hasFolds():
		return ErrInvalidOptions.Errorf("SkipFinalModel requires FoldCount or FoldsByFile")
	case o.FoldsByFile && fileCount < 2:
		return ErrTooFewFiles.Errorf("a fold for each file needs two files or more")
	case o.hasFolds() && len(o.ValidationPaths) > 0:
		return ErrValidationWithFolds.Errorf("cross-validation validates on folds of its own")
	case o.BuildRun && !o.hasFolds():
		return ErrRunWithoutFolds.Errorf("a run holds the held-out scores of cross-validation")
	}
	return nil
}

// TrainResult is the result of [Train]. It has Training, Folds, or both.
type TrainResult struct {
	Learner learn.Learner
	Measure learn.Measure
	// Validation is nil without [TrainOptions.ValidationPaths].
	Data, Validation *learn.Data
	// Training has the model of all topics.
	Training *learn.Training
	Folds    *learn.CrossValidation
	// Run is nil without [TrainOptions.BuildRun].
	Run      *Run
	Warnings []diag.Warning
}

// StopsEarly reports whether the learner chooses its number of trees on validation topics.
func (r *TrainResult) StopsEarly() bool {
	trees, ok := r.Learner.(learn.LambdaMART)
	return ok && trees.Patience > 0
}

// Train learns to rank from the LETOR files and directories at paths.
func Train(ctx context.Context, paths []string, opts TrainOptions) (*TrainResult, error) {
	result, err := readTrainingInput(ctx, expandDirectories(paths), opts)
	if err != nil {
		return nil, err
	}
	finalLearner := result.Learner
	if opts.hasFolds() {
		if err := result.crossValidate(opts); err != nil {
			return nil, err
		}
		finalLearner = result.Folds.Final
	}
	if !opts.SkipFinalModel {
		result.Training, err = learn.Train(finalLearner, result.Data, result.Validation, result.Measure)
		if err != nil {
			return nil, err
		}
	}
	result.Warnings = append(input.DescribeSkipped(slices.Concat(paths, opts.ValidationPaths)...), result.listWarnings(opts)...)
	return result, nil
}

// readTrainingInput validates opts, and returns a result with the learner, the measure and the rows.
func readTrainingInput(ctx context.Context, files []string, opts TrainOptions) (*TrainResult, error) {
	learner, learnerErr := learn.ParseLearner(cmp.Or(opts.Learner, "svm"))
	measure, measureErr := learn.ParseMeasure(cmp.Or(opts.Measure, DefaultMeasure))
	if err := cmp.Or(learnerErr, measureErr); err != nil {
		return nil, ErrInvalidOptions.Errorf("%w", err)
	}
	if err := opts.validate(len(files)); err != nil {
		return nil, err
	}
	readOptions := learn.ReadOptions{Encoding: opts.Encoding, Stdin: opts.Stdin}
	data, err := learn.Read(ctx, files, readOptions)
	if err != nil {
		return nil, err
	}
	if opts.Learner == "" {
		learner = learn.LearnerFor(data)
	}
	result := &TrainResult{Learner: learner, Measure: measure, Data: data}
	if len(opts.ValidationPaths) == 0 {
		return result, nil
	}
	result.Validation, err = learn.Read(ctx, expandDirectories(opts.ValidationPaths), readOptions)
	if err != nil {
		return nil, err
	}
	return result, data.CheckDisjoint(result.Validation)
}

func (r *TrainResult) crossValidate(opts TrainOptions) (err error) {
	// Rows that cannot make a run are refused before the training time is spent.
	if opts.BuildRun {
		r.Run, err = newRun(r.Data, r.Learner.String())
		if err != nil {
			return err
		}
	}
	folds := r.Data.ByFile()
	if !opts.FoldsByFile {
		folds, err = r.Data.Deal(opts.FoldCount)
		if err != nil {
			return err
		}
	}
	r.Folds, err = learn.CrossValidate(r.Learner, r.Data, folds, r.Measure)
	if err != nil {
		return err
	}
	if opts.BuildRun {
		r.Run.scores = r.Folds.Scores
	}
	return nil
}

func (r *TrainResult) listWarnings(opts TrainOptions) (warnings []diag.Warning) {
	if _, isSVM := r.Learner.(learn.SVM); isSVM && opts.Learner == "" {
		warnings = append(warnings, WarnDefaultLearner.Warnf("With under %s the learner is svm.", words.Count(learn.ManyTopics, "topic")))
	}
	if count := countTopicsWithoutRelevantRows(r.Data); count > 0 {
		warnings = append(warnings, diag.Method.Warnf("No row is relevant in %s of %s. Such a topic counts as 0.", words.Thousands(count), words.Count(len(r.Data.Topics), "topic")))
	}
	if r.Validation == nil || !r.StopsEarly() {
		return warnings
	}
	if limit := r.Learner.(learn.LambdaMART).Trees; 10*len(r.Training.Model.Trees) > 9*limit {
		warnings = append(warnings, WarnTreeLimit.Warnf("The measure was still rising near the last tree.").Suggest(fmt.Sprintf("lambdamart(trees=%d)", 10*limit)))
	}
	return warnings
}

func countTopicsWithoutRelevantRows(data *learn.Data) (count int) {
	for _, topic := range data.Topics {
		if !slices.ContainsFunc(data.Labels[topic.Start:topic.End], func(label float64) bool { return label > 0 }) {
			count++
		}
	}
	return count
}
