package runs

import "github.com/xrel/xrel/internal/sheet"

func init() {
	register(declaration{name: "xlsx", stage: binaryStage, detect: func(p *probe) bool { return sheet.IsWorkbook(p.file) }, read: (*scanner).readWorkbook})
}

// readWorkbook reads the first sheet in any of the formats of tables.
func (s *scanner) readWorkbook(p *probe) error {
	book, err := sheet.OpenWorkbook(p.file)
	if err != nil {
		return err
	}
	defer book.Close()
	isUsed := func(header string) bool {
		return runSchema.IsKnownHeader(header) || len(s.Columns) > 0
	}
	p.setSheet(func() *sheet.Sheet { return book.Sheets[0].SkipUnusedColumns(isUsed) })
	return s.readDetectedFormat(p, headerStage)
}
