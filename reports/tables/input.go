package tables

import (
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/profile"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/group"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/scales"
)

// DescribeInput returns how sets of judgments were read: the tables sources, columns, assessors,
// scale and exclusions. With several sets, each table starts with the column set, from names.
func DescribeInput(names []string, sets []*assess.Set) *reports.Report {
	r := &reports.Report{Title: "Input"}
	for _, buildTable := range []func(*assess.Set) *reports.Table{
		buildSourceTable, buildSourceColumnTable, buildInputAssessorTable, buildInputScaleTable, buildExclusionTable,
	} {
		parts := make([]*reports.Table, len(sets))
		for index, set := range sets {
			parts[index] = buildTable(set)
		}
		if len(parts) > 1 {
			parts[0] = stack("set", names, slices.Clone(parts))
		}
		r.Tables = append(r.Tables, parts[0])
	}
	for _, set := range sets {
		warnings := slices.Clone(set.Warnings)
		if err := set.CheckScale(); err != nil {
			warnings = append(warnings, diag.Caveat.Warnf("Analyses that depend on the scale will stop: %v.", err))
		}
		for _, warning := range warnings {
			r.Warnings = group.AppendNew(r.Warnings, warning)
		}
	}
	return r
}

func buildSourceTable(set *assess.Set) *reports.Table {
	return &reports.Table{
		Name: "sources", Caption: "Each file or sheet, and the records read from it, before filters and duplicates.",
		Columns: columns("source format layout? records:n"), Keys: 1,
		Rows: rows(func(emit emitter) {
			for _, source := range set.Inputs() {
				emit(str(source.Name), str(source.Format), str(source.Layout), integer(source.Judgments))
			}
		}),
	}
}

func buildSourceColumnTable(set *assess.Set) *reports.Table {
	return &reports.Table{
		Name: "columns", Caption: "The role of each column or key.",
		Columns: columns("source position:n? column? role"), Keys: 3,
		Rows: rows(func(emit emitter) {
			for _, source := range set.Inputs() {
				for _, c := range source.Columns {
					emit(str(source.Name), reports.NumIf(float64(c.Number), c.Number > 0), str(c.Name), str(c.Role))
				}
			}
		}),
	}
}

func buildInputAssessorTable(set *assess.Set) *reports.Table {
	return &reports.Table{
		Name: "assessors", Caption: "Each assessor's records with and without a grade.",
		Columns: columns("assessor role graded:n ungraded:n"), Keys: 1,
		Rows: rows(func(emit emitter) {
			for _, counts := range profile.CountByAssessor(set) {
				emit(str(counts.Name), str(counts.Role), integer(counts.Graded), integer(counts.Ungraded))
			}
		}),
	}
}

var levelNames = [...]string{scales.Nominal: "nominal", scales.Ordinal: "ordinal", scales.Interval: "interval", scales.Grid: "grid"}

func buildInputScaleTable(set *assess.Set) *reports.Table {
	return &reports.Table{
		Name: "scale", Caption: "The scale's grades in order, and how often each was given.",
		Columns: columns("scale level grade judgments:n"), Keys: 3,
		Rows: rows(func(emit emitter) {
			scale := set.Scale()
			for grade, count := range profile.CountByGrade(set) {
				emit(str(scale.String()), str(levelNames[scale.Level()]), str(scale.Label(scales.Grade(grade))), integer(count))
			}
		}),
	}
}

func buildExclusionTable(set *assess.Set) *reports.Table {
	return &reports.Table{
		Name: "exclusions", Caption: "What was not read, or was dropped after reading.",
		Columns: columns("source? count:n? unit? reason"),
		Rows: rows(func(emit emitter) {
			isListed := map[diag.Warning]bool{}
			for _, source := range set.Inputs() {
				for _, exclusion := range source.Exclusions {
					isListed[exclusion.BuildWarning(source.Name)] = true
					emit(str(source.Name), integer(exclusion.Count), str(exclusion.Unit), str(exclusion.Reason))
				}
			}
			for _, warning := range set.Warnings {
				if warning.Code == diag.Excluded && !isListed[warning] {
					emit(cell{}, cell{}, cell{}, str(warning.Message))
				}
			}
		}),
	}
}
