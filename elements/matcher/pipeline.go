package matcher

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/tomlfile"
)

// Pipeline is all that happens to a context. The zero Pipeline has one stage, or those
// that the contexts and their defaults name.
type Pipeline struct {
	// Kinds declares what spelling cannot show, such as that 50.7, -3.5 is on the globe.
	Kinds map[string]Kind
	// Defaults hold at every stage.
	Defaults Stage
	// Stages have rising numbers, from 1.
	Stages []Stage
	Pre    Preprocessor
	Post   Postprocessor
	// File is what messages call the pipeline.
	File string
}

// Preprocessor changes each context by what the contexts before it show.
type Preprocessor struct {
	// Clock is the field that tells the time. Without one, contexts are a minute apart.
	Clock string
	// History is how many contexts a field's speed is measured over; 2 if 0.
	History int
	// Ahead is the minutes by which the clock and the fields of Extrapolate go ahead.
	// If Extrapolate is nil, those are the places.
	Ahead       float64
	Extrapolate []string
	// A field is changing if it has moved further than Steady says, or at all, over the
	// history. Raise then multiplies its weight, and Promote makes it active.
	Steady  map[string]float64
	Raise   *float64
	Promote []string
}

// Postprocessor decides what to show: it lifts, cuts off, and then makes the lists.
type Postprocessor struct {
	Lift *Lift
	// Cutoff is the score that a note must exceed.
	Cutoff float64
	Lists  []List `toml:"list"`
}

// Lift multiplies the score of the notes that lie ahead of the user in a field.
type Lift struct {
	Field  string
	Factor float64
	// Within is the greatest distance from where the user is; any if 0.
	Within float64
	// Angle is the most degrees off the user's course; 45 if 0.
	Angle float64
}

// List is the notes whose score in one field is best.
type List struct {
	Name, Field string
	// Size is 5 if 0.
	Size int
}

// LastStage returns the number of the last stage, or 0 if the stages are left open.
func (p *Pipeline) LastStage() int {
	if len(p.Stages) == 0 {
		return 0
	}
	return p.Stages[len(p.Stages)-1].Number
}

const maxHistory = 10_000

// check returns the first fault, with its key in a pipeline file.
func (p *Pipeline) check() (key string, err error) {
	need := func(holds bool, at, what string) {
		if !holds && err == nil {
			key, err = at, fmt.Errorf("%s must be %s", at[strings.LastIndexByte(at, '.')+1:], what)
		}
	}
	isSize := func(x float64) bool { return x >= 0 && x <= maxMagnitude }
	last := 0
	for i, s := range p.Stages {
		need(s.Number > last && s.Number <= MaxStage, fmt.Sprintf("stage.%d.number", i), fmt.Sprintf("above that of the stage before, and from 1 to %d", MaxStage))
		last = s.Number
	}
	need(p.Pre.History == 0 || p.Pre.History >= 2 && p.Pre.History <= maxHistory, "preprocessor.history", fmt.Sprintf("from 2 to %d contexts", maxHistory))
	need(isSize(p.Pre.Ahead), "preprocessor.ahead", "a number of minutes from 0")
	need(p.Pre.Raise == nil || isSize(*p.Pre.Raise), "preprocessor.raise", "a factor from 0")
	for _, name := range slices.Sorted(maps.Keys(p.Pre.Steady)) {
		need(isSize(p.Pre.Steady[name]), "preprocessor.steady."+name, "a distance from 0")
	}
	need(p.Post.Cutoff <= Perfect && !math.IsInf(p.Post.Cutoff, 0), "postprocessor.cutoff", "a number up to 2")
	if lift := p.Post.Lift; lift != nil {
		need(lift.Field != "", "postprocessor.lift.field", "the name of a field")
		need(isSize(lift.Factor) && lift.Factor > 0, "postprocessor.lift.factor", "a number above 0, such as 1.2")
		need(isSize(lift.Within), "postprocessor.lift.within", "a distance from 0")
		need(lift.Angle >= 0 && lift.Angle <= 180, "postprocessor.lift.angle", "up to 180 degrees")
	}
	for i, list := range p.Post.Lists {
		need(list.Field != "", fmt.Sprintf("postprocessor.list.%d.field", i), "the name of a field")
		need(list.Size >= 0, fmt.Sprintf("postprocessor.list.%d.size", i), "a number from 1")
	}
	return key, err
}

// names returns the fields that the pre- and post-processor speak of.
func (p *Pipeline) names() []string {
	names := slices.Concat([]string{p.Pre.Clock}, p.Pre.Extrapolate, p.Pre.Promote, slices.Sorted(maps.Keys(p.Pre.Steady)))
	if p.Post.Lift != nil {
		names = append(names, p.Post.Lift.Field)
	}
	for _, list := range p.Post.Lists {
		names = append(names, list.Field)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// stageFile is a stage as a pipeline file has it.
type stageFile struct {
	Mode, Combine, Previous, Misses, Model string
	Active, Optional                       []string
	Activate, Credit, Threshold            *float64
	Formulas, Query                        map[string]string
	Weights                                map[string]float64
}

// ReadPipeline reads and checks a pipeline in TOML.
func ReadPipeline(ctx context.Context, path string, stdin io.Reader) (*Pipeline, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	var written struct {
		Version int
		Types   map[string]string
		stageFile
		Stage []struct {
			Number *int
			stageFile
		}
		Preprocessor  Preprocessor
		Postprocessor Postprocessor
	}
	file, err := tomlfile.Read(path, stdin, &written)
	if err != nil {
		return nil, err
	} else if written.Version != 0 && written.Version != 1 {
		return nil, file.Errorf("version", "this xrel reads pipelines of version 1")
	}
	p := &Pipeline{File: file.Name, Kinds: map[string]Kind{}, Pre: written.Preprocessor, Post: written.Postprocessor}
	for _, name := range slices.Sorted(maps.Keys(written.Types)) {
		if err := setKind(p.Kinds, name, written.Types[name]); err != nil {
			return nil, file.Errorf("types."+name, "%w", err)
		}
	}
	if p.Defaults, err = written.stage(file, ""); err != nil {
		return nil, err
	}
	for i, w := range written.Stage {
		s, err := w.stage(file, fmt.Sprintf("stage.%d.", i))
		if err != nil {
			return nil, err
		}
		s.Number = *cmp.Or(w.Number, new(p.LastStage()+1))
		p.Stages = append(p.Stages, s)
	}
	if key, err := p.check(); err != nil {
		return nil, file.Errorf(key, "%w", err)
	}
	p.foldNames()
	return p, nil
}

func (w *stageFile) stage(file *tomlfile.File, prefix string) (s Stage, fault error) {
	at := func(key string, set func() error) {
		s.Place = input.Place(file.Name, file.Line(prefix+key))
		if err := set(); err != nil && fault == nil {
			if !strings.Contains(key, ".") {
				err = fmt.Errorf("%s: %w", key, err)
			}
			fault = file.Errorf(prefix+key, "%w", err)
		}
	}
	for _, word := range [][2]string{{"mode", w.Mode}, {"combine", w.Combine}, {"previous", w.Previous}, {"misses", w.Misses}, {"model", w.Model}} {
		if word[1] != "" {
			at(word[0], func() error { return s.Set(word[0], word[1]) })
		}
	}
	for i, names := range [][]string{w.Active, w.Optional} {
		if key := [...]string{"active", "optional"}[i]; names != nil {
			at(key, func() error { return s.Set(key, strings.Join(names, ",")) })
		}
	}
	for i, number := range []*float64{w.Activate, w.Credit, w.Threshold} {
		if key := [...]string{"activate", "credit", "threshold"}[i]; number != nil {
			at(key, func() error { return s.Set(key, fmt.Sprint(*number)) })
		}
	}
	for _, name := range slices.Sorted(maps.Keys(w.Formulas)) {
		at("formulas."+name, func() error { return s.setFormula(name, w.Formulas[name]) })
	}
	for _, name := range slices.Sorted(maps.Keys(w.Weights)) {
		at("weights."+name, func() error { return s.setWeight(name, fmt.Sprint(w.Weights[name])) })
	}
	s.Query, s.Place = foldKeys(w.Query), input.Place(file.Name, file.Line(strings.TrimSuffix(prefix, ".")))
	return s, fault
}

func foldKeys[V any](m map[string]V) (folded map[string]V) {
	for _, name := range slices.Sorted(maps.Keys(m)) {
		put(&folded, fieldName(name), m[name])
	}
	return folded
}

func (p *Pipeline) foldNames() {
	p.Pre.Clock, p.Pre.Steady = fieldName(p.Pre.Clock), foldKeys(p.Pre.Steady)
	for _, names := range [][]string{p.Pre.Extrapolate, p.Pre.Promote} {
		for i, name := range names {
			names[i] = fieldName(name)
		}
	}
	if p.Post.Lift != nil {
		p.Post.Lift.Field = fieldName(p.Post.Lift.Field)
	}
	for i, list := range p.Post.Lists {
		p.Post.Lists[i].Field = fieldName(list.Field)
	}
}
