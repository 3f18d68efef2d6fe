package learn

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/parallel"
	"github.com/xrel/xrel/internal/words"
)

// ErrMisfit is wrapped by the error for features that are not a model's.
var ErrMisfit = errors.New("the model does not fit the features")

// spellOut is the remedy for a sparse file that never shows its first or last features.
const spellOut = ". If a file omits features that are 0, write them all in one row"

// Bind returns a scorer for rows that hold the named features. A model with names finds
// its features by them, in any order and among any others. A model without takes them
// in order, and their number must be its own.
func (m *Model) Bind(names []string) (*Scorer, error) {
	return m.bind(&Data{Schema: Schema{Names: names}, Width: len(names)})
}

// Predict returns a score for each row of d, using all cores. It finds the features as
// [Model.Bind] does. Rows outside d's topics get 0.
func (m *Model) Predict(d *Data) ([]float64, error) {
	scores := make([]float64, d.Len())
	return scores, m.predictInto(d, scores)
}

func (m *Model) predictInto(d *Data, scores []float64) error {
	if err := d.check(); err != nil {
		return err
	}
	s, err := m.bind(d)
	if err != nil {
		return err
	}
	// Neighbouring topics share a block.
	var blocks []Topic
	for _, t := range d.Topics {
		for row := t.Start; row < t.End; row = blocks[len(blocks)-1].End {
			if n := len(blocks); n == 0 || blocks[n-1].End != row || row-blocks[n-1].Start == blockRows {
				blocks = append(blocks, Topic{Start: row})
			}
			last := &blocks[len(blocks)-1]
			last.End = min(t.End, last.Start+blockRows)
		}
	}
	parallel.For(len(blocks), func(i int) {
		b := blocks[i]
		s.Score(d.Values[b.Start*d.Width:b.End*d.Width], scores[b.Start:b.End])
	})
	for _, t := range d.Topics {
		if at := slices.IndexFunc(scores[t.Start:t.End], func(v float64) bool { return !isFinite(v) }); at >= 0 {
			return fmt.Errorf("row %d of topic %s has values too large for the model, which scores it %v", at+1, words.Quote(t.ID), scores[t.Start+at])
		}
	}
	return nil
}

func (m *Model) bind(d *Data) (*Scorer, error) {
	if err := m.check(); err != nil {
		return nil, fmt.Errorf("the model is damaged: %w", err)
	}
	find := m.matchByIndex
	if m.Names != nil && d.Names != nil {
		find = m.byName
	}
	columns, err := find(d)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrMisfit, err)
	}
	return newScorer(m, columns, d.Width), nil
}

// byName returns the column of d that holds each feature of the model.
func (m *Model) byName(d *Data) (columns []int, err error) {
	at := make(map[string]int, len(d.Names))
	for i, name := range d.Names {
		if m.lightGBM != nil {
			name = strings.ReplaceAll(name, " ", "_") // as LightGBM stores it
		}
		at[name] = i
	}
	var missing []string
	for _, name := range m.Names {
		column, ok := at[name]
		if columns = append(columns, column); !ok {
			missing = append(missing, name)
		}
	}
	if missing != nil {
		return nil, fmt.Errorf("it needs %s, and there are only %s", words.List(missing), words.List(d.Names))
	}
	return columns, nil
}
