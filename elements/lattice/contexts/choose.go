package contexts

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/xrel/xrel/elements/lattice"
	"github.com/xrel/xrel/elements/lattice/terms"
	"github.com/xrel/xrel/elements/search"
)

// vague are nouns that name no context.
const vague = `article articles aspect case cases com example examples fact form forms html http https image isbn jpg kind link links list
lot name names number numbers org page pages part parts pdf png pp px reference references result results section svg term terms thing things thumb
time times type types use uses way ways www year years`

// maxCandidates is how many of the commonest terms are weighed against each other.
const maxCandidates = 2000

// candidate is a term that could be an attribute.
type candidate struct {
	terms.Term
	// results are those that have the term, in order, and weights its weight in each.
	results []int
	weights []float64
	labels  []string
	// worth is how much more the term says than a common word would.
	worth float64
}

// candidates returns the terms that enough results have, but not nearly all.
func (l *builder) candidates(ctx context.Context, collection search.Collection) (all []*candidate, err error) {
	support, mentions := map[string]int{}, 0
	for _, r := range l.Results {
		for _, t := range r.Terms {
			support[t.Key]++
			mentions++
		}
	}
	byKey := map[string]*candidate{}
	for i, r := range l.Results {
		for _, t := range r.Terms {
			if n := support[t.Key]; n < l.MinSupport || n > len(l.Results)*3/4 {
				continue
			}
			c := byKey[t.Key]
			if c == nil {
				c = &candidate{Term: t.Term}
				byKey[t.Key], all = c, append(all, c)
			}
			c.results, c.weights, c.labels = append(c.results, i), append(c.weights, t.Weight), append(c.labels, t.Label)
		}
	}
	slices.SortStableFunc(all, func(a, b *candidate) int { return len(b.results) - len(a.results) })
	all = all[:min(len(all), maxCandidates)]
	unwanted, query := strings.Fields(vague), terms.OfQuery(l.Query, collection.Analyzer())
	all = slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool {
		c.Label = commonest(c.labels)
		return slices.Contains(unwanted, strings.ToLower(c.Label)) || len(query) == 1 && c.Key == query[0].Key || len(c.Label) < 3 && c.Label != strings.ToUpper(c.Label) || c.isFragment(all)
	})
	for _, c := range all {
		if c.worth, err = worth(ctx, collection, c, mentions); err != nil {
			return nil, err
		} else if slices.ContainsFunc(query, func(t terms.Term) bool { return t.Key == c.Key }) {
			c.worth /= 4 // the searcher knows it already
		}
	}
	return all, nil
}

// commonest returns the usual spelling. Capitals count for less, since headings have them.
func commonest(labels []string) (best string) {
	votes := map[string]int{}
	for _, label := range labels {
		switch {
		case label == strings.ToLower(label):
			votes[label] += 20
		case label != strings.ToUpper(label) || len(label) <= 4:
			votes[label] += 10
		default:
			votes[label]++
		}
		if votes[label] > votes[best] {
			best = label
		}
	}
	return best
}

// isFragment reports whether the term mostly stands in longer ones, as York in New York.
func (c *candidate) isFragment(all []*candidate) bool {
	inLonger, spaced := map[int]bool{}, " "+c.Key+" "
	for _, longer := range all {
		if len(longer.Key) > len(c.Key) && strings.Contains(longer.Key, c.Key) && strings.Contains(" "+longer.Key+" ", spaced) {
			for _, r := range longer.results {
				inLonger[r] = true
			}
		}
	}
	return 3*len(inLonger) >= 2*len(c.results)
}

// worth favours collocations and, where the engine has the counts at hand, words that are
// much commoner in the results than in the collection.
func worth(ctx context.Context, collection search.Collection, c *candidate, mentions int) (float64, error) {
	words, worth := c.Words(), 1.0
	if len(words) > 1 {
		worth = 1.6
	}
	rarest, tokenCount := math.MaxInt, 0
	for _, word := range words {
		statistics, err := collection.GetTermStatistics(ctx, word)
		if errors.Is(err, errors.ErrUnsupported) {
			return worth, nil
		}
		if err != nil {
			return 0, err
		}
		rarest, tokenCount = min(rarest, statistics.Occurrences), statistics.CollectionTokens
	}
	lift := float64(len(c.results)) / float64(mentions) * float64(tokenCount) / float64(rarest+len(c.results))
	return worth * math.Log1p(min(lift, 50)), nil
}

func (c *candidate) shared(other *candidate) (n int) {
	for _, r := range c.results {
		if _, found := slices.BinarySearch(other.results, r); found {
			n++
		}
	}
	return n
}

// repeats reports whether two terms make much the same cut.
func (c *candidate) repeats(other *candidate) bool {
	both := c.shared(other)
	return 3*both >= 2*(len(c.results)+len(other.results)-both)
}

// values says how much each result counts: an early or a preferred one for more, and for
// less one of many parts of a document, or of many copies of a text.
func (l *builder) values() []float64 {
	values, texts, parts, copies := make([]float64, len(l.Results)), make([]string, len(l.Results)), map[string]int{}, map[string]int{}
	for i, r := range l.Results {
		var text strings.Builder
		for _, t := range r.Terms {
			text.WriteString(t.Key + "\n")
		}
		texts[i] = text.String()
		parts[r.Document]++
		copies[texts[i]]++
	}
	for i, r := range l.Results {
		values[i] = (1 + 3*max(0, min(1, r.Preference))) / math.Log2(float64(r.Rank+7)) / math.Sqrt(float64(parts[r.Document])) / float64(copies[texts[i]])
	}
	return values
}

// covered is what is left of a result's value each time that a chosen term covers it.
const covered = 0.3

// choose takes one term after another: the one with the most weight on results that are
// not yet covered, unless that makes too many concepts, or one of too many terms.
func (l *builder) choose(candidates []*candidate, maxTerms, maxConcepts int) (*lattice.Lattice, error) {
	table := &lattice.Context{Objects: make([]string, len(l.Results)), Rows: make([][]int32, len(l.Results))}
	for i, r := range l.Results {
		table.Objects[i] = r.Item.String()
	}
	values := l.values()
	opts := lattice.Options{MinSupport: l.MinSupport, MaxConcepts: maxConcepts}
	best, err := lattice.New(table, opts)
	for tries := 0; err == nil && len(best.Attributes) < maxTerms && best.Len() < maxConcepts && len(candidates) > 0 && tries < 4*maxTerms; tries++ {
		c, most := candidates[0], 0.0
		for _, other := range candidates {
			gain := 0.0
			for i, r := range other.results {
				gain += other.worth * other.weights[i] * values[r]
			}
			if gain > most {
				c, most = other, gain
			}
		}
		wider, tooLarge := lattice.New(c.addTo(best.Context), opts)
		if _, ok := errors.AsType[*lattice.TooLarge](tooLarge); ok || tooLarge == nil && isDeep(wider, max(3, maxConcepts/6)) {
			candidates = slices.DeleteFunc(candidates, func(other *candidate) bool { return other == c })
			continue
		}
		best, err, candidates = wider, tooLarge, slices.DeleteFunc(candidates, c.repeats)
		for _, r := range c.results {
			values[r] *= covered
		}
	}
	return best, err
}

func isDeep(l *lattice.Lattice, most int) bool {
	for i := range l.Len() {
		if len(l.Concept(i).Intent) > most {
			return true
		}
	}
	return false
}

func (c *candidate) addTo(table *lattice.Context) *lattice.Context {
	wider := &lattice.Context{Objects: table.Objects, Attributes: append(slices.Clip(table.Attributes), c.Label), Rows: slices.Clone(table.Rows)}
	for _, r := range c.results {
		wider.Rows[r] = append(slices.Clip(wider.Rows[r]), int32(len(table.Attributes)))
	}
	return wider
}
