package search

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/internal/spec"
	"github.com/xrel/xrel/internal/words"
)

// defaultTitleWeight is the weight of the field "title"; the others' is 1.
const defaultTitleWeight = 2

// fieldParams are the parameters of a field model, as in
// bm25f(title=3,b=0.75,b.title=0.3): weights, and how strongly lengths count.
type fieldParams struct {
	normal          float64
	weights, normOf map[string]float64
}

func (p *fieldParams) fields() *fieldParams { return p }

func parseFieldParams(s *spec.Spec, norm string, fallback, low, high float64) *fieldParams {
	p := &fieldParams{s.Number(norm, fallback, low, high), map[string]float64{}, map[string]float64{}}
	for _, key := range s.Keys() {
		if field, ok := strings.CutPrefix(key, norm+"."); ok {
			p.normOf[field] = s.Number(key, p.normal, low, high)
		} else if key != norm && (key != "k1" || norm != "b") {
			p.weights[strings.TrimPrefix(key, "w.")] = s.Number(key, 1, 0, 1e6)
		}
	}
	return p
}

// named returns the fields that the parameters speak of.
func (p *fieldParams) named() []string {
	return slices.AppendSeq(slices.Collect(maps.Keys(p.weights)), maps.Keys(p.normOf))
}

// resolve returns the weight and the normalising parameter of each field.
func (p *fieldParams) resolve(names []string) (weights, norms []float64, err error) {
	for _, name := range names {
		weight, ok := p.weights[name]
		if !ok {
			weight = cmp.Or(map[string]float64{"title": defaultTitleWeight}[name], 1)
		}
		norm, ok := p.normOf[name]
		if !ok {
			norm = p.normal
		}
		weights, norms = append(weights, weight), append(norms, norm)
	}
	return weights, norms, checkFields(p.named(), names)
}

func checkFields(used, names []string) error {
	for _, name := range used {
		if !slices.Contains(names, name) {
			return ErrUnknownField.Errorf("the index has no field %s: its fields are %s", words.Quote(name), words.List(names))
		}
	}
	return nil
}

// fieldLengths are the lengths of a set of units in each field.
type fieldLengths struct {
	*index.FieldMap
	lengths  [][]uint32
	averages []float64
	// If anchors is not nil, the text of links is one more field after those of the map.
	// It belongs to a document's outermost units; ends is [index.Units.Ends].
	anchors *index.Anchors
	ends    []int32
}

func (f *fieldLengths) add(lengths []uint32) {
	sum := 0.0
	for _, length := range lengths {
		sum += float64(length)
	}
	f.lengths, f.averages = append(slices.Clip(f.lengths), lengths), append(slices.Clip(f.averages), sum/float64(len(lengths)))
}

func (s *Searcher) measureFields(units *index.Units) (*fieldLengths, error) {
	m, err := s.fieldMap()
	if err != nil {
		return nil, err
	}
	f := &fieldLengths{FieldMap: m}
	for _, lengths := range m.Lengths(units) {
		f.add(lengths)
	}
	return f, nil
}

func (s *Searcher) measureAnchors(set *unitSet) (*fieldLengths, error) {
	own, err1 := set.fieldLengths()
	anchors, err2 := s.anchors()
	starts, err3 := s.ix.Starts()
	if err := cmp.Or(err1, err2, err3); err != nil {
		return nil, err
	} else if slices.Max(anchors.Links) == 0 {
		return nil, ErrUnknownField.Errorf("the field anchor is empty: no document has an element whose href names another")
	}
	f, lengths := *own, make([]uint32, len(set.All))
	f.anchors, f.ends = anchors, set.Ends(starts)
	for doc, length := range anchors.Lengths {
		f.eachOutermost(set, int32(doc), func(unit int32) { lengths[unit] = length })
	}
	f.add(lengths)
	return &f, nil
}

func (f *fieldLengths) eachOutermost(set *unitSet, doc int32, visit func(unit int32)) {
	for unit := f.ends[max(doc-1, 0)] * min(doc, 1); unit < f.ends[doc]; unit++ {
		if u := set.All[unit]; u.Parent < 0 && u.Start < u.End {
			visit(unit)
		}
	}
}

// anchorPostings returns the units whose incoming links hold a word or phrase.
func (f *fieldLengths) anchorPostings(set *unitSet, c Clause) (p postings) {
	if c.Window > 0 || c.Field != "" {
		return p
	}
	documents, counts := f.anchors.Postings(c.Terms)
	for i, doc := range documents {
		f.eachOutermost(set, doc, func(unit int32) { p.units, p.counts = append(p.units, unit), append(p.counts, counts[i]) })
	}
	return p
}

// Fields lists the fields of an index, with [index.AnchorField] last.
func Fields(ix *index.Index) []string {
	names := []string{index.BodyField}
	for _, f := range append(slices.Clip(ix.Fields), index.Field{Name: index.AnchorField}) {
		if !slices.Contains(names, f.Name) {
			names = append(names, f.Name)
		}
	}
	return names
}

// ListFields implements [Collection].
func (s *Searcher) ListFields() []string { return s.ix.NamesOfFields() }

// fieldChoice is how a model reads the fields of a set of units.
type fieldChoice struct {
	*fieldLengths
	// weights is 0 for the fields that are left out.
	weights, norms []float64
	// set has, for a plain model, the lengths of the chosen fields.
	set *unitSet
}

// chooseFields returns nil for a plain model on the whole text. With none chosen, the
// text of links counts only for a model that names it.
func (s *Searcher) chooseFields(set *unitSet, w weighting, chosen []string) (_ *fieldChoice, err error) {
	byFields, isFielded := w.(fieldModel)
	if !isFielded && len(chosen) == 0 {
		return nil, nil
	}
	names, used := Fields(s.ix), chosen
	if isFielded {
		used = append(byFields.fields().named(), chosen...)
	}
	if err := checkFields(used, names); err != nil {
		return nil, err
	}
	c := &fieldChoice{set: set}
	if c.fieldLengths, err = set.fieldLengths(); err == nil && len(names) > len(c.Names) && slices.Contains(used, index.AnchorField) {
		c.fieldLengths, err = set.withAnchors()
	}
	if err != nil {
		return nil, err
	}
	names = names[:len(c.lengths)]
	if c.weights = slices.Repeat([]float64{1}, len(names)); isFielded {
		c.weights, c.norms, err = byFields.fields().resolve(names)
	}
	for i, name := range names {
		if len(chosen) > 0 && !slices.Contains(chosen, name) {
			c.weights[i] = 0
		}
	}
	if !isFielded {
		c.set, err = set.narrowed.get(strings.Join(chosen, ","), c.narrowSet)
	}
	return c, err
}

func (c *fieldChoice) narrowSet() (*unitSet, error) {
	units := *c.set.Units
	units.Lengths, units.Tokens = make([]uint32, len(units.All)), 0
	for field, lengths := range c.lengths {
		for i := 0; i < len(lengths) && c.weights[field] > 0; i++ {
			units.Lengths[i], units.Tokens = units.Lengths[i]+lengths[i], units.Tokens+int(lengths[i])
		}
	}
	return &unitSet{Units: &units}, nil
}

// share returns what a field adds to a unit's frequency, for a model of fields.
func (c *fieldChoice) share(model fieldModel, field int, count, length uint32) float64 {
	return c.weights[field] * model.normalise(float64(count), float64(length)/c.averages[field], c.norms[field])
}

// sumFields returns some units, with the sum of what the term is worth in their chosen
// fields. The others have none of it there.
func (p *plan) sumFields(t *term, m matches, worth func(field int, unit int32, count uint32) float64) (units []int32, sums []float64) {
	if t.postings.Units == 0 {
		return nil, nil // it has no statistics to weigh it by
	}
	byField := make([]postings, len(p.fields.weights))
	body := &byField[0]
	body.units, body.counts = t.postings.All()
	units = body.units
	// The body has most of the text, so its counts are what the other fields leave.
	for field, inField := range m.splitByField(p.fields.FieldMap) {
		var own postings
		list, at := inField.countIn(p.set.Units), 0
		own.units, own.counts = list.All()
		for i, unit := range own.units {
			at = seek(units, at, unit)
			body.counts[at] -= own.counts[i]
		}
		if field != noField {
			byField[field] = own
		}
	}
	if last := len(byField) - 1; p.fields.anchors != nil && p.fields.weights[last] > 0 {
		byField[last] = p.fields.anchorPostings(p.set, t.Clause)
		units = slices.Concat(units, byField[last].units)
		slices.Sort(units)
		units = slices.Compact(units)
	}
	sums = make([]float64, len(units))
	for field, list := range byField {
		for i, at := 0, 0; i < len(list.units) && p.fields.weights[field] > 0; i++ {
			for units[at] != list.units[i] {
				at++
			}
			if list.counts[i] > 0 {
				sums[at] += worth(field, list.units[i], list.counts[i])
			}
		}
	}
	return units, sums
}

// narrow leaves in a term the postings of the chosen fields. Its statistics stay those
// of the whole text, as they do in the models of fields.
func (p *plan) narrow(t *term, m matches) {
	units, counts := p.sumFields(t, m, func(_ int, _ int32, count uint32) float64 { return float64(count) })
	var w index.ListWriter
	for i, count := range counts {
		if count > 0 {
			w.Add(units[i], uint32(count), p.set.Lengths[units[i]])
		}
	}
	t.list = w.List()
	t.postings = t.list
}

// scoreFields works out all of a term's gains. The list that it leaves in the term
// has, in place of each count, the number of the unit's gain.
func (p *plan) scoreFields(t *term, model fieldModel, m matches) {
	units, frequencies := p.sumFields(t, m, func(field int, unit int32, count uint32) float64 {
		return p.fields.share(model, field, count, p.fields.lengths[field][unit])
	})
	var w index.ListWriter
	gains, saturate := frequencies[:0], model.saturate(&p.collection, t.stats)
	for i, frequency := range frequencies {
		if frequency > 0 { // else the term is only in fields that weigh nothing
			gains = append(gains, saturate(frequency))
			t.bound = max(t.bound, gains[len(gains)-1])
			w.Add(units[i], uint32(len(gains)), 0)
		}
	}
	t.list, t.gain = w.List(), func(numbers, _ []uint32, out []float64) {
		for i, number := range numbers {
			out[i] = gains[number-1]
		}
	}
}
