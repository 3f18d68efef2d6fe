package treceval

import "github.com/xrel/xrel/internal/diag"

// The codes of errors for judgments that trec_eval cannot read, and the package eval can.
const (
	ErrPassageQrels    diag.Code = "treceval-passage-qrels"
	ErrFractionalGrade diag.Code = "treceval-fractional-grade"
)
