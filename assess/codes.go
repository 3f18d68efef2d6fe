package assess

import "github.com/xrel/xrel/internal/diag"

// The codes of errors and warnings that an option resolves.
const (
	// ErrRepeatedJudgment is the code for a judgment that repeats another with different extra fields.
	ErrRepeatedJudgment diag.Code = "repeated-judgment"
	// ErrDuplicateGrades is the code for two grades by one assessor for one item; see [Options.Duplicates].
	ErrDuplicateGrades diag.Code = "duplicate-grades"
	// WarnInferredScale is the code for a scale that was inferred from the grades.
	WarnInferredScale diag.Code = "inferred-scale"
	// WarnNominalScale replaces WarnInferredScale for words, which may have an order that is not known.
	WarnNominalScale diag.Code = "inferred-nominal-scale"
	// WarnUncertainScale replaces WarnInferredScale if another scale is as plausible, or a range starts at neither 0 nor 1.
	WarnUncertainScale diag.Code = "inferred-uncertain-scale"
	// ErrGradeBeyondScale is the code for a number beyond either end of the declared scale; see [Options.OutOfScale].
	ErrGradeBeyondScale diag.Code = "grade-beyond-scale"
	// ErrGradeNotOnScale is the code for any other grade that the declared scale lacks.
	ErrGradeNotOnScale diag.Code = "grade-not-on-scale"
)
