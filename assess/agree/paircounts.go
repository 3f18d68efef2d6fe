package agree

import (
	"slices"
	"sync"

	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/parallel"
	"github.com/xrel/xrel/scales"
)

const (
	// maxBlockItems keeps a block's counts within a uint16, and gives each core several blocks.
	maxBlockItems = 8192
	// maxCountsPerVote limits the size of [pairCounts], and so the time to scan it.
	maxCountsPerVote = 8
	// maxPairingsPerVote limits the time that is wasted if only a few pairs are selected.
	maxPairingsPerVote = 16
	// minCountedVotes is the size below which a [pairFinder] is as fast.
	minCountedVotes = 20_000
)

// pairCounts has the confusion matrix of every pair of assessors in every block of items. It takes
// one sequential pass over the votes, and suits studies of few assessors and grades.
type pairCounts struct {
	assessorCount, gradeCount int
	blocks                    []itemBlock
	// counts is indexed by block, pair, and the grades of the pair's first and second assessor.
	counts    []uint16
	blockSize int
}

// itemBlock is a range of one topic's items.
type itemBlock struct{ topic, start, end int32 }

// countPairs returns nil for a study that [pairCounts] does not suit.
func (s *Study) countPairs() *pairCounts {
	if pairingCount, _ := s.CountSharedItems(); len(s.votes) < minCountedVotes || pairingCount > maxPairingsPerVote*len(s.votes) {
		return nil
	}
	c := &pairCounts{assessorCount: len(s.assessors), gradeCount: s.scale.Len()}
	for topic := range s.set.Topics() {
		for start, end := s.itemRange(topic); start < end; start += maxBlockItems {
			c.blocks = append(c.blocks, itemBlock{int32(topic), start, min(start+maxBlockItems, end)})
		}
	}
	pairCount := float64(c.assessorCount) * float64(c.assessorCount-1) / 2
	blockSize := pairCount * float64(c.gradeCount) * float64(c.gradeCount)
	if blockSize*float64(len(c.blocks)) >= maxCountsPerVote*float64(len(s.votes)) {
		return nil
	}
	c.blockSize = int(blockSize)
	c.counts = bulk.Make[uint16](c.blockSize*len(c.blocks), c.blockSize*len(c.blocks))
	matrixSize := c.gradeCount * c.gradeCount
	parallel.For(len(c.blocks), func(index int) {
		counts := c.counts[index*c.blockSize:][:c.blockSize]
		for item := c.blocks[index].start; item < c.blocks[index].end; item++ {
			for votes := s.votesOf(item); len(votes) > 1; votes = votes[1:] {
				row := c.getMatrixOffset(int(votes[0].who), 0) + int(votes[0].grade)*c.gradeCount
				for _, other := range votes[1:] {
					counts[row+int(other.who)*matrixSize+int(other.grade)]++
				}
			}
		}
	})
	return c
}

// getMatrixOffset returns the offset in a block of the matrix of the assessors a < b. It is linear in b.
func (c *pairCounts) getMatrixOffset(a, b int) int {
	return (a*(2*c.assessorCount-a-3)/2 + b - 1) * c.gradeCount * c.gradeCount
}

func (c *pairCounts) getMatrix(block, offset int) []uint16 {
	return c.counts[block*c.blockSize+offset:][:c.gradeCount*c.gradeCount]
}

// listPairs returns the selected pairs of assessor a with those who come later.
func (c *pairCounts) listPairs(s *Study, a int, selection PairSelection, formulas *pairFormulas) (pairs []Pair) {
	itemCounts := make([]int, c.assessorCount)
	for block := range c.blocks {
		for b := a + 1; b < c.assessorCount; b++ {
			sum := 0
			for _, count := range c.getMatrix(block, c.getMatrixOffset(a, b)) {
				sum += int(count)
			}
			itemCounts[b] += sum
		}
	}
	for b, itemCount := range itemCounts {
		if itemCount > 0 && selection.hasPair(a, b) {
			pairs = append(pairs, Pair{A: s.assessors[a], B: s.assessors[b], Items: itemCount, counts: c, matrixOffset: c.getMatrixOffset(a, b), formulas: formulas})
		}
	}
	return pairs
}

// buildSample returns the sample of the pair at offset. Its cells use the memory of buffer.
func (c *pairCounts) buildSample(offset int, buffer []cell) *sample {
	totals, cells := make([]int32, c.gradeCount*c.gradeCount), buffer[:0]
	for index, block := range c.blocks {
		for key, count := range c.getMatrix(index, offset) {
			totals[key] += int32(count)
		}
		if index+1 < len(c.blocks) && c.blocks[index+1].topic == block.topic {
			continue
		}
		end := len(cells)
		cells = slices.Grow(cells, len(totals))[:end+len(totals)]
		for key, count := range totals {
			// An empty cell is overwritten, which needs no branch.
			cells[end] = cell{block.topic, int32(key), count}
			end += int(uint32(-count) >> 31)
		}
		cells = cells[:end]
		clear(totals)
	}
	var keys []int64
	patternIDs := totals // by key, plus one
	for i := range cells {
		key := cells[i].pattern
		if patternIDs[key] == 0 {
			keys = append(keys, int64(key))
			patternIDs[key] = int32(len(keys))
		}
		cells[i].pattern = patternIDs[key] - 1
	}
	return newPairSample(keys, int64(c.gradeCount), cells)
}

// newPairSample returns a sample whose patterns are pairs of grades, each with the key a*gradeCount+b.
func newPairSample(keys []int64, gradeCount int64, cells []cell) *sample {
	patterns, bins := make([]pattern, len(keys)), make([]bin, 2*len(keys))
	for k, key := range keys {
		bins[2*k], bins[2*k+1] = bin{scales.Grade(key / gradeCount), 1}, bin{scales.Grade(key % gradeCount), 1}
		patterns[k] = newPattern(bins[2*k:2*k+1], bins[2*k+1:2*k+2])
	}
	return newSample(patterns, cells, true)
}

var cellBuffers = sync.Pool{New: func() any { return new([]cell) }}

// withSample returns compute's result for the items of p. compute must not keep the sample.
func withSample[T any](p Pair, compute func(*sample) T) T {
	if p.counts == nil {
		return compute(p.sample)
	}
	buffer := cellBuffers.Get().(*[]cell)
	defer cellBuffers.Put(buffer)
	s := p.counts.buildSample(p.matrixOffset, *buffer)
	*buffer = s.cells
	return compute(s)
}

// estimate returns the analytic estimate of each of formulas on the items of p.
func (p Pair) estimate(formulas []*formula) []Estimate {
	return withSample(p, func(s *sample) []Estimate {
		estimates, _ := newPanel(s, formulas).analytic(p.formulas.by)
		return estimates
	})
}
