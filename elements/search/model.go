package search

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/spec"
	"github.com/xrel/xrel/internal/words"
)

// Model is a weighting model with its parameters. The zero Model is BM25.
//
// A unit's score is the sum of what each term of the query that it holds gains it,
// plus a baseline that depends only on its length. The language models' scores for
// absent terms are in the baseline, so no model looks at terms that a unit lacks.
type Model struct {
	name string
	weighting
}

// weighting is a plainModel or a fieldModel.
type weighting interface {
	// prunable reports whether gains are never negative, grow with the count (also
	// where the length grows in step) and shrink with the length.
	prunable() bool
}

type plainModel interface {
	weighting
	gain(c *collectionStats, t termStats) gainFunc
}

// boundedModel is a plainModel that is not prunable, but whose gains have an upper bound.
type boundedModel interface {
	// boundGain returns a function that bounds the gain of every unit that has no greater count,
	// and no less length per occurrence.
	boundGain(c *collectionStats, t termStats) gainFunc
}

// saturatingModel is a plainModel whose gain is a weight of the term times one saturation curve.
type saturatingModel interface {
	getSaturation(c *collectionStats) saturation
}

// A languageModel's baseline never grows with the length.
type languageModel interface {
	baseline(c *collectionStats, terms []termStats) func(length float64) float64
}

type fieldModel interface {
	weighting
	fields() *fieldParams
	// normalise turns a field's count into its share of the unit's frequency.
	normalise(count, relativeLength, parameter float64) float64
	saturate(c *collectionStats, t termStats) func(frequency float64) float64
}

// gainFunc sets gains[i] for a unit of lengths[i] words that has the term counts[i] times.
type gainFunc func(counts, lengths []uint32, gains []float64)

// eachUnit makes a gainFunc of the formula for one unit. In a long list most pairs of count
// and length recur, so their gains are remembered.
func eachUnit(gain func(count, length float64) float64) gainFunc {
	type known struct {
		count, length uint32
		gain          float64
	}
	var memo *[4096]known
	weighed := 0
	return func(counts, lengths []uint32, gains []float64) {
		if weighed += len(counts); weighed < len(memo)/2 {
			for i, count := range counts {
				gains[i] = gain(float64(count), float64(lengths[i]))
			}
			return
		} else if memo == nil {
			memo = new([len(memo)]known)
		}
		for i, count := range counts {
			k := &memo[(lengths[i]+count*421)%uint32(len(memo))]
			if k.count != count || k.length != lengths[i] {
				*k = known{count, lengths[i], gain(float64(count), float64(lengths[i]))}
			}
			gains[i] = k.gain
		}
	}
}

type collectionStats struct {
	// units and averageLength are counted over the units being ranked; tokens and
	// terms over the collection, with each word once.
	units, averageLength, tokens, terms float64
	queryLength                         float64
}

type termStats struct {
	// units is df, and total the sum of the counts in those units.
	units, total float64
	// occurrences is ctf, and inQuery the weight of the clause.
	occurrences, inQuery float64
}

// models holds each model's constructor by name; their files add them.
var models = map[string]func(*spec.Spec) weighting{}

// Models lists the names of the models.
func Models() []string { return slices.Sorted(maps.Keys(models)) }

// ParseModel reads a model such as "bm25" or "bm25(k1=0.9,b=0.4)".
func ParseModel(text string) (Model, error) {
	s, err := spec.Parse(text)
	if err != nil {
		return Model{}, err
	}
	build, ok := models[strings.ToLower(s.Name)]
	if !ok || s.At != "" {
		return Model{}, fmt.Errorf("unknown model %s: use one of %s", words.Quote(text), strings.Join(Models(), ", "))
	}
	m := Model{strings.Join(strings.Fields(text), ""), build(s)}
	return m, s.Err()
}

func (m Model) orDefault() Model {
	if m.weighting == nil {
		return Model{"bm25", bm25{defaultK1, defaultB}}
	}
	return m
}

// IsZero reports whether m is the zero Model, and not one from [ParseModel].
func (m Model) IsZero() bool { return m.weighting == nil }

// String returns the model as it was spelled.
func (m Model) String() string { return m.orDefault().name }
