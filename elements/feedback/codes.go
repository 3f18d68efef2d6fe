package feedback

import "github.com/xrel/xrel/internal/diag"

// The codes of the package's errors.
const (
	// ErrInvalidOptions is an unknown method, or a parameter that is out of range.
	ErrInvalidOptions diag.Code = "feedback-invalid-options"
	// ErrNEXIQuery is a NEXI query, which cannot be expanded.
	ErrNEXIQuery diag.Code = "feedback-nexi-query"
	// ErrInvalidItem is a judged element or passage that its document does not have.
	ErrInvalidItem diag.Code = "feedback-invalid-item"
)
