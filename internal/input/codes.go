package input

import "github.com/xrel/xrel/internal/diag"

// The codes of errors and warnings that an option resolves.
const (
	// ErrNULBytes is the code for a file with NUL bytes.
	ErrNULBytes diag.Code = "nul-bytes"
	// ErrNotUTF8 is the code for a file that is not UTF-8 and has no declared encoding.
	ErrNotUTF8 diag.Code = "not-utf8"
)
