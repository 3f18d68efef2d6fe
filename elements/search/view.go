package search

import "github.com/xrel/xrel/elements/index"

// Scope says which text a row of a [Sample] is scored on.
type Scope uint8

const (
	// OfElement is the row's own text.
	OfElement Scope = iota
	// OfParent is that of the nearest unit around it, or its own if there is none.
	OfParent
	// OfDocument is that of its document, with statistics counted over documents.
	OfDocument
)

// Scopes has the name of each scope.
var Scopes = [...]string{"element", "parent", "document"}

// view is a sample's postings in one scope. Its parts are worked out when first needed.
type view struct {
	*Sample
	set *unitSet
	// units and lengths have an entry for each row; stats and whole one for each term.
	units   []int32
	lengths []uint32
	stats   []termStats
	whole   []rowPostings
	// everyRow has all rows, for baselines.
	everyRow rowPostings

	// positions has each term's matches, and firsts the index in them where each of its rows starts.
	positions    []matches
	firsts       [][]int32
	byField      [][]rowPostings // by term and field
	anchored     []rowPostings
	fieldLengths [][]uint32 // by field and row
}

// rowPostings is the rows that hold a term, in order, and how often each does.
type rowPostings struct {
	rows   []int32
	counts []uint32
	// kinds is set by classify.
	kinds kinds
}

// kinds are the different pairs of count and length among some postings. There are far
// fewer of those, and a model need only weigh each once.
type kinds struct {
	counts, lengths []uint32
	// of has the kind of each posting.
	of []int32
}

// classify returns the kinds of some postings, given each row's length.
func (v *view) classify(p *rowPostings, lengths []uint32) *kinds {
	if p.kinds.of != nil {
		return &p.kinds
	}
	k, n := kinds{v.space.words.take(len(p.rows) + 1), v.space.words.take(len(p.rows) + 1), v.space.rows.take(len(p.rows))}, 0
	// A pair that loses its slot to another only gets a second kind.
	var slots [2048]int32
	for i, row := range p.rows {
		count, length := p.counts[i], lengths[row]
		slot := &slots[(length+count*421)%uint32(len(slots))]
		k.counts[n], k.lengths[n] = count, length
		kind := *slot
		kind += (int32(n) - kind) & -int32(one((k.counts[kind]^count)|(k.lengths[kind]^length) != 0))
		*slot, k.of[i] = kind, kind
		n += one(int(kind) == n)
	}
	p.kinds = kinds{k.counts[:n], k.lengths[:n], k.of}
	return &p.kinds
}

func (s *Sample) newPostings(most int) rowPostings {
	return rowPostings{rows: s.space.rows.take(most), counts: s.space.words.take(most)}
}

func (p rowPostings) first(n int) rowPostings {
	return rowPostings{rows: p.rows[:n], counts: p.counts[:n]}
}

func (s *Sample) view(scope Scope) (_ *view, err error) {
	if s.query.Task == WholeDocuments {
		scope = OfElement
	}
	if s.views[scope] != nil {
		return s.views[scope], nil
	}
	v := &view{Sample: s, units: s.Units}
	if scope == OfDocument {
		v.units = s.Documents()
		v.set, err = s.query.documents()
	} else {
		v.set, err = s.query.unitsFor(&s.query.Options)
	}
	if err != nil {
		return nil, err
	}
	if scope == OfParent {
		v.units = s.space.rows.take(len(s.Units))
		for i, unit := range s.Units {
			if v.units[i] = v.set.All[unit].Parent; v.units[i] < 0 {
				v.units[i] = unit
			}
		}
	}
	v.lengths = v.gather(v.set.Lengths, v.units)
	for _, t := range s.terms {
		v.stats = append(v.stats, t.stats)
	}
	if scope == OfElement && s.query.units.fields == nil && !s.source.IsNEXI() {
		for _, t := range s.terms {
			v.whole = append(v.whole, v.among(s.space.kept[t.place]))
		}
	} else if err := v.countPositions(scope); err != nil {
		return nil, err
	}
	s.views[scope] = v
	return v, nil
}

// gather returns the values at some places.
func (v *view) gather(values []uint32, places []int32) []uint32 {
	gathered := v.space.words.take(len(places))
	for i, place := range places {
		gathered[i] = values[place]
	}
	return gathered
}

// among returns the rows whose units are in a list.
func (v *view) among(list postings) rowPostings {
	p, n := v.newPostings(len(v.units)), 0
	seekAll(list.units, v.units, p.rows)
	for row, at := range p.rows {
		if int(at) < len(list.units) {
			p.rows[n], p.counts[n] = int32(row), list.counts[at]
			n += one(list.units[at] == v.units[row])
		}
	}
	return p.first(n)
}

func (v *view) readPositions() error {
	for _, t := range v.terms[len(v.positions):] {
		positions, err := v.query.reader.positions(t.Clause)
		if err != nil {
			return err
		}
		v.positions = append(v.positions, positions)
	}
	return nil
}

// countPositions finds the postings where the first pass has not left them.
func (v *view) countPositions(scope Scope) error {
	if err := v.readPositions(); err != nil {
		return err
	}
	starts, ends := v.starts(), v.space.words.take(len(v.units))
	for i, m := range v.positions {
		p, firsts, n := v.newPostings(len(v.units)), v.space.rows.take(len(v.units)), 0
		for row, unit := range v.units {
			// A match must end inside the unit.
			ends[row] = max(v.set.All[unit].End, m.tail) - m.tail
		}
		seekAll(m.starts, starts, firsts)
		seekAll(m.lasts, ends, p.rows)
		for row, end := range p.rows {
			count := end - firsts[row]
			p.rows[n], p.counts[n], firsts[n] = int32(row), uint32(count), firsts[row]
			n += one(count > 0)
		}
		if v.whole, v.firsts = append(v.whole, p.first(n)), append(v.firsts, firsts[:n]); scope == OfDocument {
			v.stats[i].units, v.stats[i].total = float64(countDocuments(v.query.starts, m.starts)), float64(len(m.starts))
		}
	}
	return nil
}

func countDocuments(starts index.Starts, positions []uint32) (n int) {
	for at, after := 0, 0; at < len(positions); n++ {
		after = seek(starts, after, positions[at]+1)
		at = seek(positions, at, starts[after])
	}
	return n
}

// locate finds the positions of the postings.
func (v *view) locate() error {
	if err := v.readPositions(); err != nil || v.firsts != nil {
		return err
	}
	starts := v.starts()
	for i, p := range v.whole {
		v.firsts = append(v.firsts, v.space.rows.take(len(p.rows)))
		seekAll(v.positions[i].starts, v.gather(starts, p.rows), v.firsts[i])
	}
	return nil
}

// starts returns each row's first position.
func (v *view) starts() []uint32 {
	starts := v.space.words.take(len(v.units))
	for row, unit := range v.units {
		starts[row] = v.set.All[unit].Start
	}
	return starts
}

// within returns the positions of a term's j'th posting.
func (v *view) within(term, j int) []uint32 {
	return v.positions[term].starts[v.firsts[term][j]:][:v.whole[term].counts[j]]
}

// split finds the postings of each field.
func (v *view) split(f *fieldLengths) error {
	if err := v.locate(); err != nil {
		return err
	}
	for _, lengths := range f.lengths[min(len(v.fieldLengths), len(f.lengths)):] {
		v.fieldLengths = append(v.fieldLengths, v.gather(lengths, v.units))
	}
	for term := len(v.byField); term < len(v.terms); term++ {
		whole, byField := v.whole[term], make([]rowPostings, len(f.Names))
		counts := v.space.words.take(len(f.Names) * len(whole.rows))
		clear(counts)
		for j, row := range whole.rows {
			if v.fieldLengths[0][row] == v.lengths[row] {
				counts[j] = whole.counts[j] // most elements lie in the body alone
				continue
			}
			for i := range int(whole.counts[j]) {
				if field := v.positions[term].getField(int(v.firsts[term][j])+i, f.FieldMap); field != noField {
					counts[field*len(whole.rows)+j]++
				}
			}
		}
		for field := range byField {
			byField[field] = v.nonzero(counts[field*len(whole.rows):][:len(whole.rows)], whole.rows)
		}
		v.byField = append(v.byField, byField)
	}
	for term := len(v.anchored); term < len(v.terms) && f.anchors != nil; term++ {
		var list postings
		if v.stats[term].units > 0 {
			list = f.anchorPostings(v.set, v.terms[term].Clause)
		}
		v.anchored = append(v.anchored, v.among(list))
	}
	return nil
}

// nonzero packs the counts of some rows, or of all if rows is nil, in their own memory.
func (v *view) nonzero(counts []uint32, rows []int32) rowPostings {
	p, n := rowPostings{rows: v.space.rows.take(len(counts)), counts: counts}, 0
	for j, count := range counts {
		if p.rows[n], p.counts[n] = int32(j), count; rows != nil {
			p.rows[n] = rows[j]
		}
		n += one(count > 0)
	}
	return p.first(n)
}

// inField returns a term's postings in a field, after split.
func (v *view) inField(term, field int) *rowPostings {
	if field == len(v.byField[term]) {
		return &v.anchored[term]
	}
	return &v.byField[term][field]
}
