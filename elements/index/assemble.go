package index

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/intern"
)

// MaxTokens is the most words that one index holds.
const MaxTokens = math.MaxUint32 - 1<<16

// assembler takes batches in order, and writes the file.
type assembler struct {
	manifest
	opts    BuildOptions
	out     fileWriter
	scratch string
	spools  []*spool

	trees, fieldRuns, records, units, lengths *spool
	fields                                    fieldWriter
	inverter                                  *inverter
	structure                                 structureWriter

	tagIDs, ids, files, unknown intern.Table
	idBytes                     int64
	starts                      []uint32
	places                      []place // by document
	skipped                     []error
	repeated                    diag.Warning
	buffer                      []byte
}

type place struct{ file, line int32 }

// tagMap translates the tag numbers of one worker. Only the assembler accesses it.
type tagMap struct {
	// entries has the index's number at the worker's number plus 1. It starts with -1 for end tags.
	entries []int32
}

// unmappedTag is the entry of a tag that no committed document has.
const unmappedTag = -2

func newAssembler(w io.Writer, scratch string, opts BuildOptions) *assembler {
	a := &assembler{opts: opts, scratch: scratch, out: fileWriter{out: w, sections: map[string]section{}}}
	a.Settings, a.fields.fieldOf = opts.Settings, []int{-1}
	a.trees, a.fieldRuns, a.records = a.newSpool(), a.newSpool(), a.newSpool()
	a.units, a.lengths, a.structure = a.newSpool(), a.newSpool(), newStructureWriter(a.newSpool)
	a.inverter = newInverter(opts.Memory/4, a.newSpool())
	return a
}

func (a *assembler) newSpool() *spool {
	s := &spool{directory: a.scratch, maxBlockCount: int(a.opts.Memory / 128 / spoolBlockSize)}
	a.spools = append(a.spools, s)
	return s
}

func (a *assembler) close() {
	for _, s := range a.spools {
		s.discard()
	}
}

func (a *assembler) commit(b *batch) error {
	for _, failure := range b.failures {
		if !a.opts.SkipMalformed {
			return &MalformedError{failure}
		}
		a.skipped = append(a.skipped, failure)
	}
	if int64(a.Tokens+len(b.tokens)) > MaxTokens || a.Summary.Units+len(b.units) > MaxUnits {
		return errors.New("the collection is past the limits of one index, 4 billion words and a billion units: split it")
	}
	for _, name := range b.unknown {
		a.unknown.ID("&" + name + ";")
	}
	tagOf, marksStart := a.translateTags(b), 0
	for _, d := range b.docs {
		if err := a.addDocument(d); err != nil {
			return err
		}
		a.addTree(b.marks[marksStart:d.marksEnd], uint32(d.start))
		marksStart = d.marksEnd
	}
	a.addUnits(b, tagOf)
	if err := a.structure.addBatch(&b.structure, a.Documents-len(b.docs), tagOf); err != nil {
		return err
	}
	a.inverter.add(b)
	a.Tokens += len(b.tokens)
	a.out.Write(b.stored)
	return wrapWriteError(cmp.Or(a.out.err, a.inverter.spilled.err, a.trees.err))
}

// wrapWriteError explains an error of the index file or of a spool, and returns nil for nil.
func wrapWriteError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write the index: %w", err)
}

func (a *assembler) addDocument(d batchDoc) error {
	if earlier, isNew := a.ids.ID(d.id); !isNew {
		at := a.places[earlier]
		return docs.DuplicateError(d.id, input.Place(a.files.At(at.file), int(at.line)), input.Place(d.file, d.line))
	}
	file, _ := a.files.ID(d.file)
	a.places, a.starts = append(a.places, place{file, int32(d.line)}), append(a.starts, uint32(a.Tokens+d.start))
	d.Block, d.Tree, d.ID = d.Block+a.out.offset, a.trees.size, a.idBytes
	a.records.write(toBytes([]record{d.record}))
	a.Documents, a.SourceBytes, a.idBytes = a.Documents+1, a.SourceBytes+int64(d.Size), a.idBytes+int64(len(d.id))
	if a.repeated.Code == "" && d.repeated != "" {
		a.repeated = warnOfUnsplitRecords(d.file, d.repeated)
	}
	return nil
}

// translateTags gives the marks of a batch the index's tag numbers, and returns those by the
// worker's number. Tags are numbered as they first come, so that the workers' order leaves no trace.
func (a *assembler) translateTags(b *batch) (tagOf []int32) {
	if b.tagMap.entries == nil {
		b.tagMap.entries = []int32{-1}
	}
	for len(b.tagMap.entries) <= len(b.tags) {
		b.tagMap.entries = append(b.tagMap.entries, unmappedTag)
	}
	entries := b.tagMap.entries
	for i := range b.marks {
		m := &b.marks[i]
		if entries[m.tag+1] == unmappedTag {
			entries[m.tag+1] = a.addTag(b.tags[m.tag])
		}
		m.tag = entries[m.tag+1]
	}
	for _, m := range b.marks {
		isEnd := m.tag >> 31 // -1 or 0
		a.Tags[m.tag&^isEnd].Elements += int(1 + isEnd)
	}
	return entries[1:]
}

func (a *assembler) addTag(name string) int32 {
	id, isNew := a.tagIDs.ID(name)
	if isNew {
		a.Tags = append(a.Tags, Tag{Name: strings.Clone(name)})
		a.fields.fieldOf = append(a.fields.fieldOf, a.fieldOf(name))
	}
	return id
}

func (a *assembler) addTree(marks []mark, start uint32) {
	a.buffer, a.Elements = appendTree(a.buffer[:0], marks, start), a.Elements+len(marks)/2
	a.trees.write(a.buffer)
	a.buffer = a.fields.append(a.buffer[:0], marks, uint32(a.Tokens))
	a.fieldRuns.write(a.buffer)
}

func (a *assembler) addUnits(b *batch, tagOf []int32) {
	lengths := make([]uint32, len(b.units))
	for i := range b.units {
		u := &b.units[i]
		if u.Start, u.End = u.Start+uint32(a.Tokens), u.End+uint32(a.Tokens); u.Parent >= 0 {
			u.Parent += int32(a.Summary.Units)
		}
		lengths[i], a.UnitTokens = u.End-u.Start, a.UnitTokens+int(u.End-u.Start)
		a.Tags[tagOf[b.unitTags[i]]].Units++
	}
	a.units.write(toBytes(b.units))
	a.lengths.write(toBytes(lengths))
	a.Summary.Units += len(b.units)
}
