package docs

import "strings"

func (*walker) detectTREC(p *probe) bool {
	return strings.EqualFold(p.firstTag, "DOC") && (strings.Contains(p.head, "<DOCNO") || strings.Contains(p.head, "<docno"))
}

func (w *walker) readTREC(p *probe) error {
	if w.Record != "" && !strings.EqualFold(w.Record, "DOC") {
		return w.records(p.entry, p.source, w.Record)
	}
	tag := "DOC"
	if strings.EqualFold(p.firstTag, tag) {
		tag = p.firstTag
	}
	p.source.markup.Lenient = true
	return w.records(p.entry, p.source, tag)
}
