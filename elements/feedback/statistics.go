package feedback

import (
	"context"
	"strings"
	"sync"

	"github.com/xrel/xrel/elements/search"
)

// maxCachedTerms bounds the memory of each cache of terms.
const maxCachedTerms = 1 << 19

// statisticsCache keeps the frequencies of terms, which may each cost the decoding of a list
// or a request to a cluster. It is safe for concurrent use.
type statisticsCache struct {
	collection search.Collection
	frequency  search.Frequency
	firstPass  search.Options
	// totals has no Frequencies.
	totals search.TermCounts

	mutex           sync.RWMutex
	frequencyByTerm map[string]int
}

func newStatisticsCache(ctx context.Context, collection search.Collection, frequency search.Frequency, firstPass search.Options) (*statisticsCache, error) {
	totals, err := collection.CountTerms(ctx, nil, frequency, firstPass)
	if err != nil {
		return nil, err
	}
	return &statisticsCache{collection: collection, frequency: frequency, firstPass: firstPass, totals: totals, frequencyByTerm: map[string]int{}}, nil
}

func (c *statisticsCache) getFrequencies(ctx context.Context, terms []weightedTerm) ([]int, error) {
	frequencies := make([]int, len(terms))
	var missingTerms []string
	var missingIndexes []int
	c.mutex.RLock()
	for i, t := range terms {
		var isCached bool
		if frequencies[i], isCached = c.frequencyByTerm[t.term]; !isCached {
			missingTerms, missingIndexes = append(missingTerms, t.term), append(missingIndexes, i)
		}
	}
	c.mutex.RUnlock()
	if len(missingTerms) == 0 {
		return frequencies, nil
	}
	counts, err := c.collection.CountTerms(ctx, missingTerms, c.frequency, c.firstPass)
	if err != nil {
		return nil, err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if len(c.frequencyByTerm) > maxCachedTerms {
		clear(c.frequencyByTerm)
	}
	for i, frequency := range counts.Frequencies {
		frequencies[missingIndexes[i]], c.frequencyByTerm[strings.Clone(missingTerms[i])] = frequency, frequency
	}
	return frequencies, nil
}
