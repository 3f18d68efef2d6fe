package highlights

import (
	"context"
	"maps"
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/group"
	"github.com/xrel/xrel/overlap"
)

// MergeRule says how many of those who judged a document must have marked a character.
type MergeRule uint8

// The rules.
const (
	// Majority requires more than half. If no character has that, although most marked
	// something, it takes those that the most marked.
	Majority MergeRule = iota
	// Intersection requires all.
	Intersection
	// Union requires one.
	Union
)

var mergeRuleNotes = [...]string{
	Majority:     "Highlights were merged by majority: a character counts if more than half of those who judged its document marked it.",
	Intersection: "Highlights were merged by minimum: a character counts if all who judged its document marked it.",
	Union:        "Highlights were merged by maximum: a character counts if anyone marked it.",
}

// AddMerged adds to b, as the highlights of assessor, the characters
// that rule selects. Its entry point is the median of the assessors'.
// Adjudicated highlights take the place of all others in their document.
func AddMerged(ctx context.Context, b *assess.Builder, set *assess.Set, assessor assess.Assessor, rule MergeRule) error {
	all, err := Of(ctx, set, nil)
	if err != nil {
		return err
	}
	var merged []Marked
	for marks := range group.Runs(all, func(a, b Marked) bool { return a.Topic == b.Topic && a.Document == b.Document }) {
		merged = append(merged, mergeMarks(marks, rule))
	}
	b.Warn(diag.Method, "%s", mergeRuleNotes[rule])
	for i := range merged {
		r := merged[i].record(set)
		r.Assessor, r.Role, r.Origin = assessor.Name, assessor.Role, assess.Consensus
		if err := add(b, &merged[i], r, passagesOf); err != nil {
			return err
		}
	}
	return nil
}

func mergeMarks(marks []Marked, rule MergeRule) Marked {
	if adjudicated := slices.DeleteFunc(slices.Clone(marks), func(m Marked) bool { return !m.Adjudicated }); len(adjudicated) == 1 {
		return adjudicated[0]
	} else if len(adjudicated) > 1 {
		marks, rule = adjudicated, Majority
	}
	merged := Marked{Topic: marks[0].Topic, Document: marks[0].Document}
	steps := map[int]int{}
	var entries []int
	marking := 0
	for _, m := range marks {
		marking += min(1, len(m.Spans))
		for _, span := range m.Spans {
			steps[span.Start]++
			steps[span.End]--
		}
		if merged.Characters = max(merged.Characters, m.Characters); m.HasEntryPoint {
			entries = append(entries, m.EntryPoint)
		}
	}
	offsets, depth, deepest := slices.Sorted(maps.Keys(steps)), 0, 0
	for _, offset := range offsets {
		depth += steps[offset]
		deepest = max(deepest, depth)
	}
	needed := len(marks)/2 + 1
	switch {
	case rule == Intersection:
		needed = len(marks)
	case rule == Union:
		needed = 1
	case marking >= needed:
		needed = min(needed, deepest)
	}
	for i, offset := range offsets {
		if depth += steps[offset]; depth >= needed {
			merged.Spans.Add(overlap.Interval{Start: offset, End: offsets[i+1]})
		}
	}
	if slices.Sort(entries); len(entries) > 0 && len(merged.Spans) > 0 {
		merged.EntryPoint, merged.HasEntryPoint = entries[(len(entries)-1)/2], true
	}
	return merged
}
