package learn

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/xrel/xrel/internal/parallel"
	"github.com/xrel/xrel/internal/spec"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/scales/gain"
)

// maxGrade is the highest label whose exponential gain is of any use.
const maxGrade = 30

// Measure is what LambdaMART climbs, and what models are judged by. It knows only the
// rows: the ideal ranking is of them, a label below 0 counts as 0, and so does a topic
// with nothing relevant.
type Measure struct {
	name   string
	cutoff int
	// cascade is for ERR, and exponential for a gain of 2^label − 1.
	cascade, exponential bool
	// top is ERR's highest grade, or 0 for that of the data.
	top float64
}

// ParseMeasure reads nDCG@K, nDCG(gain=exp)@K, ERR@K or ERR(max=GRADE)@K, and trec_eval's ndcg_cut_K.
func ParseMeasure(text string) (Measure, error) {
	s, err := spec.Parse(strings.NewReplacer("ndcg_cut_", "nDCG@", "ndcg_cut.", "nDCG@").Replace(text))
	if err != nil {
		return Measure{}, err
	}
	m := Measure{name: text}
	switch strings.ToLower(s.Name) {
	case "ndcg":
		m.exponential = s.Word("gain", "linear", "exp", "exponential") != "linear" || s.Word("dcg", "log2", "exp-log2") != "log2"
	case "err":
		m.cascade, m.exponential, m.top = true, true, s.Number("max", 0, 1e-9, maxGrade)
	default:
		return m, fmt.Errorf("cannot learn by %s: use nDCG@K, nDCG(gain=exp)@K or ERR@K", words.Quote(text))
	}
	if m.cutoff, err = strconv.Atoi(s.At); err != nil || m.cutoff < 1 {
		s.Failf("give a cut-off from 1, as in %s@10", s.Name)
	}
	return m, s.Err()
}

// String returns the measure as it was spelled.
func (m Measure) String() string { return m.name }

// on settles the top grade, and fails for labels that the measure cannot take.
func (m Measure) on(sets ...*Data) (Measure, error) {
	if m.cutoff == 0 {
		return m, errors.New("there is no measure: make one with ParseMeasure")
	}
	highest := 0.0
	for _, d := range sets {
		if d != nil && d.Len() > 0 {
			highest = max(highest, slices.Max(d.Labels))
		}
	}
	if limit := cmp.Or(m.top, maxGrade); m.exponential && highest > limit {
		return m, fmt.Errorf("%s takes labels up to %v, and there is one of %v: use nDCG@%d", m, limit, highest, m.cutoff)
	}
	m.top = cmp.Or(m.top, highest)
	return m, nil
}

func (m Measure) gain(label float64) float64 {
	if label = max(0, label); m.exponential {
		return gain.Exponential(label)
	}
	return label
}

// ideal returns the best DCG that the labels allow.
func (m Measure) ideal(labels []float64) (dcg float64) {
	sorted := slices.Sorted(slices.Values(labels))
	for rank := 1; rank <= min(m.cutoff, len(sorted)); rank++ {
		dcg += gain.Discounted(m.gain(sorted[len(sorted)-rank]), rank)
	}
	return dcg
}

// Evaluate returns the measure for each topic of d, given a score for each row. Rows with
// equal scores come in a fixed, shuffled order, so a file sorted by label gains nothing.
func (m Measure) Evaluate(d *Data, scores []float64) ([]float64, error) {
	m, err := m.on(d)
	if err != nil {
		return nil, err
	} else if len(scores) != d.Len() {
		return nil, fmt.Errorf("there are %s for %s", words.Count(len(scores), "score"), words.Count(d.Len(), "row"))
	}
	l := newLists(d, d.Topics, m)
	listed := make([]float64, len(l.rows))
	for i, row := range l.rows {
		listed[i] = scores[row]
	}
	return l.evaluate(listed), nil
}

// lists is some topics' rows, one topic after another, each in its shuffled order.
type lists struct {
	measure Measure
	// rows has the numbers of the rows in their Data, and topics places in rows.
	rows   []int32
	labels []float64
	topics []Topic
	ideals []float64
}

func newLists(d *Data, topics []Topic, m Measure) *lists {
	l := &lists{measure: m, ideals: make([]float64, len(topics))}
	size := 0
	for _, t := range topics {
		l.topics = append(l.topics, Topic{t.ID, size, size + t.End - t.Start})
		size += t.End - t.Start
	}
	l.rows, l.labels = make([]int32, size), make([]float64, size)
	parallel.For(len(topics), func(i int) {
		t := l.topics[i]
		rows, labels := l.rows[t.Start:t.End], l.labels[t.Start:t.End]
		shuffleRows(topics[i], rows)
		for at, row := range rows {
			labels[at] = d.Labels[row]
		}
		l.ideals[i] = m.ideal(labels)
	})
	return l
}

// shuffleRows fills rows with the row indexes of t, in an order that is seeded by its id.
func shuffleRows(t Topic, rows []int32) {
	random := rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(t.ID))), 1)
	for index := range rows {
		other := random.Uint64() % uint64(index+1)
		rows[index] = rows[other]
		rows[other] = int32(t.Start + index)
	}
}

func (l *lists) evaluate(scores []float64) []float64 {
	m, values := l.measure, make([]float64, len(l.topics))
	parallel.With(len(l.topics), func() func(int) {
		var r ranker
		return func(i int) {
			t := l.topics[i]
			if l.ideals[i] == 0 {
				return
			}
			var cascade gain.Cascade
			ranking, dcg := r.rank(scores[t.Start:t.End]), 0.0
			for at, p := range ranking[:min(m.cutoff, len(ranking))] {
				if label := l.labels[t.Start+p.at]; label > 0 && m.cascade {
					cascade.Add(label, m.top, at+1)
				} else if label > 0 {
					dcg += gain.Discounted(m.gain(label), at+1)
				}
			}
			if values[i] = dcg / l.ideals[i]; m.cascade {
				values[i] = cascade.Value
			}
		}
	})
	return values
}

func mean(values []float64) (sum float64) {
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}
