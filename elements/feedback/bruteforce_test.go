package feedback_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/feedback"
	"github.com/xrel/xrel/elements/search"
)

// reference applies the manual's formulas to the tokens of a corpus.
type reference struct {
	*corpus
	opts        feedback.Options
	rankedUnits []unit
}

func newReference(c *corpus, opts feedback.Options, firstPass search.Options) reference {
	tags := firstPass.Units
	if firstPass.Task == search.WholeDocuments {
		tags = []string{"doc"}
	}
	return reference{c, opts, slices.DeleteFunc(slices.Clone(c.units), func(u unit) bool { return tags != nil && !slices.Contains(tags, u.Path.Tag()) })}
}

func countTerm(tokens []token, term string) (count float64) {
	for _, t := range tokens {
		if t.term == term {
			count++
		}
	}
	return count
}

// countItemTerms gives each token to the shortest item that covers it.
func (r reference) countItemTerms(items []feedback.Item, query search.Query) []map[string]float64 {
	counts := make([]map[string]float64, len(items))
	for i := range counts {
		counts[i] = map[string]float64{}
	}
	for _, t := range r.tokens {
		owner := -1
		for i, item := range items {
			isCovered := item.Document == t.document && item.Offset <= t.offset && t.offset < item.Offset+item.Length
			if isCovered && (owner < 0 || item.Length < items[owner].Length || item.Length == items[owner].Length && item.Weight > items[owner].Weight) {
				owner = i
			}
		}
		isExcluded := slices.ContainsFunc(query.Clauses, func(c search.Clause) bool { return c.Presence == search.Excluded && c.Terms[0] == t.term })
		if owner >= 0 && items[owner].Weight > 0 && !isExcluded {
			counts[owner][t.term]++
		}
	}
	return counts
}

// keepBest deletes all but the count greatest weights. Of equal weights the lesser term stays.
func keepBest(weights map[string]float64, count int) {
	for len(weights) > count {
		worst := ""
		for _, term := range slices.Sorted(maps.Keys(weights)) {
			if worst == "" || weights[term] <= weights[worst]*(1+1e-12) {
				worst = term
			}
		}
		delete(weights, worst)
	}
}

func normalizeWeights(weights map[string]float64) {
	sum := 0.0
	for _, weight := range weights {
		sum += weight
	}
	for term := range weights {
		weights[term] /= sum
	}
}

func (r reference) computeRM3(items []feedback.Item, query search.Query) (added map[string]float64) {
	added = map[string]float64{}
	for i, counts := range r.countItemTerms(items, query) {
		maps.DeleteFunc(counts, func(term string, _ float64) bool {
			df := 0.0
			for _, u := range r.rankedUnits {
				df += min(1, countTerm(r.tokens[u.start:u.end], term))
			}
			return len(term) < 2 || len(term) > 20 || df == 0 || df > 10 && df > r.opts.MaxUnitShare*float64(len(r.rankedUnits))
		})
		keepBest(counts, r.opts.TermCount)
		normalizeWeights(counts)
		for term, probability := range counts {
			added[term] += items[i].Weight * probability
		}
	}
	keepBest(added, r.opts.TermCount)
	normalizeWeights(added)
	for term := range added {
		added[term] *= (1 - r.opts.QueryWeight) * sumOf(listQueryWeights(query))
	}
	return added
}

func (r reference) computeBo1(items []feedback.Item, query search.Query) (added map[string]float64) {
	counts, itemFrequencies, itemCount := map[string]float64{}, map[string]int{}, 0
	for _, itemCounts := range r.countItemTerms(items, query) {
		itemCount += min(1, len(itemCounts))
		for term, count := range itemCounts {
			counts[term], itemFrequencies[term] = counts[term]+count, itemFrequencies[term]+1
		}
	}
	meanLength := 0.0
	for _, u := range r.rankedUnits {
		meanLength += float64(u.end-u.start) / float64(len(r.rankedUnits))
	}
	computeWeight := func(count, ctf float64) float64 {
		lambda := ctf * meanLength / float64(len(r.tokens))
		return -math.Log2(1/(1+lambda)) - count*math.Log2(lambda/(1+lambda))
	}
	added = map[string]float64{}
	for term, count := range counts {
		if itemCount == 1 || itemFrequencies[term] >= 2 || slices.Contains(query.ListTerms(), term) {
			added[term] = computeWeight(count, countTerm(r.tokens, term))
		}
	}
	keepBest(added, r.opts.TermCount)
	best := maps.Clone(added)
	keepBest(best, 1)
	for bestTerm, bestWeight := range best {
		normalizer := computeWeight(counts[bestTerm], counts[bestTerm])
		if r.opts.Beta > 0 {
			normalizer = bestWeight / r.opts.Beta
		}
		for term := range added {
			added[term] *= slices.Max(listQueryWeights(query)) / normalizer
		}
	}
	return added
}

func listQueryWeights(query search.Query) (weights []float64) {
	for _, clause := range query.Clauses {
		if clause.Presence != search.Excluded {
			weights = append(weights, clause.Weight)
		}
	}
	return weights
}

func sumOf(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum
}

// sumByTerms returns the total weight of each word or phrase, and the clauses that constrain a match.
func sumByTerms(query search.Query) (weights map[string]float64, constraints []string) {
	weights = map[string]float64{}
	for _, clause := range query.Clauses {
		terms := strings.Join(clause.Terms, " ")
		if clause.Presence != search.Excluded {
			weights[terms] += clause.Weight
		}
		if clause.Presence != search.Optional {
			constraints = append(constraints, fmt.Sprint(clause.Presence, terms))
		}
	}
	return weights, constraints
}

// assertExpansion returns the number of terms that were expected to be selected.
func (r reference) assertExpansion(t *testing.T, query, expanded search.Query, items []feedback.Item) int {
	t.Helper()
	expected, expectedConstraints := sumByTerms(query)
	added := r.computeBo1(items, query)
	if r.opts.Method == feedback.RM3 {
		added = r.computeRM3(items, query)
	}
	if r.opts.Method == feedback.RM3 && len(added) > 0 {
		for terms := range expected {
			expected[terms] *= r.opts.QueryWeight
		}
	}
	for term, weight := range added {
		expected[term] += weight
	}
	actual, actualConstraints := sumByTerms(expanded)
	for _, terms := range slices.Concat(slices.Collect(maps.Keys(actual)), slices.Collect(maps.Keys(expected))) {
		if !(math.Abs(actual[terms]-expected[terms]) < 1e-9) {
			t.Fatalf("%s on %q: the weight of %q differs\nactual:   %v\nexpected: %v", r.opts, query.Text, terms, actual, expected)
		}
	}
	if err := expanded.Validate(); err != nil || !slices.Equal(actualConstraints, expectedConstraints) {
		t.Fatalf("%s on %q: constraints = %q, expected %q; error = %v", r.opts, query.Text, actualConstraints, expectedConstraints, err)
	}
	return len(added)
}

// selectTopItems takes the best disjoint results of a full ranking.
func selectTopItems(ranking []search.Result, count int) (items []feedback.Item) {
	for _, result := range ranking {
		isNested := slices.ContainsFunc(items, func(item feedback.Item) bool {
			return item.Document == result.Document && (item.Path.Contains(result.Path) || result.Path.Contains(item.Path))
		})
		if !isNested && len(items) < count {
			items = append(items, feedback.Item{Item: result.Item, Weight: result.Score})
		}
	}
	if slices.ContainsFunc(items, func(item feedback.Item) bool { return item.Weight <= 0 }) {
		for i := range items {
			items[i].Weight = math.Exp(items[i].Weight)
		}
	}
	return items
}

func drawFirstPass(t *testing.T, random *rand.Rand, models []string) search.Options {
	opts := search.Options{Model: must(search.ParseModel(models[random.IntN(len(models))]))(t), Task: search.Tasks[random.IntN(len(search.Tasks))]}
	if opts.Task != search.WholeDocuments && random.IntN(3) == 0 {
		opts.Units = []string{"sec", "p"}[random.IntN(2):]
	}
	return opts
}

func selectEvenDocuments(documents []int32) (pass []bool, _ error) {
	for _, number := range documents {
		pass = append(pass, number%2 == 0)
	}
	return pass, nil
}

// getExtraChildCount gives the first corpus a document that the index stores in fragments.
func getExtraChildCount(seed uint64) int {
	if seed == 0 {
		return 120
	}
	return 0
}

// The first pass comes from the engine's exhaustive search, which has its own brute-force test.
func TestPseudoRelevanceFeedbackEqualsBruteForce(t *testing.T) {
	termCount := 0
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 21))
		c := generateCorpus(random, 3+random.IntN(50), getExtraChildCount(seed))
		collection := openCollection(t, c.markup.String())
		for range 60 {
			opts, firstPass := must(feedback.ParseOptions(c.drawSpec()))(t), drawFirstPass(t, random, search.Models())
			switch random.IntN(6) {
			case 0:
				firstPass.Filter = selectEvenDocuments
			case 1:
				firstPass.DocumentWeight = 0.3
			}
			query := must(search.ParseQuery(c.drawQuery(), collection.Analyzer()))(t)
			expanded := must(must(feedback.NewExpander(t.Context(), collection, opts, firstPass))(t).RewriteQuery(t.Context(), query))(t)

			fullRanking := firstPass
			if fullRanking.K, fullRanking.Exhaustive = len(c.units), true; firstPass.Task != search.WholeDocuments {
				fullRanking.Task = search.Thorough
			}
			items := selectTopItems(must(collection.SearchQuery(t.Context(), query, fullRanking))(t), opts.DocumentCount)
			termCount += newReference(c, opts, firstPass).assertExpansion(t, query, expanded, items)
		}
	}
	if termCount < 1000 {
		t.Errorf("only %d expansion terms were checked", termCount)
	}
}

// drawJudgedItems returns nested items of a few documents, as judgments name them and with their spans.
func drawJudgedItems(c *corpus) (named, withSpans []feedback.Item) {
	first := c.random.IntN(len(c.units))
	for i, u := range c.units[first:min(len(c.units), first+20)] {
		// Positive weights are distinct, so items of equal length have an order.
		item := feedback.Item{Item: u.Item, Weight: float64(c.random.IntN(3)) * (1 + float64(i)/64)}
		name := elements.Item{Document: u.Document, Path: u.Path}
		switch kind := c.random.IntN(6); {
		case kind < 2:
			continue
		case kind == 2:
			skippedLength := c.random.IntN(u.Length)
			item.Item = elements.Item{Document: u.Document, Offset: u.Offset + skippedLength, Length: 1 + c.random.IntN(u.Length-skippedLength)}
			name = item.Item
		case kind == 3 && u.Path.Depth() == 1:
			name.Path = ""
		}
		named, withSpans = append(named, feedback.Item{Item: name, Weight: item.Weight}), append(withSpans, item)
	}
	return named, withSpans
}

func TestExplicitFeedbackEqualsBruteForce(t *testing.T) {
	termCount := 0
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 22))
		c := generateCorpus(random, 3+random.IntN(50), getExtraChildCount(seed))
		collection := openCollection(t, c.markup.String())
		for range 60 {
			opts, firstPass := must(feedback.ParseOptions(c.drawSpec()))(t), drawFirstPass(t, random, search.Models())
			query := must(search.ParseQuery(c.drawQuery(), collection.Analyzer()))(t)
			named, withSpans := drawJudgedItems(c)
			expanded, _, err := must(feedback.NewExpander(t.Context(), collection, opts, firstPass))(t).ExpandQuery(t.Context(), query, named)
			if err != nil {
				t.Fatal(err)
			}
			termCount += newReference(c, opts, firstPass).assertExpansion(t, query, expanded, withSpans)
		}
	}
	if termCount < 600 {
		t.Errorf("only %d expansion terms were checked", termCount)
	}
}
