package features

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/internal/spec"
	"github.com/xrel/xrel/internal/words"
)

// kind makes the column of a feature, and asks the spelling for its parameters.
type kind func(x *Extractor, s *spec.Spec) (column, error)

func kinds() map[string]kind {
	all := map[string]kind{
		"score": (*Extractor).score, "coverage": (*Extractor).coverage, "proximity": (*Extractor).proximity,
		"length": (*Extractor).length, "position": (*Extractor).position, "inlinks": (*Extractor).inlinks,
		"depth": (*Extractor).depth, "sibling": (*Extractor).sibling, "tag": (*Extractor).tag,
		"document-value": (*Extractor).documentValue, "topic-value": (*Extractor).topicValue, "lexicon": (*Extractor).lexicon,
	}
	for _, name := range search.Models() {
		all[name] = (*Extractor).model
	}
	for _, name := range search.Predictors {
		all[string(name)] = (*Extractor).predictor
	}
	return all
}

// Kinds lists the names of features, without their parameters.
func Kinds() []string { return slices.Sorted(maps.Keys(kinds())) }

func (x *Extractor) parse(s *spec.Spec) (column, error) {
	build, ok := kinds()[strings.ToLower(s.Name)]
	if !ok || s.At != "" {
		return nil, fmt.Errorf("unknown feature %s: use default or one of %s", words.Quote(strings.TrimSuffix(s.Name+"@"+s.At, "@")), strings.Join(Kinds(), ", "))
	}
	relative := s.Word("scale", "none", "sample") == "sample"
	compute, err := build(x, s)
	if err = cmp.Or(s.Err(), err); err != nil || !relative {
		return compute, err
	}
	return func(r *Rows, values []float64) error {
		err := compute(r, values)
		if len(values) > 0 {
			low, high := slices.Min(values), slices.Max(values)
			for i, value := range values {
				values[i] = (value - low) / cmp.Or(high-low, 1)
			}
		}
		return err
	}, nil
}

// spell returns a spelling with some of its parameters. It declares none of them in s.
func spell(s *spec.Spec, keep func(key string) bool) string {
	var params []string
	for _, key := range s.Keys() {
		if copied := *s; keep(strings.ToLower(key)) {
			params = append(params, key+"="+copied.Text(key))
		}
	}
	if params == nil {
		return strings.ToLower(s.Name)
	}
	return strings.ToLower(s.Name) + "(" + strings.Join(params, ",") + ")"
}

func scopeOf(s *spec.Spec) search.Scope {
	return search.Scope(slices.Index(search.Scopes[:], s.Word("of", search.Scopes[:]...)))
}

// listOf reads a parameter that has names with bars between.
func listOf(s *spec.Spec, key string) (names []string) {
	for name := range strings.FieldsFuncSeq(s.Text(key), func(r rune) bool { return r == '|' }) {
		names = append(names, strings.TrimSpace(name))
	}
	return names
}

func (x *Extractor) model(s *spec.Spec) (column, error) {
	fields, scope := listOf(s, "field"), scopeOf(s)
	model, err := search.ParseModel(spell(s, func(key string) bool { return key != "field" && key != "of" && key != "scale" }))
	for _, key := range s.Keys() {
		s.Text(key) // the model has checked the others
	}
	return func(r *Rows, values []float64) error { return r.Weigh(model, fields, scope, values) }, err
}

func (x *Extractor) score(*spec.Spec) (column, error) {
	return eachRow(func(r *Rows, row int) float64 { return r.Scores[row] }), nil
}

func (x *Extractor) coverage(s *spec.Spec) (column, error) {
	scope := scopeOf(s)
	return func(r *Rows, values []float64) error { return r.Coverage(scope, values) }, nil
}

func (x *Extractor) proximity(s *spec.Spec) (column, error) {
	window, ordered, scope := int(s.Number("window", 8, 1, 1e9)), s.Word("order", "any", "query") == "query", scopeOf(s)
	return func(r *Rows, values []float64) error { return r.Proximity(window, ordered, scope, values) }, nil
}

func (x *Extractor) predictor(s *spec.Spec) (column, error) {
	predictor := search.Predictor(strings.ToLower(s.Name))
	return func(r *Rows, values []float64) error {
		fill(values, r.Predict(predictor))
		return nil
	}, nil
}

func fill(values []float64, value float64) {
	for i := range values {
		values[i] = value
	}
}

func eachRow(value func(r *Rows, row int) float64) column {
	return func(r *Rows, values []float64) error {
		for row := range values {
			values[row] = value(r, row)
		}
		return nil
	}
}

// span returns the positions of a row's words, or of those around it.
func (x *Extractor) span(r *Rows, row int, scope search.Scope) (start, end uint32) {
	unit := r.units.All[r.Units[row]]
	if scope == search.OfDocument {
		doc := r.Documents()[row]
		return x.starts[doc], x.starts[doc+1]
	} else if scope == search.OfParent && unit.Parent >= 0 {
		unit = r.units.All[unit.Parent]
	}
	return unit.Start, unit.End
}

func (x *Extractor) length(s *spec.Spec) (column, error) {
	scope := scopeOf(s)
	return eachRow(func(r *Rows, row int) float64 {
		start, end := x.span(r, row, scope)
		return float64(end - start)
	}), nil
}

func (x *Extractor) position(*spec.Spec) (column, error) {
	return eachRow(func(r *Rows, row int) float64 {
		start, end := x.span(r, row, search.OfDocument)
		return float64(r.units.All[r.Units[row]].Start-start) / float64(end-start)
	}), nil
}

func (x *Extractor) inlinks(*spec.Spec) (column, error) {
	return func(r *Rows, values []float64) error {
		anchors, err := r.GetAnchors()
		if err != nil {
			return err
		}
		for row := range values {
			values[row] = float64(anchors.Links[r.Documents()[row]])
		}
		return nil
	}, nil
}

func eachShape(value func(search.Shape) float64) column {
	return func(r *Rows, values []float64) error {
		shapes, err := r.Shapes()
		for row := range values {
			values[row] = value(shapes[row])
		}
		return err
	}
}

func (x *Extractor) depth(*spec.Spec) (column, error) {
	return eachShape(func(s search.Shape) float64 { return float64(s.Depth) }), nil
}

func (x *Extractor) sibling(*spec.Spec) (column, error) {
	return eachShape(func(s search.Shape) float64 { return float64(s.Sibling) }), nil
}

func (x *Extractor) tag(s *spec.Spec) (column, error) {
	names, values := listOf(s, "is"), make([]float64, len(x.ix.Tags))
	if names == nil {
		return nil, errors.New("say which tags count, as in tag(is=sec|ss1)")
	}
	for _, name := range names {
		at := slices.IndexFunc(x.ix.Tags, func(t index.Tag) bool { return t.Name == name })
		if at < 0 {
			return nil, search.ErrUnknownTag.Errorf("no element has the tag %s", words.Quote(name))
		}
		values[at] = 1
	}
	return eachShape(func(s search.Shape) float64 { return values[s.Tag] }), nil
}
