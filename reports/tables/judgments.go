package tables

import (
	"fmt"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/agree"
	"github.com/xrel/xrel/assess/formats"
	"github.com/xrel/xrel/assess/profile"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/scales"
)

// Judgments returns a set as the one table "judgments", in the long, wide or counts
// layout. It fails where the layout cannot hold the judgments.
func Judgments(set *assess.Set, layout formats.Target) (*reports.Report, error) {
	var t *reports.Table
	var err error
	switch layout {
	case formats.ToWide:
		t = wide(set)
	case formats.ToCounts:
		t, err = counts(set)
	default:
		t = long(set)
	}
	if err != nil {
		return nil, err
	}
	t.Name = "judgments"
	r := about("Judgments", set)
	r.Tables = []*reports.Table{t}
	r.Findings = func() []reports.Finding {
		return []reports.Finding{SizeFinding{Size: profile.MeasureSize(set), Scale: set.Scale()}}
	}
	r.Overview = func() []*reports.Table { return []*reports.Table{t.Head(briefRows)} }
	return r, nil
}

func long(set *assess.Set) *reports.Table {
	cols := columns(itemColumns + " assessor role grade")
	withOrigin := false
	for row := range assess.Row(set.Len()) {
		withOrigin = withOrigin || set.Origin(row) != assess.Direct
	}
	if withOrigin {
		cols = append(cols, column{Name: "origin"})
	}
	if set.HasDetails() {
		cols = append(cols, columns("text_length:n? entry_point:n? exhaustivity_2005?")...)
	}
	own := len(cols)
	for _, name := range set.ExtraNames() {
		cols = append(cols, column{Name: name})
	}
	return &reports.Table{
		Caption: "One row a judgment.", Columns: distinctNames(cols, func(i int) bool { return i >= own }),
		Rows: rows(func(emit emitter) {
			var cells []cell
			for row := range assess.Row(set.Len()) {
				j := set.VerbatimJudgment(row)
				cells = append(append(cells[:0], itemCells(j.Topic, j.Item)...), str(j.Assessor.Name), str(j.Assessor.Role), str(set.Label(j.Grade)))
				if withOrigin {
					cells = append(cells, str(j.Origin.String()))
				}
				if d := set.Details(row); set.HasDetails() {
					cells = append(cells, reports.NumIf(float64(d.Characters), d.Characters > 0), reports.NumIf(float64(d.EntryPoint), d.HasEntryPoint), str(d.Exhaustivity.String()))
				}
				for field := range set.ExtraNames() {
					cells = append(cells, str(set.Extra(row, field)))
				}
				if !emit(cells...) {
					return
				}
			}
		}),
	}
}

func wide(set *assess.Set) *reports.Table {
	cols := columns(itemColumns)
	own := len(cols)
	for _, a := range set.Assessors() {
		cols = append(cols, column{Name: a.Name})
	}
	return &reports.Table{
		Caption: "One row an item, one column an assessor.", Keys: own,
		Columns: distinctNames(cols, func(i int) bool { return i >= own }),
		Rows: rows(func(emit emitter) {
			for topic, name := range set.Topics() {
				for _, id := range set.Items(topic) {
					cells := append(itemCells(name, set.Item(id)), make([]cell, len(set.Assessors()))...)
					for _, row := range set.Rows(id) {
						cells[own+set.Assessor(row)] = str(set.Label(set.Grade(row)))
					}
					if !emit(cells...) {
						return
					}
				}
			}
		}),
	}
}

func counts(set *assess.Set) (*reports.Table, error) {
	table, err := agree.CountGradePairs(set)
	if err != nil {
		return nil, err
	}
	people, scale := set.Assessors(), set.Scale()
	cols := []column{{Name: people[0].Name + formats.CountsCorner + people[1].Name}}
	for _, label := range scale.Labels() {
		cols = append(cols, column{Name: label, Kind: reports.Count, Shade: reports.ByAmount})
	}
	return &reports.Table{
		Caption: fmt.Sprintf("Items by the grade of %s (rows) and of %s (columns).", people[0].Name, people[1].Name), Columns: cols, Keys: 1,
		Rows: rows(func(emit emitter) {
			for a := range scales.Grade(scale.Len()) {
				cells := []cell{str(scale.Label(a))}
				for b := range scales.Grade(scale.Len()) {
					cells = append(cells, integer(table[[2]scales.Grade{a, b}]))
				}
				emit(cells...)
			}
		}),
	}, nil
}
