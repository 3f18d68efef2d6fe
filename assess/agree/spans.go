package agree

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/highlights"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/group"
	"github.com/xrel/xrel/internal/parallel"
	"github.com/xrel/xrel/scales"
)

// Spans is the agreement of two people on which characters are relevant, over the
// text that both judged, documents without highlights included.
type Spans struct {
	// Topic may be [assess.All]. Only then do the estimates have errors, from resamples
	// of the documents.
	Topic     string
	A, B      assess.Assessor
	Documents int
	// MarkedA and MarkedB count each one's characters, and Shared those of both.
	MarkedA, MarkedB, Shared int
	// Excluded counts the characters of those documents that one marked and the other did not judge.
	Excluded int
	// Kappa is Cohen's on characters. It needs the length of every document.
	F1, Jaccard, Kappa Estimate
	// EntryPoints counts the documents in which both set a best entry point, and
	// MeanDistance and MedianDistance say how many characters apart those are.
	EntryPoints                  int
	MeanDistance, MedianDistance float64
}

// BootstrapByDocument is the method of [Spans].
const BootstrapByDocument Method = "bootstrap by document"

// sharedDocument is a document that both of a pair judged.
type sharedDocument struct {
	topic                int
	a, b, shared, length float64
	excluded             float64
	distance             float64 // between the entry points; -1 without two
}

// Spans compares highlights, for each pair: on all topics together, and then on each.
// With documents, which may be nil, judgments of elements count as highlights too, so
// that a section and its paragraph agree in part.
func (s *Study) Spans(ctx context.Context, documents elements.Documents) ([]Spans, error) {
	marks, err := s.readMarks(ctx, documents)
	if err != nil {
		return nil, err
	}
	return s.comparePairSpans(marks, PairSelection{}), nil
}

// readMarks returns the marks in each document, ordered by the index in [Study.Assessors].
func (s *Study) readMarks(ctx context.Context, documents elements.Documents) ([][]highlights.Coverage, error) {
	set := s.set
	if s.scale.Level() == scales.Ordinal && s.scale.Relevant(0) && !set.Parts().Highlights {
		return nil, highlights.ErrNoRelevance // all judged text would count as marked
	}
	if !s.opts.Inferred {
		set = set.ExcludeOrigins(assess.Inferred)
	}
	marks, err := highlights.ComputeCoverage(ctx, set, documents)
	if err != nil {
		return nil, err
	}
	// The filtered set may have fewer assessors and topics, and so other indexes.
	ranks, topics := indexValues(s.assessors), indexValues(s.set.Topics())
	for i := range marks {
		m := &marks[i]
		m.Assessor, m.Topic = ranks[set.Assessors()[m.Assessor]], topics[set.Topics()[m.Topic]]
		m.IsComplete = m.IsComplete || s.opts.UnlistedZero && m.Assessor < s.references
	}
	byDocument := slices.Collect(group.Runs(marks, func(a, b highlights.Coverage) bool { return a.Topic == b.Topic && a.Document == b.Document }))
	for _, ofDocument := range byDocument {
		slices.SortFunc(ofDocument, func(a, b highlights.Coverage) int { return a.Assessor - b.Assessor })
	}
	return byDocument, nil
}

// documentsPerChunk is how many documents are compared in one parallel step.
const documentsPerChunk = 256

// visitMarkPairs calls visit for each pair in selection that judged common text of one document.
func visitMarkPairs(marks []highlights.Coverage, selection PairSelection, visit func(pair [2]int32, document sharedDocument)) {
	for index, first := range marks {
		if !selection.hasFirst(first.Assessor) {
			continue
		}
		for _, second := range marks[index+1:] {
			if !selection.hasPair(first.Assessor, second.Assessor) {
				continue
			}
			first := first // compareMarks modifies its arguments
			if document, ok := compareMarks(&first, &second); ok {
				visit([2]int32{int32(first.Assessor), int32(second.Assessor)}, document)
			}
		}
	}
}

func (s *Study) comparePairSpans(marksByDocument [][]highlights.Coverage, selection PairSelection) []Spans {
	byPair := map[[2]int32][]sharedDocument{}
	type pairDocument struct {
		pair     [2]int32
		document sharedDocument
	}
	for chunk := range slices.Chunk(marksByDocument, documentsPerChunk) {
		pairsByDocument := make([][]pairDocument, len(chunk))
		parallel.For(len(chunk), func(index int) {
			visitMarkPairs(chunk[index], selection, func(pair [2]int32, document sharedDocument) {
				pairsByDocument[index] = append(pairsByDocument[index], pairDocument{pair, document})
			})
		})
		for _, p := range slices.Concat(pairsByDocument...) {
			byPair[p.pair] = append(byPair[p.pair], p.document)
		}
	}
	var overall, byTopic []Spans
	for _, pair := range slices.SortedFunc(maps.Keys(byPair), func(p, q [2]int32) int { return slices.Compare(p[:], q[:]) }) {
		shared := byPair[pair]
		overall = append(overall, s.spans(allTopics, pair, shared))
		if !s.set.HasTopics() {
			continue
		}
		for ofTopic := range group.Runs(shared, func(a, b sharedDocument) bool { return a.topic == b.topic }) {
			byTopic = append(byTopic, s.spans(ofTopic[0].topic, pair, ofTopic))
		}
	}
	return append(overall, byTopic...)
}

func indexValues[T comparable](values []T) map[T]int {
	indexes := make(map[T]int, len(values))
	for index, value := range values {
		indexes[value] = index
	}
	return indexes
}

// compareMarks counts characters in the text that both judged. ok is false if there is none.
func compareMarks(a, b *highlights.Coverage) (d sharedDocument, ok bool) {
	a.Characters = max(a.Characters, b.Characters)
	b.Characters = a.Characters
	common := highlights.FindCommonText(a, b)
	markedA, markedB := a.Spans.Intersect(common), b.Spans.Intersect(common)
	d = sharedDocument{topic: a.Topic, a: float64(markedA.Len()), b: float64(markedB.Len()), shared: float64(markedA.Intersect(markedB).Len()), distance: -1}
	d.excluded = float64(a.Spans.Len()+b.Spans.Len()) - d.a - d.b
	if isBounded := len(common) > 0 && common[len(common)-1].End < math.MaxInt32; isBounded {
		d.length = float64(common.Len())
	}
	if a.HasEntryPoint && b.HasEntryPoint {
		d.distance = math.Abs(float64(a.EntryPoint - b.EntryPoint))
	}
	return d, len(common) > 0
}

// spanFigures sets out to F1, Jaccard and kappa, with NaN for the undefined, when
// document i counts counts[i] times. It returns the sums.
func spanFigures(shared []sharedDocument, counts, out []float64) (sum sharedDocument) {
	for i, d := range shared {
		sum.a, sum.b, sum.shared, sum.length = sum.a+counts[i]*d.a, sum.b+counts[i]*d.b, sum.shared+counts[i]*d.shared, sum.length+counts[i]*d.length
	}
	differing := sum.a + sum.b - 2*sum.shared
	out[0], out[1] = 2*sum.shared/(sum.a+sum.b), sum.shared/(sum.a+sum.b-sum.shared)
	out[2] = complement(differing / (sum.a + sum.b - 2*sum.a*sum.b/sum.length))
	return sum
}

func (s *Study) spans(scope int, pair [2]int32, shared []sharedDocument) Spans {
	cells := make([]cell, len(shared))
	var distances []float64
	excluded := 0
	for i, d := range shared {
		excluded += int(d.excluded)
		if cells[i] = (cell{0, int32(i), 1}); d.distance >= 0 {
			distances = append(distances, d.distance)
		}
	}
	d, values := newDesign(cells, slices.Repeat([]bool{true}, len(shared))), make([]float64, 3)
	sum := spanFigures(shared, d.counts, values)
	estimates := make([]Estimate, len(values))
	for i, value := range values {
		estimates[i] = newEstimateWithoutError(value, "")
		if math.IsNaN(value) || math.IsInf(value, 0) {
			estimates[i] = newUndefinedEstimate("both marked nothing, or both marked everything")
		}
	}
	if slices.ContainsFunc(shared, func(d sharedDocument) bool { return d.length == 0 }) {
		estimates[2] = newUndefinedEstimate("kappa needs the documents' lengths: give the documents, or a column document_length")
	}
	if scope == allTopics && len(shared) > 1 {
		r := d.resample(cmp.Or(s.opts.Bootstrap, defaultResamples), ByItem, *s.opts.Seed, len(values), func(counts, out []float64) { spanFigures(shared, counts, out) })
		r.method = BootstrapByDocument
		for i, e := range estimates {
			if e.IsDefined() {
				estimates[i] = r.estimateError(e, r.values[i])
			}
		}
	}
	result := Spans{
		Topic: s.topicName(scope), A: s.assessors[pair[0]], B: s.assessors[pair[1]], Documents: len(shared),
		MarkedA: int(sum.a), MarkedB: int(sum.b), Shared: int(sum.shared), Excluded: excluded, F1: estimates[0], Jaccard: estimates[1], Kappa: estimates[2], EntryPoints: len(distances),
	}
	if slices.Sort(distances); len(distances) > 0 {
		result.MeanDistance, result.MedianDistance = stat.Mean(distances, nil), (distances[(len(distances)-1)/2]+distances[len(distances)/2])/2
	}
	return result
}
