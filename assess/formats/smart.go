package formats

import (
	"cmp"
	"slices"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/scales"
)

const (
	// SMART is a relevance file of the SMART system: topic, document and two zeros for each
	// relevant document, as in CISI and CACM. Selected by name, it also reads topic, document
	// and grade.
	SMART Format = "smart"
	// Cranfield is topic, document and Cleverdon's code, from 1 (a complete answer) to 5 (no
	// interest). The codes become the grades 4 to 0. It is read only if selected by name.
	Cranfield Format = "cranfield"
)

// ErrAmbiguousGradeOrder is the code for grades that may be Cranfield's reversed codes.
const ErrAmbiguousGradeOrder diag.Code = "ambiguous-grade-order"

func init() {
	register(declaration{name: SMART, read: (*reader).readSMART, detect: func(p *probe) bool {
		return hasSMARTRows(p, getSMARTColumns())
	}})
	register(declaration{name: Cranfield, read: (*reader).readCranfield, detect: func(p *probe) bool {
		return hasSMARTRows(p, getCranfieldColumns())
	}})
}

func hasSMARTRows(p *probe, columns fixedColumns) bool {
	rows := columns.matchRows(p.getFirstRows())
	return rows != nil && isSeparatedByWhiteSpace(p.getSheet()) && hasDocumentIDs(rows)
}

func getSMARTColumns() fixedColumns {
	isZero := func(cell string) bool {
		value, ok := scales.Number(cell)
		return ok && value == 0
	}
	return fixedColumns{
		title: "SMART qrels", roles: []string{"topic", "document", assess.ColumnUnused, assess.ColumnUnused},
		syntax: "4 fields: topic number, document number and two zeros",
		isValid: func(cells []string) bool {
			return isZero(cells[2]) && isZero(cells[3]) && isDigits(cells[0]) && isDigits(cells[1])
		},
	}
}

func getGradedSMARTColumns() fixedColumns {
	return fixedColumns{
		title: "graded SMART qrels", roles: []string{"topic", "document", "grade"},
		syntax: "3 fields: topic number, document number and grade",
		isValid: func(cells []string) bool {
			_, isNumber := scales.Number(cells[2])
			return isNumber && isDigits(cells[0]) && isDigits(cells[1])
		},
	}
}

func getCranfieldColumns() fixedColumns {
	return fixedColumns{
		title: "Cranfield qrels", roles: []string{"topic", "document", "grade"},
		syntax: "3 fields: topic number, document number and a code from 1 to 5, or -1",
		isValid: func(cells []string) bool {
			return convertCranfieldCode(cells[2]) != "" && isDigits(cells[0]) && isDigits(cells[1])
		},
	}
}

// convertCranfieldCode returns the grade for a code, or "" if the code is invalid.
func convertCranfieldCode(code string) string {
	switch code {
	case "1", "2", "3", "4", "5":
		return string(rune('5' - code[0] + '0'))
	case "-1":
		return "0"
	}
	return ""
}

func (rd *reader) readSMART(p *probe) error {
	if rd.isDescribedByOptions(4) {
		return rd.readSheet(p.getSheet())
	}
	columns, graded := getSMARTColumns(), getGradedSMARTColumns()
	if graded.matchRows(p.getFirstRows()) != nil {
		return rd.readSMARTRows(p, graded, func(cell string) string { return cell })
	}
	rd.b.Warn(diag.Assumed, "%s was read as SMART qrels: every listed document is relevant, with grade 1.", p.name)
	return rd.readSMARTRows(p, columns, func(string) string { return "1" })
}

func (rd *reader) readCranfield(p *probe) error {
	if rd.isDescribedByOptions(3) {
		return rd.readSheet(p.getSheet())
	}
	columns := getCranfieldColumns()
	if rd.opts.Format == "" {
		first := columns.matchRows(p.getFirstRows())[0]
		return &input.Error{File: p.name, Line: first.Line, Err: ErrAmbiguousGradeOrder.Errorf("the third column may hold Cranfield's reversed codes (1 is the most relevant) or grades (1 is the least relevant)")}
	}
	rd.b.Warn(diag.Assumed, "%s: Cranfield's codes 1, 2, 3 and 4 were read as the grades 4, 3, 2 and 1, and the codes 5 and -1 as 0.", p.name)
	if trec := getCranfieldTRECColumns(); trec.matchRows(p.getFirstRows()) != nil {
		columns = trec
	}
	return rd.readSMARTRows(p, columns, convertCranfieldCode)
}

// getCranfieldTRECColumns describes copies that have TREC's columns and still hold the reversed codes.
func getCranfieldTRECColumns() fixedColumns {
	isValidTriple := getCranfieldColumns().isValid
	return fixedColumns{
		title: "Cranfield qrels", roles: []string{"topic", assess.ColumnUnused, "document", "grade"},
		syntax: "4 fields: topic number, 0, document number and a code from 1 to 5, or -1",
		isValid: func(cells []string) bool {
			return isIteration(cells[1]) && isValidTriple([]string{cells[0], cells[2], cells[3]})
		},
	}
}

// readSMARTRows reads ids as numbers, as SMART does: CACM's qrels write topic 1 as 01.
// getGrade receives the last cell.
func (rd *reader) readSMARTRows(p *probe, columns fixedColumns, getGrade func(string) string) error {
	paddedCount, documentIndex := 0, slices.Index(columns.roles, "document")
	removePadding := func(id string) string {
		number := cmp.Or(strings.TrimLeft(id, "0"), "0")
		if number != id {
			paddedCount++
		}
		return number
	}
	err := rd.readFixedColumns(p, columns, func(r *assess.Record, cells []string) error {
		r.Topic, r.Document, r.Grade = removePadding(cells[0]), removePadding(cells[documentIndex]), getGrade(cells[len(columns.roles)-1])
		return rd.b.Add(r)
	})
	if paddedCount > 0 {
		rd.b.Warn(diag.Assumed, "%s: leading zeros were removed from %s, since SMART's ids are numbers.", p.name, words.Count(paddedCount, "id"))
	}
	return err
}
