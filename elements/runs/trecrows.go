package runs

import (
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/sheet"
)

// TREC's fields may be saved as a table: in a workbook, below a title, or with another separator.
func init() {
	register(declaration{name: "trec-rows", stage: positionStage, detect: detectTRECRows, read: (*scanner).readTRECRows})
}

func detectTRECRows(p *probe) bool { return p.findRows(startsTRECRows) != nil && !detectMSMARCO(p) }

func startsTRECRows(row sheet.Row) bool { return hasIterationField(row.Cells) || isResult(row.Cells) }

// hasIterationField reports whether the second field is the constant of TREC's runs and qrels.
func hasIterationField(fields []string) bool {
	return len(fields) > 1 && (fields[1] == "0" || strings.EqualFold(fields[1], "Q0"))
}

func isComment(row sheet.Row) bool { return strings.HasPrefix(row.Cell(0), "#") }

func isWhole(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// isQrelsRow reports whether row is a line of TREC's qrels or of INEX's passage qrels.
func isQrelsRow(row sheet.Row) bool {
	width := row.Filled()
	if !hasIterationField(row.Cells) || width < 4 || isResult(row.Cells) {
		return false
	}
	return width == 4 || isWhole(row.Cell(4)) && (width == 5 && row.Cell(3) == "0" || isWhole(row.Cell(5)))
}

func (s *scanner) readTRECRows(p *probe) error {
	first := p.findRows(startsTRECRows)[0]
	if isQrelsRow(first) {
		return input.Errorf(s.File, first.Line, "%w", ErrJudgments.Errorf("%w: it looks like qrels", ErrNotARun))
	}
	return s.visitRecords(func(yield func(*record, error) bool) {
		var r record
		for row, err := range p.getSheet().Rows {
			if err == nil && (row.Line < first.Line || isComment(row)) {
				continue
			}
			if err == nil {
				r, err = s.convertTRECRow(row)
			}
			if !yield(&r, err) {
				return
			}
		}
	})
}

func (s *scanner) convertTRECRow(row sheet.Row) (record, error) {
	if len(row.Cells) < 6 {
		return record{}, input.Errorf(s.File, row.Line, "a line of a run has 6 fields (topic, Q0, document, rank, score, name), and this has %d", len(row.Cells))
	}
	r := record{line: row.Line, topic: row.Cells[0], document: row.Cells[2], rank: row.Cells[3], score: row.Cells[4], runName: row.Cells[5]}
	rest := sheet.Row{Cells: slices.DeleteFunc(row.Cells[6:], func(cell string) bool { return cell == "" })}
	switch {
	case s.DocumentsOnly || isComment(rest):
	case strings.HasPrefix(rest.Cell(0), "/"):
		r.path = strings.Join(rest.Cells, "")
	case len(rest.Cells) > 2:
		return r, input.Errorf(s.File, row.Line, "after the run's name comes a path, an offset and a length, or an offset; this line has %d fields more", len(rest.Cells))
	default:
		r.offset, r.length = rest.Cell(0), rest.Cell(1)
	}
	return r, nil
}
