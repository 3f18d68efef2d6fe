package formats

import (
	"slices"
	"strings"

	"github.com/xrel/xrel/assess"
)

// BEIR is a long table with exactly the columns query-id, corpus-id and score.
const BEIR Format = "beir"

func init() {
	register(declaration{name: BEIR, read: (*reader).readBEIR, describeTable: (*reader).describeBEIR})
}

// isBEIRHeader ignores empty columns.
func isBEIRHeader(header []string) bool {
	header = slices.DeleteFunc(slices.Clone(header), func(name string) bool { return name == "" })
	return slices.EqualFunc(header, []string{"query-id", "corpus-id", "score"}, strings.EqualFold)
}

func (rd *reader) describeBEIR(header []string) {
	if isBEIRHeader(header) {
		rd.b.SetFormat("BEIR qrels")
		rd.b.SetRelevanceRule(assess.RelevantAboveZero)
	}
}

// readBEIR is called only if the format was selected by name, and then accepts other headers too.
func (rd *reader) readBEIR(p *probe) error {
	if err := rd.readAsTable(p); err != nil {
		return err
	}
	rd.b.SetRelevanceRule(assess.RelevantAboveZero)
	return nil
}

// readAsTable reads delimited text or JSON records as if they had no signature.
func (rd *reader) readAsTable(p *probe) error {
	if !p.isJSON() {
		return rd.readSheet(p.getSheet())
	}
	format, _ := selectFormat(p, JSONL)
	return format.read(rd, p)
}
