package study

import (
	"cmp"
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/agree"
)

// analyzeAgreement returns nil for a single assessor, unless Analyses names the analysis.
func (b *builder) analyzeAgreement(s scope) (*agree.Study, error) {
	direct := b.Agreement.SelectAssessorGrades(s.set)
	if len(direct.Assessors()) < 2 && len(b.Analyses) == 0 {
		return nil, nil
	}
	opts := b.Agreement
	opts.Reference = s.reference
	if s.set != b.set {
		// The reference may have judged none of this scope, or all of it alone.
		isReference, _ := direct.Select(cmp.Or(s.reference, assess.RoleUser))
		if !slices.Contains(isReference, true) || !slices.Contains(isReference, false) {
			opts.Reference, opts.UnlistedZero = "", false
		}
	}
	versus, err := b.Load.ResolveMappings(s.set.Scale(), b.Versus)
	if err != nil {
		return nil, err
	}
	opts.Versus, opts.Documents = slices.Concat(opts.Versus, versus), b.Load.Read.Documents
	return agree.New(s.set, opts)
}
