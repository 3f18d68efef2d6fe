package tables

import (
	"fmt"

	"github.com/xrel/xrel/internal/words"
)

// CrossValidationFinding gives a learner's score on held-out topics.
type CrossValidationFinding struct {
	Measure   string
	Value     float64
	FoldCount int
}

func (f CrossValidationFinding) String() string {
	return fmt.Sprintf("%s is %.4f on held-out topics, over %d folds.", f.Measure, f.Value, f.FoldCount)
}

// ValidationScoreFinding gives a model's score on the validation topics.
type ValidationScoreFinding struct {
	Measure string
	Value   float64
	// HasEarlyStopping is set if those topics chose the number of trees.
	HasEarlyStopping bool
}

func (f ValidationScoreFinding) String() string {
	text := fmt.Sprintf("%s is %.4f on the validation topics.", f.Measure, f.Value)
	if f.HasEarlyStopping {
		text += " They chose the number of trees, so expect less on new topics."
	}
	return text
}

// TrainingScoreFinding gives a model's score on its training topics.
type TrainingScoreFinding struct {
	Measure string
	Value   float64
}

func (f TrainingScoreFinding) String() string {
	return fmt.Sprintf("%s is %.4f on the topics that the model learned from.", f.Measure, f.Value)
}

// WeightsFinding counts learned term weights, and the evidence for them. ResultCount counts
// the results that have a weight.
type WeightsFinding struct{ PreferenceCount, SearchCount, RaisedCount, LoweredCount, ResultCount int }

func (f WeightsFinding) String() string {
	if f.ResultCount == 0 {
		return "There are no learned weights."
	}
	searches := words.Thousands(f.SearchCount) + " searches"
	if f.SearchCount == 1 {
		searches = "1 search"
	}
	return fmt.Sprintf("%s from %s raise %s and lower %s, on %s.",
		words.Count(f.PreferenceCount, "preference"), searches, words.Count(f.RaisedCount, "term"), words.Thousands(f.LoweredCount), words.Count(f.ResultCount, "result"))
}

// LatticeFinding gives the size of a concept lattice and of its context.
type LatticeFinding struct {
	ConceptCount, ObjectCount, AttributeCount int
	// EdgeCount is valid only with HasEdges.
	EdgeCount int
	HasEdges  bool
}

func (f LatticeFinding) String() string {
	size := words.Count(f.ConceptCount, "concept")
	if f.HasEdges {
		size += " and " + words.Count(f.EdgeCount, "edge")
	}
	return fmt.Sprintf("%s, from %s and %s.", size, words.Count(f.ObjectCount, "object"), words.Count(f.AttributeCount, "attribute"))
}

// QueryLatticeFinding gives the size of the lattice of a query's results. MinSupport is the
// least number of results in a concept.
type QueryLatticeFinding struct{ ConceptCount, ResultCount, TermCount, MinSupport int }

func (f QueryLatticeFinding) String() string {
	return fmt.Sprintf("%s from %s and %s, each with at least %s.",
		words.Count(f.ConceptCount, "concept"), words.Count(f.ResultCount, "result"), words.Count(f.TermCount, "term"), words.Count(f.MinSupport, "result"))
}

// NoResultsFinding states that a query has no results.
type NoResultsFinding struct{}

func (NoResultsFinding) String() string { return "Nothing matches the query." }

// AdaptationFinding counts the results that clicks reweighted, and those that they dropped.
type AdaptationFinding struct{ AdaptedCount, DroppedCount int }

func (f AdaptationFinding) String() string {
	return fmt.Sprintf("Clicks changed the weights of %s, and dropped %d.", words.Count(f.AdaptedCount, "result"), f.DroppedCount)
}
