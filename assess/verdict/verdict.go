// Package verdict compares model judges with people. It has the alternative annotator test of
// Calderon, Reichart and Dror (2025), each model's agreement with people beside theirs with
// each other, paired tests between models, and bias by grade, by text length and by run.
//
// A model is an assessor with the role [assess.RoleModel], and every other assessor is a person.
package verdict

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/agree"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/parallel"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/scales"
)

// The codes of errors and warnings that an option resolves.
const (
	// ErrInvalidEpsilon is the code for an [Options].Epsilon that is out of range.
	ErrInvalidEpsilon diag.Code = "invalid-epsilon"
	// ErrRolesRequired is the code for judgments that lack models or people.
	ErrRolesRequired diag.Code = "model-roles-required"
)

const (
	// DefaultEpsilon is the strictest of the three values that the alt-test's authors suggest.
	DefaultEpsilon = 0.1
	// MaxSuggestedEpsilon is the greatest of those values.
	MaxSuggestedEpsilon = 0.2
	// Alpha is the significance level of all tests.
	Alpha = 0.05
)

// Options configures an [Analysis]. The zero value has the defaults.
type Options struct {
	// Epsilon is the alt-test's allowance for a model's lower cost; [DefaultEpsilon] if nil.
	Epsilon *float64
}

// ParseEpsilon reads a value for [Options].Epsilon. [Options.Validate] checks its range.
func ParseEpsilon(text string) (*float64, error) {
	value, ok := scales.Number(text)
	if !ok {
		return nil, errors.New("use a number such as 0.15")
	}
	return &value, nil
}

// Validate checks the options that do not depend on the judgments.
func (o Options) Validate() error {
	if o.Epsilon != nil && !(*o.Epsilon >= 0 && *o.Epsilon < 1) {
		return ErrInvalidEpsilon.Errorf("epsilon is %g, expected a number from 0 to below 1", *o.Epsilon)
	}
	return nil
}

// CheckRoles returns an error if Epsilon is set and the alt-test does not apply to set.
func (o Options) CheckRoles(set *assess.Set) error {
	if o.Epsilon == nil {
		return nil
	}
	return RequireRoles(set)
}

// RequireRoles returns an [ErrRolesRequired] unless [IsApplicable] is true.
func RequireRoles(set *assess.Set) error {
	if IsApplicable(set) {
		return nil
	}
	return ErrRolesRequired.Errorf("a comparison of models with people needs assessors with the role %s and others, and the roles are %s", assess.RoleModel, words.List(set.Roles()))
}

// IsApplicable reports whether set has both a model and a person.
func IsApplicable(set *assess.Set) bool {
	isModel := set.WithRole(assess.RoleModel)
	return slices.Contains(isModel, true) && slices.Contains(isModel, false)
}

// Analysis compares the models of a set with its people. Results are computed on first use, and
// list the models in the order of the set. It is safe for concurrent use.
type Analysis struct {
	// Warnings says what was excluded, and what limits the results.
	Warnings []diag.Warning

	set       *assess.Set
	opts      Options
	agreement agree.Options
	// lengths has the text length of each item of the grade table, or 0. It is nil if none is known.
	lengths []int

	getGrades        func() *gradeTable
	getReplacements  func() []Replacement
	agreementGetters map[agree.Name]func() []Agreement
	getComparisons   func() []Comparison
	getBiases        func() []Bias
	getGradeBiases   func() [][]GradeBias
	getLengthBiases  func() []LengthBias
}

// New prepares the analysis of set. It returns nil unless [IsApplicable] is true. study is the
// agreement study of the same set: its options give the origins that count, the reading of
// unlisted items, the unit of the errors and the documents.
func New(ctx context.Context, set *assess.Set, study *agree.Study, opts Options) (*Analysis, error) {
	if err := opts.Validate(); err != nil || !IsApplicable(set) {
		return nil, err
	}
	a := &Analysis{set: study.Options().MarkConsensus(set), opts: opts, agreement: study.Options()}
	a.getGrades = sync.OnceValue(func() *gradeTable { return newGradeTable(a.set, a.agreement) })
	a.getReplacements = memoizeByModel(a, a.testReplacement)
	a.agreementGetters = map[agree.Name]func() []Agreement{}
	for _, name := range a.ListCoefficients() {
		a.agreementGetters[name] = memoizeByModel(a, func(model modelGrades) Agreement { return a.measureAgreement(name, model) })
	}
	a.getBiases = memoizeByModel(a, a.measureBias)
	a.getGradeBiases = memoizeByModel(a, a.computeGradeBiases)
	a.getLengthBiases = memoizeByModel(a, a.measureLengthBias)
	a.getComparisons = sync.OnceValue(a.compareModels)
	if a.GetEpsilon() > MaxSuggestedEpsilon {
		a.Warnings = append(a.Warnings, diag.Caveat.Warnf("Epsilon is %g, and the alt-test's authors suggest at most %g. A greater value lets a worse model pass.", a.GetEpsilon(), MaxSuggestedEpsilon))
	}
	if err := a.readLengths(ctx); err != nil {
		return nil, err
	}
	return a, nil
}

// memoizeByModel returns a function that calls compute once for each model, on all cores.
func memoizeByModel[T any](a *Analysis, compute func(modelGrades) T) func() []T {
	return sync.OnceValue(func() []T {
		models := a.getGrades().models
		results := make([]T, len(models))
		parallel.For(len(models), func(index int) { results[index] = compute(models[index]) })
		return results
	})
}

// GetSet returns the judgments of the people and the models.
func (a *Analysis) GetSet() *assess.Set { return a.set }

// GetEpsilon returns the alt-test's epsilon.
func (a *Analysis) GetEpsilon() float64 {
	if a.opts.Epsilon == nil {
		return DefaultEpsilon
	}
	return *a.opts.Epsilon
}

// HasDefaultEpsilon reports whether [Options].Epsilon is nil.
func (a *Analysis) HasDefaultEpsilon() bool { return a.opts.Epsilon == nil }

// IsClustered reports whether errors treat topics, and not items, as independent.
func (a *Analysis) IsClustered() bool { return a.getGrades().isClustered }

// Scoring is how the alt-test scores a grade against other people's grades.
type Scoring string

const (
	// Accuracy is the share of equal grades. Nominal scales use it, including the five-point scale.
	Accuracy Scoring = "accuracy"
	// NegativeRMSE is the negative root mean squared distance. Ordered and continuous scales
	// use it on the grades' values, and E/S on the plane of exhaustivity and specificity.
	NegativeRMSE Scoring = "negative_rmse"
)

// GetScoring returns the scoring for the set's scale. With two grades, both give the same results.
func (a *Analysis) GetScoring() Scoring {
	scale := a.set.Scale()
	if scale.Level() == scales.Nominal || scale.Level() == scales.Ordinal && scale.Len() <= 2 {
		return Accuracy
	}
	return NegativeRMSE
}
