package search_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
)

// This file is a brute-force version of the query operators and the models. It works on the
// words of each element, and shares no code with the engine.

// referenceWord is an indexed word with the stop words before it.
type referenceWord struct {
	text, field    string
	block          int
	stopWordsCount int
}

type referenceElement struct {
	document, path, tag string
	words               []referenceWord
	parent              *referenceElement
}

func (e *referenceElement) getID() string { return e.document + e.path }

type referenceCollection struct {
	markup   strings.Builder
	elements []*referenceElement
	// blockCount numbers the p and title elements.
	blockCount int
}

func drawTerm(random *rand.Rand) string { return fmt.Sprint("w", int(math.Exp(2.6*random.Float64()))) }

// generateCollection nests sec, p and title. A quarter of the words are stop words.
func generateCollection(random *rand.Rand, documentCount int) *referenceCollection {
	c := &referenceCollection{}
	c.markup.WriteString("<all>")
	for i := range documentCount {
		root := &referenceElement{document: fmt.Sprint("d", i), path: "/doc[1]", tag: "doc"}
		fmt.Fprintf(&c.markup, "<doc id=%q>", root.document)
		c.generateContent(random, root, 1)
		c.markup.WriteString("</doc>")
	}
	c.markup.WriteString("</all>")
	return c
}

func (c *referenceCollection) generateContent(random *rand.Rand, e *referenceElement, depth int) {
	c.elements = append(c.elements, e)
	if e.tag == "p" || e.tag == "title" {
		c.blockCount++
		for range 1 + random.IntN(1+random.IntN(16)) {
			w := referenceWord{drawTerm(random), map[string]string{"p": "body", "title": "title"}[e.tag], c.blockCount, drawStopWordCount(random)}
			c.markup.WriteString(strings.Repeat("the ", w.stopWordsCount) + w.text + " ")
			e.words = append(e.words, w)
		}
		return
	}
	countByTag := map[string]int{}
	for range 1 + random.IntN(3) {
		tag := []string{"p", "p", "title", "sec"}[random.IntN(min(4, 6-depth))]
		countByTag[tag]++
		child := &referenceElement{document: e.document, path: fmt.Sprintf("%s/%s[%d]", e.path, tag, countByTag[tag]), tag: tag, parent: e}
		c.markup.WriteString("<" + tag + ">")
		c.generateContent(random, child, depth+1)
		c.markup.WriteString("</" + tag + ">")
		e.words = append(e.words, child.words...)
	}
}

func drawStopWordCount(random *rand.Rand) int {
	return []int{0, 0, 0, 0, 0, 0, 0, 1, 2, 3}[random.IntN(10)]
}

// selectElements returns the elements with one of tags.
func (c *referenceCollection) selectElements(tags ...string) []*referenceElement {
	return slices.DeleteFunc(slices.Clone(c.elements), func(e *referenceElement) bool { return !slices.Contains(tags, e.tag) })
}

// selectDefaultUnits returns the outermost of the elements around the same words.
func (c *referenceCollection) selectDefaultUnits() []*referenceElement {
	return slices.DeleteFunc(slices.Clone(c.elements), func(e *referenceElement) bool { return e.parent != nil && len(e.parent.words) == len(e.words) })
}

// referenceClause is a clause as a user writes it. slop is -1 for a word or phrase.
type referenceClause struct {
	sign, field string
	words       []referenceWord
	slop        int
	weight      float64
}

func drawClauses(random *rand.Rand) (clauses []referenceClause) {
	for range 1 + random.IntN(5) {
		clause := referenceClause{sign: []string{"+", "-", ""}[min(2, random.IntN(14))], field: []string{"title", "body", ""}[min(2, random.IntN(7))], slop: -1, weight: 1}
		for range []int{1, 1, 1, 2, 2, 3, 4}[random.IntN(7)] {
			clause.words = append(clause.words, referenceWord{text: drawTerm(random), stopWordsCount: drawStopWordCount(random)})
		}
		if len(clause.words) > 1 && random.IntN(3) > 0 {
			clause.slop = []int{0, 1, 2, 5, 40}[random.IntN(5)]
		}
		if random.IntN(2) == 0 {
			clause.weight = float64(1+random.IntN(40)) / 8
		}
		clauses = append(clauses, clause)
	}
	return clauses
}

func formatClauses(clauses []referenceClause) string {
	var parts []string
	for _, clause := range clauses {
		words := clause.words[0].text
		for _, w := range clause.words[1:] {
			words += strings.Repeat(" of", w.stopWordsCount) + " " + w.text
		}
		part := strings.Repeat("and ", clause.words[0].stopWordsCount) + clause.sign + strings.TrimPrefix(clause.field+":", ":") + `"` + words + `"`
		if clause.slop >= 0 {
			part += fmt.Sprint("~", clause.slop)
		}
		if clause.weight != 1 {
			part += fmt.Sprint("^", clause.weight)
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

// addDependenceClauses is the sequential dependence model with its default parameters.
func addDependenceClauses(clauses []referenceClause) (all []referenceClause) {
	for i, clause := range clauses {
		all = append(all, referenceClause{clause.sign, clause.field, clause.words, clause.slop, 0.85 * clause.weight})
		if i == 0 {
			continue
		}
		previous := clauses[i-1]
		if words := slices.Concat(previous.words, clause.words); len(words) == 2 && previous.field == clause.field && previous.sign != "-" && clause.sign != "-" {
			weight := min(previous.weight, clause.weight)
			all = append(all, referenceClause{"", clause.field, words, -1, 0.10 * weight}, referenceClause{"", clause.field, words, 6, 0.05 * weight})
		}
	}
	return all
}

// getKey is equal for clauses that have the same sign and matches.
func (c referenceClause) getKey() string {
	var parts []string
	for i, w := range c.words {
		if parts = append(parts, w.text); c.slop < 0 && i > 0 {
			parts = append(parts, fmt.Sprint(min(2, w.stopWordsCount)))
		}
	}
	if c.slop >= 0 {
		slices.Sort(parts)
	}
	return fmt.Sprint(c.sign, c.field, c.slop, parts)
}

func (c referenceClause) hasAllWords(words []referenceWord) bool {
	remaining := slices.Clone(words)
	for _, w := range c.words {
		i := slices.IndexFunc(remaining, func(r referenceWord) bool { return r.text == w.text })
		if i < 0 {
			return false
		}
		remaining = slices.Delete(remaining, i, i+1)
	}
	return true
}

func (c referenceClause) isMatch(words []referenceWord) bool {
	last := len(words) - 1
	if c.field != "" && (words[0].field != c.field || words[last].field != c.field) {
		return false
	}
	if c.slop >= 0 {
		return c.hasAllWords(words) && !c.hasAllWords(words[1:]) && !c.hasAllWords(words[:last])
	}
	for i, w := range words {
		if w.text != c.words[i].text || i > 0 && (w.block != words[0].block || min(2, w.stopWordsCount) != min(2, c.words[i].stopWordsCount)) {
			return false
		}
	}
	return true
}

// countMatches tries every range of words. It counts under "" all matches, and under each
// field those that start and end in it.
func (c referenceClause) countMatches(words []referenceWord) map[string]float64 {
	counts := map[string]float64{}
	for start := range words {
		for end := start + len(c.words); end <= min(len(words), start+len(c.words)+max(0, c.slop)); end++ {
			if !c.isMatch(words[start:end]) {
				continue
			}
			if counts[""]++; words[start].field == words[end-1].field {
				counts[words[start].field]++
			}
		}
	}
	return counts
}

func countWords(words []referenceWord) map[string]float64 {
	counts := map[string]float64{"": float64(len(words))}
	for _, w := range words {
		counts[w.field]++
	}
	return counts
}

// referenceStatistics are the inputs of a model for one clause in one unit. The maps are by field.
type referenceStatistics struct {
	counts, lengths, averages                                 map[string]float64
	unitCount, df, unitTotal, background, weight, queryLength float64
	vocabularySize                                            float64
}

// computeGain returns what a clause adds under a model with default parameters, on one field or "".
func (s referenceStatistics) computeGain(model, field string) float64 {
	tf, length, average := s.counts[field], s.lengths[field], s.averages[field]
	switch {
	case model == "laplace":
		return s.weight * math.Log((tf+1)/(length+s.vocabularySize))
	case model == "jm" && s.background > 0:
		return s.weight * math.Log(0.2*tf/max(1, length)+0.8*s.background)
	case model == "dirichlet" && s.background > 0:
		return s.weight * math.Log((tf+2000*s.background)/(length+2000))
	case tf == 0:
		return 0
	}
	var bm25Frequency, pl2Frequency float64
	for name, weight := range map[string]float64{"body": 1, "title": 2} {
		if s.counts[name] > 0 && (field == "" || field == name) {
			bm25Frequency += weight * s.counts[name] / (0.25 + 0.75*s.lengths[name]/s.averages[name])
			pl2Frequency += weight * s.counts[name] * math.Log2(1+s.averages[name]/s.lengths[name])
		}
	}
	idf, mean := math.Log(1+(s.unitCount-s.df+0.5)/(s.df+0.5)), s.unitTotal/s.unitCount
	computePoisson := func(f float64) float64 {
		if f == 0 {
			return 0
		}
		return s.weight * (f*math.Log2(f/mean) + (mean-f)*math.Log2E + math.Log2(2*math.Pi*f)/2) / (f + 1)
	}
	okapi := tf / (tf + 0.5 + 1.5*length/average) * s.weight / (s.weight + 0.5 + 1.5*s.queryLength/average)
	gain, ok := map[string]float64{
		"bm25": s.weight * idf * tf * 2.2 / (tf + 1.2*(0.25+0.75*length/average)), "bm25f": s.weight * idf * bm25Frequency * 2.2 / (bm25Frequency + 1.2),
		"okapi-tf": okapi, "tf-idf": okapi * math.Log(s.unitCount/s.df),
		"pl2": computePoisson(tf * math.Log2(1+average/length)), "pl2f": computePoisson(pl2Frequency),
		"dph": s.weight * computeDPH(tf, length, average, s.unitCount, s.unitTotal),
	}[model]
	if !ok {
		panic("no reference formula for " + model)
	}
	return gain
}

// computeDPH is the formula of Amati et al. (2007), with Terrier's value for tf = length.
func computeDPH(tf, length, averageLength, unitCount, totalFrequency float64) float64 {
	f := tf / length
	if tf == length {
		f = 0.99999
	}
	return math.Pow(1-f, 2) / (tf + 1) * (tf*math.Log2(tf*averageLength/length*unitCount/totalFrequency) + 0.5*math.Log2(2*math.Pi*tf*(1-f)))
}

// scoreUnits returns the score of each unit that matches clauses, on one field or on "" for the whole text.
func (c *referenceCollection) scoreUnits(model, field string, clauses []referenceClause, units []*referenceElement) map[*referenceElement]float64 {
	shared := referenceStatistics{unitCount: float64(len(units)), averages: map[string]float64{}}
	for _, unit := range units {
		for name, length := range countWords(unit.words) {
			shared.averages[name] += length / shared.unitCount
		}
	}
	vocabulary, tokenCount, weightByKey := map[string]bool{}, 0.0, map[string]float64{}
	for _, root := range c.selectElements("doc") {
		for _, w := range root.words {
			vocabulary[w.text], tokenCount = true, tokenCount+1
		}
	}
	shared.vocabularySize = float64(len(vocabulary))
	for _, clause := range clauses {
		if weightByKey[clause.getKey()] += clause.weight; clause.sign != "-" {
			shared.queryLength += clause.weight
		}
	}
	scores, isMatched, isRejected := map[*referenceElement]float64{}, map[*referenceElement]bool{}, map[*referenceElement]bool{}
	for _, clause := range clauses {
		s, counts := shared, make([]map[string]float64, len(units))
		if s.weight = weightByKey[clause.getKey()]; s.weight == 0 {
			continue
		}
		weightByKey[clause.getKey()] = 0
		for i, unit := range units {
			counts[i] = clause.countMatches(unit.words)
			s.df, s.unitTotal = s.df+min(1, counts[i][""]), s.unitTotal+counts[i][""]
		}
		for _, root := range c.selectElements("doc") {
			s.background += clause.countMatches(root.words)[""] / tokenCount
		}
		for i, unit := range units {
			if clause.sign == "-" {
				isRejected[unit] = isRejected[unit] || counts[i][""] > 0
				continue
			}
			hasClause := counts[i][field] > 0 && (!strings.HasSuffix(model, "25f") && model != "pl2f" || counts[i]["body"]+counts[i]["title"] > 0)
			isMatched[unit], isRejected[unit] = isMatched[unit] || hasClause, isRejected[unit] || clause.sign == "+" && !hasClause
			s.counts, s.lengths = counts[i], countWords(unit.words)
			scores[unit] += s.computeGain(model, field)
		}
	}
	for unit := range scores {
		if !isMatched[unit] || isRejected[unit] {
			delete(scores, unit)
		}
	}
	return scores
}
