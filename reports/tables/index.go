package tables

import (
	"fmt"
	"slices"
	"strings"

	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/inspect"
	"github.com/xrel/xrel/reports"
)

func oneRow(cells ...cell) func(func([]cell) bool) { return slices.Values([][]cell{cells}) }

// Indexed returns the table "summary" of an index that was just built.
func Indexed(result *index.BuildResult) *reports.Report {
	s := result.Summary
	var termCount, byteCount cell
	if result.HasTermCount {
		termCount = integer(s.Terms)
	}
	if result.Bytes > 0 {
		byteCount = integer(int(result.Bytes))
	}
	return &reports.Report{
		Title: "Index", Warnings: result.Warnings,
		Findings: func() []reports.Finding { return []reports.Finding{newIndexFinding(s)} },
		Tables: []*reports.Table{{
			Name: "summary", Caption: "What the index holds. Tokens are words other than stop words, and bytes is the index's size.",
			Columns: columns("documents:n elements:n tokens:n terms:n? bytes:n? units:n source_bytes:n"),
			Rows:    oneRow(integer(s.Documents), integer(s.Elements), integer(s.Tokens), termCount, byteCount, integer(s.Units), integer(int(s.SourceBytes))),
		}},
	}
}

// Inspection returns the tables of what was inspected. It adds "collection" and "tags" if
// withCollection is true, or if there is no other table.
func Inspection(result *inspect.Result, withCollection bool) *reports.Report {
	var parts []*reports.Table
	if result.Options.Terms != nil {
		parts = append(parts, buildTermsTable(result.Terms), buildPostingsTable(result.Terms))
	}
	if result.Options.XPath != nil {
		parts = append(parts, buildMatchesTable(result))
	}
	if result.Document != nil {
		parts = append(parts, buildDocumentTables(result.Document)...)
	}
	if parts == nil || withCollection {
		parts = append(parts, buildCollectionTables(result)...)
	}
	return &reports.Report{
		Title: "Index", Tables: parts, Warnings: result.Warnings,
		Facts: []reports.Fact{{Name: "Index", Value: newIndexFinding(result.Summary).formatSize()}},
		Overview: func() (views []*reports.Table) {
			for _, t := range parts {
				views = append(views, t.Head(briefRows+5))
			}
			return views
		},
	}
}

func buildCollectionTables(result *inspect.Result) []*reports.Table {
	s := result.Summary
	return []*reports.Table{{
		Name: "collection", Caption: "The collection and its analysis. Lengths are in indexed words.",
		Columns: columns("documents:n elements:n tokens:n terms:n average_length:# units:n unit_length:# stemmer stopwords:n"),
		Rows: oneRow(integer(s.Documents), integer(s.Elements), integer(s.Tokens), integer(s.Terms), reports.Ratio(s.Tokens, s.Documents),
			integer(s.Units), reports.Ratio(s.UnitTokens, s.Units), str(result.Stemmer), integer(result.StopwordCount)),
	}, {
		Name: "tags", Caption: "Each tag's elements, how many of them a search ranks, and whether they end a word.", Keys: 1,
		Columns: columns("tag elements:n units:n layout? field?"),
		Rows: rows(func(emit emitter) {
			for _, t := range result.Tags {
				emit(str(t.Name), integer(t.Elements), integer(t.Units), str(string(t.Layout)), str(t.Field))
			}
		}),
	}}
}

func buildTermsTable(terms []inspect.Term) *reports.Table {
	return &reports.Table{
		Name: "terms", Caption: "Each word's stem, and how many documents (df), occurrences (ctf) and ranked elements (units) have it.", Keys: 1,
		Columns: columns("term stem stop df:n ctf:n units:n"),
		Rows: rows(func(emit emitter) {
			for _, t := range terms {
				emit(str(t.Word), str(t.Stem), reports.Bool(t.IsStopword), integer(len(t.Postings)), integer(t.Occurrences), integer(t.UnitCount))
			}
		}),
	}
}

func buildPostingsTable(terms []inspect.Term) *reports.Table {
	return &reports.Table{
		Name: "postings", Caption: "The inverted lists. Lengths and positions count a document's indexed words, from 0.", Keys: 2,
		Columns: columns("term document tf:n length:n positions"),
		Rows: rows(func(emit emitter) {
			for _, t := range terms {
				for _, p := range t.Postings {
					if !emit(str(t.Stem), str(p.Document), integer(len(p.Positions)), integer(p.DocumentLength), str(formatPositions(p.Positions))) {
						return
					}
				}
			}
		}),
	}
}

func formatPositions(positions []uint32) string {
	const maxListed = 1000
	var listed []string
	for _, position := range positions[:min(len(positions), maxListed)] {
		listed = append(listed, fmt.Sprint(position))
	}
	if len(positions) > maxListed {
		listed = append(listed, "…")
	}
	return strings.Join(listed, " ")
}

func buildDocumentTables(doc *inspect.Document) []*reports.Table {
	summaryColumns := columns("document characters:n tokens:n elements:n text")
	summaryColumns[len(summaryColumns)-1].Below = true
	return []*reports.Table{{
		Name: "elements", Caption: "The document's elements. Offsets and lengths count characters.", Keys: 2, Columns: columns("document path offset:n length:n"),
		Rows: rows(func(emit emitter) {
			for i, e := range doc.Elements {
				if !emit(str(doc.ID), str(string(doc.Path(i))), integer(int(e.Offset)), integer(int(e.Length))) {
					return
				}
			}
		}),
	}, {
		Name: "document", Caption: "The document's length and text.", Columns: summaryColumns,
		Rows: oneRow(str(doc.ID), integer(int(doc.Elements[0].Length)), integer(doc.TokenCount), integer(len(doc.Elements)), str(doc.Text)),
	}}
}

func buildMatchesTable(result *inspect.Result) *reports.Table {
	matchColumns := columns("document path? offset:n? length:n? text")
	matchColumns[len(matchColumns)-1].Below = true
	return &reports.Table{
		Name: "elements", Caption: "What " + result.Options.XPath.String() + " selects.", Keys: 2, Columns: matchColumns,
		Rows: rows(func(emit emitter) {
			for _, m := range result.Matches {
				var path, offset, length cell
				if m.Path != "" {
					path, offset, length = str(string(m.Path)), integer(m.Offset), integer(m.Length)
				}
				if !emit(str(m.Document), path, offset, length, str(m.Text)) {
					return
				}
			}
		}),
	}
}
