package ltr

import "github.com/xrel/xrel/internal/diag"

// The codes of errors for invalid options.
const (
	// ErrInvalidOptions is a learner or a measure that does not parse, or options that ask for no result.
	ErrInvalidOptions diag.Code = "ltr-invalid-options"
	// ErrTooFewFiles is [TrainOptions.FoldsByFile] with one file.
	ErrTooFewFiles diag.Code = "ltr-too-few-files"
	// ErrValidationWithFolds is [TrainOptions.ValidationPaths] with cross-validation.
	ErrValidationWithFolds diag.Code = "ltr-validation-with-folds"
	// ErrRunWithoutFolds is [TrainOptions.BuildRun] without cross-validation.
	ErrRunWithoutFolds diag.Code = "ltr-run-without-folds"
)

// The codes of errors for a LightGBM model that needs [PredictOptions.TrainingInput].
const (
	// ErrAmbiguousColumns is rows that fit either training input.
	ErrAmbiguousColumns diag.Code = "ltr-ambiguous-columns"
	// ErrArrayColumns is rows that fit only a model that was trained on an array.
	ErrArrayColumns diag.Code = "ltr-array-columns"
)

// The codes of warnings.
const (
	// WarnDefaultLearner says that the SVM was chosen because there are few topics.
	WarnDefaultLearner diag.Code = "ltr-default-learner"
	// WarnTreeLimit says that more trees may improve the model. The suggestion is a learner.
	WarnTreeLimit diag.Code = "ltr-tree-limit"
)
