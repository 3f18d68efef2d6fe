package features

import (
	"math"

	"github.com/xrel/xrel/elements/search"
)

// Summary describes the rows of some topics.
type Summary struct {
	Features []Range
	Topics   []Topic
}

// Range describes the values of a feature.
type Range struct {
	Name           string
	Low, High, Sum float64
}

// Topic describes a topic's rows. Relevant counts those with a label above 0.
type Topic struct {
	ID                     string
	Rows, Judged, Relevant int
	// Selected says that selective pruning cut the sample short.
	Selected bool
	// Predictions has a value for each of [search.Predictors].
	Predictions []float64
}

// NewSummary returns an empty summary of the features with some names.
func NewSummary(names []string) *Summary {
	s := &Summary{}
	for _, name := range names {
		s.Features = append(s.Features, Range{name, math.Inf(1), math.Inf(-1), 0})
	}
	return s
}

// AddTopic starts a topic, with none of its rows yet.
func (s *Summary) AddTopic(id string, r *Rows) {
	t := Topic{ID: id, Selected: r.Selected}
	for _, p := range search.Predictors {
		t.Predictions = append(t.Predictions, r.Predict(p))
	}
	s.Topics = append(s.Topics, t)
}

// AddRow adds a row to the last topic.
func (s *Summary) AddRow(values []float64, label int, judged bool) {
	t := &s.Topics[len(s.Topics)-1]
	if t.Rows++; judged {
		t.Judged++
	}
	if label > 0 {
		t.Relevant++
	}
	for i, value := range values {
		f := &s.Features[i]
		f.Low, f.High, f.Sum = min(f.Low, value), max(f.High, value), f.Sum+value
	}
}
