package tables

import (
	"fmt"

	"github.com/xrel/xrel/elements/facets"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/overlap"
)

// IndexFinding gives the size of an index. UnitCount counts the elements that a search ranks.
type IndexFinding struct{ DocumentCount, ElementCount, UnitCount int }

func newIndexFinding(s index.Summary) IndexFinding {
	return IndexFinding{DocumentCount: s.Documents, ElementCount: s.Elements, UnitCount: s.Units}
}

func (f IndexFinding) String() string { return "Indexed " + f.formatSize() }

func (f IndexFinding) formatSize() string {
	return fmt.Sprintf("%s with %s, of which a search ranks %s.", words.Count(f.DocumentCount, "document"), words.Count(f.ElementCount, "element"), words.Thousands(f.UnitCount))
}

// SearchFinding counts the results of a search, or its groups if GroupBy names a field.
type SearchFinding struct {
	ResultCount, TopicCount int
	// Model includes the reranker, if there is one.
	Model, Task string
	GroupBy     string
	Voting      facets.Voting
}

func (f SearchFinding) String() string {
	count, method := words.Count(f.ResultCount, "result"), f.Model+", "+f.Task
	if f.GroupBy != "" {
		count, method = words.Count(f.ResultCount, "group"), fmt.Sprintf("%s, by %s with %s", method, f.GroupBy, f.Voting)
	}
	if f.TopicCount > 1 {
		count += " for " + words.Count(f.TopicCount, "topic")
	}
	return fmt.Sprintf("%s (%s).", count, method)
}

// RunOverlapFinding gives the set-based overlap of a run's results.
type RunOverlapFinding struct {
	Run   string
	Count overlap.Count
}

func (f RunOverlapFinding) String() string {
	return fmt.Sprintf("Overlap in %s: %s (%s of %s inside another).",
		f.Run, percent(f.Count.Contained, f.Count.Elements), words.Thousands(f.Count.Contained), words.Count(f.Count.Elements, "result"))
}

// FeaturesFinding gives the size of a feature file.
type FeaturesFinding struct{ RowCount, FeatureCount, TopicCount, RelevantCount int }

func (f FeaturesFinding) String() string {
	return fmt.Sprintf("%s of %s for %s; %s relevant.",
		words.Count(f.RowCount, "row"), words.Count(f.FeatureCount, "feature"), words.Count(f.TopicCount, "topic"), words.Thousands(f.RelevantCount))
}

// MatchesFinding counts the matches of some contexts.
type MatchesFinding struct{ MatchCount, ContextCount int }

func (f MatchesFinding) String() string {
	return fmt.Sprintf("%s for %s. A score runs from 0 (no match) through 1 (average) to 2 (perfect).", formatMatchCount(f.MatchCount), words.Count(f.ContextCount, "context"))
}

// ContextMatchesFinding counts the matches of one context.
type ContextMatchesFinding struct {
	Context    string
	MatchCount int
}

func (f ContextMatchesFinding) String() string {
	return fmt.Sprintf("Context %s: %s.", f.Context, formatMatchCount(f.MatchCount))
}

func formatMatchCount(count int) string {
	if count == 1 {
		return "1 match"
	}
	return words.Thousands(count) + " matches"
}
