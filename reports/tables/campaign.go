package tables

import (
	"maps"
	"slices"

	"github.com/xrel/xrel/assess/campaign/record"
	"github.com/xrel/xrel/assess/pool"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/reports"
)

// Pool returns the tables of a pool and its assignment.
func Pool(tasks []pool.Task, warnings []diag.Warning) *reports.Report {
	type load struct {
		topics           map[string]bool
		documents, items int
	}
	loads, items, twice := map[string]*load{}, 0, 0
	maxAssessorCount := 0
	for _, t := range tasks {
		maxAssessorCount = max(maxAssessorCount, len(t.Assessors))
		items, twice = items+len(t.Paths), twice+min(1, len(t.Assessors)/2)
		for _, name := range t.Assessors {
			if loads[name] == nil {
				loads[name] = &load{topics: map[string]bool{}}
			}
			l := loads[name]
			l.topics[t.Topic], l.documents, l.items = true, l.documents+1, l.items+len(t.Paths)
		}
	}
	listing := &reports.Table{
		Name: "pool", Caption: "What is to be judged, in the order in which assessors see it.", Columns: columns("topic document path? assessor?"),
		Rows: rows(func(emit emitter) {
			for _, t := range tasks {
				for i := range max(1, len(t.Assessors)) {
					for _, path := range t.Paths {
						emit(str(t.Topic), str(t.Document), str(string(path)), str(append(slices.Clip(t.Assessors), "")[i]))
					}
				}
			}
		}),
	}
	workload := &reports.Table{
		Name: "assessors", Caption: "Each assessor's part.", Keys: 1, Columns: columns("assessor topics:n documents:n items:n"),
		Rows: rows(func(emit emitter) {
			for _, name := range slices.SortedFunc(maps.Keys(loads), words.Compare) {
				emit(str(name), integer(len(loads[name].topics)), integer(loads[name].documents), integer(loads[name].items))
			}
		}),
	}
	return &reports.Report{
		Title: "Pool", Warnings: warnings, Tables: []*reports.Table{listing, workload},
		Findings: func() []reports.Finding {
			return []reports.Finding{PoolFinding{ItemCount: items, DocumentCount: len(tasks), DoublyJudgedCount: twice, MaxAssessorCount: maxAssessorCount}}
		},
		Overview: func() []*reports.Table {
			if len(loads) > 0 {
				return []*reports.Table{workload}
			}
			return []*reports.Table{listing.Head(briefRows)}
		},
	}
}

// Import returns the tables of an import into a study.
func Import(result *record.ImportResult) *reports.Report {
	warnings := slices.Clone(result.Warnings)
	incompleteText := "Incomplete, because a pooled item has no grade or a rule is violated: "
	if result.IsHighlightStudy {
		incompleteText = "The highlights are stored. Incomplete, until the assessor finishes the document or they are imported with a grade for the whole document: "
	}
	for _, n := range []struct {
		count int
		text  string
	}{
		{len(result.ChangedAssessors), "New or changed judgments are by: " + words.List(result.ChangedAssessors) + "."},
		{len(result.NewAssessors), "New to the study: " + words.List(result.NewAssessors) + "."},
		{result.UnassignedCount, "Not assigned to the person who judged them: " + words.Count(result.UnassignedCount, "document") + "."},
		{result.IncompleteCount, incompleteText + words.Count(result.IncompleteCount, "document") + "."},
	} {
		if n.count > 0 {
			warnings = append(warnings, diag.Status.Warnf("%s", n.text))
		}
	}
	summary := &reports.Table{
		Name: "summary", Caption: "What the import does with its judgments.", Columns: columns("added:n unchanged:n conflicts:n replaced:n ungraded:n"),
		Rows: oneRow(integer(result.AddedCount), integer(result.UnchangedCount), integer(len(result.Conflicts)), integer(result.ReplacedCount), integer(result.UngradedCount)),
	}
	conflicts := &reports.Table{
		Name: "conflicts", Caption: "Judgments that differ from those stored.", Columns: columns(itemColumns + " assessor stored new source"),
		Rows: rows(func(emit emitter) {
			for _, c := range result.Conflicts {
				emit(append(itemCells(c.Topic, c.Item), str(c.Assessor), str(c.Stored), str(c.New), str(c.Source))...)
			}
		}),
	}
	return &reports.Report{
		Title: "Import", Warnings: warnings, Tables: []*reports.Table{summary, conflicts},
		Overview: func() []*reports.Table {
			return []*reports.Table{summary, conflicts.Head(briefRows)}[:1+min(1, len(result.Conflicts))]
		},
	}
}

// Links returns the table "links". formatLink returns the link for a token.
func Links(people []record.Person, formatLink func(token string) string) *reports.Report {
	return &reports.Report{Title: "Links", Tables: []*reports.Table{{
		Name: "links", Caption: "Whoever has a link works as that person, so send each only to its owner.", Keys: 1, Columns: columns("name role assigned:n done:n link"),
		Rows: rows(func(emit emitter) {
			for _, p := range people {
				emit(str(p.Name), str(p.Role), integer(p.AssignedCount), integer(p.DoneCount), str(formatLink(p.Token)))
			}
		}),
	}}}
}

// History returns the table "history" of a study.
func History(events []record.Event) *reports.Report {
	return &reports.Report{Title: "History", Tables: []*reports.Table{{
		Name: "history", Caption: "Every change to the judgments.", Columns: columns("time " + itemColumns + " assessor grade withdrawn origin? entry_point:n? comment? seconds:#?"),
		Rows: rows(func(emit emitter) {
			for _, e := range events {
				emit(slices.Concat([]cell{str(e.Time)}, itemCells(e.Topic, elements.Item{Document: e.Document, Path: e.Path, Offset: e.Offset, Length: e.Length}), []cell{
					str(e.Assessor), str(e.Grade), reports.Bool(e.Withdrawn), str(e.Origin.String()), reports.NumIf(float64(e.EntryPoint), e.HasEntryPoint), str(e.Comment), reports.NumIf(float64(e.Milliseconds)/1000, e.Milliseconds > 0),
				})...)
			}
		}),
	}}}
}

// Searches returns the table "searches" of a study.
func Searches(log []record.Impression) *reports.Report {
	return &reports.Report{Title: "Searches", Tables: []*reports.Table{{
		Name: "searches", Caption: "Each result that a search showed, the clicks on it, and the elements that were opened from it.",
		Columns: columns("search:n time user topic query rank:n document path? clicks:n first_click? visit:n step terms? opened_from:n?"),
		Rows: rows(func(emit emitter) {
			for _, s := range log {
				emit(integer(s.Search), str(s.Time), str(s.User), str(s.Topic), str(s.Query), reports.NumIf(float64(s.Rank), s.Rank > 0), str(s.Document), str(string(s.Path)), integer(s.Clicks), str(s.FirstClick),
					integer(s.Visit), str(s.Step), str(s.Terms), reports.NumIf(float64(s.OpenedFrom), s.OpenedFrom > 0))
			}
		}),
	}}}
}
