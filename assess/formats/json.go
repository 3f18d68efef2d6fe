package formats

import (
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/jsontree"
	"github.com/xrel/xrel/internal/sheet"
)

func init() {
	register(declaration{name: JSONL, stage: genericStage, detect: (*probe).isJSON, read: (*reader).readJSON})
}

// readJSON reads JSON of no particular tool. Flat objects are the rows of a table whose header is
// their keys. Nested ones are read only by the user's paths.
func (rd *reader) readJSON(p *probe) error {
	records := p.getFirstRecords()
	if len(records) == probeCount {
		records, _ = jsontree.ReadHead(p.name, p.getText(), sampleRows) // reading all of them reports the error
	}
	paths := collectPaths(records)
	hasDottedHeader := slices.ContainsFunc(rd.opts.Columns, func(c Column) bool { return c.Field != Ignore && strings.Contains(c.Header, ".") })
	isFlat := rd.isFlatTable(paths)
	if rd.mapsNestedPath(paths) || !isFlat && hasDottedHeader {
		return rd.readMappedJSON(p, paths)
	}
	if !isFlat {
		return rd.refuseNestedJSON(p, paths)
	}
	s, header, err := sheet.JSON(p.name, p.getText(), judgmentsTab)
	if err != nil {
		return err
	}
	return rd.readObjects(s, header)
}

// readObjects passes rows that were made from JSON objects to the table resolver.
func (rd *reader) readObjects(s *sheet.Sheet, header []string) (err error) {
	t := &table{reader: rd, sheet: s, kind: "JSON", header: header, width: len(header)}
	if t.sample, err = s.Head(sampleRows); err != nil {
		return err
	} else if len(t.sample) == 0 {
		return noJudgments(s.Name, 0, "it holds no objects, or is a report without a table of judgments")
	}
	t.headerLine, t.binding = t.sample[0].Line, bind(header, t.width, rd.opts.Columns)
	if err := t.planLayout(); err != nil {
		return err
	}
	return t.read(rd.owner.Name)
}
