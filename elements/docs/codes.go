package docs

import "github.com/xrel/xrel/internal/diag"

// The codes of the package's errors.
const (
	// ErrMemoryLimit is a collection that is larger than [MaxHeld], and so needs an index.
	ErrMemoryLimit diag.Code = "docs-memory-limit"
	// ErrDuplicateID is two documents with one id. [Collection.ID] or [Collection.PathIDs] may resolve it.
	ErrDuplicateID diag.Code = "docs-duplicate-id"
	// ErrInvalidXPath is an expression that cannot be compiled or evaluated.
	ErrInvalidXPath diag.Code = "docs-invalid-xpath"
	// ErrNoID is a document whose id was not found. [Collection.ID] says where it is.
	ErrNoID diag.Code = "docs-no-id"
	// ErrUnsplitRecords is a file that is too large for one document, or has several roots.
	// [Collection.Record] splits it.
	ErrUnsplitRecords diag.Code = "docs-unsplit-records"
	// ErrAmbiguousFormat is a file or directory with two readings. It suggests a
	// [Collection.Format] for each.
	ErrAmbiguousFormat diag.Code = "docs-ambiguous-format"
	// ErrUnknownFormat is a file without the signature of any format. [Collection.Format] names one.
	ErrUnknownFormat diag.Code = "docs-unknown-format"
	// WarnSkippedFormat lists skipped files, of which the suggested [Collection.Format] reads some.
	WarnSkippedFormat diag.Code = "docs-skipped-format"
)
