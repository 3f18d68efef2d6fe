package eval

import (
	"math"
	"slices"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/scales"
)

const (
	// maxLabel is the greatest gain that serves as a label unchanged; learners raise 2 to it.
	maxLabel = 30
	// TopLabel is the label of the best grade, where gains are not small whole numbers.
	TopLabel = 4
)

// Labels grades retrieved items with small whole numbers, for learning to rank. It is
// safe for concurrent use.
type Labels struct {
	// Inherited says that the judgments are of whole documents, so an element takes its
	// document's grade. Rescaled says that the gains were not small whole numbers: a label is
	// then the gain's share of the greatest, times [TopLabel] and rounded up.
	Inherited, Rescaled bool

	qrels     *Qrels
	byGrade   []int
	byElement map[string]map[elements.Item]scales.Grade // nil for grades by document
}

// Labels returns the labels of whole documents, or else of elements. Highlights give an
// element its highlighted share, for which the judgments need their documents.
func (q *Qrels) Labels(ofDocuments bool) (*Labels, error) {
	l, scale := &Labels{qrels: q}, q.set.Scale()
	if hasParts := q.parts.Elements || q.parts.Passages; ofDocuments || !hasParts {
		l.Inherited = !ofDocuments
	} else if judged, err := q.elements(); err != nil {
		return nil, err
	} else {
		scale, l.byElement = judged.scale, map[string]map[elements.Item]scales.Grade{}
		for topic, all := range judged.byTopic {
			l.byElement[topic] = make(map[elements.Item]scales.Grade, len(all))
			for _, e := range all {
				l.byElement[topic][e.Item] = e.grade
			}
		}
	}
	worths, err := relevance{}.worths(scale)
	greatest := 0.0
	for _, w := range worths {
		greatest = max(greatest, w.Gain)
	}
	l.Rescaled = greatest > maxLabel || slices.ContainsFunc(worths, func(w Worth) bool { return w.Gain != math.Floor(w.Gain) })
	for _, w := range worths {
		if l.Rescaled {
			w.Gain = math.Ceil(TopLabel * (w.Gain / greatest))
		}
		l.byGrade = append(l.byGrade, int(w.Gain))
	}
	return l, err
}

// Of returns an item's label, which is 0 if it was not judged. An element counts as judged
// if its document was: assessors leave out the elements that are not relevant.
func (l *Labels) Of(topic string, item elements.Item) (label int, judged bool) {
	topic = l.qrels.topicSpellings.Resolve(topic)
	at, ok := l.qrels.topicOf[topic]
	if !ok {
		return 0, false
	}
	pool := &l.qrels.pools[at]
	item.Document = pool.documentSpellings.Resolve(item.Document)
	doc, ok := pool.documents.Find(item.Document)
	if !ok || pool.grades[doc] < 0 {
		return 0, false
	} else if l.byElement == nil {
		return l.byGrade[pool.grades[doc]], true
	} else if grade, ok := l.byElement[topic][elementKey(item)]; ok {
		return l.byGrade[grade], true
	}
	return 0, true
}
