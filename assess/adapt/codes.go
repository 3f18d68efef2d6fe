package adapt

import "github.com/xrel/xrel/internal/diag"

// The codes of errors.
const (
	// ErrInvalidCost is an [Options.Cost] out of range.
	ErrInvalidCost diag.Code = "adapt-invalid-cost"
	// ErrMissingLogs says that the stored weights were learned from a log that is not given.
	// [Options.Replace] discards what was learned from it.
	ErrMissingLogs diag.Code = "adapt-missing-logs"
	// ErrNoPreferences says that the logs imply no preference.
	ErrNoPreferences diag.Code = "adapt-no-preferences"
)
