package matcher

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

const (
	defaultAngle    = 45
	defaultListSize = 5
)

// present is the post-processor.
func (p *pass) present(result *Result) error {
	post := &p.pipeline.Post
	if post.Lift != nil {
		if err := p.lift(post.Lift); err != nil {
			return err
		}
	}
	best := leaders{size: cmp.Or(p.opts.K, len(p.rows))}
	for i := range p.rows {
		r := &p.rows[i]
		if r.dropped = r.dropped || !exceeds(r.score, post.Cutoff); !r.dropped {
			result.Total++
			best.add(ranked{r.score, r.unclamped, i})
		}
	}
	result.Matches = make([]Match, min(result.Total, best.size))
	for i, r := range best.inOrder() {
		result.Matches[i] = p.match(r.row)
	}
	for _, list := range post.Lists {
		listing, field := Listing{List: list}, p.latest[list.Field]
		if listing.Name = cmp.Or(list.Name, list.Field); field == nil {
			p.note(&p.unscored, "unscored", list.Field)
		}
		best := leaders{size: cmp.Or(list.Size, defaultListSize)}
		for i, r := range p.rows {
			if r.dropped {
				continue
			} else if o, ok := field.scored(i); ok && o.score > NoMatch {
				best.add(ranked{o.score, r.unclamped, i})
			}
		}
		for _, r := range best.inOrder() {
			listing.Entries = append(listing.Entries, Listed{p.match(r.row), r.score})
		}
		result.Lists = append(result.Lists, listing)
	}
	return nil
}

func (p *pass) match(i int) Match {
	r := p.rows[i]
	m := Match{Note: &p.notes[r.note], Score: r.score, Unclamped: r.unclamped, Lifted: r.lifted}
	if p.results != nil {
		m.Part = &p.results[i].Item
	}
	if p.opts.Brief {
		return m
	}
	m.Fields = make([]FieldScore, 0, len(p.fields))
	for _, f := range p.fields {
		if o := f.outcomes[i]; o.entry != unscored {
			m.Fields = append(m.Fields, FieldScore{f.entries[o.entry].Field, f.stage, o.active, o.score, f.weightOf(o.entry, true)})
		}
	}
	return m
}

// lift raises the rows that lie in a cone from where the user is, along their course.
func (p *pass) lift(lift *Lift) error {
	c, at := p.columns[lift.Field], slices.IndexFunc(p.readings, func(r *reading) bool { return r.Name == lift.Field })
	if c == nil || at < 0 {
		return nil
	} else if c.kind == Text {
		return placed(p.pipeline.File, fmt.Errorf("nothing can lie ahead in %s, which is text: lift by a place, a time or a number", c.name))
	}
	user := p.readings[at]
	here, speed := user.now.middle(), user.speed
	if c.kind == Time {
		speed = point{1}
	}
	course, leastCosine := c.direction(&here, speed), math.Cos(cmp.Or(lift.Angle, defaultAngle)*radians)-rounding
	if course == (point{}) {
		return nil
	}
	for i := range p.rows {
		r := &p.rows[i]
		for e := c.firsts[r.note]; e < c.firsts[r.note+1] && !r.dropped && !r.lifted; e++ {
			there := c.values[e].middle()
			if c.kind == Time { // an event lies ahead until it starts
				there[0] = c.values[e].low[0] + c.values[e].onClockOf(&user.now)
			}
			way := c.direction(&here, c.step(&here, &there))
			if way != (point{}) && dot(way, course) >= leastCosine && (lift.Within == 0 || !exceeds(c.distance(&here, &there), lift.Within)) {
				r.score, r.unclamped, r.lifted = clamp(r.score*lift.Factor), r.unclamped*lift.Factor, true
			}
		}
	}
	return nil
}

// ranked is a row with the scores that order it.
type ranked struct {
	score, tiebreak float64
	row             int
}

func (a ranked) compare(b ranked) int {
	switch {
	case a.score > b.score, a.score == b.score && a.tiebreak > b.tiebreak:
		return -1
	case a.score < b.score, a.tiebreak < b.tiebreak:
		return 1
	}
	return a.row - b.row
}

// leaders keeps the best rows. It sorts whenever it holds twice as many as it needs,
// and from then on the last of those turns most rows away.
type leaders struct {
	size   int
	rows   []ranked
	isFull bool
}

func (l *leaders) add(r ranked) {
	if l.isFull && r.compare(l.rows[l.size-1]) > 0 {
		return
	}
	if l.rows = append(l.rows, r); len(l.rows)/2 >= l.size {
		l.rows, l.isFull = l.inOrder(), true
	}
}

func (l *leaders) inOrder() []ranked {
	slices.SortFunc(l.rows, ranked.compare)
	return l.rows[:min(len(l.rows), l.size)]
}
