package store

import "github.com/xrel/xrel/internal/diag"

const (
	// ErrNoStudy is the code for a path at which no study exists.
	ErrNoStudy diag.Code = "store.no-study"
	// ErrUnsupportedScale is the code for a scale that the stored format cannot represent.
	ErrUnsupportedScale diag.Code = "store.unsupported-scale"
	// ErrDrift is the code for a document whose text differs from the text that was judged.
	ErrDrift diag.Code = "store.drift"
)
