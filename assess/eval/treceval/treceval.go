// Package treceval gives the output of NIST's trec_eval 10.0 for ordinary qrels, from
// the eval package's measures.
package treceval

import (
	"bufio"
	"context"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/scales"
)

// Options correspond to those of trec_eval.
type Options struct {
	// Measures are names with parameters, such as "P.5,10". The default is "official".
	Measures []string
	// ByTopic adds each topic's values, and NoSummary omits the means.
	ByTopic, NoSummary bool
	// Complete averages over all judged topics, with 0 for those that the run lacks.
	Complete bool
	// JudgedOnly drops the unjudged results before scoring.
	JudgedOnly bool
	// Level is the lowest relevant grade. 0 is a valid level; trec_eval's default is 1.
	Level int
	// Depth limits the results of a topic, and CollectionSize counts the documents; 0 for none.
	Depth, CollectionSize int
	// OnlyTopic, unless it is empty, is the one topic to score.
	OnlyTopic string
}

// topic is one topic being scored.
type topic struct {
	*eval.Ranking // with the grades as gains
	join          *eval.Join
	scale         *scales.Scale
	spare         eval.Ranking
	// absent marks a topic that the run lacks.
	absent bool
}

// scored is a topic's lines of output.
type scored struct {
	values []float64
	text   string // relstring's
}

// Evaluator scores runs against one set of qrels.
type Evaluator struct {
	Options
	qrels  *eval.Qrels
	worths []eval.Worth
	lines  []line
}

// New checks the options against the qrels.
func New(qrels *eval.Qrels, opts Options) (e *Evaluator, err error) {
	e = &Evaluator{Options: opts, qrels: qrels}
	set := qrels.Set()
	for row := range assess.Row(set.Len()) {
		if value := set.Scale().Value(set.Grade(row)); value != math.Trunc(value) {
			return nil, ErrFractionalGrade.Errorf("%s: the grade %v is not a whole number, as trec_eval needs", set.Place(row), value)
		}
	}
	e.worths = e.weigh(nil)
	e.lines, err = e.parseMeasures()
	return e, err
}

// weigh returns each grade's worth, with the gains that a measure's parameters give.
func (e *Evaluator) weigh(gains map[float64]float64) []eval.Worth {
	scale := e.qrels.Set().Scale()
	worths := make([]eval.Worth, scale.Len())
	for g := range worths {
		value := scale.Value(scales.Grade(g))
		gain, ok := gains[value]
		if !ok {
			gain = value
		}
		if worths[g] = (eval.Worth{Gain: gain, Relevant: value >= float64(e.Level)}); value < 0 {
			worths[g] = eval.Worth{Unjudged: true}
		}
	}
	return worths
}

// Write scores the run in a file.
func (e *Evaluator) Write(ctx context.Context, out io.Writer, path string, opts runs.Options) error {
	byTopic := map[string]scored{}
	var mutex sync.Mutex
	opts.DocumentsOnly, opts.RejectShortLines, opts.Order = true, true, runs.ByScore
	info, err := runs.Scan(ctx, path, opts, func() func(*runs.Topic) error {
		s := e.newScorer()
		return func(t *runs.Topic) error {
			if !e.wants(t.ID) {
				return nil
			}
			result, err := s.score(t)
			mutex.Lock()
			defer mutex.Unlock()
			byTopic[strings.Clone(t.ID)] = result
			return err
		}
	})
	if err != nil {
		return eval.Locate(err, info.File)
	}
	var ids []string
	absent := e.newScorer()
	for _, id := range slices.Sorted(slices.Values(e.qrels.Set().Topics())) {
		if _, ok := byTopic[id]; !ok && e.Complete && e.wants(id) {
			byTopic[id], _ = absent.score(&runs.Topic{ID: id}) // with no results there is no fault to find
		}
		if _, ok := byTopic[id]; ok {
			ids = append(ids, id)
		}
	}
	if ids == nil {
		return errors.New("no topic has both results and judgments")
	}
	w := bufio.NewWriterSize(out, 64<<10)
	for i := 0; e.ByTopic && i < len(ids); i++ {
		e.writeTopic(w, ids[i], byTopic[ids[i]])
	}
	if !e.NoSummary {
		e.writeSummary(w, info.Name, ids, byTopic)
	}
	return w.Flush()
}

func (e *Evaluator) wants(id string) bool {
	return e.qrels.ListsTopic(id) && (e.OnlyTopic == "" || e.OnlyTopic == id)
}

type scorer struct {
	*Evaluator
	joiner eval.Joiner
	topic  topic
}

func (e *Evaluator) newScorer() *scorer {
	return &scorer{e, eval.Joiner{Qrels: e.qrels}, topic{Ranking: new(eval.Ranking), join: new(eval.Join), scale: e.qrels.Set().Scale()}}
}

func (s *scorer) score(t *runs.Topic) (scored, error) {
	if t.Sort(runs.ByIDDescending); s.Depth > 0 {
		t.Results = t.Results[:min(s.Depth, len(t.Results))]
	}
	join := s.topic.join
	if err := s.joiner.Join(join, t, true); err != nil {
		return scored{}, err
	}
	if s.JudgedOnly {
		join.Pooled = slices.DeleteFunc(join.Pooled, func(p eval.Pooled) bool { return p.Grade < 0 || s.worths[p.Grade].Unjudged })
		for i := range join.Pooled {
			join.Pooled[i].Rank = i + 1
		}
		join.Retrieved = len(join.Pooled)
	}
	s.topic.absent = len(t.Results) == 0
	s.topic.Weigh(join, s.worths)
	result := scored{values: make([]float64, len(s.lines))}
	for i, l := range s.lines {
		if l.value != nil {
			result.values[i] = l.value(&s.topic)
		} else if l.kind == gradeString {
			result.text = s.topic.grades(l.length)
		}
	}
	return result, nil
}

func writeLine(w *bufio.Writer, name, topic, value string) {
	const nameWidth = "                      "
	for _, part := range [...]string{name, nameWidth[min(len(name), len(nameWidth)):], "\t", topic, "\t", value, "\n"} {
		w.WriteString(part)
	}
}

func decimal(value float64) string { return strconv.FormatFloat(value, 'f', 4, 64) }

func (e *Evaluator) writeTopic(w *bufio.Writer, id string, s scored) {
	for i, l := range e.lines {
		switch l.kind {
		case mean:
			writeLine(w, l.name, id, decimal(s.values[i]))
		case count, relevantCount:
			writeLine(w, l.name, id, strconv.Itoa(int(s.values[i])))
		case gradeString:
			writeLine(w, l.name, id, "'"+s.text+"'")
		}
	}
}

func (e *Evaluator) writeSummary(w *bufio.Writer, run string, ids []string, byTopic map[string]scored) {
	const leastInGeometricMean = 0.00001
	for i, l := range e.lines {
		sum := 0.0
		for _, id := range ids {
			if value := byTopic[id].values[i]; l.kind == geometricMean {
				sum += math.Log(max(value, leastInGeometricMean))
			} else {
				sum += value
			}
		}
		if l.kind == relevantCount && e.Complete {
			sum = e.positiveGrades()
		}
		switch l.kind {
		case runName:
			writeLine(w, l.name, "all", run)
		case count, relevantCount, topicCount:
			writeLine(w, l.name, "all", strconv.Itoa(int(sum)))
		case mean:
			writeLine(w, l.name, "all", decimal(sum/float64(len(ids))))
		case geometricMean:
			writeLine(w, l.name, "all", decimal(math.Exp(sum/float64(len(ids)))))
		}
	}
}

// positiveGrades is trec_eval's num_rel with Complete, which ignores Level.
func (e *Evaluator) positiveGrades() (n float64) {
	set := e.qrels.Set()
	for row := range assess.Row(set.Len()) {
		if set.Scale().Relevant(set.Grade(row)) {
			n++
		}
	}
	return n
}
