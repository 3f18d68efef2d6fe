package study

import (
	"context"
	"fmt"
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/reports/tables"
)

// buildGroups reports on each group that has topics in the scope, or returns nil if none has.
// The first panel of the scope scores the runs in every group.
func (b *builder) buildGroups(ctx context.Context, s scope) (*reports.Report, error) {
	if b.Split == ByTopic {
		return nil, nil
	}
	var groups []tables.TopicGroup
	var unscoredNames []string
	for _, selection := range b.Groups {
		group, err := b.buildGroup(ctx, s, selection)
		if err != nil {
			return nil, fmt.Errorf("the group %s: %w", words.Quote(selection.Name), err)
		}
		if group == nil {
			continue
		}
		if group.Evaluation == nil && len(s.panels) > 0 && b.includes(Evaluation) {
			unscoredNames = append(unscoredNames, group.Name)
		}
		groups = append(groups, *group)
	}
	if groups == nil {
		return nil, nil
	}
	report := tables.TopicGroups(groups)
	if unscoredNames != nil {
		report.Warnings = append(report.Warnings, diag.Caveat.Warnf("The runs have no scores under %s in these groups: %s.", s.panels[0].Name, words.List(unscoredNames)))
	}
	return report, nil
}

// buildGroup returns nil if the scope has none of the group's topics.
func (b *builder) buildGroup(ctx context.Context, s scope, selection Selection) (*tables.TopicGroup, error) {
	set, err := b.selectGroup(s.set, selection.Patterns)
	if set == nil {
		return nil, err
	}
	result, err := b.buildSections(ctx, scope{set: set, panels: s.panels[:min(1, len(s.panels))], reference: s.reference, isGroup: true})
	if err != nil {
		return nil, err
	}
	return &tables.TopicGroup{Name: selection.Name, Set: set, Profile: result.profile, Agreement: result.agreement, Evaluation: result.evaluation}, nil
}

// selectGroup returns the judgments of set on the topics that patterns match, or nil if it has
// none. Each pattern must match a topic of the study, though not one of set.
func (b *builder) selectGroup(set *assess.Set, patterns []string) (*assess.Set, error) {
	group, err := b.set.OnTopics(patterns)
	if err != nil || set == b.set {
		return group, err
	}
	var items []assess.ItemID
	for index, topic := range set.Topics() {
		if slices.Contains(group.Topics(), topic) {
			items = append(items, set.Items(index)...)
		}
	}
	if items == nil {
		return nil, nil
	}
	return set.OnItems(items), nil
}
