package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/text"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/parallel"
)

// Word is an indexed word of a document.
type Word struct {
	Term string
	Gap  Gap
	// Field is a place in [Settings.NamesOfFields].
	Field uint8
}

// Analysed is a document as [Build] would index it, for another engine to store.
type Analysed struct {
	*elements.Document
	Markup docs.Markup
	// Number counts the collection's documents from 0. File and Line place this one.
	Number int
	File   string
	Line   int
	Words  []Word
	// Units are the default units, with positions in Words.
	Units []Unit
}

// Sink takes the documents that one worker analyses.
type Sink interface {
	// Add is given a document that is valid until it returns.
	Add(doc *Analysed) error
	// Flush is called after each batch of documents.
	Flush() error
}

// NamesOfFields returns the names of the fields, with [BodyField] first.
func (s *Settings) NamesOfFields() []string {
	names := []string{BodyField}
	for _, f := range s.Fields {
		if !slices.Contains(names, f.Name) {
			names = append(names, f.Name)
		}
	}
	return names
}

// Analyse reads a collection as [Build] does, and shares the documents among some sinks,
// which work at once. It reads on only as they keep up. Before the first document it calls
// surveyed, which may change the layout that the collection has shown.
func Analyse(ctx context.Context, c docs.Collection, opts BuildOptions, surveyed func(*docs.Layout) error, sinks []Sink) (notes []diag.Warning, err error) {
	analyzer, err := text.NewAnalyzer(opts.Analysis)
	if err != nil {
		return nil, err
	} else if len(opts.Fields) >= MaxFields {
		return nil, fmt.Errorf("%d fields are more than the limit of %d named fields in an index", len(opts.Fields), MaxFields-1)
	}
	met := &assembler{opts: opts} // only for its notes
	met.Settings = opts.Settings
	produce := func(emit func(numbered) error) (err error) {
		count := 0
		b := batcher{layout: &met.Layout, surveyed: opts.SkipSurvey, emit: func(sources []*docs.Source) error {
			if count == 0 {
				if err := surveyed(&met.Layout); err != nil {
					return err
				}
			}
			count += len(sources)
			return emit(numbered{count - len(sources), sources})
		}}
		if notes, err = walkSources(ctx, c, "", b.add); err != nil {
			return err
		}
		return b.flush(true)
	}
	idle := make(chan Sink, len(sinks))
	for _, sink := range sinks {
		idle <- sink
	}
	maxCached := int(cmp.Or(opts.Memory, DefaultMemory)/4) / len(sinks) / 128
	start := func() func(numbered) findings {
		w := &analyser{worker: newWorker(&met.Settings, analyzer, maxCached), sink: <-idle, skip: opts.SkipMalformed}
		w.batch = new(batch)
		return w.analyseAll
	}
	if err := parallel.Ordered(len(sinks), produce, start, met.note); err != nil {
		return nil, err
	} else if met.Documents == 0 && len(met.skipped) > 0 {
		return nil, fmt.Errorf("no document could be read; the first error is %w", met.skipped[0])
	} else if met.Documents == 0 {
		return nil, newNoDocumentsError(notes)
	}
	return append(notes, met.notes()...), nil
}

// numbered is some sources, and the number of the first.
type numbered struct {
	first   int
	sources []*docs.Source
}

// findings are what a batch adds to the notes.
type findings struct {
	documents     int
	skipped       []error
	unknown, tags []string
	repeated      diag.Warning
	err           error
}

func (a *assembler) note(f findings) error {
	a.Documents, a.skipped, a.repeated = a.Documents+f.documents, append(a.skipped, f.skipped...), cmp.Or(a.repeated, f.repeated)
	for _, name := range f.unknown {
		a.unknown.ID(name)
	}
	for _, tag := range f.tags {
		a.tagIDs.ID(tag)
	}
	return f.err
}

// analyser is a worker that inverts nothing.
type analyser struct {
	*worker
	sink    Sink
	skip    bool
	fieldOf map[string]uint8
	out     Analysed
}

func (w *analyser) analyseAll(job numbered) (f findings) {
	w.prepare()
	if w.fieldOf == nil {
		w.fieldOf = map[string]uint8{}
		for _, field := range w.settings.Fields {
			for _, tag := range field.Tags {
				w.fieldOf[tag] = uint8(w.settings.fieldOf(tag))
			}
		}
	}
	for i, source := range job.sources {
		job.sources[i] = nil
		doc, err := w.parser.Read(source)
		if err != nil && !w.skip {
			return findings{err: &MalformedError{err}}
		} else if err != nil {
			f.skipped = append(f.skipped, err)
			continue
		}
		for _, name := range w.parser.Unknown {
			if name = "&" + name + ";"; len(f.unknown) < 1000 && !slices.Contains(f.unknown, name) {
				f.unknown = append(f.unknown, name)
			}
		}
		if tag := repeatedTag(source, doc); tag != "" && f.repeated.Code == "" {
			f.repeated = warnOfUnsplitRecords(source.File, tag)
		}
		w.out.Number, w.out.File, w.out.Line = job.first+i, source.File, source.Line
		if f.err = w.sink.Add(w.analyse(doc)); f.err != nil {
			return f
		}
		f.documents++
	}
	for _, tag := range w.settings.UnitTags {
		if _, ok := w.parser.Tags.Find(tag); ok {
			f.tags = append(f.tags, tag)
		}
	}
	f.err = w.sink.Flush()
	return f
}

func (w *analyser) analyse(doc *elements.Document) *Analysed {
	w.reset()
	w.analyzeDocument(doc)
	out := &w.out
	out.Document, out.Markup, out.Units, out.Words = doc, w.parser.Markup, w.units, out.Words[:0]
	terms := w.tokenizer.Terms()
	for _, token := range w.tokens {
		out.Words = append(out.Words, Word{Term: terms.At(text.WordID(token >> 2)), Gap: Gap(token & 3)})
	}
	for i, s := range w.spans { // an inner element comes later, and so has the last say
		if field, ok := w.fieldOf[doc.Elements[i].Tag]; ok {
			for at := s.start; at < s.end; at++ {
				out.Words[at].Field = field
			}
		}
	}
	return out
}

// newNoDocumentsError includes the warnings, which say why files were skipped.
func newNoDocumentsError(warnings []diag.Warning) error {
	text := "found no documents to index."
	for _, warning := range warnings {
		text += " " + warning.Message
	}
	return errors.New(text)
}
