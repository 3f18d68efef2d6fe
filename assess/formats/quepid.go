package formats

import (
	"cmp"
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/jsontree"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
)

// Quepid is a book or a case exported from Quepid as JSON, or a case's CSV export.
// A book's CSV export is an ordinary wide table.
const Quepid Format = "quepid"

// quepidAnonymousName is what Quepid's own CSV export calls a judge without an account.
const quepidAnonymousName = "anonymous"

func init() {
	register(declaration{name: Quepid, detect: detectQuepid, read: (*reader).readQuepid})
}

func detectQuepid(p *probe) bool {
	if _, ok := findQuepidHeader(p); ok {
		return true
	}
	root := p.getFirstRecord()
	for query := range root.Get("queries").Elements() {
		if query.Has("query_text", "ratings") || query.Has("query", "ratings") {
			return true
		}
	}
	return root.Get("query_doc_pairs").IsArray()
}

func findQuepidHeader(p *probe) (sheet.Row, bool) {
	if header, ok := p.findHeader("Case Name", "Case ID", "Query Text", "Doc ID", "Rating"); ok {
		return header, true
	}
	// The basic export has a common header. It is known by a query without ratings, which has one cell.
	rows := p.getFirstRows()
	if len(rows) == 0 || !slices.Equal(rows[0].Cells, []string{"query", "docid", "rating"}) {
		return sheet.Row{}, false
	}
	for row := range p.getSheet().Rows {
		if len(row.Cells) == 1 && !isComment(row) {
			return rows[0], true
		}
	}
	return sheet.Row{}, false
}

func (rd *reader) readQuepid(p *probe) error {
	if header, ok := findQuepidHeader(p); ok && len(rd.opts.Columns) == 0 {
		return rd.readQuepidCSV(p, header)
	}
	if !p.isJSON() {
		if err := rd.readSheet(p.getSheet()); err != nil {
			return err
		}
		rd.b.SetRelevanceRule(assess.RelevantAboveZero)
		return nil
	}
	for root, err := range p.readRecords() {
		if err != nil {
			return err
		}
		read := rd.readQuepidCase
		if root.Has("query_doc_pairs") {
			read = rd.readQuepidBook
		}
		if err := read(p.name, root); err != nil {
			return err
		}
	}
	return nil
}

func (rd *reader) readQuepidBook(name string, book jsontree.Value) error {
	rd.startTestCollection(name, "Quepid book")
	rd.describeKeys("query_text", "topic", "doc_id", "document", "judgements.user_email", "assessor", "judgements.rating", "grade")
	pairs, err := requireArray(book, "query_doc_pairs")
	if err != nil {
		return err
	}
	unjudgedCount, anonymousCount := 0, 0
	for pair := range pairs.Elements() {
		topic, topicErr := requireID(pair, "query_text")
		document, documentErr := requireID(pair, "doc_id")
		if err := cmp.Or(topicErr, documentErr); err != nil {
			return err
		}
		judgments := pair.Get("judgements")
		if !judgments.IsArray() && !judgments.IsNull() {
			return judgments.Errorf("the value of \"judgements\" is not an array")
		}
		if !judgments.At(0).Exists() {
			unjudgedCount++
		}
		for judgment := range judgments.Elements() {
			judge, role := judgment.Get("user_email").TrimmedText(), ""
			// Quepid writes judge_name only for an AI judge.
			if model := judgment.Get("judge_name").TrimmedText(); judge == "" && model != "" {
				judge, role = model, assess.RoleModel
			}
			if judge == "" {
				judge = quepidAnonymousName
				anonymousCount++
			}
			if err := rd.addQuepidJudgment(assess.Record{Topic: topic, Document: document, Assessor: rd.assessor(judge, true, ""), Role: role}, judgment); err != nil {
				return err
			}
		}
	}
	rd.b.Exclude(unjudgedCount, "query-document pair", "no judgment is listed")
	if anonymousCount > 0 && !rd.owner.Override {
		rd.b.Warn(diag.Assumed, "%s: the assessor %q stands for %s without a user_email, which may come from several people or models.", name, quepidAnonymousName, words.Count(anonymousCount, "judgment"))
	}
	return nil
}

// addQuepidJudgment adds r with the grade of a book's judgment.
func (rd *reader) addQuepidJudgment(r assess.Record, judgment jsontree.Value) error {
	r.Line = judgment.Line()
	if explanation := judgment.Get("explanation").Text(); rd.opts.KeepExtras && explanation != "" {
		r.Extra = []assess.Field{{Name: "explanation", Value: explanation}}
	}
	switch {
	case judgment.Get("unrateable").IsTrue():
		r.Grade = assess.CannotJudgeLabel
	case judgment.Get("judge_later").IsTrue():
	case !judgment.Has("rating"):
		return judgment.Errorf("the judgment of the document %s has no key \"rating\"", words.Quote(r.Document))
	default:
		return rd.addRating(r, r.Document, judgment.Get("rating"))
	}
	return rd.b.Add(&r)
}

// readQuepidCase reads a case as one assessor, since it holds one rating for each query and document.
func (rd *reader) readQuepidCase(name string, root jsontree.Value) error {
	rd.startTestCollection(name, "Quepid case")
	rd.describeKeys("queries.query_text", "topic", "ratings.doc_id", "document", "ratings.rating", "grade")
	queries, err := requireArray(root, "queries")
	if err != nil {
		return err
	}
	unratedCount := 0
	for query := range queries.Elements() {
		topic, err := requireID(query, "query_text", "query")
		if err != nil {
			return err
		}
		count, err := rd.addRatings(assess.Record{Topic: topic, Assessor: rd.owner.Name}, query.Get("ratings"), "doc_id")
		if err != nil {
			return err
		}
		if count == 0 {
			unratedCount++
		}
	}
	rd.b.Exclude(unratedCount, "topic", "no document is rated")
	return nil
}

// readQuepidCSV reads a case's CSV export. In the detailed one, the documents' own fields follow
// the export's columns, and may repeat their names.
func (rd *reader) readQuepidCSV(p *probe, header sheet.Row) error {
	rd.startTestCollection(p.name, "Quepid case, CSV")
	topic, document, grade := findCell(header.Cells, "Query Text"), findCell(header.Cells, "Doc ID"), findCell(header.Cells, "Rating")
	if topic < 0 {
		topic, document = findCell(header.Cells, "query"), findCell(header.Cells, "docid")
	}
	roles := map[int]string{topic: "topic", document: "document", grade: "grade"}
	for index, name := range header.Cells {
		rd.b.AddColumns(assess.SourceColumn{Number: index + 1, Name: name, Role: cmp.Or(roles[index], assess.ColumnUnused)})
	}
	emptyCount := 0
	for row, err := range p.getSheet().Rows {
		switch {
		case err != nil:
			return err
		case row.Line <= header.Line || row.Cell(document) == header.Cells[document] && row.Cell(grade) == header.Cells[grade]:
			continue
		case row.Cell(document) == "" && row.Cell(grade) == "":
			emptyCount++
			continue
		case len(row.Cells) <= grade || extent(row) > len(header.Cells):
			return input.Errorf(p.name, row.Line, "the row has %s, and the header %d", words.Count(len(row.Cells), "cell"), len(header.Cells))
		}
		r := assess.Record{Topic: row.Cell(topic), Document: row.Cell(document), Grade: row.Cell(grade), Assessor: rd.owner.Name, Line: row.Line}
		if err := rd.b.Add(&r); err != nil {
			return err
		}
	}
	rd.b.Exclude(emptyCount, "row", "neither a document nor a rating")
	return nil
}
