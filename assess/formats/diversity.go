package formats

import (
	"slices"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/scales"
)

// Diversity is topic, subtopic, document and grade. A document gets its highest grade over
// the subtopics. Without a header the subtopics may be assessors, so the format must be selected by name.
const Diversity Format = "diversity"

func init() {
	register(declaration{name: Diversity, read: (*reader).readDiversity, detect: func(p *probe) bool {
		return findDiversityHeader(p) > 0
	}})
}

// findDiversityHeader returns the line of a header that names the four columns in order, or 0.
func findDiversityHeader(p *probe) (line int) {
	rows := p.getFirstRows()
	for _, row := range rows[:min(len(rows), maxTitleRows)] {
		if extent(row) != 4 || !slices.Contains([]string{"subtopic", "subtopicid", "intent", "intentid"}, words.Key(row.Cells[1])) {
			continue
		}
		fields := schema.Schema{Fields: []schema.Field{schema.Topic, schema.Document, schema.Grade}}
		index := fields.Propose(schema.Table{Header: row.Cells[:4]}, nil).Index
		if index[schema.Topic] == 0 && index[schema.Document] == 2 && index[schema.Grade] == 3 {
			return row.Line
		}
	}
	return 0
}

// parseSubtopicGrade reads a number or one of NTCIR's levels.
func parseSubtopicGrade(cell string) (grade string, value float64, ok bool) {
	if isNTCIRLevel(cell) {
		cell = cell[1:]
	}
	value, ok = scales.ParseGradeValue(cell)
	return cell, value, ok
}

func (rd *reader) readDiversity(p *probe) error {
	headerLine := findDiversityHeader(p)
	if rd.opts.Format == "" {
		repeat, err := findRepeatedDocument(p.getSheet(), headerLine+1)
		if err != nil || repeat == nil || len(rd.opts.Columns) > 0 || rd.opts.Layout != "" {
			return rd.readSheet(p.getSheet())
		}
	}
	columns := fixedColumns{
		title: "diversity qrels", roles: []string{"topic", "subtopic", "document", "grade"},
		syntax:     "4 fields: topic, subtopic, document and a numeric grade",
		headerLine: headerLine,
		isValid: func(cells []string) bool {
			_, _, ok := parseSubtopicGrade(cells[3])
			return ok
		},
	}
	type gradedLine struct {
		grade string
		value float64
		line  int
	}
	var documents [][2]string
	highest, bySubtopic := map[[2]string]gradedLine{}, map[[3]string]gradedLine{}
	err := rd.readFixedColumns(p, columns, func(r *assess.Record, cells []string) error {
		grade, value, _ := parseSubtopicGrade(cells[3])
		current, subtopicKey, key := gradedLine{grade, value, r.Line}, [3]string(cells), [2]string{cells[0], cells[2]}
		if previous, ok := bySubtopic[subtopicKey]; ok && previous.value != value {
			return input.Errorf(p.name, r.Line, "line %d has another grade for the same topic, subtopic and document", previous.line)
		}
		bySubtopic[subtopicKey] = current
		previous, isListed := highest[key]
		if !isListed {
			documents = append(documents, key)
		}
		if !isListed || value > previous.value {
			highest[key] = current
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, key := range documents {
		r := assess.Record{Topic: key[0], Document: key[1], Assessor: rd.owner.Name, Grade: highest[key].grade, Line: highest[key].line}
		if err := rd.b.Add(&r); err != nil {
			return err
		}
	}
	rd.b.Warn(diag.Assumed, "%s: %s became %s. A document has its highest grade over the subtopics of its topic.",
		p.name, words.Count(len(bySubtopic), "subtopic grade"), words.Count(len(documents), "judgment"))
	return nil
}

// repeatedDocument is a pair of lines of qrels with one topic and document, and different second columns.
type repeatedDocument struct {
	firstLine, line int
	hasConflict     bool // the grades differ
}

// findRepeatedDocument returns the first repetition with different grades, or else the first
// repetition, or nil. It starts at firstLine.
func findRepeatedDocument(s *sheet.Sheet, firstLine int) (repeat *repeatedDocument, err error) {
	type occurrence struct {
		second, grade string
		line          int
	}
	seen := map[[2]string]occurrence{}
	for row, err := range s.Rows {
		if err != nil {
			return nil, err
		}
		if row.Line < firstLine || isComment(row) {
			continue
		}
		key := [2]string{row.Cell(0), row.Cell(2)}
		current := occurrence{strings.TrimLeft(row.Cell(1), "Qq"), row.Cell(3), row.Line}
		previous, ok := seen[key]
		switch {
		case !ok:
			seen[key] = current
		case previous.second == current.second:
		case previous.grade != current.grade:
			return &repeatedDocument{previous.line, row.Line, true}, nil
		case repeat == nil:
			repeat = &repeatedDocument{previous.line, row.Line, false}
		}
	}
	return repeat, nil
}

func (r repeatedDocument) newError(name string) error {
	return &input.Error{File: name, Line: r.line, Err: ErrAmbiguousSecondColumn.Errorf("line %d has this document too, with another value in the second column, which may be a subtopic or an assessor", r.firstLine)}
}

// checkSubtopics handles qrels that list a document under two values of the second column.
// That is an error if the grades differ and no option resolves it, and otherwise a warning.
func (rd *reader) checkSubtopics(s *sheet.Sheet, firstLine int) error {
	repeat, err := findRepeatedDocument(s, firstLine)
	if err != nil || repeat == nil {
		return err
	}
	if repeat.hasConflict && !rd.opts.HasDuplicateRule && rd.opts.Format != Qrels {
		return repeat.newError(s.Name)
	}
	rd.b.Warn(WarnSubtopicsAsDuplicates, "%s: lines %d and %d list one document with different values in the second column, which may be subtopics or assessors. Such lines were read as duplicates.", s.Name, repeat.firstLine, repeat.line)
	return nil
}

// WarnSubtopicsAsDuplicates is the code for lines of qrels that differ in the second column and were read as duplicates.
const WarnSubtopicsAsDuplicates diag.Code = "subtopics-as-duplicates"
