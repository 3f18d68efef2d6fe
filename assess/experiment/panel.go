package experiment

import (
	"errors"
	"slices"

	"github.com/xrel/xrel/assess"
)

// Panel names the assessors whose grades make one set of judgments. It applies to any set
// with those assessors, such as the judgments of one topic of a study.
type Panel struct {
	Name string
	// Assessors are exact names, not patterns.
	Assessors []string
}

// SelectPanel returns the assessors of set that any of the patterns matches by name, role or
// glob. The panel is named after the first pattern. Each pattern must match an assessor.
func SelectPanel(set *assess.Set, patterns ...string) (Panel, error) {
	if len(patterns) == 0 {
		return Panel{}, errors.New("no assessor is named")
	}
	panel := Panel{Name: patterns[0]}
	for _, pattern := range patterns {
		isSelected, err := set.Select(pattern)
		if err != nil {
			return Panel{}, err
		}
		panel = panel.addAssessors(set, isSelected)
	}
	return panel, nil
}

// FilterJudgments returns the judgments that the panel's assessors have in set.
func (p Panel) FilterJudgments(set *assess.Set) *assess.Set {
	isMember := make(map[string]bool, len(p.Assessors))
	for _, name := range p.Assessors {
		isMember[name] = true
	}
	isSelected := make([]bool, len(set.Assessors()))
	for i, assessor := range set.Assessors() {
		isSelected[i] = isMember[assessor.Name]
	}
	return set.Subset(isSelected)
}

// BuildSets returns the judgments of each panel that has a grade in set.
func BuildSets(set *assess.Set, panels []Panel) (sets []NamedSet) {
	for _, panel := range panels {
		if subset := panel.FilterJudgments(set); hasGrades(subset) {
			sets = append(sets, NamedSet{panel.Name, subset})
		}
	}
	return sets
}

func hasGrades(set *assess.Set) bool {
	for row := range assess.Row(set.Len()) {
		if set.Grade(row) >= 0 {
			return true
		}
	}
	return false
}

// addAssessors returns p with the selected assessors of set. Its Assessors are sorted and distinct.
func (p Panel) addAssessors(set *assess.Set, isSelected []bool) Panel {
	names := slices.Clone(p.Assessors)
	for i, assessor := range set.Assessors() {
		if isSelected[i] {
			names = append(names, assessor.Name)
		}
	}
	slices.Sort(names)
	return Panel{p.Name, slices.Compact(names)}
}

func (p Panel) addAdjudicators(set *assess.Set) Panel { return p.addAssessors(set, set.Adjudicators()) }

func listAssessorPanels(set *assess.Set) (panels []Panel) {
	for _, assessor := range set.Assessors() {
		panels = append(panels, Panel{assessor.Name, []string{assessor.Name}})
	}
	return panels
}

func listRolePanels(set *assess.Set) (panels []Panel) {
	for _, role := range set.Roles() {
		panels = append(panels, Panel{Name: role}.addAssessors(set, set.WithRole(role)))
	}
	return panels
}
