package estimate

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/group"
	"github.com/xrel/xrel/internal/words"
)

// observation is a drawn item.
type observation struct {
	// item is the index in the pool.
	item     int
	drawn    DrawnItem
	isJudged bool
	// probability is that of being drawn and judged by now. completionRate is the judged share
	// of the item's batch, or of its topic in that batch.
	probability, completionRate float64
}

// judgedSample is the part of a sample that has been judged.
type judgedSample struct {
	// observations are the judged items, in the order of the pool.
	observations []observation
	// drawnProbabilities has the inclusion probability of each drawn item, judged or not.
	drawnProbabilities []float64
	isCensus           bool
	// isUnobserved marks the topics that the assessors have not reached, if they work topic by topic.
	isUnobserved []bool
	// undefinedReason is set if the judged items are not a probability sample.
	undefinedReason string
}

// selectJudgedSample decides which judgments count, and with which probability each was obtained.
func (e *estimation) selectJudgedSample(design *Design) *judgedSample {
	s := &judgedSample{isUnobserved: make([]bool, len(e.topics))}
	if !slices.ContainsFunc(e.labels.rows, func(rows []assess.Row) bool { return len(rows) == 0 }) {
		s.isCensus, s.observations = true, make([]observation, 0, len(e.items))
		for item := range e.items {
			s.observations = append(s.observations, observation{item: item, isJudged: true, probability: 1, completionRate: 1})
		}
		if len(design.Items) < len(e.items) {
			e.warn(diag.Method, "Every pooled item is judged, so the scores use all the judgments and have no sampling error.")
		}
		return s
	}
	batches := make([][]observation, design.countBatches())
	isDrawn := make([]bool, len(e.items))
	for _, drawn := range design.Items {
		item, _ := e.findItem(drawn.PooledItem)
		isDrawn[item], s.drawnProbabilities = true, append(s.drawnProbabilities, drawn.InclusionProbability)
		o := observation{item: item, drawn: drawn, isJudged: len(e.labels.rows[item]) > 0, probability: 1, completionRate: 1}
		switch {
		case !drawn.IsPrejudged:
			batches[drawn.getBatchIndex()] = append(batches[drawn.getBatchIndex()], o)
		case o.isJudged:
			s.observations = append(s.observations, o)
		default:
			s.undefinedReason = fmt.Sprintf("topic %s, item %s was judged before the draw, and the judgments lack it", drawn.Topic, drawn.getItem())
		}
	}
	isSelective := e.findSelectiveAssessors(isDrawn)
	rates := make([][]float64, len(batches)) // by batch and topic
	for index, batch := range batches {
		slices.SortStableFunc(batch, func(a, b observation) int { return cmp.Compare(a.drawn.Order, b.drawn.Order) })
		e.excludeSelectiveJudgments(batch, isSelective)
		rates[index] = e.computeCompletionRates(batch)
		if e.dependsOnProbability(batch, rates[index]) {
			s.undefinedReason = "the sample is unfinished, and its items were not judged in the presentation order"
		}
	}
	s.addBatches(e.pool, batches, rates)
	return s
}

// addBatches adds the judged items of the batches, given the completion rates by batch and topic.
func (s *judgedSample) addBatches(p *pool, batches [][]observation, rates [][]float64) {
	for _, o := range slices.Concat(batches...) {
		if !o.isJudged {
			continue
		}
		topic := p.items[o.item].topic
		o.probability, o.completionRate = o.drawn.InclusionProbability, rates[o.drawn.getBatchIndex()][topic]
		for batch, probability := range o.drawn.getBatchProbabilities() {
			o.probability -= (1 - rates[batch][topic]) * probability
		}
		// Rounded probabilities may not add up, so the item's own batch is a lower bound.
		o.probability = max(o.probability, o.completionRate*o.drawn.getBatchProbabilities()[o.drawn.getBatchIndex()])
		s.observations = append(s.observations, o)
	}
	slices.SortFunc(s.observations, func(a, b observation) int { return a.item - b.item })
	unobservedCount := 0
	for topic := range s.isUnobserved {
		// A later batch may give an item no probability, so only the first one covers a topic.
		if s.isUnobserved[topic] = rates[0][topic] == 0; s.isUnobserved[topic] {
			unobservedCount++
		}
	}
	if 4*unobservedCount > len(p.topics) && len(s.observations) > 0 {
		s.undefinedReason = fmt.Sprintf("%d of the %d topics have no judged item of the first batch yet", unobservedCount, len(p.topics))
	}
}

// findSelectiveAssessors marks the assessors who judged a notable share of the undrawn items.
// Which drawn items they judged may then depend on relevance, as with the qrels of a shallower pool.
func (e *estimation) findSelectiveAssessors(isDrawn []bool) (isSelective map[int]bool) {
	// An assessor who is given a document may grade all its elements.
	isInDrawnDocument := make([]bool, len(e.items))
	for topic := range e.topics {
		for start, end := range e.iterateDocuments(topic) {
			copy(isInDrawnDocument[start:end], slices.Repeat([]bool{slices.Contains(isDrawn[start:end], true)}, end-start))
		}
	}
	counts, outsideCount, undrawnCount := map[int]int{}, 0, 0
	for item, rows := range e.labels.rows {
		if !isDrawn[item] && len(rows) > 0 {
			outsideCount++
		}
		if isInDrawnDocument[item] {
			continue
		}
		undrawnCount++
		for _, row := range rows {
			counts[e.labels.set.Assessor(row)]++
		}
	}
	if outsideCount > 0 {
		e.warn(diag.Excluded, "The judgments of %s outside the sample were excluded: they were not drawn at random.", words.Count(outsideCount, "pooled item"))
	}
	const maxOutsideShare = 0.02
	isSelective = map[int]bool{}
	for assessor, count := range counts {
		isSelective[assessor] = float64(count) > maxOutsideShare*float64(undrawnCount)
	}
	return isSelective
}

// excludeSelectiveJudgments unmarks the items that only selective assessors judged, unless they
// are in a prefix of the presentation order that is nearly complete.
func (e *estimation) excludeSelectiveJudgments(batch []observation, isSelective map[int]bool) {
	const minPrefixCompletion = 0.97
	prefixLength, judgedCount, excludedCount := 0, 0, 0
	for index, o := range batch {
		if !o.isJudged {
			continue
		}
		if judgedCount++; float64(judgedCount) >= minPrefixCompletion*float64(index+1) {
			prefixLength = index + 1
		}
	}
	for index := prefixLength; index < len(batch); index++ {
		o := &batch[index]
		if o.isJudged && !slices.ContainsFunc(e.labels.rows[o.item], func(row assess.Row) bool { return !isSelective[e.labels.set.Assessor(row)] }) {
			o.isJudged = false
			excludedCount++
		}
	}
	if excludedCount > 0 {
		e.warn(diag.Excluded, "The judgments of %s were excluded until the presentation order reaches them: their assessors also judged outside the sample.", words.Count(excludedCount, "drawn item"))
	}
}

// listDocuments groups the items of a batch by document.
func (p *pool) listDocuments(batch []observation) [][]observation {
	sorted := slices.SortedFunc(slices.Values(batch), func(a, b observation) int { return a.item - b.item })
	return slices.Collect(group.Runs(sorted, func(a, b observation) bool { return p.isSameDocument(a.item, b.item) }))
}

// computeCompletionRates returns the judged share of a batch, for each topic. The shares differ
// only if a chi-square test finds that some topics are ahead, as when each has its own assessor.
func (p *pool) computeCompletionRates(batch []observation) []float64 {
	type tally struct{ items, judgedItems, documents, judgedDocuments float64 }
	var total tally
	tallies := make([]tally, len(p.topics))
	for _, document := range p.listDocuments(batch) {
		for _, t := range []*tally{&total, &tallies[p.items[document[0].item].topic]} {
			t.items, t.documents = t.items+float64(len(document)), t.documents+1
			for _, o := range document {
				if o.isJudged {
					t.judgedItems, t.judgedDocuments = t.judgedItems+1, t.judgedDocuments+1/float64(len(document))
				}
			}
		}
	}
	rates := slices.Repeat([]float64{total.judgedItems / max(1, total.items)}, len(p.topics))
	if total.judgedItems == 0 || total.judgedItems == total.items {
		return rates
	}
	rate, statistic, degrees := total.judgedDocuments/total.documents, 0.0, -1.0
	for _, t := range tallies {
		if t.documents > 0 {
			deviation := t.judgedDocuments - rate*t.documents
			statistic, degrees = statistic+deviation*deviation/(t.documents*rate*(1-rate)), degrees+1
		}
	}
	const significanceLevel = 0.001
	if degrees < 1 || (distuv.ChiSquared{K: degrees}).Survival(statistic) > significanceLevel {
		return rates
	}
	for topic, t := range tallies {
		if t.items > 0 {
			rates[topic] = t.judgedItems / t.items
		}
	}
	return rates
}

// dependsOnProbability reports whether completion within topics is correlated with the inclusion
// probability, as when the sample's file was sorted by that column before it was judged.
func (p *pool) dependsOnProbability(batch []observation, rates []float64) bool {
	var surpluses, logProbabilities []float64
	for _, document := range p.listDocuments(batch) {
		surplus := -rates[p.items[document[0].item].topic]
		if document[0].isJudged {
			surplus++
		}
		surpluses, logProbabilities = append(surpluses, surplus), append(logProbabilities, math.Log(document[0].drawn.InclusionProbability))
	}
	if len(surpluses) < minLabelCount {
		return false
	}
	const maxStandardErrors, minVariance = 4.5, 1e-9
	if stat.Variance(surpluses, nil) < minVariance || stat.Variance(logProbabilities, nil) < minVariance {
		return false
	}
	return math.Abs(stat.Correlation(surpluses, logProbabilities, nil))*math.Sqrt(float64(len(surpluses))) > maxStandardErrors
}
