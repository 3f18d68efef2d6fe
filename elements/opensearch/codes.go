package opensearch

import "github.com/xrel/xrel/internal/diag"

// The codes of the package's errors and warnings.
const (
	// ErrNotLive is a name under which no index is live. Its suggestion is the name.
	ErrNotLive diag.Code = "opensearch-not-live"
	// ErrInvalidLoadOptions is a number in [LoadOptions] that is out of range.
	ErrInvalidLoadOptions diag.Code = "opensearch-invalid-load-options"
	// ErrNoEdition is a load in parts without [LoadOptions.Edition].
	ErrNoEdition diag.Code = "opensearch-no-edition"
	// ErrEditionConflict is a [LoadOptions.Edition] that is in use for other documents or options.
	ErrEditionConflict diag.Code = "opensearch-edition-conflict"

	// WarnEditionReplaced names the edition that a load replaced.
	WarnEditionReplaced diag.Code = "opensearch-edition-replaced"
	// WarnEditionsKept names older editions that hold the only copy of a document.
	WarnEditionsKept diag.Code = "opensearch-editions-kept"
)
