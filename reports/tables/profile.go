package tables

import (
	"iter"
	"maps"
	"slices"
	"sync"

	"github.com/xrel/xrel/assess/profile"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/scales"
)

// maxListedGrades is the longest scale whose unused grades still get rows, and
// whose grades can be the columns of a table.
const maxListedGrades = 32

// listedGrades returns the grades that occur, or all, in the order of tables.
func listedGrades[T any](scale *scales.Scale, used map[scales.Grade]T, unusedToo bool) []scales.Grade {
	if scale.Level() == scales.Interval && !unusedToo {
		grades := slices.Sorted(maps.Keys(used))
		slices.Reverse(grades)
		return grades
	}
	return slices.DeleteFunc(scale.Descending(), func(g scales.Grade) bool {
		_, ok := used[g]
		return !ok && !unusedToo
	})
}

// profiler formats the results of a profile.
type profiler struct {
	*profile.Profile
	scale *scales.Scale
	// selectedGrades, if not nil, are the only grades that get rows, in descending order.
	selectedGrades []scales.Grade
}

func newProfiler(result *profile.Profile) profiler {
	return profiler{Profile: result, scale: result.Set().Scale()}
}

// Profile returns the tables "grades", "tags", "overlap", "correlation" and
// "dimensions", and layouts of the first four with the roles side by side.
func Profile(result *profile.Profile) *reports.Report {
	p := newProfiler(result)
	grades, tags, overlaps := p.buildGradesTable(true), p.buildTagsTable(), p.buildOverlapTable(p.listOverlapRows(true))
	correlation := p.buildCorrelationTable(true)
	grades.Figures, tags.Figures, overlaps.Figures = figures(p.plotGrades), figures(p.plotTags), figures(p.plotOverlap)
	correlation.Figures = sync.OnceValue(p.plotGrids)
	dimensions := p.buildDimensionsTable(true)
	if p.Set().Parts().Highlights {
		grades.Warning = diag.Method.Warnf("In the table grades a highlighted document is one relevant judgment, however many highlights it has.")
	}
	if p.scale.Dimensions() == nil {
		correlation.Warning = diag.Method.Warnf("The tables correlation and dimensions are empty: only the scales es and coverage have two dimensions.")
		dimensions.Warning = correlation.Warning
		correlation.Caption = "Empty, because only the scales es and coverage have two dimensions."
		dimensions.Caption = correlation.Caption
	}
	r := about("Profile of judgments", p.Set())
	r.Tables = []*reports.Table{
		grades, tags, overlaps, correlation, dimensions,
		p.buildGradesByRole(true), p.buildTagsByRole(true), p.buildOverlapByRole(true), p.buildCorrelationGrid(true),
	}
	r.Findings, r.Overview, r.Method = p.listFindings, p.listOverviewTables, profileMethod(p.Set())
	return r
}

func (p profiler) hasTags() bool {
	return slices.ContainsFunc(p.ListGroups(false), func(g profile.Group) bool { return len(g.Tags()) > 0 })
}

func (p profiler) listFindings() []reports.Finding {
	findings := []reports.Finding{SizeFinding{Size: profile.MeasureSize(p.Set())}}
	for _, g := range p.ListRoleGroups() {
		judgmentCount, relevantCount := g.Judgments()
		if count := p.CountHighlights(g.Role); count > 0 {
			findings = append(findings, RoleHighlightsFinding{Role: g.Role, HighlightCount: count, JudgmentCount: judgmentCount, RelevantCount: relevantCount})
			continue
		}
		mode, tieCount := g.FindMode()
		findings = append(findings, RoleGradesFinding{
			Role: g.Role, Scale: p.scale, JudgmentCount: judgmentCount, RelevantCount: relevantCount,
			Mode: mode, ModeCount: g.Grades[mode], TieCount: tieCount, Association: g.Association(),
		})
	}
	if p.hasTags() {
		findings = append(findings, p.listOverlapFindings()...)
	}
	return findings
}

func (p profiler) listOverviewTables() []*reports.Table {
	views := []*reports.Table{p.buildGradesByRole(false).Head(briefRows), p.buildTagsByRole(false).Head(8)}
	if p.hasTags() {
		views = append(views, p.buildOverlapByRole(false).Head(briefRows))
	}
	views = append(views, p.buildCorrelationGrid(false), p.buildDimensionsTable(false))
	for index, t := range views {
		views[index] = t.Without("topic")
	}
	return views
}

// shareRow is a count and a share for one grade or tag in a scope.
type shareRow struct {
	profile.Scope
	key string
	// detail is a second count, which depends on the table.
	count, detail int
	// share is NaN if it is undefined. With isUndefined, the counts are too.
	share       float64
	isUndefined bool
}

// buildShareTable returns a table of topic, role, and the cells that formatRow gives columnList.
func buildShareTable(name, caption, columnList string, shares iter.Seq[shareRow], formatRow func(shareRow) []cell) *reports.Table {
	return &reports.Table{Name: name, Caption: caption, Keys: 3, Columns: columns("topic role " + columnList), Rows: rows(func(emit emitter) {
		for row := range shares {
			if !emit(append([]cell{str(row.Topic), str(row.Role)}, formatRow(row)...)...) {
				return
			}
		}
	})}
}

func (p profiler) listGradeRows(byTopic bool) iter.Seq[shareRow] {
	return func(yield func(shareRow) bool) {
		for _, g := range p.ListGroups(byTopic) {
			total, _ := g.Judgments()
			for _, grade := range p.listGrades(g.Grades) {
				if !yield(shareRow{Scope: g.Scope, key: p.scale.Label(grade), count: g.Grades[grade], share: divide(g.Grades[grade], total)}) {
					return
				}
			}
		}
	}
}

// listTagRows yields the relevant judgments of each tag. The detail is all its judgments.
func (p profiler) listTagRows(byTopic bool) iter.Seq[shareRow] {
	return func(yield func(shareRow) bool) {
		for _, g := range p.ListGroups(byTopic) {
			_, relevantCount := g.Judgments()
			for _, t := range g.Tags() {
				if !yield(shareRow{Scope: g.Scope, key: t.Tag, count: t.Relevant, detail: t.Judged, share: divide(t.Relevant, relevantCount)}) {
					return
				}
			}
		}
	}
}

func (p profiler) buildGradesTable(byTopic bool) *reports.Table {
	const caption = "Judgments of each grade, and their share of all the role's judgments."
	return buildShareTable("grades", caption, "grade count:n share:%", p.listGradeRows(byTopic), func(row shareRow) []cell {
		return []cell{str(row.key), integer(row.count), reports.Num(row.share)}
	})
}

func (p profiler) buildTagsTable() *reports.Table {
	caption := "Relevant judgments by the element's tag (count), and all judgments on such elements (judged)."
	if !p.scale.DefinesRelevance() {
		caption = "Judgments by the element's tag. A nominal scale does not say which grades are relevant, so count has them all."
	}
	return buildShareTable("tags", caption, "tag count:n share:% judged:n", p.listTagRows(true), func(row shareRow) []cell {
		return []cell{str(row.key), integer(row.count), reports.Num(row.share), integer(row.detail)}
	})
}
