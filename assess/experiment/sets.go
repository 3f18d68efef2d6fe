package experiment

import (
	"maps"
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/ids"
	"github.com/xrel/xrel/internal/words"
)

// NamedSet is a set of judgments with the name that it has in a comparison.
type NamedSet struct {
	Name string
	Set  *assess.Set
}

// ListNames returns the name of each set.
func ListNames(sets []NamedSet) (names []string) {
	for _, set := range sets {
		names = append(names, set.Name)
	}
	return names
}

// FindSharedTopics returns the topics that every set judged, and those that only some did.
// Both are in natural order. A topic has the Unicode form of the first set that judged it.
func FindSharedTopics(sets []NamedSet) (shared, unshared []string) {
	setCounts, spellings := map[string]int{}, ids.Resolver{}
	for _, set := range sets {
		for _, topic := range eval.ListJudgedTopics(set.Set) {
			topic = spellings.Resolve(topic)
			spellings.Add(topic)
			setCounts[topic]++
		}
	}
	for _, topic := range slices.SortedFunc(maps.Keys(setCounts), words.Compare) {
		if setCounts[topic] == len(sets) {
			shared = append(shared, topic)
		} else {
			unshared = append(unshared, topic)
		}
	}
	return shared, unshared
}

// SelectJudgments returns the judgments of the assessors that pattern matches by name, role
// or glob, together with those of the adjudicators. An empty pattern selects all of set.
func SelectJudgments(set *assess.Set, pattern string) (*assess.Set, error) {
	if pattern == "" {
		return set, nil
	}
	panel, err := SelectPanel(set, pattern)
	if err != nil {
		return nil, err
	}
	return panel.addAdjudicators(set).FilterJudgments(set), nil
}

// SplitUnit is what [SplitSets] makes a set for.
type SplitUnit string

// The units.
const (
	NoSplit    SplitUnit = ""
	ByAssessor SplitUnit = "assessor"
	ByRole     SplitUnit = "role"
)

// SplitSets replaces each set with one for each of its assessors or roles, and excludes the
// adjudicators. A new set is named after its assessor or role, with the prefix "NAME/" if
// there are several sets. A set with only one assessor or role keeps its name.
func SplitSets(sets []NamedSet, unit SplitUnit) []NamedSet {
	if unit == NoSplit {
		return sets
	}
	var result []NamedSet
	for _, named := range sets {
		set := excludeAdjudicators(named.Set)
		if set != named.Set {
			set.Warnings = append(set.Warnings, diag.Excluded.Warnf("Adjudicated grades were excluded, since a split by %s compares the assessors' own grades.", unit))
		}
		panels := listAssessorPanels(set)
		if unit == ByRole {
			panels = listRolePanels(set)
		}
		if len(panels) == 1 {
			result = append(result, NamedSet{named.Name, set})
			continue
		}
		for _, panel := range panels {
			if len(sets) > 1 {
				panel.Name = named.Name + "/" + panel.Name
			}
			result = append(result, NamedSet{panel.Name, panel.FilterJudgments(set)})
		}
	}
	return result
}

// excludeAdjudicators returns a copy of set without the assessors who only adjudicated. It
// returns set itself if that would exclude no assessor, or all.
func excludeAdjudicators(set *assess.Set) *assess.Set {
	isAdjudicator := set.Adjudicators()
	if !slices.Contains(isAdjudicator, true) || !slices.Contains(isAdjudicator, false) {
		return set
	}
	isKept := make([]bool, len(isAdjudicator))
	for i := range isKept {
		isKept[i] = !isAdjudicator[i]
	}
	return set.Subset(isKept)
}
