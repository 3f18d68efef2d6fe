// Package highlights treats judgments as marked text: it finds what each assessor
// marked in each document, and converts between passages and elements.
//
// In a set of judgments, a highlight is a relevant passage. The document's own
// judgment says that it was looked at, and its details hold its length and its best
// entry point.
package highlights

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/overlap"
	"github.com/xrel/xrel/scales"
)

// Marked is what one assessor marked in one document for one topic.
type Marked struct {
	// Topic and Assessor are places in the set's lists.
	Topic, Assessor int
	Document        string
	// Spans are the marked characters, with overlapping highlights merged.
	Spans overlap.Set
	// Details has the document's length, where it is known, and the entry point.
	assess.Details
	// Adjudicated marks take the place of all others in their document.
	Adjudicated bool
	// Consensus is set if the marks were computed from several assessors' judgments.
	Consensus bool
}

// Of returns the marks in every document that an assessor judged: by topic, then
// document, then assessor.
//
// Where an assessor has no passages in a document, the marks come from its elements:
// those that are wholly relevant (S3, exact or narrow) or, on other scales, the innermost
// relevant ones. A relevant document with neither is marked whole. documents may be nil
// if the judgments give all the offsets needed.
func Of(ctx context.Context, set *assess.Set, documents elements.Documents) (all []Marked, err error) {
	err = visitMarks(ctx, set, documents, func(_ finder, m Marked, _ []assess.Row) error {
		all = append(all, m)
		return nil
	})
	return all, err
}

// ErrNoRelevance is returned for a scale that does not say which grades are relevant.
var ErrNoRelevance = errors.New("the scale has no grade that means not relevant")

// visitMarks calls visit with each result of [Of], and with the assessor's rows in that
// document, including those without a grade.
func visitMarks(ctx context.Context, set *assess.Set, documents elements.Documents, visit func(finder, Marked, []assess.Row) error) error {
	if !set.Scale().DefinesRelevance() && !set.Parts().Highlights {
		return ErrNoRelevance
	}
	var graded []assess.Row
	for topic := range set.Topics() {
		for items := range set.ByDocument(topic) {
			f := finder{set: set, outline: elements.NewOutline(ctx, documents, set.Item(items[0]).Document)}
			for rows := range set.ByAssessor(items) {
				graded = slices.DeleteFunc(append(graded[:0], rows...), func(row assess.Row) bool { return set.Grade(row) < 0 })
				if len(graded) == 0 {
					continue
				}
				m := Marked{Topic: topic, Assessor: set.Assessor(rows[0]), Document: set.Item(items[0]).Document}
				if err := f.mark(&m, graded); err != nil {
					return err
				}
				if err := visit(f, m, rows); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

type finder struct {
	set     *assess.Set
	outline *elements.Outline
}

// mark fills in what some rows, in document order, mark.
func (f finder) mark(m *Marked, rows []assess.Row) error {
	scale, hasPassages := f.set.Scale(), false
	var relevant []assess.Row // other than passages
	for _, row := range rows {
		j := f.set.Judgment(row)
		if j.Item.Path.Depth() <= 1 && m.Characters == 0 {
			m.Characters = f.set.Details(row).Characters
		}
		m.Adjudicated = m.Adjudicated || j.Origin == assess.Adjudicated
		m.Consensus = m.Consensus || j.Origin == assess.Consensus
		if d := f.set.Details(row); d.HasEntryPoint {
			m.EntryPoint, m.HasEntryPoint = d.EntryPoint, true
		}
		if hasPassages = hasPassages || j.Item.IsPassage(); scale.Relevant(j.Grade) && j.Item.IsPassage() {
			m.Spans.Add(j.Item.Span())
		} else if scale.Relevant(j.Grade) {
			relevant = append(relevant, row)
		}
	}
	if span, err := f.outline.Span(elements.Item{}); m.Characters == 0 && err == nil {
		m.Characters = span.End
	} else if err != nil && !elements.IsUnavailable(err) {
		return err
	} else if last := len(m.Spans) - 1; err == nil && last >= 0 && m.Spans[last].Start >= span.End {
		return fmt.Errorf("%s: a passage of %s starts at %d, but its text has %d characters: are these the right documents?", f.set.Place(rows[0]), m.Document, m.Spans[last].Start, span.End)
	}
	for i := 0; !hasPassages && i < len(relevant); i++ {
		j := f.set.Judgment(relevant[i])
		isInnermost := i+1 == len(relevant) || !j.Item.Path.Contains(f.set.Judgment(relevant[i+1]).Item.Path)
		if !isWhollyRelevant(scale, j.Grade, isInnermost, j.Item.Path == "") {
			continue
		}
		span, err := f.outline.Span(j.Item)
		if j.Item.Path == "" && m.Characters > 0 {
			span, err = overlap.Interval{End: m.Characters}, nil
		}
		if err != nil {
			return fmt.Errorf("%s: %w", f.set.Place(relevant[i]), err)
		}
		m.Spans.Add(span)
	}
	if last := len(m.Spans) - 1; last >= 0 && m.Characters > 0 && m.Spans[last].End > m.Characters {
		return fmt.Errorf("%s: a passage of %s ends at %d, but the document has %d characters", f.set.Place(rows[0]), m.Document, m.Spans[last].End, m.Characters)
	}
	return nil
}

func isWhollyRelevant(scale *scales.Scale, g scales.Grade, isInnermost, isDocument bool) bool {
	switch points := scale.Points(g); {
	case points != nil:
		return scales.PointOf(points[0]).S == 3
	case scale == scales.Coverage:
		return scale.Label(g)[1] != 'L'
	case scale.Level() == scales.Interval && !isDocument && scale.Value(scales.Grade(scale.Len()-1)) <= 1:
		return scale.Value(g) == 1
	}
	return isInnermost
}

// Origin returns the origin of the marks.
func (m *Marked) Origin() assess.Origin {
	switch {
	case m.Consensus:
		return assess.Consensus
	case m.Adjudicated:
		return assess.Adjudicated
	}
	return assess.Direct
}

// record returns the judgment of the whole document.
func (m *Marked) record(set *assess.Set) assess.Record {
	who := set.Assessors()[m.Assessor]
	return assess.Record{Topic: set.Topics()[m.Topic], Document: m.Document, Assessor: who.Name, Role: who.Role, Grade: strconv.Itoa(min(1, len(m.Spans))), Details: m.Details, Origin: m.Origin()}
}

// ToPassages returns the set as binary judgments of documents and their highlights.
func ToPassages(ctx context.Context, set *assess.Set, documents elements.Documents) (*assess.Set, error) {
	return convert(ctx, set, documents, scales.Binary, passagesOf)
}

func passagesOf(m *Marked, r assess.Record) (parts []assess.Record, err error) {
	for _, span := range m.Spans {
		r.Offset, r.Length = span.Start, span.Len()
		parts = append(parts, r)
	}
	return parts, nil
}

// ToElements returns the set as judgments of documents, and of the elements that hold
// marked text. An element's grade is its specificity: the share of its text that is marked.
func ToElements(ctx context.Context, set *assess.Set, documents elements.Documents) (*assess.Set, error) {
	return convert(ctx, set, documents, scales.Continuous, func(m *Marked, r assess.Record) (parts []assess.Record, err error) {
		doc, err := elements.NewOutline(ctx, documents, m.Document).Document()
		if err != nil {
			return nil, err
		}
		for i, e := range doc.Elements {
			if marked := m.Spans.Shared(e.Span()); marked > 0 {
				r.Path, r.Characters, r.Grade = string(doc.Path(i)), int(e.Length), strconv.FormatFloat(float64(marked)/float64(e.Length), 'g', -1, 64)
				parts = append(parts, r)
			}
		}
		return parts, nil
	})
}

// splitter turns marks into records, each a copy of the given one with its own item.
type splitter func(*Marked, assess.Record) ([]assess.Record, error)

func convert(ctx context.Context, set *assess.Set, documents elements.Documents, scale *scales.Scale, partsOf splitter) (*assess.Set, error) {
	all, err := Of(ctx, set, documents)
	var b assess.Builder
	for i := 0; i < len(all) && err == nil; i++ {
		err = add(&b, &all[i], all[i].record(set), partsOf)
	}
	if err != nil {
		return nil, err
	}
	return set.Derive(&b, assess.Options{Scale: scale})
}

// add adds the judgment of a document, and then its parts.
func add(b *assess.Builder, m *Marked, document assess.Record, partsOf splitter) error {
	if err := b.Add(&document); err != nil || len(m.Spans) == 0 {
		return err
	}
	document.Details = assess.Details{}
	parts, err := partsOf(m, document)
	for i := 0; i < len(parts) && err == nil; i++ {
		err = b.Add(&parts[i])
	}
	return err
}
