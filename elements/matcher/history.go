package matcher

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/xrel/xrel/internal/words"
)

// changeSuffix ends the name of a field that the preprocessor adds if notes have it: how
// far another field moves in a minute.
const changeSuffix = "-change"

// reading is a field of a context, as the stages see it.
type reading struct {
	Field
	// now is the value as given, and value the one to match; both are zero for text.
	now, value value
	// speed is what each coordinate gains in a minute.
	speed    point
	changing bool
}

// moment is a context in the history.
type moment struct {
	minutes  float64
	readings map[string]*reading
}

// history is the preprocessor's memory.
type history struct {
	moments []moment
	clock   value // of the latest
}

// read parses a context's field as the notes have it.
func (m *Matcher) read(c *Context, f Field) (*reading, error) {
	r, col := &reading{Field: f}, m.columns[f.Name]
	kind := cmp.Or(m.pipeline.Kinds[f.Name], f.declaredKind())
	if col != nil {
		if err := col.load(); err != nil {
			return nil, err
		}
		kind = col.kind
	}
	if kind == Text {
		return r, nil
	}
	v, err := parseContextValue(f, kind, col, m.opts.DecimalSeparator)
	if v.kind == Plane && (kind == Geo || f.declaredKind() == Geo) && err == nil {
		v.kind = Geo
		err = v.check()
	}
	switch {
	case err != nil && kind == 0 && f.Name != m.pipeline.Pre.Clock:
		return r, nil
	case err == nil && col != nil:
		err = col.admit(&v)
	}
	if err != nil {
		return nil, c.wrapError(&f, err)
	} else if col != nil && col.anyDated && !v.dated {
		return nil, c.fault(&f, "has no date, which some notes have: write it as in 2026-05-01T14:30")
	}
	r.now, r.value = v, v
	return r, nil
}

func (c *Context) fault(f *Field, cause string) error {
	return c.wrapError(f, errors.New(cause))
}

// wrapError adds the location and the value of a field to an error.
func (c *Context) wrapError(f *Field, err error) error {
	return c.errorf(f, "context %s: the %s %s %w", words.Quote(c.ID), f.Name, words.Quote(f.Value), err)
}

// spaceOf returns the space in which a reading is compared.
func (m *Matcher) spaceOf(r *reading) space {
	if col := m.columns[r.Name]; col != nil {
		return col.space
	}
	return space{r.now.kind, r.now.dims}
}

// preprocess reads the wanted fields of a context, and changes them by the history. It
// returns the history with the context in it.
func (m *Matcher) preprocess(c *Context, wanted map[string]bool) (readings []*reading, h history, err error) {
	pre, now := &m.pipeline.Pre, moment{readings: map[string]*reading{}}
	type key struct {
		name  string
		stage int32
	}
	seen := map[key]bool{}
	for _, f := range c.Fields {
		if f.Value == "" || !wanted[f.Name] {
			continue
		} else if seen[key{f.Name, f.Stage}] {
			return nil, h, c.fault(&f, "is its second: a context has each field once, or once for each stage")
		}
		r, err := m.read(c, f)
		if err != nil {
			return nil, h, err
		}
		seen[key{f.Name, f.Stage}], readings, now.readings[f.Name] = true, append(readings, r), cmp.Or(now.readings[f.Name], r)
	}
	if h, err = m.history.with(c, now, pre); err != nil {
		return nil, h, err
	}
	for _, r := range readings {
		s := m.spaceOf(r)
		h.measure(r, s, pre.Steady[r.Name])
		if r.Name == pre.Clock {
			r.speed, r.changing = point{1}, false
		}
		isPlace := s.kind == Plane || s.kind == Geo
		if r.Name == pre.Clock || slices.Contains(pre.Extrapolate, r.Name) || pre.Extrapolate == nil && isPlace {
			r.value.move(r.speed, pre.Ahead)
		}
		if name := r.Name + changeSuffix; wanted[name] && m.columns[name] != nil && now.readings[name] == nil && r.now.dims > 0 {
			here, then := r.now.middle(), r.now
			then.move(r.speed, 1)
			rate := s.distance(&here, new(then.middle()))
			derived, err := m.read(c, Field{Name: name, Value: strconv.FormatFloat(rate, 'g', 12, 64), Line: r.Line, Stage: r.Stage})
			if err != nil {
				return nil, h, err
			}
			readings = append(readings, derived)
		}
	}
	return readings, h, nil
}

// with returns the history with one more moment. A clock that goes back starts it afresh.
func (h history) with(c *Context, now moment, pre *Preprocessor) (history, error) {
	elapsed := 1.0
	if clock := now.readings[pre.Clock]; pre.Clock != "" {
		if clock == nil || clock.now.dims != 1 {
			return h, c.errorf(nil, "context %s needs a time or a number of minutes in %s, which is the preprocessor's clock", words.Quote(c.ID), pre.Clock)
		}
		if elapsed = clock.now.middle()[0] - h.clock.middle()[0]; clock.now.kind == Time {
			elapsed += clock.now.onClockOf(&h.clock)
		}
		h.clock = clock.now
	}
	if elapsed < 0 || len(h.moments) == 0 {
		h.moments = nil
	} else {
		now.minutes = h.moments[len(h.moments)-1].minutes + elapsed
	}
	h.moments = append(h.moments[max(0, len(h.moments)+1-cmp.Or(pre.History, 2)):], now)
	return h, nil
}

// measure compares a reading with the oldest of its name in the history.
func (h history) measure(r *reading, s space, steady float64) {
	latest := len(h.moments) - 1
	for _, old := range h.moments[:latest] {
		was := old.readings[r.Name]
		if was == nil {
			continue
		} else if r.now.dims == 0 || was.now.kind != r.now.kind {
			r.changing = !strings.EqualFold(was.Value, r.Value)
			return
		}
		from, to := was.now.middle(), r.now.middle()
		if s.kind == Time {
			from[0] += was.now.onClockOf(&r.now)
		}
		elapsed := h.moments[latest].minutes - old.minutes
		if r.changing = s.distance(&from, &to) > steady; r.changing && elapsed > 0 {
			for i, gain := range s.step(&from, &to) {
				r.speed[i] = within(gain/elapsed, -maxMagnitude, maxMagnitude)
			}
		}
		return
	}
}
