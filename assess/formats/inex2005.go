package formats

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"html"
	"io"
	"slices"
	"strconv"

	"github.com/antchfx/xmlquery"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/highlights"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/group"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/xmltree"
	"github.com/xrel/xrel/overlap"
)

// highlightPool is an <assessments> of INEX 2005 to 2007, being read.
type highlightPool struct {
	*reader
	name  string
	strip bool
	// withElements says whether the <element>s are read. With the documents they add
	// nothing to the passages, unless they have 2005's exhaustivity.
	withElements bool
}

// asHighlights returns nil for the assessments of earlier years.
func (rd *reader) asHighlights(name string, pool *xmlquery.Node) *highlightPool {
	p := &highlightPool{reader: rd, name: name, strip: xmltree.Attr(pool, "whitespacetextnode") == "strip", withElements: rd.opts.Documents == nil}
	isLater := xmltree.Attr(pool, "version") == "2"
	for file := range xmltree.Children(pool) {
		for part := range xmltree.Children(file) {
			if xmltree.Is(file, "file") && xmltree.Is(part, "path") {
				return nil
			}
			isLater = isLater || xmltree.Is(file, "file")
			p.withElements = p.withElements || slices.Contains([]string{"1", "?"}, xmltree.Attr(part, "exhaustivity"))
		}
	}
	if !isLater {
		return nil
	}
	return p
}

func (p *highlightPool) file(r assess.Record, file *xmlquery.Node) error {
	r.Line = file.LineNumber
	var doc *elements.Document
	var passages []overlap.Interval
	var parts []assess.Record
	isRelevant := false
	for n := range xmltree.Children(file) {
		var err error
		if isElement := xmltree.Is(n, "element"); isElement {
			part := assess.Record{Topic: r.Topic, Document: r.Document, Assessor: r.Assessor, Role: r.Role, Origin: r.Origin, Line: n.LineNumber}
			err = readElement(&part, n)
			if parts, isRelevant = append(parts, part), isRelevant || part.Grade != "0"; r.Characters == 0 && elements.Path(part.Path).Depth() == 1 {
				r.Characters = part.Characters
			}
		} else if isRelevant = isRelevant || xmltree.Is(n, "passage"); p.opts.Documents == nil {
			p.b.Warn(WarnPassagesExcluded, "The passages and entry points of INEX's XML were excluded, since they are locations in the documents. Each element's grade is the share of it that is highlighted.")
		} else if doc, err = p.document(doc, r.Document); err == nil {
			passages, err = p.place(&r, passages, doc, n)
		}
		if err != nil {
			return &input.Error{File: p.name, Line: n.LineNumber, Err: err}
		}
	}
	err := p.addHighlights(r, passages, isRelevant)
	for i := 0; i < len(parts) && err == nil && (p.withElements || len(passages) == 0); i++ {
		err = p.b.Add(&parts[i])
	}
	return err
}

func (p *highlightPool) document(held *elements.Document, id string) (*elements.Document, error) {
	if held != nil {
		return held, nil
	}
	return p.opts.Documents.Document(p.ctx, id)
}

func readElement(r *assess.Record, n *xmlquery.Node) (err error) {
	marked, badMarked := wholeNumber("rsize", xmltree.Attr(n, "rsize"))
	r.Characters, err = wholeNumber("size", xmltree.Attr(n, "size"))
	r.Path, r.Grade = xmltree.Attr(n, "path"), strconv.FormatFloat(float64(marked)/float64(max(1, r.Characters)), 'g', -1, 64)
	var ok bool
	if r.Exhaustivity, ok = assess.ParseExhaustivity(xmltree.Attr(n, "exhaustivity")); !ok || r.Path == "" || marked > r.Characters {
		return fmt.Errorf("an <element> has a path, an exhaustivity of 1, 2 or ?, and an rsize of at most its size")
	}
	return cmp.Or(err, badMarked)
}

// place reads a <passage> or a <best-entry-point>.
func (p *highlightPool) place(r *assess.Record, passages []overlap.Interval, doc *elements.Document, n *xmlquery.Node) ([]overlap.Interval, error) {
	r.Characters = int(doc.Elements[0].Length)
	if xmltree.Is(n, "bestentrypoint") {
		span, err := doc.Resolve(xmltree.Attr(n, "path"), p.strip)
		r.EntryPoint, r.HasEntryPoint = span.Start, true
		return passages, err
	} else if !xmltree.Is(n, "passage") || xmltree.Attr(n, "start") == "" || xmltree.Attr(n, "end") == "" {
		return nil, fmt.Errorf("<%s> is not a <passage> with a start and an end, an <element> or a <best-entry-point>", n.Data)
	}
	start, badStart := doc.Resolve(xmltree.Attr(n, "start"), p.strip)
	end, badEnd := doc.Resolve(xmltree.Attr(n, "end"), p.strip)
	if err := cmp.Or(badStart, badEnd); err != nil || end.End == start.Start {
		return passages, err
	} else if end.End < start.Start {
		return nil, fmt.Errorf("the passage ends before it starts")
	}
	return append(passages, overlap.Interval{Start: start.Start, End: end.End}), nil
}

// highlightFiles returns the XML of INEX 2005 to 2007, a file for each topic and assessor.
func highlightFiles(ctx context.Context, set *assess.Set, documents elements.Documents) ([]File, error) {
	if documents == nil {
		return nil, fmt.Errorf("the passages of INEX's XML are places in the documents: %w", elements.ErrNoDocuments)
	}
	all, err := highlights.Of(ctx, set, documents)
	if err != nil {
		return nil, err
	}
	exhaustivity := map[assess.Judgment]assess.Exhaustivity{}
	for row, j := range set.All() {
		exhaustivity[assess.Judgment{Topic: j.Topic, Item: j.Item, Assessor: j.Assessor}] = set.Details(row).Exhaustivity
	}
	slices.SortStableFunc(all, func(a, b highlights.Marked) int { return cmp.Or(a.Topic-b.Topic, a.Assessor-b.Assessor) })
	nameOf, isConsensus := poolNames(), set.FindAssessorsWithOnly(assess.Consensus)
	var files []File
	for pool := range group.Runs(all, func(a, b highlights.Marked) bool { return a.Topic == b.Topic && a.Assessor == b.Assessor }) {
		topic, who := set.Topics()[pool[0].Topic], set.Assessors()[pool[0].Assessor]
		originAttribute := ""
		if isConsensus[pool[0].Assessor] {
			originAttribute = ` origin="consensus"`
		}
		files = append(files, File{Name: nameOf(topic, who.Name), Write: func(out io.Writer) error {
			w := bufio.NewWriter(out)
			fmt.Fprintf(w, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<assessments topic=\"%s\" assessor=\"%s\" role=\"%s\"%s version=\"2\">\n", html.EscapeString(topic), html.EscapeString(who.Name), html.EscapeString(who.Role), originAttribute)
			for _, m := range pool {
				if err := writeHighlights(ctx, w, m, documents, func(path elements.Path) assess.Exhaustivity {
					return exhaustivity[assess.Judgment{Topic: topic, Item: elements.Item{Document: m.Document, Path: path}, Assessor: who}]
				}); err != nil {
					return err
				}
			}
			w.WriteString("</assessments>\n")
			return w.Flush()
		}})
	}
	return files, nil
}

func writeHighlights(ctx context.Context, w *bufio.Writer, m highlights.Marked, documents elements.Documents, exhaustivity func(elements.Path) assess.Exhaustivity) error {
	if len(m.Spans) == 0 {
		fmt.Fprintf(w, "  <file name=\"%s\"/>\n", html.EscapeString(m.Document))
		return nil
	}
	doc, err := documents.Document(ctx, m.Document)
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "  <file name=\"%s\">\n", html.EscapeString(m.Document))
	length := int(doc.Elements[0].Length)
	if m.HasEntryPoint {
		fmt.Fprintf(w, "    <best-entry-point path=\"%s\"/>\n", doc.Point(min(m.EntryPoint, length), m.EntryPoint >= length))
	}
	for _, span := range m.Spans {
		fmt.Fprintf(w, "    <passage start=\"%s\" end=\"%s\" size=\"%d\"/>\n", doc.Point(span.Start, false), doc.Point(span.End, true), span.Len())
	}
	for i, e := range doc.Elements {
		if marked := m.Spans.Shared(e.Span()); marked > 0 {
			// From 2006 the exhaustivity is a placeholder.
			fmt.Fprintf(w, "    <element path=\"%s\" exhaustivity=\"%s\" size=\"%d\" rsize=\"%d\"/>\n", doc.Path(i), cmp.Or(exhaustivity(doc.Path(i)), assess.HighlyExhaustive), e.Length, marked)
		}
	}
	_, err = w.WriteString("  </file>\n")
	return err
}
