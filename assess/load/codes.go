package load

import "github.com/xrel/xrel/internal/diag"

// The codes of errors and warnings that an option resolves.
const (
	// ErrScaleRequired is the code for a rule for grades outside the scale, without a declared scale.
	ErrScaleRequired diag.Code = "scale-required"
	// ErrInvalidTargetScale is the code for a [GradeMapping] with a table whose Target is not a scale.
	ErrInvalidTargetScale diag.Code = "invalid-target-scale"
)
