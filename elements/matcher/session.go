package matcher

import (
	"context"
	"errors"
	"io"
	"iter"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/words"
)

// DefaultMaxMatches is the default of [SessionOptions.MaxMatches].
const DefaultMaxMatches = 1000

// SessionOptions configures a [Session]. The zero value is one interactive stage.
type SessionOptions struct {
	// Options are those of the matcher. MaxMatches replaces its K. If the notes are an
	// index and Analyzer is nil, the index's analyzer is used.
	Options
	Read ReadOptions
	// PipelinePath, if set, is a TOML file that replaces Options.Pipeline.
	PipelinePath string
	// Kinds, and Cutoff unless it is nil, override the pipeline's.
	Kinds  map[string]Kind
	Cutoff *float64
	// MaxMatches is the most matches for a context: all if 0, and [DefaultMaxMatches] if nil.
	MaxMatches *int
	// CandidatesPath, if set, is a run that replaces Options.Candidates.
	CandidatesPath   string
	CandidateOrder   runs.Order
	CandidateColumns []runs.Column
	// Selectors take the fields from the documents of an index.
	Selectors []Selector
}

// ListInputs returns the files that [OpenSession] reads, and otherPaths.
func (o SessionOptions) ListInputs(notesPath, contextsPath string, otherPaths ...string) (paths []string, err error) {
	for _, path := range []string{notesPath, contextsPath} {
		files, _, err := input.Files(path)
		if err != nil {
			return nil, err
		}
		paths = append(paths, files...)
	}
	paths = slices.Concat(paths, otherPaths, []string{o.PipelinePath, o.CandidatesPath, filepath.Join(notesPath, index.FileName)})
	if first := slices.Index(paths, input.Stdin); first >= 0 && slices.Contains(paths[first+1:], input.Stdin) {
		return nil, ErrRepeatedStdin.Errorf("only one input can be standard input")
	}
	return paths, nil
}

func (o SessionOptions) validate(notesPath string) error {
	switch {
	case o.MaxMatches != nil && *o.MaxMatches < 0:
		return ErrInvalidMaxMatches.Errorf("the number of matches is %d", *o.MaxMatches)
	case o.Cutoff != nil && (!(*o.Cutoff <= Perfect) || math.IsInf(*o.Cutoff, 0)):
		return ErrInvalidCutoff.Errorf("the cut-off %g is not a finite number up to 2", *o.Cutoff)
	case len(o.Selectors) > 0 && !index.Exists(notesPath):
		return ErrSelectorsWithoutIndex.Errorf("selectors need an index as the notes")
	}
	return nil
}

// resolve reads the pipeline and the candidates, and applies the overrides to o.Options.
func (o *SessionOptions) resolve(ctx context.Context) (err error) {
	if o.PipelinePath != "" {
		pipeline, err := ReadPipeline(ctx, o.PipelinePath, o.Read.Stdin)
		if err != nil {
			return err
		}
		o.Pipeline, o.Read.LastStage = *pipeline, pipeline.LastStage()
	}
	if o.Cutoff != nil {
		o.Pipeline.Post.Cutoff = *o.Cutoff
	}
	o.K = DefaultMaxMatches
	if o.MaxMatches != nil {
		o.K = *o.MaxMatches
	}
	kinds := map[string]Kind{}
	maps.Copy(kinds, o.Pipeline.Kinds)
	maps.Copy(kinds, o.Kinds)
	o.Pipeline.Kinds = kinds
	if o.CandidatesPath != "" {
		// Constant scores are valid starting scores, so the rule for ties is explicit.
		o.Candidates, err = runs.Read(ctx, o.CandidatesPath, runs.Options{Encoding: o.Read.Encoding, Stdin: o.Read.Stdin, Columns: o.CandidateColumns, Order: o.CandidateOrder, Ties: runs.ByIDDescending})
	}
	return err
}

// Session matches the contexts of a file, a directory or a stream against notes. It is not
// safe for concurrent use.
type Session struct {
	opts    SessionOptions
	index   *index.Index
	notes   *Collection
	reader  *Reader
	matcher *Matcher
	// pending has the contexts of a file that have not been matched.
	pending        []*Context
	truncatedCount int
}

// OpenSession reads the notes, which may be an index, and opens the contexts. Contexts in
// files are all read and checked, so an invalid formula fails before anything is matched.
func OpenSession(ctx context.Context, notesPath, contextsPath string, opts SessionOptions) (*Session, error) {
	if err := opts.validate(notesPath); err != nil {
		return nil, err
	}
	if err := opts.resolve(ctx); err != nil {
		return nil, err
	}
	s := &Session{opts: opts}
	if err := s.open(ctx, notesPath, contextsPath); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Session) open(ctx context.Context, notesPath, contextsPath string) (err error) {
	s.notes, err = s.readNotes(ctx, notesPath)
	if err != nil {
		return err
	}
	s.reader, err = Open(ctx, contextsPath, s.opts.Read)
	if err != nil {
		return err
	}
	s.matcher, err = New(s.notes, s.opts.Options)
	if err != nil || s.IsLive() {
		return err
	}
	for {
		c, err := s.reader.Next(ctx)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := s.matcher.Check(c); err != nil {
			return err
		}
		s.pending = append(s.pending, c)
	}
}

func (s *Session) readNotes(ctx context.Context, path string) (_ *Collection, err error) {
	if !index.Exists(path) {
		return ReadNotes(ctx, path, s.opts.Read)
	}
	s.index, err = index.OpenContext(ctx, path)
	if err != nil {
		return nil, err
	}
	if s.opts.Analyzer == nil {
		s.opts.Analyzer = s.index.Analyzer
	}
	ids, err := listDocumentIDs(s.index, s.opts.Candidates)
	if err != nil {
		return nil, err
	}
	return NotesOf(ctx, s.index, ids, s.opts.Selectors)
}

// listDocumentIDs returns the documents of candidates or, if that is nil, all those of ix.
func listDocumentIDs(ix *index.Index, candidates *runs.Run) (ids []string, err error) {
	if candidates == nil {
		for number := range ix.Documents {
			id, err := ix.ID(number)
			if err != nil {
				return nil, err
			}
			ids = append(ids, id)
		}
		return ids, nil
	}
	for _, topic := range candidates.Topics {
		for _, result := range topic.Results {
			if _, err := ix.Find(result.Document); err != nil {
				return nil, input.Errorf(candidates.File, result.Line, "%w", err)
			}
			ids = append(ids, result.Document)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}

// Close releases the files. Results of an index's documents are invalid afterwards.
func (s *Session) Close() (err error) {
	if s.reader != nil {
		err = s.reader.Close()
	}
	if s.index != nil {
		err = errors.Join(err, s.index.Close())
	}
	return err
}

// IsLive reports whether the contexts are a stream, such as a pipe.
func (s *Session) IsLive() bool { return s.reader.IsLive() }

// GetExplicitLimit returns [SessionOptions.MaxMatches], or 0 if that is nil.
func (s *Session) GetExplicitLimit() int {
	if s.opts.MaxMatches == nil {
		return 0
	}
	return s.opts.K
}

// GetRunKind returns what a run of the results retrieves.
func (s *Session) GetRunKind() runs.Kind {
	if s.opts.Candidates == nil {
		return runs.Documents
	}
	return s.opts.Candidates.Kind
}

// GetRunName returns the default name of a run of the results.
func (s *Session) GetRunName() string {
	if s.opts.PipelinePath == "" {
		return "match"
	}
	return strings.Join(strings.Fields(input.Stem(s.opts.PipelinePath)), "-")
}

// MatchContexts yields the result for each context; for a stream, before it reads the next.
// If run is not nil, each result is first written to it, and contexts must have unique ids.
// An error ends the sequence, which can be iterated once.
func (s *Session) MatchContexts(ctx context.Context, run *runs.Writer) iter.Seq2[*Result, error] {
	return func(yield func(*Result, error) bool) {
		locations := map[string]string{}
		for {
			result, err := s.matchNext(ctx, run, locations)
			if errors.Is(err, io.EOF) {
				break
			}
			if !yield(result, err) || err != nil {
				return
			}
		}
		if err := s.matcher.CheckMatched(); err != nil {
			yield(nil, err)
		}
	}
}

// matchNext returns io.EOF after the last context. locations has the contexts in run, by id.
func (s *Session) matchNext(ctx context.Context, run *runs.Writer, locations map[string]string) (*Result, error) {
	c, err := s.readContext(ctx)
	if err != nil {
		return nil, err
	}
	if location, ok := locations[c.ID]; ok {
		return nil, input.Errorf(c.File, c.Line, "the context at %s has the id %s too, and a run needs each topic once", location, words.Quote(c.ID))
	}
	result, err := s.matcher.Match(c)
	if err != nil {
		return nil, err
	}
	if result.Total > len(result.Matches) {
		s.truncatedCount++
	}
	if run == nil {
		return result, nil
	}
	locations[strings.Clone(c.ID)] = input.Place(c.File, c.Line)
	if err := run.Write(result.Topic(s.GetRunKind())); err != nil {
		return nil, err
	}
	return result, run.Flush()
}

func (s *Session) readContext(ctx context.Context) (*Context, error) {
	if s.IsLive() {
		return s.reader.Next(ctx)
	}
	if len(s.pending) == 0 {
		return nil, io.EOF
	}
	c := s.pending[0]
	s.pending = s.pending[1:]
	return c, ctx.Err()
}

// ListWarnings returns what has been assumed or excluded so far.
func (s *Session) ListWarnings() []diag.Warning {
	warnings := slices.Concat(s.notes.Warnings, s.reader.ListWarnings(), s.matcher.ListWarnings())
	if s.index != nil {
		warnings = slices.Concat(s.index.Warnings, warnings)
	}
	if s.truncatedCount == 0 || s.opts.MaxMatches != nil {
		return warnings
	}
	return append(warnings, WarnTruncated.Warnf("Only the best %s notes are kept, for %s with more.", words.Thousands(s.opts.K), words.Count(s.truncatedCount, "context")))
}
