package feedback

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/xrel/xrel/internal/spec"
	"github.com/xrel/xrel/internal/words"
)

// Method names a way to select and weight expansion terms.
type Method string

// The methods.
const (
	// RM3 interpolates the query with a relevance model (Lavrenko and Croft, 2001; Abdul-Jaleel
	// et al., 2004).
	RM3 Method = "rm3"
	// Bo1 weights terms by their divergence from a Bose-Einstein distribution (Amati, 2003).
	Bo1 Method = "bo1"
	// None leaves queries unchanged. Unlike the empty Method, it overrides a feature file.
	None Method = "none"
)

// The upper limits of the parameters.
const (
	MaxDocuments = 1000
	MaxTerms     = 1000
	MaxBeta      = 1000
)

// Options are a method with its parameters. Start from [GetDefaults] or [ParseOptions]. The zero
// value does not expand queries.
type Options struct {
	Method Method
	// DocumentCount is the number of top results that are assumed to be relevant.
	DocumentCount int
	// TermCount is the number of terms that are selected. They may be terms of the query.
	TermCount int
	// QueryWeight is RM3's share of the original query, from 0 to 1.
	QueryWeight float64
	// MaxUnitShare makes RM3 skip a term that more than this share of the ranked units hold.
	MaxUnitShare float64
	// Beta is the weight of Bo1's best term. If it is 0, Bo1's parameter-free normalisation applies.
	Beta float64
}

// GetDefaults returns Anserini's defaults for [RM3], and Terrier's for [Bo1].
func GetDefaults(method Method) Options {
	switch method {
	case RM3:
		return Options{Method: RM3, DocumentCount: 10, TermCount: 10, QueryWeight: 0.5, MaxUnitShare: 0.1}
	case Bo1:
		return Options{Method: Bo1, DocumentCount: 3, TermCount: 10}
	}
	return Options{Method: method}
}

// ParseOptions parses a method such as "bo1", "rm3(docs=10,terms=10,weight=0.5)" or "none".
func ParseOptions(text string) (Options, error) {
	s, err := spec.Parse(text)
	if err != nil {
		return Options{}, ErrInvalidOptions.Errorf("%w", err)
	}
	opts := GetDefaults(Method(strings.ToLower(s.Name)))
	if s.At != "" || opts.Method != None && !opts.IsEnabled() {
		return Options{}, newUnknownMethodError(text)
	}
	if opts.IsEnabled() {
		opts.DocumentCount = parseCount(s, "docs", opts.DocumentCount, MaxDocuments)
		opts.TermCount = parseCount(s, "terms", opts.TermCount, MaxTerms)
	}
	switch opts.Method {
	case RM3:
		opts.QueryWeight = s.Number("weight", opts.QueryWeight, 0, 1)
		opts.MaxUnitShare = s.Number("maxdf", opts.MaxUnitShare, 0, 1)
	case Bo1:
		opts.Beta = s.Number("beta", opts.Beta, 0, MaxBeta)
	}
	if err := s.Err(); err != nil {
		return Options{}, ErrInvalidOptions.Errorf("%w", err)
	}
	return opts, nil
}

func parseCount(s *spec.Spec, key string, defaultCount, maxCount int) int {
	count := s.Number(key, float64(defaultCount), 1, float64(maxCount))
	if count != math.Trunc(count) {
		s.Failf("%s must be an integer from 1 to %d", key, maxCount)
	}
	return int(count)
}

func newUnknownMethodError(text string) error {
	return ErrInvalidOptions.Errorf("unknown expansion method %s: use rm3, bo1 or none", words.Quote(text))
}

// IsEnabled reports whether the method expands queries.
func (o Options) IsEnabled() bool { return o.Method == RM3 || o.Method == Bo1 }

// Validate returns an [ErrInvalidOptions] for an unknown method or a parameter that is out of range.
func (o Options) Validate() error {
	_, err := ParseOptions(o.String())
	return err
}

// String returns the text that [ParseOptions] parses to o. It omits default parameters, so equal
// options have equal texts.
func (o Options) String() string {
	if !o.IsEnabled() {
		return string(cmp.Or(o.Method, None))
	}
	defaults := GetDefaults(o.Method)
	var parameters []string
	appendParameter := func(key string, value, defaultValue float64) {
		if value != defaultValue {
			parameters = append(parameters, fmt.Sprintf("%s=%g", key, value))
		}
	}
	appendParameter("docs", float64(o.DocumentCount), float64(defaults.DocumentCount))
	appendParameter("terms", float64(o.TermCount), float64(defaults.TermCount))
	appendParameter("weight", o.QueryWeight, defaults.QueryWeight)
	appendParameter("maxdf", o.MaxUnitShare, defaults.MaxUnitShare)
	appendParameter("beta", o.Beta, defaults.Beta)
	if len(parameters) == 0 {
		return string(o.Method)
	}
	return string(o.Method) + "(" + strings.Join(parameters, ",") + ")"
}
