package tables

import (
	"iter"
	"math"
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/profile"
	"github.com/xrel/xrel/overlap"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/scales"
)

// Overlap returns the tables "overlap", by role, and "people".
func Overlap(result *profile.Profile) *reports.Report {
	p := newProfiler(result)
	byRole := p.buildOverlapTable(p.listOverlapRows(true))
	byRole.Figures = figures(p.plotOverlap)
	r := about("Set-based overlap", p.Set())
	r.Tables = []*reports.Table{byRole, p.buildAssessorOverlapTable()}
	r.Findings, r.Method = p.listOverlapFindings, []definition{overlapDefinition}
	r.Overview = func() []*reports.Table {
		used := slices.DeleteFunc(slices.Collect(p.listOverlapRows(false)), func(row shareRow) bool {
			return row.Role == assess.All || row.count == 0 && !row.isUndefined
		})
		return []*reports.Table{p.buildOverlapTable(slices.Values(used)).Without("topic").Head(3 * briefRows)}
	}
	return r
}

// listOverlapRows yields a row for each scope and grade. Its count is the number of elements,
// and its detail the number of those inside another.
func (p profiler) listOverlapRows(byTopic bool) iter.Seq[shareRow] {
	return func(yield func(shareRow) bool) {
		for _, o := range p.ListOverlaps(byTopic) {
			for _, row := range p.splitOverlap(o, p.scale.Len() <= maxListedGrades) {
				if !yield(row) {
					return
				}
			}
		}
	}
}

// splitOverlap returns a row for all relevant grades together, and then one for each.
func (p profiler) splitOverlap(o profile.Overlap, includeUnused bool) []shareRow {
	newRow := func(key string, c overlap.Count) shareRow {
		return shareRow{Scope: o.Scope, key: key, count: c.Elements, detail: c.Contained, share: divide(c.Contained, c.Elements)}
	}
	split := []shareRow{newRow(assess.All, o.Relevant)}
	if !p.scale.DefinesRelevance() {
		split[0] = shareRow{Scope: o.Scope, key: assess.All, share: math.NaN(), isUndefined: true}
	}
	if p.scale.Level() == scales.Interval {
		return split
	}
	for _, grade := range listedGrades(p.scale, o.ByGrade, includeUnused) {
		if p.scale.Relevant(grade) {
			split = append(split, newRow(assess.EscapeKey(p.scale.Label(grade), "grade", assess.All), o.ByGrade[grade]))
		}
	}
	return split
}

const overlapColumns = "grade elements:n contained:n overlap:% note?"

func formatOverlapCells(row shareRow) []cell {
	if row.isUndefined {
		return []cell{str(row.key), {}, {}, {}, str("a nominal scale does not say which grades are relevant")}
	}
	var note cell
	if row.count == 0 {
		note = str("no such elements")
	}
	return []cell{str(row.key), integer(row.count), integer(row.detail), reports.Num(row.share), note}
}

func (p profiler) buildOverlapTable(shares iter.Seq[shareRow]) *reports.Table {
	const caption = "Relevant elements that lie inside another that the same person gave the same grade (or any relevant grade, for all) on the same topic."
	return buildShareTable("overlap", caption, overlapColumns, shares, formatOverlapCells)
}

func (p profiler) buildAssessorOverlapTable() *reports.Table {
	return &reports.Table{
		Name: "people", Caption: "The same for each person.", Keys: 4, Columns: columns("topic assessor role " + overlapColumns),
		Rows: rows(func(emit emitter) {
			for _, o := range p.ListAssessorOverlaps() {
				for _, row := range p.splitOverlap(o, false) {
					emit(append([]cell{str(o.Topic), str(o.Assessor), str(o.Role)}, formatOverlapCells(row)...)...)
				}
			}
		}),
	}
}

func (p profiler) listOverlapFindings() (findings []reports.Finding) {
	if !p.scale.DefinesRelevance() {
		return []reports.Finding{NominalOverlapFinding{}}
	}
	for _, o := range p.ListRoleOverlaps() {
		if o.Relevant.Elements > 0 {
			findings = append(findings, RoleOverlapFinding{o.Role, o.Relevant})
		}
	}
	if findings == nil {
		return []reports.Finding{NothingRelevantFinding{}}
	}
	return findings
}

// RunOverlap returns the table "overlap" for runs.
func RunOverlap(overlaps []profile.RunOverlap) *reports.Report {
	t := &reports.Table{
		Name: "overlap", Caption: "Results that lie inside another result for the same topic.", Keys: 2,
		Columns: columns("topic run grade elements:n contained:n overlap:%"),
		Rows: rows(func(emit emitter) {
			emitCount := func(topic, run string, c overlap.Count) {
				emit(str(topic), str(run), str(assess.All), integer(c.Elements), integer(c.Contained), reports.NumIf(c.Share()))
			}
			for _, run := range overlaps {
				emitCount(assess.All, run.Name, run.Total)
			}
			for _, run := range overlaps {
				for _, topic := range run.Topics {
					emitCount(assess.TopicKey(topic.Topic), run.Name, topic.Count)
				}
			}
		}),
	}
	r := &reports.Report{Title: "Set-based overlap", Tables: []*reports.Table{t}}
	for _, run := range overlaps {
		r.Inputs = append(r.Inputs, reports.Input{Name: run.File, Format: "run of " + run.Kind.String(), Records: run.Total.Elements})
	}
	r.Findings = func() (findings []reports.Finding) {
		for _, run := range overlaps {
			findings = append(findings, RunOverlapFinding{Run: run.Name, Count: run.Total})
		}
		return findings
	}
	r.Overview = func() []*reports.Table { return []*reports.Table{t.Without("grade").Head(len(overlaps) + briefRows)} }
	return r
}
