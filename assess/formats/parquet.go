package formats

import (
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/sheet"
)

// Parquet is Apache Parquet, which holds a long or a wide table.
const Parquet Format = "parquet"

func init() {
	register(declaration{
		name: Parquet, stage: binaryStage,
		detect: func(p *probe) bool { return sheet.IsParquet(p.file) },
		read:   (*reader).readParquet,
	})
}

// getPartPrefix keeps the row numbers of a table's part files apart. It is "" for any other file.
func getPartPrefix(path string) (prefix string) {
	datasetPath, partitions := input.FindDataset(path)
	if datasetPath == path {
		return ""
	}
	for _, partition := range partitions {
		prefix += partition.Key + "=" + partition.Value + "/"
	}
	return prefix + input.Stem(path) + "#"
}

func (rd *reader) readParquet(p *probe) error {
	s, header, err := sheet.Parquet(p.file)
	if err != nil {
		return err
	}
	rd.lines = s.RowCount
	t := &table{reader: rd, sheet: s, kind: "Parquet", header: header, width: len(header), rowPrefix: getPartPrefix(p.name)}
	if t.sample, err = s.Head(sampleRows); err != nil {
		return err
	}
	if len(t.sample) == 0 {
		return nil // Writers leave empty part files. A set without judgments is an error of its own.
	}
	if quotes := rd.findQuoteColumns(s, header, t.sample); quotes != nil {
		return rd.readQuoteTable(quotes)
	}
	t.binding = bind(header, t.width, rd.opts.Columns)
	if err := t.planLayout(); err != nil {
		return err
	}
	return t.read(rd.owner.Name)
}
