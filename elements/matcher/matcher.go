// Package matcher ranks notes against a user's changing context, after Peter Brown's
// "Research issues in context-aware retrieval: setting scores and weights on fields".
//
// Notes and contexts are records of fields. A formula scores each field from 0 (no match)
// through 1 (average) to 2 (perfect), and a weighted mean of those scores the note. A
// [Pipeline] is stages that do this in turn, between a preprocessor that looks at how the
// context is changing and a post-processor that decides what to show.
package matcher

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/elements/text"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/intern"
	"github.com/xrel/xrel/internal/parallel"
	"github.com/xrel/xrel/internal/words"
)

// Options says how to match. The zero Options is one interactive stage.
type Options struct {
	Pipeline Pipeline
	// Override is laid over every stage, after all else.
	Override Stage
	// Analyzer turns text into terms; that of [text.English] if nil.
	Analyzer *text.Analyzer
	// Candidates is a run to rerank. A context is matched against the results of the topic
	// with its id, or of the only topic, whose scores they start with.
	Candidates *runs.Run
	// K is the most matches to return for a context; all if 0.
	K int
	// Brief leaves the scores of fields out of the matches.
	Brief bool
	// DecimalSeparator is that of the values of fields; inferred for each field if empty.
	DecimalSeparator DecimalSeparator
	// Literal reads a context's text as words, with no operators.
	Literal bool
}

// Matcher matches one sequence of contexts against some notes. It remembers the contexts,
// and is not safe for concurrent use; it uses all cores itself.
type Matcher struct {
	opts     Options
	pipeline *Pipeline
	notes    []Note
	ids      intern.Table
	columns  map[string]*column
	// declared has the <notedefaults> so far, by stage.
	declared map[int]Stage
	topics   map[string]*runs.Topic
	history  history
	// isRunTopicClaimed says that a context has the id of the run's only topic.
	isRunTopicClaimed bool
	// hasMatchedField says that some context has had a field scored.
	hasMatchedField bool
	remarks

	// Memory that each context uses again.
	rows  []row
	spare [][]outcome
}

// New prepares notes for matching, and checks the formulas against their fields. The
// notes must not change afterwards.
func New(c *Collection, opts Options) (*Matcher, error) {
	m := &Matcher{opts: opts, notes: c.Notes, declared: map[int]Stage{}}
	m.pipeline = &m.opts.Pipeline
	if _, err := m.pipeline.check(); err != nil {
		return nil, err
	} else if opts.K < 0 {
		return nil, errors.New("the number of matches must not be negative")
	}
	if opts.Analyzer == nil {
		m.opts.Analyzer, _ = text.NewAnalyzer(text.English()) // it has a known stemmer
	}
	m.ids.Reserve(len(m.notes))
	for i := range m.notes {
		if n, isNew := m.ids.ID(m.notes[i].ID); !isNew {
			return nil, m.notes[i].errorf(nil, "the note at %s has the id %s too: give each its own", input.Place(m.notes[n].File, m.notes[n].Line), words.Quote(m.notes[i].ID))
		}
	}
	m.columns = newColumns(m.notes, &m.opts)
	if err := m.indexCandidates(); err != nil {
		return nil, err
	}
	if err := m.checkFormulas(slices.Concat(m.pipeline.Stages, c.Defaults, []Stage{m.pipeline.Defaults, opts.Override})); err != nil {
		return nil, err
	}
	m.declare(c.Defaults)
	return m, nil
}

// Check finds the faults of a context's own formulas, without matching it.
func (m *Matcher) Check(c *Context) error {
	m.isRunTopicClaimed = m.isRunTopicClaimed || m.topics[c.ID] != nil && c.ID != typedQueryTopic
	return m.checkFormulas(slices.Concat(c.Defaults, c.Local))
}

// ErrNoFieldMatched says that the contexts so far have left every note at its starting score.
var ErrNoFieldMatched = errors.New("no field was matched for any context")

// CheckMatched returns [ErrNoFieldMatched] if notes were ranked without any field being
// scored. Call it after the last context.
func (m *Matcher) CheckMatched() error {
	if m.hasMatchedField || len(m.unmatched) == 0 {
		return nil
	}
	return fmt.Errorf("%w: give the contexts child elements named as the notes' fields, which are %s", ErrNoFieldMatched, words.List(slices.Sorted(maps.Keys(m.columns))))
}

func (m *Matcher) checkFormulas(settings []Stage) error {
	names := map[string]bool{}
	for _, s := range settings {
		for name := range s.Formulas {
			names[name] = true
		}
	}
	m.load(names)
	for _, s := range settings {
		if err := m.checkNumber(s.Number); err != nil {
			return placed(s.Place, err)
		}
		for _, name := range slices.Sorted(maps.Keys(s.Formulas)) {
			if c := m.columns[name]; c == nil {
				continue
			} else if err := c.load(); err != nil {
				return err
			} else if err := s.Formulas[name].check(c); err != nil {
				return err
			}
		}
	}
	return nil
}

// load reads columns side by side. Each keeps its error for whoever uses it.
func (m *Matcher) load(names map[string]bool) {
	list := slices.Collect(maps.Keys(names))
	parallel.For(len(list), func(i int) {
		if c := m.columns[list[i]]; c != nil {
			_ = c.load()
		}
	})
}

func (m *Matcher) checkNumber(stage int) error {
	if stages := m.pipeline.Stages; stage == 0 || stages == nil || slices.ContainsFunc(stages, func(s Stage) bool { return s.Number == stage }) {
		return nil
	}
	return fmt.Errorf("the pipeline has no stage %d: give one of its stages number = %d", stage, stage)
}

func (m *Matcher) declare(settings []Stage) {
	for _, s := range settings {
		m.declared[s.Number] = m.declared[s.Number].under(s)
	}
}

// stagesFor returns the stages that a context goes through, with all their settings.
func (m *Matcher) stagesFor(c *Context) ([]Stage, error) {
	byNumber := map[int]Stage{}
	for number := range m.declared {
		byNumber[number] = Stage{}
	}
	for _, s := range c.Local {
		byNumber[s.Number] = Stage{}
	}
	for i, f := range c.Fields {
		if err := m.checkNumber(int(f.Stage)); err != nil {
			return nil, c.errorf(&c.Fields[i], "%w", err)
		}
		byNumber[int(f.Stage)] = Stage{}
	}
	for _, s := range m.pipeline.Stages {
		byNumber[s.Number] = s
	}
	if delete(byNumber, 0); len(byNumber) == 0 {
		byNumber[1] = Stage{}
	}
	var stages []Stage
	for _, number := range slices.Sorted(maps.Keys(byNumber)) {
		s := Stage{Number: number, Mode: Interactive}.under(m.pipeline.Defaults).under(byNumber[number]).under(m.declared[0]).under(m.declared[number])
		for _, local := range c.Local {
			if local.Number == 0 || local.Number == number {
				s = s.under(local)
			}
		}
		s = s.under(m.opts.Override)
		isFor := func(f Field) bool { return f.Stage == 0 || int(f.Stage) == number }
		if len(c.Fields) == 0 || slices.ContainsFunc(c.Fields, isFor) || s.Query != nil || s.Activate != nil {
			s.Place = byNumber[number].Place
			stages = append(stages, s)
		}
	}
	return stages, nil
}

// wanted returns the fields of a context that something will look at. It refuses a
// setting for a field that nothing has, which is a slip that would change the scores.
func (m *Matcher) wanted(c *Context, stages []Stage) (map[string]bool, error) {
	given, wanted := map[string]bool{}, map[string]bool{}
	for _, f := range c.Fields {
		given[f.Name], given[f.Name+changeSuffix] = true, given[f.Name+changeSuffix] || m.columns[f.Name+changeSuffix] != nil
	}
	lists := [][]string{m.pipeline.names()}
	for _, s := range stages {
		lists = append(lists, s.names())
		if s.Active == nil && s.Optional == nil || s.Activate != nil {
			maps.Copy(wanted, given)
		}
	}
	named := slices.Concat(lists...)
	for _, name := range slices.Concat(named, slices.Sorted(maps.Keys(m.pipeline.Kinds))) {
		if m.columns[name] == nil && !given[name] && name != m.pipeline.Pre.Clock {
			return nil, fmt.Errorf("the settings name the field %s, which neither the notes nor context %s have: the notes have %s",
				words.Quote(name), words.Quote(c.ID), cmp.Or(words.List(slices.Sorted(maps.Keys(m.columns))), "none"))
		}
	}
	for _, name := range named {
		wanted[name], wanted[strings.TrimSuffix(name, changeSuffix)] = true, true
	}
	return wanted, nil
}

// Match takes the next context through the pipeline. Every score starts afresh. A context
// that fails does not enter the history.
func (m *Matcher) Match(c *Context) (*Result, error) {
	if err := m.Check(c); err != nil {
		return nil, err
	}
	m.declare(c.Defaults)
	stages, err := m.stagesFor(c)
	if err != nil {
		return nil, err
	}
	wanted, err := m.wanted(c, stages)
	if err != nil {
		return nil, err
	}
	columns := 0
	for name := range wanted {
		if m.columns[name] != nil {
			columns++
		}
	}
	if err := c.checkSize(len(m.notes), columns); err != nil {
		return nil, err
	}
	m.load(wanted)
	readings, history, err := m.preprocess(c, wanted)
	if err != nil {
		return nil, err
	}
	p := &pass{Matcher: m, context: c, readings: readings}
	defer p.release()
	p.start()
	if err := c.checkSize(len(p.rows), p.countMinFields(stages)); err != nil {
		return nil, err
	}
	result := &Result{Context: c.ID, Readings: p.describe()}
	for _, settings := range stages {
		s, err := p.bind(settings)
		if err != nil {
			return nil, err
		}
		count, err := s.run()
		if err != nil {
			return nil, err
		}
		result.Stages = append(result.Stages, count)
	}
	if err := p.present(result); err != nil {
		return nil, err
	} else if result.Total > 0 && !p.isMatched.Load() {
		m.note(&m.unmatched, "unmatched", c.ID)
	}
	m.history, m.hasMatchedField = history, m.hasMatchedField || p.isMatched.Load()
	return result, nil
}
