package features

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/xrel/xrel/elements/learn"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/internal/spec"
)

// QueryKind says whether some queries are NEXI. Its scores have another range than those of keywords.
type QueryKind string

// The kinds of queries.
const (
	KeywordQueries QueryKind = ""
	NEXIQueries    QueryKind = "nexi"
	MixedQueries   QueryKind = "mixed"
)

// checkQueryKind fails if the model has the feature "score", and was trained only on the other kind of query.
func (r *Reranker) checkQueryKind(query search.Query) error {
	switch {
	case !slices.ContainsFunc(r.Features, isScoreFeature):
		return nil
	case r.Sample.Queries == NEXIQueries && !query.IsNEXI() && len(query.Clauses) > 0:
		return fmt.Errorf("%w: its feature score was trained on NEXI queries, and this is a keyword query", ErrMisfit)
	case r.Sample.Queries == KeywordQueries && query.IsNEXI():
		return fmt.Errorf("%w: its feature score was trained on keyword queries, and this is a NEXI query", ErrMisfit)
	}
	return nil
}

// CheckFirstPass fails if rows and m's training rows come from queries that were expanded
// differently, or if m has the feature "score" and their first passes score differently. It
// passes if either has no definitions.
func CheckFirstPass(m *learn.Model, rows learn.Schema) error {
	// Definitions that do not parse are another program's.
	trained, trainedErr := DefinitionOf(m)
	current, currentErr := DefinitionOf(&learn.Model{Schema: rows})
	if cmp.Or(trainedErr, currentErr) != nil || trained.Version == 0 || current.Version == 0 {
		return nil
	}
	if trained.Sample.Expand != current.Sample.Expand {
		return fmt.Errorf("it was trained on queries with the expansion %s, and these queries have the expansion %s: use the same expansion, or train again", cmp.Or(trained.Sample.Expand, "none"), cmp.Or(current.Sample.Expand, "none"))
	}
	if trained.Sample.Proximity != current.Sample.Proximity {
		return fmt.Errorf("it was trained with the proximity model %s, and these queries have the proximity model %s: use the same one, or train again", cmp.Or(trained.Sample.Proximity, "none"), cmp.Or(current.Sample.Proximity, "none"))
	}
	if !slices.ContainsFunc(m.Names, isScoreFeature) {
		return nil
	}
	expected, actual := trained.Sample.formatScoring(), current.Sample.formatScoring()
	if expected != actual {
		return fmt.Errorf("its feature score is that of the first pass %s, and this first pass is %s: use the same first pass, or train again", expected, actual)
	}
	return nil
}

func isScoreFeature(name string) bool {
	s, err := spec.Parse(name)
	return err == nil && s.Name == "score"
}

// formatScoring returns the settings that decide the scores of the first pass, in a canonical form.
func (s Sampling) formatScoring() string {
	text := s.Model
	if model, err := search.ParseModel(s.Model); err == nil {
		text = model.String()
	}
	if len(s.Fields) > 0 {
		text += fmt.Sprint(" on the fields ", slices.Sorted(slices.Values(s.Fields)))
	}
	if s.DocumentWeight != 0 {
		text += fmt.Sprint(" with document-weight ", s.DocumentWeight)
	}
	if s.Vague {
		text += " with vague targets"
	}
	return text
}
