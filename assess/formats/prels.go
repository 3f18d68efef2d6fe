package formats

import (
	"slices"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/scales"
)

// Prels is TREC's sampled qrels: topic, document, grade, sampling method and inclusion probability.
const Prels Format = "prels"

func init() {
	register(declaration{name: Prels, detect: detectPrels, read: (*reader).readPrels})
}

func getPrelsColumns() fixedColumns {
	return fixedColumns{
		title: "TREC prels", roles: []string{"topic", "document", "grade", assess.ColumnUnused, assess.ColumnUnused},
		syntax: "5 fields: topic, document, grade, sampling method (one digit) and inclusion probability (0 to 1)",
		isValid: func(cells []string) bool {
			probability, ok := scales.Number(cells[4])
			grade := strings.TrimPrefix(cells[2], "-")
			return ok && probability >= 0 && probability <= 1 && len(grade) == 1 && isDigits(grade) && len(cells[3]) == 1 && isDigits(cells[3])
		},
	}
}

// detectPrels requires a fractional probability, without which the rows may be three assessors' grades.
func detectPrels(p *probe) bool {
	columns := getPrelsColumns()
	if columns.matchRows(p.getFirstRows()) == nil || !isSeparatedByWhiteSpace(p.getSheet()) {
		return false
	}
	rows, _ := p.getSheet().Head(sampleRows) // the reader reports the error
	rows = columns.matchRows(rows)
	return hasDocumentIDs(rows) && rows[0].Cells[1] != "Q0" &&
		slices.ContainsFunc(rows, func(row sheet.Row) bool { return !isDigits(row.Cells[4]) })
}

func isSeparatedByWhiteSpace(s *sheet.Sheet) bool {
	return s.Delimiter == sheet.Spaces || s.Delimiter == '\t'
}

func (rd *reader) readPrels(p *probe) error {
	if rd.isDescribedByOptions(5) {
		return rd.readSheet(p.getSheet())
	}
	rd.b.Warn(diag.Caveat, "%s was read as TREC prels, which judge a sample of the pool. No figure is weighted by the inclusion probabilities in the fifth column.", p.name)
	return rd.readFixedColumns(p, getPrelsColumns(), func(r *assess.Record, cells []string) error {
		r.Topic, r.Document, r.Grade = cells[0], cells[1], cells[2]
		if rd.opts.KeepExtras {
			r.Extra = append(r.Extra[:0], assess.Field{Name: "sampling_method", Value: cells[3]}, assess.Field{Name: "inclusion_probability", Value: cells[4]})
		}
		return rd.b.Add(r)
	})
}
