package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"

	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/text"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/output"
	"github.com/xrel/xrel/internal/parallel"
	"github.com/xrel/xrel/internal/words"
)

// The memory that a build may use.
const (
	DefaultMemory = 1 << 30
	MinMemory     = 64 << 20
)

const (
	// surveyBytes is how much markup the layout is told from.
	surveyBytes = 4 << 20
	// batchSize is the weight of the sources in a batch. It is the same for any budget and any
	// number of cores, and so are the index's bytes.
	batchSize = 512 << 10
	// batchCost is the memory that a worker needs, in sizes of its batch.
	batchCost = 12
)

// BuildOptions says how to build an index.
type BuildOptions struct {
	Settings
	// Memory is the budget in bytes; [DefaultMemory] if 0. Postings beyond it are
	// spilled to disk. The largest document, and some 100 bytes for each, come on top.
	Memory int64
	// SkipMalformed leaves out documents that cannot be read, and notes them.
	SkipMalformed bool
	// SkipSurvey uses Settings.Layout as it is, and infers nothing from the first documents.
	SkipSurvey bool
	// DiscardPrevious deletes the replaced index even if it has documents that the new one
	// lacks or changes.
	DiscardPrevious bool
}

// BuildResult describes an index that was built, or the part of one that was loaded onto a cluster.
type BuildResult struct {
	Summary Summary
	// HasTermCount is false on a cluster, where Summary.Terms is not known.
	HasTermCount bool
	// Bytes is the size of the index, or 0 if that is not known.
	Bytes    int64
	Warnings []diag.Warning
}

// Build indexes a collection into a folder, and returns notes on what it met. An
// index that is there stays whole and usable until the new one replaces it. The same
// documents and settings give the same bytes, for any budget and any number of cores.
//
// A path of c may be an index, whose documents are copied with their ids. If the replaced
// index has a document that the new one lacks or changes, it is kept in a subdirectory of dir.
func Build(ctx context.Context, dir string, c docs.Collection, opts BuildOptions) (notes []diag.Warning, err error) {
	analyzer, err := text.NewAnalyzer(opts.Analysis)
	if opts.Memory = cmp.Or(opts.Memory, DefaultMemory); err != nil {
		return nil, err
	} else if opts.Memory < MinMemory {
		return nil, fmt.Errorf("building needs at least %d MiB of memory", MinMemory>>20)
	} else if len(opts.Fields) >= MaxFields {
		return nil, fmt.Errorf("%d fields are more than the limit of %d named fields in an index", len(opts.Fields), MaxFields-1)
	}
	if err := output.CheckKind(filepath.Join(dir, FileName), output.Index); err != nil {
		return nil, err
	}
	unlock, err := claim(dir)
	if err != nil {
		return nil, err
	}
	defer unlock()
	scratch, remove, err := output.Scratch(dir)
	if err != nil {
		return nil, err
	}
	defer remove()
	// The new index is staged on the file system of the file that it replaces.
	stagingDir, removeStaging, err := output.Scratch(filepath.Dir(resolveIndexFile(dir)))
	if err != nil {
		return nil, err
	}
	defer removeStaging()
	staged, err := createStagedFile(filepath.Join(stagingDir, FileName))
	if err != nil {
		return nil, wrapWriteError(err)
	}
	a := newAssembler(staged, scratch, opts)
	if notes, err = a.readAll(ctx, c, dir, analyzer); err == nil {
		err = a.finish(ctx)
	}
	a.close()
	if err := cmp.Or(err, wrapWriteError(staged.close(err == nil))); err != nil {
		return nil, err
	}
	installNotes, err := install(ctx, stagingDir, dir, opts.DiscardPrevious)
	return append(notes, installNotes...), err
}

// claim locks a folder against other builds, and clears away what a killed one left.
func claim(dir string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, ".lock"))
	if locked, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, fmt.Errorf("another xrel is building an index in %s", dir)
	}
	output.Sweep(dir)
	return func() { lock.Close() }, nil
}

var errBuildStopped = errors.New("the build has stopped")

// readAll indexes the documents in batches, on all cores.
func (a *assembler) readAll(ctx context.Context, c docs.Collection, targetDir string, analyzer *text.Analyzer) (notes []diag.Warning, err error) {
	workers := int(min(int64(runtime.GOMAXPROCS(0)), max(1, a.opts.Memory/4/(batchCost*batchSize))))
	maxCached := int(a.opts.Memory/4) / workers / 128
	var walkErr error
	nextSources, stop := iter.Pull(func(yield func([]*docs.Source) bool) {
		b := batcher{layout: &a.Layout, surveyed: a.opts.SkipSurvey, emit: func(sources []*docs.Source) error {
			if !yield(sources) {
				return errBuildStopped
			}
			return nil
		}}
		if notes, walkErr = walkSources(ctx, c, targetDir, b.add); walkErr == nil {
			walkErr = b.flush(true)
		}
	})
	fill := func(b *batch) (ok bool) {
		b.reset()
		b.sources, ok = nextSources()
		return ok
	}
	start := func() func(*batch) { return newWorker(&a.Settings, analyzer, maxCached).index }
	commitErr := parallel.RunPipeline(workers, fill, start, a.commit)
	stop()
	if err := cmp.Or(commitErr, walkErr); err != nil {
		return nil, err
	}
	if a.Documents == 0 && len(a.skipped) > 0 {
		return nil, fmt.Errorf("no document could be read; the first error is %w", a.skipped[0])
	} else if a.Documents == 0 {
		return nil, newNoDocumentsError(notes)
	}
	return append(notes, a.notes()...), nil
}

func (b *batch) reset() {
	b.structure.reset()
	*b = batch{structure: b.structure, docs: b.docs[:0], marks: b.marks[:0], units: b.units[:0], unitTags: b.unitTags[:0], stored: b.stored[:0], tokens: b.tokens[:0]}
}

// batcher groups sources into batches, once the first have shown the layout.
type batcher struct {
	emit     func([]*docs.Source) error
	layout   *docs.Layout
	surveyed bool
	sources  []*docs.Source
	held     int // bytes
}

// weight counts what a source takes beside its markup, so that batches of tiny or
// unreadable ones fill too.
func weight(s *docs.Source) int { return s.Size() + 256 }

func (b *batcher) add(s *docs.Source) error {
	if b.sources, b.held = append(b.sources, s), b.held+weight(s); !b.surveyed && b.held < surveyBytes {
		return nil
	}
	return b.flush(false)
}

// flush emits the full batches, or all.
func (b *batcher) flush(all bool) error {
	if !b.surveyed {
		var survey docs.Survey
		var p docs.Parser
		for _, s := range b.sources {
			if doc, err := p.Read(s); err == nil {
				survey.Add(doc)
			}
		}
		*b.layout, b.surveyed = survey.Layout(*b.layout), true
	}
	for b.held >= batchSize || all && b.held > 0 {
		n, taken := 0, 0
		for ; n < len(b.sources) && taken < batchSize; n++ {
			taken += weight(b.sources[n])
		}
		if err := b.emit(b.sources[:n:n]); err != nil {
			return err
		}
		b.sources, b.held = b.sources[n:], b.held-taken
	}
	return nil
}

func (a *assembler) notes() (notes []diag.Warning) {
	const listed = 20
	for _, cause := range a.skipped[:min(listed, len(a.skipped))] {
		notes = append(notes, warnOfSkippedDocument(cause))
	}
	if len(a.skipped) > listed {
		notes = append(notes, diag.Excluded.Warnf("Excluded: %s in all.", words.Count(len(a.skipped), "malformed document")))
	}
	if a.unknown.Len() > 0 {
		notes = append(notes, diag.Assumed.Warnf("Entities that nothing in the collection defines were read as one unknown character: %s.", words.List(a.unknown.Strings())))
	}
	if a.repeated.Code != "" {
		notes = append(notes, a.repeated)
	}
	for _, tag := range a.UnitTags {
		if _, ok := a.tagIDs.Find(tag); !ok {
			notes = append(notes, diag.Caveat.Warnf("No element has the unit tag %s.", words.Quote(tag)))
		}
	}
	return notes
}
