package formats

import "github.com/xrel/xrel/assess"

// NTCIR is NTCIR's qrels: topic, document and a level from L0 to L9.
const NTCIR Format = "ntcir"

func init() {
	register(declaration{
		name:   NTCIR,
		detect: func(p *probe) bool { return getNTCIRColumns().matchRows(p.getFirstRows()) != nil },
		read:   (*reader).readNTCIR,
	})
}

func getNTCIRColumns() fixedColumns {
	return fixedColumns{
		title: "NTCIR qrels", roles: []string{"topic", "document", "grade"},
		syntax:  "3 fields: topic, document and a level from L0 to L9",
		isValid: func(cells []string) bool { return isNTCIRLevel(cells[2]) && !isNTCIRLevel(cells[1]) },
	}
}

func isNTCIRLevel(cell string) bool {
	return len(cell) == 2 && (cell[0] == 'L' || cell[0] == 'l') && isDigits(cell[1:])
}

func (rd *reader) readNTCIR(p *probe) error {
	if rd.isDescribedByOptions(3) {
		return rd.readSheet(p.getSheet())
	}
	return rd.readFixedColumns(p, getNTCIRColumns(), func(r *assess.Record, cells []string) error {
		r.Topic, r.Document, r.Grade = cells[0], cells[1], cells[2][1:]
		return rd.b.Add(r)
	})
}
