package matcher

import (
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/words"
)

// pass is one context's way through the pipeline.
type pass struct {
	*Matcher
	context  *Context
	readings []*reading
	// results are those of the run that the rows stand for; nil without one.
	results []runs.Result
	// fields are those of the stages so far, and latest has each that notes have at its last.
	fields []*matchedField
	latest map[string]*matchedField
	// isMatched says that some stage has scored a note.
	isMatched atomic.Bool
}

// maxOutcomes is the most that notes times the fields of all stages may come to.
const maxOutcomes = 1 << 27

func (c *Context) checkSize(notes, fields int) error {
	if notes*fields <= maxOutcomes {
		return nil
	}
	return c.errorf(nil, "%w", ErrTooManyScores.Errorf("context %s: %s with %s to match are more than the limit of %s scores",
		words.Quote(c.ID), words.Count(notes, "note"), words.Count(fields, "field"), words.Thousands(maxOutcomes)))
}

// countMinFields returns a lower bound of the number of fields that all stages match, so that too
// many scores are refused before the first stage runs.
func (p *pass) countMinFields(stages []Stage) (total int) {
	sharedNames := map[string]bool{}
	for _, r := range p.readings {
		if r.Stage == 0 && p.columns[r.Name] != nil {
			sharedNames[r.Name] = true
		}
	}
	for _, s := range stages {
		if s.Active == nil && s.Optional == nil {
			total += len(sharedNames)
			continue
		}
		names := slices.Concat(s.Active, s.Optional)
		slices.Sort(names)
		total += len(slices.Compact(names))
	}
	return total
}

// row is a note, or a run's result in one, with its scores so far.
type row struct {
	score, unclamped float64
	note             int32
	dropped, lifted  bool
}

// outcome is how a row's field scored at a stage.
type outcome struct {
	score float64
	// entry is the place in the column of the value that scored, or unscored.
	entry  int32
	active bool
}

const unscored = -1

type state uint8

const (
	inactive state = iota
	optional
	active
)

// matchedField is a field at a stage, with all that is the same for each note.
type matchedField struct {
	*column // nil if no note has the field
	stage   int
	state   state
	// given is nil if the context lacks the field.
	given   *reading
	formula Formula
	needs   needs
	// weight is the stage's or, if it overrides the notes', the context's.
	weight, factor float64
	overrides      bool
	// target is the context's value. A time counts from midnight, which is origin.
	target value
	origin float64
	// textScores are by entry, and outcomes by row.
	textScores []float64
	outcomes   []outcome
	// earlier is the same field at the latest stage that had it, or nil.
	earlier *matchedField
}

func (p *pass) start() {
	p.results = p.candidates()
	n := len(p.notes)
	if p.opts.Candidates != nil {
		n = len(p.results)
	}
	p.rows = bulk.Room(p.rows[:0], n)[:n]
	scale := newScale(len(p.results), func(i int) float64 { return p.results[i].Score })
	for i := range p.rows {
		note, score := int32(i), Average
		if p.results != nil {
			note, _ = p.ids.Find(p.results[i].Document)
			score = scale.of(p.results[i].Score)
		}
		if own := p.notes[note].Score; own != nil {
			score *= clamp(*own)
		}
		p.rows[i] = row{score: clamp(score), unclamped: score, note: note}
	}
}

func (p *pass) release() {
	for _, f := range p.fields {
		p.spare = append(p.spare, f.outcomes)
	}
}

func (p *pass) newOutcomes() (outcomes []outcome) {
	if last := len(p.spare) - 1; last >= 0 {
		outcomes, p.spare = p.spare[last], p.spare[:last]
	}
	return bulk.Room(outcomes[:0], len(p.rows))[:len(p.rows)]
}

func (p *pass) describe() (described []Reading) {
	for _, r := range p.readings {
		used := r.Value
		if r.value != r.now {
			used = r.value.String()
		}
		described = append(described, Reading{r.Field, used, r.changing})
	}
	return described
}

// givenAt returns the context's fields at a stage: its own for that stage, else its own
// for all stages, else the stage's.
func (p *pass) givenAt(s *Stage) (map[string]*reading, error) {
	given := map[string]*reading{}
	for _, stage := range [...]int32{0, int32(s.Number)} {
		for _, r := range p.readings {
			if r.Stage == stage {
				given[r.Name] = r
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Query)) {
		if given[name] == nil && s.Query[name] != "" {
			var err error
			written := &Context{Record: Record{ID: p.context.ID, File: s.Place + ": query"}}
			if given[name], err = p.read(written, Field{Name: name, Value: s.Query[name]}); err != nil {
				return nil, err
			}
		}
	}
	return given, nil
}

// statesAt returns the fields that a stage may score. It adds to given the values that
// activated fields had at earlier stages.
func (p *pass) statesAt(s *Stage, given map[string]*reading) map[string]state {
	states := map[string]state{}
	for name, r := range given {
		switch {
		case p.columns[name] == nil:
			if s.Active == nil && s.Optional == nil && name != p.pipeline.Pre.Clock {
				p.note(&p.unshared, "unshared", name)
			}
		case s.Active == nil && s.Optional == nil && s.Activate == nil, r.changing && s.Mode == Proactive && slices.Contains(p.pipeline.Pre.Promote, name):
			states[name] = active
		case s.Activate != nil:
			states[name] = inactive
		}
	}
	for _, r := range slices.Backward(p.readings) {
		if s.Activate != nil && given[r.Name] == nil && int(r.Stage) < s.Number && p.columns[r.Name] != nil {
			given[r.Name], states[r.Name] = r, inactive
		}
	}
	for _, name := range s.Optional {
		states[name] = max(states[name], optional)
	}
	for _, name := range s.Active {
		states[name] = active
	}
	return states
}

// bind works out all of a stage that is the same for each note. The fields go by name, so
// that their order in the files cannot change a sum.
func (p *pass) bind(settings Stage) (*stage, error) {
	s := &stage{pass: p, Stage: settings}
	given, err := p.givenAt(&settings)
	if err != nil {
		return nil, err
	}
	states := p.statesAt(&settings, given)
	if err := p.context.checkSize(len(p.rows), len(p.fields)+len(states)); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(states)) {
		f := &matchedField{column: p.columns[name], stage: s.Number, state: states[name], given: given[name], earlier: p.latest[name], weight: 1, factor: 1}
		if weight, ok := s.Weights[name]; ok {
			f.weight = weight
		}
		if r := f.given; r != nil {
			f.weight, f.overrides = r.weightOr(f.weight), r.Marks != nil && r.Weight != nil
			if raise := p.pipeline.Pre.Raise; raise != nil && r.changing {
				f.factor = *raise
			}
		}
		if f.column != nil {
			if err := s.prepare(f); err != nil {
				return nil, err
			}
			put(&p.latest, name, f)
		}
		f.outcomes = p.newOutcomes()
		s.matched, p.fields = append(s.matched, f), append(p.fields, f)
	}
	return s, nil
}

func (s *stage) prepare(f *matchedField) (err error) {
	if err = f.load(); err != nil || f.given == nil {
		return err
	}
	if s.pipeline.Kinds[f.name] == 0 && f.entries[0].declaredKind() == 0 {
		s.note(&s.kinds, "kind", f.name+" as "+(&value{kind: f.kind, dims: f.dims}).describe())
	}
	if f.formula = s.Formulas[f.name]; f.formula.Formula == nil {
		if f.formula = defaultFormula(f.kind); f.kind != Text {
			s.note(&s.defaulted, "formula", f.name+" by "+f.formula.String())
		}
	}
	switch f.needs, f.target = f.formula.needs(), f.given.value; f.kind {
	case Time:
		f.origin = midnight(f.target.low[0])
		f.target.move(point{-f.origin}, 1)
	case Text:
		var model search.Model
		if s.Model != nil {
			model = *s.Model
		}
		if f.textScores, err = f.scoreText(f.given.Value, model, &s.opts); err != nil {
			return s.context.wrapError(&f.given.Field, fmt.Errorf("cannot be scored: %w", err))
		}
	}
	return nil
}
