package compare

import (
	"cmp"
	"iter"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sync"
)

const (
	// maxSharedWords limits the memory of a [signStream] to 80 MB.
	maxSharedWords = MaxResamples
	// drawsPerBlock is the number of draws that are generated at once after the shared words.
	drawsPerBlock = 512
)

// signStream is the sequence of random signs for one seed. All pairs of runs use the same
// sequence, so its first words are generated once. It is safe for concurrent use.
type signStream struct {
	// getShared returns the first words, and the generator's state after them.
	getShared func() ([]uint64, rand.PCG)
}

func newSignStream(seed uint64, sharedWordCount int) *signStream {
	return &signStream{sync.OnceValues(func() ([]uint64, rand.PCG) {
		random, words := rand.NewPCG(seed, 0x9e3779b97f4a7c15), make([]uint64, min(sharedWordCount, maxSharedWords))
		for index := range words {
			words[index] = random.Uint64()
		}
		return words, *random
	})}
}

// iterateBlocks yields drawCount draws of wordCount words each, in non-empty blocks of whole draws.
func (s *signStream) iterateBlocks(drawCount, wordCount int) iter.Seq[[]uint64] {
	return func(yield func([]uint64) bool) {
		shared, random := s.getShared()
		sharedDraws := min(drawCount, len(shared)/wordCount)
		if sharedDraws > 0 && !yield(shared[:sharedDraws*wordCount]) {
			return
		}
		unused, buffer := shared[sharedDraws*wordCount:], []uint64(nil)
		for remaining := drawCount - sharedDraws; remaining > 0; remaining -= drawsPerBlock {
			blockLength := min(remaining, drawsPerBlock) * wordCount
			buffer, unused = append(slices.Grow(buffer[:0], blockLength), unused...), nil
			for len(buffer) < blockLength {
				buffer = append(buffer, random.Uint64())
			}
			if !yield(buffer) {
				return
			}
		}
	}
}

// signFilter rejects draws that cannot be extreme. An extreme sum needs nearly equal signs on the
// largest differences, which one population count can exclude. The zero value rejects nothing.
type signFilter struct {
	// largest marks the largest differences, and negative the negative ones.
	largest, negative uint64
	// A draw is rejected if from minCount to minCount+width-1 of the largest become negative.
	minCount, width uint
}

// newSignFilter returns a filter that accepts every draw whose absolute sum reaches threshold.
func newSignFilter(differences []float64, threshold float64) (best signFilter) {
	if len(differences) > 64 {
		return best
	}
	var filter signFilter
	order, total := make([]int, len(differences)), 0.0
	for index, difference := range differences {
		order[index], total = index, total+math.Abs(difference)
		filter.negative |= uint64(convertToInt(difference < 0)) << index
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(math.Abs(differences[j]), math.Abs(differences[i])) })
	// maxMinority is the greatest sum of the magnitudes with the rarer sign in an extreme draw.
	maxMinority := (total-threshold)/2 + 1e-9*total
	// bestScore is the half-width of the rejected counts in standard deviations. A narrower
	// filter accepts too many draws to save time.
	bestScore := 1.0
	for last, index := range order {
		filter.largest |= 1 << index
		count, minCount := last+1, 0
		for sum := 0.0; minCount < count && sum <= maxMinority; minCount++ {
			sum += math.Abs(differences[order[last-minCount]])
		}
		width := count - 2*minCount + 1
		if score := float64(width) / math.Sqrt(float64(count)); score > bestScore {
			filter.minCount, filter.width = uint(minCount), uint(width)
			best, bestScore = filter, score
		}
	}
	return best
}

// countRejected returns the number of leading draws that f rejects.
func (f signFilter) countRejected(draws []uint64) int {
	if f.width == 0 {
		return 0
	}
	for index, signs := range draws {
		if uint(bits.OnesCount64((signs^f.negative)&f.largest))-f.minCount >= f.width {
			return index
		}
	}
	return len(draws)
}
