package check

import (
	"github.com/xrel/xrel/internal/diag"
)

// The codes of errors and warnings that an option resolves.
const (
	// ErrNoZeroGrade is the code for a scale without a grade for not relevant.
	ErrNoZeroGrade diag.Code = "rules-need-zero-grade"
	// WarnNoDocuments is the code for a check without [Options].Documents.
	WarnNoDocuments diag.Code = "rules-need-documents"
	// WarnUsersExcluded counts the judgments that [Options].Users would check.
	WarnUsersExcluded diag.Code = "users-not-checked"
)
