// Package learn learns to rank: it trains LambdaMART and linear ranking SVMs on rows of
// features, reads and writes those rows as LETOR files, and scores them with its own
// models or LightGBM's. A model is the same, byte for byte, on any number of cores.
package learn

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/words"
)

// Schema says what the values of a row are. It passes from a LETOR file to the models
// that are trained on it.
type Schema struct {
	// Names has a name for each feature, or is nil if they have only numbers.
	Names []string `json:"names,omitempty"`
	// Definitions is any text that tells the maker of the features how to compute
	// them again. This package only carries it along.
	Definitions string `json:"definitions,omitempty"`
}

// Name returns the name of the feature at an index from 0, or else its number from 1.
func (s Schema) Name(feature int) string {
	if s.Names == nil {
		return strconv.Itoa(feature + 1)
	}
	return s.Names[feature]
}

func (s Schema) checkNames() error {
	seen := make(map[string]bool, len(s.Names))
	for i, name := range s.Names {
		if name == "" {
			return fmt.Errorf("feature %d has no name", i+1)
		} else if seen[name] {
			return fmt.Errorf("two features have the name %s", words.Quote(name))
		}
		seen[name] = true
	}
	return nil
}

// same fails unless two schemas agree, as far as both say anything.
func (s Schema) same(other Schema) error {
	if s.Names == nil || other.Names == nil {
		return nil
	} else if len(s.Names) != len(other.Names) {
		return fmt.Errorf("there are %d, not %d", len(other.Names), len(s.Names))
	}
	for i, name := range s.Names {
		if name != other.Names[i] {
			return fmt.Errorf("feature %d is %s, not %s", i+1, other.Names[i], name)
		}
	}
	if s.Definitions != "" && other.Definitions != "" && s.Definitions != other.Definitions {
		return errors.New("they have the same names, but other definitions")
	}
	return nil
}

// Data is labelled rows of features, a topic after another. [Read] makes one from files;
// or give it a Schema, and call [Data.Add].
type Data struct {
	Schema
	// Width is the number of features, and Values holds that many for each row in turn.
	// NaN is a missing value, which this package's learners take as 0.
	Width  int
	Values []float64
	// Labels has each row's grade, and Items what it stands for, where that is known.
	Labels []float64
	Items  []elements.Item
	Topics []Topic
	// Files are those that the rows came from.
	Files []File
	// FileOrder lists the rows as the files had them, if topics came in parts; else it is nil.
	FileOrder []int

	// fromZero says that the files number their features from 0.
	fromZero bool
}

// Topic is the rows from Start up to End.
type Topic struct {
	ID         string
	Start, End int
}

func countRows(topics []Topic) (rowCount int) {
	for _, t := range topics {
		rowCount += t.End - t.Start
	}
	return rowCount
}

// File is a file of rows, with its numbers of rows and topics.
type File struct {
	Name         string
	Rows, Topics int
	// Counted says that the topics have no ids of their own, and were numbered in order.
	Counted bool
}

// Len returns the number of rows.
func (d *Data) Len() int { return len(d.Labels) }

// Row returns the features of a row.
func (d *Data) Row(row int) []float64 { return d.Values[row*d.Width : (row+1)*d.Width] }

// Name returns a feature's name, or else the number that the files give it.
func (d *Data) Name(feature int) string {
	if d.Names == nil && d.fromZero {
		return strconv.Itoa(feature)
	}
	return d.Schema.Name(feature)
}

// Add appends a row, and copies its values. A topic's rows must come together.
func (d *Data) Add(topic string, item elements.Item, label float64, values []float64) error {
	if d.Len() == 0 && d.Width == 0 {
		d.Width = len(values)
	}
	if len(values) != d.Width || d.Names != nil && len(values) != len(d.Names) {
		return fmt.Errorf("topic %s has a row of %s, which does not fit the others or their names", topic, words.Count(len(values), "feature"))
	} else if !isFinite(label) || slices.ContainsFunc(values, func(v float64) bool { return math.IsInf(v, 0) }) {
		return fmt.Errorf("topic %s has a label or a value that is not a finite number", topic)
	}
	if n := len(d.Topics); n == 0 || d.Topics[n-1].ID != topic {
		d.Topics = append(d.Topics, Topic{topic, d.Len(), d.Len()})
	}
	d.Topics[len(d.Topics)-1].End++
	d.Values, d.Labels, d.Items = append(d.Values, values...), append(d.Labels, label), append(d.Items, item)
	return nil
}

// only returns a view of some topics of d. It shares all of d's rows, under their numbers.
func (d *Data) only(topics []Topic) *Data {
	view := *d
	view.Topics = topics
	return &view
}

// teaches reports whether a topic has rows with different labels.
func (d *Data) teaches(t Topic) bool {
	labels := d.Labels[t.Start:t.End]
	return len(labels) > 0 && slices.Min(labels) < slices.Max(labels)
}

func isFinite(v float64) bool { return v-v == 0 }

// present returns a value, or 0 for a missing one.
func present(v float64) float64 {
	if v != v {
		return 0
	}
	return v
}

// bit is 1 for true. The compiler needs no branch for it.
func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
