package search_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
)

// element is an element of a random collection, with all the words inside it.
type element struct {
	doc, path, tag string
	words          []word
	root           *element
}

type word struct {
	text    string
	inTitle bool
	block   int // words of different blocks make no phrase
}

type collection struct {
	markup   string
	elements []*element
	words    []word
}

// randomCollection nests sec, p and title, with words as skewed as a language's.
func randomCollection(random *rand.Rand, documents int) *collection {
	c, blocks := &collection{}, 0
	var b strings.Builder
	var grow func(e *element, depth int)
	grow = func(e *element, depth int) {
		c.elements = append(c.elements, e)
		if e.tag == "p" || e.tag == "title" {
			blocks++
			for range random.IntN(1 + random.IntN(25)) {
				e.words = append(e.words, word{fmt.Sprint("w", int(math.Exp(4.5*random.Float64()))), e.tag == "title", blocks})
				b.WriteString(e.words[len(e.words)-1].text + " ")
			}
			return
		}
		seen := map[string]int{}
		for range 1 + random.IntN(4) {
			tag := []string{"p", "p", "title", "sec"}[random.IntN(min(4, 6-depth))]
			seen[tag]++
			child := &element{doc: e.doc, path: fmt.Sprintf("%s/%s[%d]", e.path, tag, seen[tag]), tag: tag, root: e.root}
			b.WriteString("<" + tag + ">")
			grow(child, depth+1)
			b.WriteString("</" + tag + ">")
			e.words = append(e.words, child.words...)
		}
	}
	for doc := range documents {
		root := &element{doc: fmt.Sprint("d", doc), path: "/doc[1]", tag: "doc"}
		root.root = root
		fmt.Fprintf(&b, "<doc id=%q>", root.doc)
		grow(root, 1)
		b.WriteString("</doc>")
		c.words = append(c.words, root.words...)
	}
	c.markup = "<all>" + b.String() + "</all>"
	return c
}

// units returns the elements with the tags, or the default units with MinWords 0.
func (c *collection) units(tags []string) (units []*element) {
	for _, e := range c.elements {
		sameAsOuter := slices.ContainsFunc(units[max(0, len(units)-60):], func(outer *element) bool {
			return outer.doc == e.doc && strings.HasPrefix(e.path, outer.path) && len(outer.words) == len(e.words)
		})
		if tags == nil && (e == e.root || len(e.words) > 0 && !sameAsOuter) || slices.Contains(tags, e.tag) && len(e.words) > 0 {
			units = append(units, e)
		}
	}
	return units
}

func (c *collection) roots() []*element {
	return slices.DeleteFunc(slices.Clone(c.elements), func(e *element) bool { return e != e.root })
}

// count returns how often a word or phrase occurs outside titles and inside them.
func count(words []word, clause string) (byField [2]float64) {
	phrase := strings.Fields(strings.Trim(clause, `+-"`))
	for i, w := range words {
		if i+len(phrase) <= len(words) && slices.EqualFunc(words[i:i+len(phrase)], phrase, func(x word, text string) bool { return x.text == text && x.block == w.block }) {
			byField[map[bool]int{true: 1}[w.inTitle]]++
		}
	}
	return byField
}

func total(byField [2]float64) float64 { return byField[0] + byField[1] }

func lengths(words []word) (byField [2]float64) {
	for _, w := range words {
		byField[map[bool]int{true: 1}[w.inTitle]]++
	}
	return byField
}

// score applies a model's formula, as the manual gives it, to every unit that matches.
func (c *collection) score(model string, clauses []string, units []*element) map[*element]float64 {
	return c.scoreWeighted(model, clauses, slices.Repeat([]float64{1}, len(clauses)), units)
}

// scoreWeighted is score with a weight for each clause.
func (c *collection) scoreWeighted(model string, clauses []string, weights []float64, units []*element) map[*element]float64 {
	n, vocabulary, inQuery, queryLength := float64(len(units)), map[string]bool{}, map[string]float64{}, 0.0
	var averages [2]float64
	for _, u := range units {
		l := lengths(u.words)
		averages[0], averages[1] = averages[0]+l[0]/n, averages[1]+l[1]/n
	}
	for _, w := range c.words {
		vocabulary[w.text] = true
	}
	for i, clause := range clauses {
		if clause[0] != '-' {
			inQuery[clause], queryLength = inQuery[clause]+weights[i], queryLength+weights[i]
		}
	}
	scores, average := map[*element]float64{}, total(averages)
	for clause, qtf := range inQuery {
		var df, sum float64
		for _, u := range units {
			df, sum = df+min(1, total(count(u.words, clause))), sum+total(count(u.words, clause))
		}
		background, idf := total(count(c.words, clause))/float64(len(c.words)), math.Log(1+(n-df+0.5)/(df+0.5))
		poisson := func(f float64) float64 {
			return qtf * (f*math.Log2(f*n/sum) + (sum/n-f)*math.Log2E + math.Log2(2*math.Pi*f)/2) / (f + 1)
		}
		for _, u := range units {
			tfs, fieldLengths := count(u.words, clause), lengths(u.words)
			tf, length := total(tfs), float64(len(u.words))
			var forBM25F, forPL2F float64
			for f, weight := range []float64{1, 2} {
				if tfs[f] > 0 {
					forBM25F += weight * tfs[f] / (0.25 + 0.75*fieldLengths[f]/averages[f])
					forPL2F += weight * tfs[f] * math.Log2(1+averages[f]/fieldLengths[f])
				}
			}
			okapi := tf / (tf + 0.5 + 1.5*length/average) * qtf / (qtf + 0.5 + 1.5*queryLength/average)
			isLanguageModel := model == "laplace" || (model == "jm" || model == "dirichlet") && background > 0
			if tf > 0 || isLanguageModel {
				scores[u] += map[string]float64{
					"bm25": qtf * idf * tf * 2.2 / (tf + 1.2*(0.25+0.75*length/average)), "bm25f": qtf * idf * forBM25F * 2.2 / (forBM25F + 1.2),
					"okapi-tf": okapi, "tf-idf": okapi * math.Log(n/df),
					"laplace":   qtf * math.Log((tf+1)/(length+float64(len(vocabulary)))),
					"jm":        qtf * math.Log(0.2*tf/length+0.8*background),
					"dirichlet": qtf * math.Log((tf+2000*background)/(length+2000)),
					"pl2":       poisson(tf * math.Log2(1+average/length)), "pl2f": poisson(forPL2F),
					"dph": qtf * computeDPH(tf, length, average, n, sum),
				}[model]
			}
		}
	}
	for u := range scores {
		has := func(clause string) bool { return total(count(u.words, clause)) > 0 }
		if !slices.ContainsFunc(clauses, has) || slices.ContainsFunc(clauses, func(clause string) bool { return clause[0] == map[bool]byte{true: '-', false: '+'}[has(clause)] }) {
			delete(scores, u)
		}
	}
	return scores
}
