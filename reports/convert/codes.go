package convert

import "github.com/xrel/xrel/internal/diag"

const (
	// ErrTargetMismatch is a Target of qrels or INEX for a path with the extension of a report.
	ErrTargetMismatch diag.Code = "target does not match the extension"
	// ErrAmbiguousExtension is a path that ends in .txt, without a Target of qrels or INEX.
	ErrAmbiguousExtension diag.Code = "ambiguous extension"
	// ErrFormatConflict is a Target of qrels or INEX together with the format of a table.
	ErrFormatConflict diag.Code = "target conflicts with the format"
	// ErrSeveralQrelsFiles is one file for the qrels of several assessors. Its suggestion is the target.
	ErrSeveralQrelsFiles diag.Code = "several qrels files"
	// ErrSeveralINEXFiles is one file for the INEX assessments of several topics or assessors.
	// Its suggestion is the target.
	ErrSeveralINEXFiles diag.Code = "several INEX files"
)
