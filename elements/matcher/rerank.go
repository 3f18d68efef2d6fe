package matcher

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/parallel"
	"github.com/xrel/xrel/internal/words"
)

// indexCandidates checks the run to rerank, and puts its topics in order of rank.
func (m *Matcher) indexCandidates() error {
	run := m.opts.Candidates
	if run == nil {
		return nil
	}
	m.topics = map[string]*runs.Topic{}
	for _, t := range run.Topics {
		for _, r := range t.Results {
			if _, ok := m.ids.Find(r.Document); !ok {
				return input.Errorf(run.File, r.Line, "no note has the id %s: the run must be of the same collection", words.Quote(r.Document))
			} else if math.IsInf(r.Score, 0) || math.IsNaN(r.Score) {
				return input.Errorf(run.File, r.Line, "the score is not a finite number")
			}
		}
		t.Results = slices.Clone(t.Results)
		t.Sort(runs.DefaultTies)
		m.topics[t.ID] = &t
	}
	return nil
}

// typedQueryTopic is the id that a search without topics gives its query in a run.
const typedQueryTopic = "1"

func (p *pass) candidates() []runs.Result {
	run := p.opts.Candidates
	switch t := p.topics[p.context.ID]; {
	case run == nil:
		return nil
	case t != nil:
		return t.Results
	case len(run.Topics) == 1 && !p.isRunTopicClaimed:
		p.borrowed = true
		return p.topics[run.Topics[0].ID].Results
	}
	p.note(&p.unranked, "unranked", p.context.ID)
	return nil
}

// Topic returns the matches as a topic of a run. A run is ranked by its scores alone, so
// a note that is held to 2 has its unclamped score there, and one that only its unclamped
// score puts below another has the next number down.
func (r *Result) Topic(kind runs.Kind) runs.Topic {
	t := runs.Topic{ID: r.Context, Kind: kind, Results: make([]runs.Result, len(r.Matches))}
	for i, m := range r.Matches {
		result := runs.Result{Item: elements.Item{Document: m.Note.ID}, Score: m.Score}
		if m.Part != nil {
			result.Item = *m.Part
		}
		if m.Score == Perfect {
			result.Score = max(Perfect, m.Unclamped)
		}
		if i > 0 {
			above, ceiling := r.Matches[i-1], t.Results[i-1].Score
			if above.Score != m.Score || above.Unclamped != m.Unclamped {
				ceiling = math.Nextafter(ceiling, math.Inf(-1))
			}
			result.Score = min(result.Score, ceiling)
		}
		t.Results[i] = result
	}
	return t
}

// Selector takes a field from anywhere in a document.
type Selector struct {
	Name string
	Path *docs.XPath
}

// ParseSelector reads NAME=XPATH.
func ParseSelector(text string) (Selector, error) {
	name, expression, ok := strings.Cut(text, "=")
	if name = fieldName(name); !ok || name == "" || strings.ContainsAny(name, "/[ ") {
		return Selector{}, fmt.Errorf("write NAME=XPATH, such as year=//pub-date/year")
	}
	path, err := docs.CompileXPath(expression)
	return Selector{name, path}, err
}

// NotesOf makes a note of each of some documents, such as those of an index. Its fields
// are the children of the document's root or, if there are selectors, what they select.
// It asks for several documents at once.
func NotesOf(ctx context.Context, from elements.Documents, ids []string, selectors []Selector) (*Collection, error) {
	c, faults := &Collection{Notes: make([]Note, len(ids))}, make([]error, len(ids))
	parallel.For(len(ids), func(i int) {
		var doc *elements.Document
		if doc, faults[i] = from.Document(ctx, ids[i]); faults[i] == nil {
			c.Notes[i], faults[i] = noteOf(ids[i], doc, selectors)
		}
	})
	return c, cmp.Or(faults...)
}

func noteOf(id string, doc *elements.Document, selectors []Selector) (Note, error) {
	r := &Reader{scanner: scanner{file: &input.File{Name: "document " + id}}}
	n := Note{Record: Record{ID: id, File: r.file.Name}}
	add := func(name, attrs string, content []part) {
		f := Field{Name: name}
		if r.fill(&f, attrs, content); f.Value != "" {
			f.Name = strings.Clone(name) // so as not to pin the document
			n.Fields = append(n.Fields, f)
		}
	}
	for _, s := range selectors {
		matches, err := s.Path.Select(doc)
		if err != nil {
			return n, fmt.Errorf("%s: %w", n.File, err)
		}
		for _, m := range matches {
			if m.Element >= 0 && m.Value == doc.TextOf(m.Element) {
				add(s.Name, doc.Elements[m.Element].Attributes, contentOf(nil, doc, m.Element))
			} else {
				add(s.Name, "", []part{textPart(m.Value)})
			}
		}
	}
	if len(doc.Elements) == 0 {
		return n, nil
	}
	for child := range doc.Children(0) {
		if e := doc.Elements[child]; selectors == nil {
			add(fieldName(e.Tag), e.Attributes, contentOf(nil, doc, child))
		}
	}
	if score := attribute(token{text: doc.Elements[0].Attributes}, "score"); score != "" {
		n.Score = r.real(0, "score", score)
	}
	return n, r.err
}

func textPart(text string) part { return part{token: token{kind: characters, text: text}} }

// contentOf appends the tokens inside an element.
func contentOf(parts []part, doc *elements.Document, element int) []part {
	from := doc.Elements[element].Start
	for child := range doc.Children(element) {
		e := doc.Elements[child]
		name := fieldName(e.Tag)
		parts = append(parts, textPart(doc.Text[from:e.Start]), part{token: token{kind: startTag, name: name}})
		parts, from = append(contentOf(parts, doc, child), part{token: token{kind: endTag, name: name}}), e.End
	}
	return append(parts, textPart(doc.Text[from:doc.Elements[element].End]))
}
