package matcher

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/xrel/xrel/internal/parallel"
	"github.com/xrel/xrel/internal/words"
)

const (
	// rowsAJob is how many rows a core takes at a time.
	rowsAJob = 2048
	// rounding is the share by which a score or a sum may be off, so that a mean which is
	// 1.2 on paper is neither above nor below 1.2.
	rounding = 1e-12
)

// stage scores the rows of a pass.
type stage struct {
	*pass
	Stage
	matched []*matchedField
}

// term is a field's part in a mean.
type term struct {
	score, weight float64
	field         *matchedField
}

// scorer is a core's scratch space.
type scorer struct {
	*stage
	// vars has the variables of each field's formula.
	vars  [][variables]float64
	terms []term
	count StageCount
	// hasScored says that a field has gone into some note's score.
	hasScored bool
}

func (s *stage) run() (StageCount, error) {
	jobs := (len(s.rows) + rowsAJob - 1) / rowsAJob
	counts, faults := make([]StageCount, jobs), make([]error, jobs)
	parallel.With(jobs, func() func(int) {
		w := &scorer{stage: s, vars: make([][variables]float64, len(s.matched)), terms: make([]term, 0, len(s.matched)+8)}
		for i, f := range s.matched {
			setSide(&w.vars[i], varContext, s.Mode != Proactive, &f.target)
		}
		return func(job int) {
			var err error
			w.count = StageCount{}
			for i := job * rowsAJob; i < min(len(s.rows), (job+1)*rowsAJob) && err == nil; i++ {
				if !s.rows[i].dropped {
					err = w.score(i)
				}
			}
			if counts[job], faults[job] = w.count, err; w.hasScored {
				s.isMatched.Store(true)
			}
		}
	})
	sum := StageCount{Stage: s.Number, Mode: s.Mode}
	for _, c := range counts {
		sum.Notes, sum.Absent, sum.Missed, sum.Below = sum.Notes+c.Notes, sum.Absent+c.Absent, sum.Missed+c.Missed, sum.Below+c.Below
	}
	return sum, cmp.Or(faults...)
}

func (w *scorer) score(i int) error {
	r, isProactive := &w.rows[i], w.Mode == Proactive
	absent, missed := false, false
	w.count.Notes++
	w.terms = w.terms[:0]
	for k, f := range w.matched {
		o := &f.outcomes[i]
		*o = outcome{entry: unscored}
		var first, end int32
		if f.column != nil {
			first, end = f.firsts[r.note], f.firsts[r.note+1]
		}
		o.active = f.state == active
		for e := first; e < end && w.Activate != nil; e++ {
			o.active = o.active || exceeds(f.previous(i, e), *w.Activate)
		}
		if inNote := first < end; !inNote || f.given == nil {
			// An active field must be matched only if the query has it.
			if o.active && inNote == isProactive && (f.given != nil) != isProactive {
				absent = absent || f.weightOf(first, inNote) >= 0
			}
			continue
		} else if !o.active && f.state == inactive {
			continue
		}
		for e := first; e < end; e++ {
			score, err := f.score(&w.vars[k], i, e, isProactive)
			if err != nil {
				return w.faultf(r, f.entries[e].Field, "field %s: the formula %s %w, for %s against the context's %s",
					f.name, words.Quote(f.formula.String()), err, words.Quote(f.entries[e].Value), words.Quote(f.given.Value))
			}
			if score = clamp(score); e == first || score > o.score || score == o.score && f.weightOf(e, true) > f.weightOf(o.entry, true) {
				o.score, o.entry = score, e
			}
		}
		// A negative weight asks for a miss, so it cannot also demand a match.
		weight := f.weightOf(o.entry, true)
		missed = missed || o.score == NoMatch && o.active && weight >= 0
		if o.score > NoMatch || o.active || w.Misses != IgnoreMisses {
			w.terms = append(w.terms, term{o.score, weight, f})
		}
	}
	switch r.dropped = absent || missed; {
	case absent:
		w.count.Absent++
		return nil
	case missed:
		w.count.Missed++
		return nil
	case len(w.terms) > 0:
		mean, err := w.mean()
		if err != nil {
			return w.faultf(r, nil, "%w", err)
		}
		r.carry(mean, w.Previous)
		w.hasScored = true
	}
	if r.dropped = w.Threshold != nil && exceeds(*w.Threshold, r.score); r.dropped {
		w.count.Below++
	}
	return nil
}

func exceeds(a, b float64) bool { return a > b+rounding*math.Abs(b) }

func (w *scorer) faultf(r *row, f *Field, format string, args ...any) error {
	note := &w.notes[r.note]
	return note.errorf(f, "note %s in context %s, stage %d: %w", words.Quote(note.ID), words.Quote(w.context.ID), w.Number, fmt.Errorf(format, args...))
}

func (f *matchedField) weightOf(e int32, inNote bool) float64 {
	if f.overrides || !inNote {
		return f.weight * f.factor
	}
	return f.entries[e].weightOr(f.weight) * f.factor
}

// scored returns a row's latest outcome in the field, up to this stage.
func (f *matchedField) scored(row int) (o outcome, ok bool) {
	for ; f != nil; f = f.earlier {
		if o = f.outcomes[row]; o.entry != unscored {
			return o, true
		}
	}
	return o, false
}

func (f *matchedField) previous(row int, e int32) float64 {
	if o, ok := f.earlier.scored(row); ok {
		return o.score
	}
	return f.entries[e].startingScore()
}

// score evaluates the formula for an entry.
func (f *matchedField) score(vars *[variables]float64, row int, e int32, isQuery bool) (float64, error) {
	if f.needs.previous {
		vars[varPrevious] = f.previous(row, e)
	}
	if f.kind == Text {
		vars[varText] = f.textScores[e]
		return f.formula.Eval(vars[:])
	}
	v := &f.values[e]
	if f.kind == Time {
		shifted, shift := *v, v.onClockOf(&f.given.value)-f.origin
		shifted.low[0], shifted.high[0] = v.low[0]+shift, v.high[0]+shift
		v = &shifted
	}
	if f.needs.sides {
		setSide(vars, varNote, isQuery, v)
	}
	if f.needs.distance {
		a, b := f.target.middle(), v.middle()
		vars[varDistance] = f.space.distance(&a, &b)
	}
	if f.needs.gap {
		vars[varGap] = f.space.gap(&f.target, v)
	}
	return f.formula.Eval(vars[:])
}

// mean combines the terms, with the credit for their number.
func (w *scorer) mean() (float64, error) {
	largest, matches, isLevel := 0.0, 0, true
	for _, t := range w.terms {
		if size := math.Abs(t.weight); size > largest {
			largest = size
		}
		if t.score > NoMatch && t.weight > 0 {
			matches++
		}
		isLevel = isLevel && t.score == w.terms[0].score
	}
	if math.IsInf(largest, 0) {
		return 0, w.explain(errors.New("a raised weight is an infinity"))
	}
	total, sum := 0.0, 0.0
	for i := range w.terms {
		t := &w.terms[i]
		share := t.weight / largest // so that no sum overflows
		total, sum = total+share, sum+share*t.score
	}
	if !(math.Abs(total) > rounding) {
		return 0, w.explain(errors.New("the weights sum to zero"))
	}
	mean := sum / total
	if isLevel {
		mean = w.terms[0].score
	}
	if w.Combine == Geometric && (!isLevel || mean == NoMatch) {
		sum = 0
		for _, t := range w.terms {
			if power := t.weight / largest / total; power < 0 && t.score == NoMatch {
				return 0, w.explain(fmt.Errorf("the geometric mean divides by zero, as %s scores 0 against its weight's sign", t.field.name))
			} else if power != 0 {
				sum += power * math.Log(t.score)
			}
		}
		mean = math.Exp(sum)
	}
	if w.Credit != nil && matches > 1 {
		mean *= 1 + *w.Credit*float64(matches-1)
	}
	if math.IsInf(mean, 0) {
		return 0, w.explain(errors.New("the mean is an infinity"))
	}
	return mean, nil
}

// explain names the fields of a mean that has no value.
func (w *scorer) explain(err error) error {
	var weights []string
	for _, t := range w.terms {
		weights = append(weights, fmt.Sprintf("%s %g", t.field.name, t.weight))
	}
	return fmt.Errorf("%w: the fields that it has matched weigh %s", err, strings.Join(weights, "; "))
}

// carry takes a stage's mean into a row's scores.
func (r *row) carry(mean float64, how Carry) {
	score, unclamped := clamp(mean), within(mean, 0, maxMagnitude)
	switch how {
	case Replace:
	case Halfway:
		score, unclamped = (r.score+score)/2, (r.unclamped+unclamped)/2
	default:
		score, unclamped = r.score*score, r.unclamped*unclamped
	}
	r.score, r.unclamped = clamp(score), within(unclamped, 0, maxMagnitude)
}
