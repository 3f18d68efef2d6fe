package formats

import (
	"github.com/xrel/xrel/internal/sheet"
)

// The containers of tables. The table resolver tells their layouts, and TREC qrels, apart.
func init() {
	register(declaration{
		name: XLSX, stage: binaryStage,
		detect: func(p *probe) bool { return sheet.IsWorkbook(p.file) },
		read:   func(rd *reader, p *probe) error { return rd.workbook(p.file) },
	})
	register(declaration{name: CSV, read: func(rd *reader, p *probe) error { return rd.readSheet(p.getSheet()) }})
	register(declaration{name: TSV, read: func(rd *reader, p *probe) error {
		return rd.readSheet(sheet.Delimited(p.name, p.getText(), '\t'))
	}})
	register(declaration{name: Qrels, read: func(rd *reader, p *probe) error {
		return rd.readSheet(sheet.Delimited(p.name, p.getText(), sheet.Spaces))
	}})
}

// readSheet passes a delimited file to the table resolver.
func (rd *reader) readSheet(s *sheet.Sheet) error {
	t, err := rd.plan(s)
	if err != nil {
		return err
	}
	return t.read(rd.owner.Name)
}
