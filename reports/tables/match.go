package tables

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/xrel/xrel/elements/matcher"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/reports"
)

// Matches returns the tables "matches", "fields", "lists", "stages" and "contexts" of
// the results for some contexts. Each table goes through the results once. A terminal's
// overview shows the best few matches of a context: as many as fit, if few is 0.
func Matches(results iter.Seq[*matcher.Result], few int) *reports.Report {
	r := &reports.Report{Title: "Context matching", Tables: matchTables(results)}
	r.Findings = func() []reports.Finding {
		contexts, matches := 0, 0
		for result := range results {
			contexts, matches = contexts+1, matches+result.Total
		}
		return []reports.Finding{MatchesFinding{MatchCount: matches, ContextCount: contexts}}
	}
	r.Overview = func() []*reports.Table {
		all := slices.Collect(results)
		views := matchOverview(all[:min(len(all), briefRows)], cmp.Or(few, min(OverviewResults, max(3, 2*briefRows/max(1, len(all))))))
		if !slices.ContainsFunc(all, func(r *matcher.Result) bool { return r.Total == 0 }) {
			return views
		}
		return append(views, r.Table("stages").Head(briefRows))
	}
	return r
}

// MatchAnswer returns a terminal's short answer to one context of a stream.
func MatchAnswer(result *matcher.Result, few int) *reports.Report {
	return &reports.Report{
		Findings: func() []reports.Finding {
			return []reports.Finding{ContextMatchesFinding{Context: result.Context, MatchCount: result.Total}}
		},
		Overview: func() []*reports.Table { return matchOverview([]*matcher.Result{result}, cmp.Or(few, OverviewResults)) },
	}
}

// matchOverview shows the best few notes of each context, with their fields' scores.
func matchOverview(results []*matcher.Result, few int) []*reports.Table {
	const mostFields = 6
	var names []string
	var best []*matcher.Result
	for _, r := range results {
		cut := *r
		cut.Matches = r.Matches[:min(len(r.Matches), few)]
		for _, m := range cut.Matches {
			for _, f := range m.Fields {
				if !slices.Contains(names, f.Name) && len(names) < mostFields {
					names = append(names, f.Name)
				}
			}
		}
		best = append(best, &cut)
	}
	t := &reports.Table{Name: "matches", Columns: columns("context rank:n note_id path? score:# lifted?")}
	t.Caption = fmt.Sprintf("The best %s of a context, and the latest score of each field.", words.Count(few, "note"))
	if len(results) == briefRows {
		t.Caption += fmt.Sprintf(" At most %d contexts.", briefRows)
	}
	for _, name := range names {
		t.Columns = append(t.Columns, column{Name: name, Kind: reports.Number})
	}
	t.Rows = rows(func(emit emitter) {
		for _, r := range best {
			for i, m := range r.Matches {
				row := append(matchCells(r, i, m)[:3], matchPath(m), reports.Num(m.Score), str(map[bool]string{true: "ahead"}[m.Lifted]))
				scores := make([]cell, len(names))
				for _, f := range m.Fields {
					if at := slices.Index(names, f.Name); at >= 0 {
						scores[at] = reports.Num(f.Score)
					}
				}
				emit(append(row, scores...)...)
			}
		}
	})
	return []*reports.Table{t, listsTable(slices.Values(best)).Head(2 * briefRows)}
}

func matchCells(r *matcher.Result, i int, m matcher.Match) []cell {
	return []cell{str(r.Context), integer(i + 1), str(m.Note.ID), reports.Num(m.Score)}
}

func matchPath(m matcher.Match) cell {
	switch {
	case m.Part == nil:
		return cell{}
	case m.Part.IsPassage():
		return str(fmt.Sprintf("%d:%d", m.Part.Offset, m.Part.Length))
	}
	return str(string(m.Part.Path))
}

func resultRows(results iter.Seq[*matcher.Result], produce func(r *matcher.Result, emit emitter)) iter.Seq[[]cell] {
	return rows(func(emit emitter) {
		for r := range results {
			wanted := true
			if produce(r, func(row ...cell) bool { wanted = emit(row...); return wanted }); !wanted {
				return
			}
		}
	})
}

func matchTables(results iter.Seq[*matcher.Result]) []*reports.Table {
	return []*reports.Table{{
		Name: "matches", Keys: 3, Caption: "The notes for each context, best first. The unclamped score orders equal ones.",
		Columns: columns("context rank:n note_id score:# | unclamped:# lifted path?"),
		Rows: resultRows(results, func(r *matcher.Result, emit emitter) {
			var row []cell
			for i, m := range r.Matches {
				row = append(append(row[:0], matchCells(r, i, m)...), reports.Num(m.Unclamped), reports.Bool(m.Lifted), matchPath(m))
				emit(row...)
			}
		}),
	}, {
		Name: "fields", Keys: 5, Caption: "How each field of those notes matched at each stage.",
		Columns: columns("context rank:n note_id stage:n field state weight:# score:# | value"),
		Rows: resultRows(results, func(r *matcher.Result, emit emitter) {
			for i, m := range r.Matches {
				for _, f := range m.Fields {
					state := "optional"
					if f.Active {
						state = "active"
					}
					emit(str(r.Context), integer(i+1), str(m.Note.ID), integer(f.Stage), str(f.Name), str(state), reports.Num(f.Weight), reports.Num(f.Score), str(shortValue(f.Value)))
				}
			}
		}),
	}, listsTable(results), {
		Name: "stages", Keys: 2,
		Caption: "The notes that came to each stage, and those dropped: an active field is absent from the target, or has missed, or the score is below the threshold.",
		Columns: columns("context stage:n mode notes:n absent:n missed:n below:n kept:n"),
		Rows: resultRows(results, func(r *matcher.Result, emit emitter) {
			for _, s := range r.Stages {
				emit(str(r.Context), integer(s.Stage), str(string(s.Mode)), integer(s.Notes), integer(s.Absent), integer(s.Missed), integer(s.Below), integer(s.Kept()))
			}
		}),
	}, {
		Name: "contexts", Keys: 3, Caption: "The contexts' fields, as given and as the preprocessor passed them on.",
		Columns: columns("context stage:n? field value used changing"),
		Rows: resultRows(results, func(r *matcher.Result, emit emitter) {
			for _, f := range r.Readings {
				emit(str(r.Context), reports.NumIf(float64(f.Stage), f.Stage > 0), str(f.Name), str(shortValue(f.Value)), str(shortValue(f.Used)), reports.Bool(f.Changing))
			}
		}),
	}}
}

func listsTable(results iter.Seq[*matcher.Result]) *reports.Table {
	return &reports.Table{
		Name: "lists", Keys: 3, Caption: "The matches that are best in one field.",
		Columns: columns("context list rank:n note_id path? field field_score:# score:#"),
		Rows: resultRows(results, func(r *matcher.Result, emit emitter) {
			for _, list := range r.Lists {
				for i, e := range list.Entries {
					emit(str(r.Context), str(list.Name), integer(i+1), str(e.Note.ID), matchPath(e.Match), str(list.Field), reports.Num(e.FieldScore), reports.Num(e.Score))
				}
			}
		}),
	}
}

// shortValue cuts a field that is a whole text down to its start.
func shortValue(value string) string {
	const most = 60
	for i := range value {
		if i >= most {
			return value[:i] + "…"
		}
	}
	return value
}
