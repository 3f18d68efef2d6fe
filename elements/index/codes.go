package index

import (
	"errors"

	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/internal/diag"
)

// The codes of the package's errors.
const (
	// ErrNoIndex is a directory without an index. Its suggestion is the directory.
	ErrNoIndex diag.Code = "index-no-index"
	// ErrOlderFormat and ErrNewerFormat are an index whose format version cannot be read.
	ErrOlderFormat diag.Code = "index-older-format"
	ErrNewerFormat diag.Code = "index-newer-format"
	// ErrCannotUpgrade is an index of an older format whose upgrade cannot be written anywhere.
	ErrCannotUpgrade diag.Code = "index-cannot-upgrade"
	// ErrInvalidFields is a list that [ParseFields] cannot read.
	ErrInvalidFields diag.Code = "index-invalid-fields"
	// ErrStoredIDs is an option for records or ids on a collection of indexes.
	ErrStoredIDs diag.Code = "index-stored-ids"
	// ErrCannotKeepPrevious is a replaced index that must be kept, and cannot be.
	ErrCannotKeepPrevious diag.Code = "index-cannot-keep-previous"
)

// The codes of the package's warnings.
const (
	// WarnPreviousKept names the directory of a replaced index.
	WarnPreviousKept diag.Code = "index-previous-kept"
	// WarnUpgraded is an index of an older format that was replaced with its upgrade.
	WarnUpgraded diag.Code = "index-upgraded"
	// WarnTemporaryUpgrade is one that could not be replaced. Its suggestion is the directory.
	WarnTemporaryUpgrade diag.Code = "index-temporary-upgrade"
	// WarnUnsplitRecords is a document that resembles a file of records. Its suggestion is their tag.
	WarnUnsplitRecords diag.Code = "index-unsplit-records"
	// WarnSkippedNoID and WarnSkippedRecords are documents that were skipped for a [docs.ErrNoID]
	// or a [docs.ErrUnsplitRecords].
	WarnSkippedNoID    diag.Code = "index-skipped-no-id"
	WarnSkippedRecords diag.Code = "index-skipped-records"
)

// MalformedError is a document that cannot be read. [BuildOptions.SkipMalformed] skips it.
type MalformedError struct{ Err error }

func (e *MalformedError) Error() string { return e.Err.Error() }

func (e *MalformedError) Unwrap() error { return e.Err }

func warnOfSkippedDocument(cause error) diag.Warning {
	code := diag.Excluded
	switch {
	case errors.Is(cause, docs.ErrNoID):
		code = WarnSkippedNoID
	case errors.Is(cause, docs.ErrUnsplitRecords):
		code = WarnSkippedRecords
	}
	return code.Warnf("Excluded: %v", cause)
}

func warnOfUnsplitRecords(file, tag string) diag.Warning {
	return WarnUnsplitRecords.Warnf("%s was indexed as one document, though each of its <%s> may be one.", file, tag).Suggest(tag)
}
