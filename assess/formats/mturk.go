package formats

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/jsontree"
	"github.com/xrel/xrel/internal/sheet"
)

// MechanicalTurk is the file of a batch's results, with a row for each assignment.
const MechanicalTurk Format = "mturk"

const (
	turkInputPrefix  = "Input."
	turkAnswerPrefix = "Answer."
)

func init() {
	register(declaration{name: MechanicalTurk, stage: signatureStage, detect: isMechanicalTurk, read: (*reader).readMechanicalTurk})
}

func isMechanicalTurk(p *probe) bool {
	header, ok := p.findHeader("HITId", "WorkerId")
	return ok && slices.ContainsFunc(header.Cells, func(name string) bool { return hasTurkPrefix(name, turkAnswerPrefix) })
}

// hasTurkPrefix accepts any letter case, and an underscore or a space in place of the dot.
func hasTurkPrefix(header, prefix string) bool {
	dot := len(prefix) - 1
	return len(header) > dot && strings.EqualFold(header[:dot], prefix[:dot]) && strings.IndexByte("._ ", header[dot]) >= 0
}

// turkColumn is a column of answers. The columns Answer.Q.A and Answer.Q.B, which hold true or
// false, are the options A and B of the question Answer.Q.
type turkColumn struct {
	index            int
	question, option string
}

func (rd *reader) readMechanicalTurk(p *probe) error {
	e := export{tool: "Mechanical Turk batch", idKey: "HITId", assessorKeys: []string{"WorkerId"}}
	e.readPlain = func() error { return rd.readSheet(p.getSheet()) }
	table, err := findExportTable(p, e.tool, "HITId", "WorkerId")
	if err != nil {
		return err
	}
	sample, err := table.readSample()
	if err != nil {
		return err
	}
	header := table.header
	idIndex, workerIndex := findCell(header, "HITId"), findCell(header, "WorkerId")
	statusIndex, rejectIndex := findCell(header, "AssignmentStatus"), findCell(header, "Reject")
	answerColumns := listTurkColumns(header, sample)
	return rd.readTableExport(table, e, func(t *task, row sheet.Row) error {
		if row.Cell(workerIndex) == "" {
			return errors.New("the assignment has no WorkerId")
		}
		t.id = row.Cell(idIndex)
		for index, name := range header {
			if hasTurkPrefix(name, turkInputPrefix) {
				t.fields = append(t.fields, assess.Field{Name: name[len(turkInputPrefix):], Value: row.Cell(index)})
			}
		}
		// The requester rejects an assignment by filling in the column Reject, and uploading the file.
		if strings.EqualFold(row.Cell(statusIndex), "Rejected") || row.Cell(rejectIndex) != "" {
			t.addSubmission(submission{exclusion: "rejected assignment"})
			return nil
		}
		t.addSubmission(submission{assessor: row.Cell(workerIndex)})
		for _, column := range answerColumns {
			if err := addTurkCell(t, column, row.Cell(column.index)); err != nil {
				return err
			}
		}
		return nil
	})
}

func listTurkColumns(header []string, sample []sheet.Row) []turkColumn {
	var columns []turkColumn
	optionCounts := map[string]int{}
	for index, name := range header {
		if !hasTurkPrefix(name, turkAnswerPrefix) {
			continue
		}
		column := turkColumn{index: index, question: name}
		question, option, hasOption := strings.Cut(name[len(turkAnswerPrefix):], ".")
		if hasOption && !slices.ContainsFunc(sample, func(row sheet.Row) bool {
			return !slices.Contains([]string{"", "true", "false"}, strings.ToLower(row.Cell(index)))
		}) {
			column.question, column.option = turkAnswerPrefix+question, option
			optionCounts[column.question]++
		}
		columns = append(columns, column)
	}
	for i, column := range columns {
		if optionCounts[column.question] == 1 { // a single checkbox
			columns[i] = turkColumn{index: column.index, question: header[column.index]}
		}
	}
	return columns
}

func addTurkCell(t *task, column turkColumn, cell string) error {
	switch {
	case cell == "" || cell == "{}": // an empty text area is written as {}
	case column.option != "":
		if strings.EqualFold(cell, "true") {
			t.addAnswer(answer{question: column.question}, column.option)
		}
	case strings.EqualFold(column.question, turkAnswerPrefix+"taskAnswers"):
		forms := parseCell(cell)
		if forms == nil {
			return fmt.Errorf("the column %s does not hold JSON objects", column.question)
		}
		for _, form := range forms {
			for name, value := range form.Members() {
				addTurkValue(t, turkAnswerPrefix+name, value)
			}
		}
	case cell[0] == '[' || cell[0] == '{':
		t.addAnswer(answer{question: column.question, kind: textAnswer}, cell)
	case strings.Contains(cell, "|"):
		t.addAnswer(answer{question: column.question, kind: untypedAnswer}, strings.Split(cell, "|")...)
	default:
		t.addAnswer(answer{question: column.question, kind: untypedAnswer}, cell)
	}
	return nil
}

// addTurkValue adds a value of a crowd form, under the name that its own column would have.
func addTurkValue(t *task, question string, value jsontree.Value) {
	if !value.IsObject() {
		t.addJSONAnswer(answer{question: question, kind: untypedAnswer}, value)
		return
	}
	hasOptions := value.Len() > 1
	for key, member := range value.Members() {
		switch isOption := hasOptions && (member.IsTrue() || member.Raw() == "false"); {
		case !isOption:
			addTurkValue(t, question+"."+key, member)
		case member.IsTrue():
			t.addAnswer(answer{question: question}, key)
		}
	}
}
