package compare

import (
	"fmt"
	"math"

	"github.com/xrel/xrel/internal/words"
)

const (
	// minResamples is the default for few pairs of runs, and the least that a test draws
	// before it may stop early.
	minResamples = 10_000
	// enoughExtremes is the count of extreme resamples at which a test stops early. The
	// p-value then has a relative standard error of at most 5%.
	enoughExtremes = 400
)

// chooseResampleCount returns the default number of resamples. Holm's first threshold is
// alpha/pairCount, and a p-value at that threshold is then expected to have ten extreme resamples.
func chooseResampleCount(pairCount int, alpha float64) int {
	return max(minResamples, int(min(MaxResamples, math.Ceil(10*float64(pairCount)/alpha))))
}

// MaxResamples is the limit of the default number of resamples.
const MaxResamples = 10_000_000

// CountRequiredResamples returns the least number of resamples with which the randomisation
// test can find a significant difference after Holm's correction.
func (c *Comparison) CountRequiredResamples() int {
	return int(min(math.MaxInt32, float64(len(c.runPairs))/c.Alpha))
}

// TooFewResamplesError means that the randomisation test decides significance, and that its
// smallest possible p-value is not significant after Holm's correction.
type TooFewResamplesError struct{ Resamples, Required, PairCount int }

func (e *TooFewResamplesError) Error() string {
	return fmt.Sprintf("with %s resamples no difference can be significant after Holm's correction for %s of runs, which requires %s",
		words.Thousands(e.Resamples), words.Count(e.PairCount, "pair"), words.Thousands(e.Required))
}

// Unwrap returns [ErrTooFewResamples].
func (e *TooFewResamplesError) Unwrap() error { return ErrTooFewResamples }

// runRandomisationTest is Fisher's randomisation test on the mean, as in Smucker, Allan and
// Carterette (2007). A large p-value needs few resamples, so the test stops early, as in
// Besag and Clifford (1991).
func runRandomisationTest(differences []float64, resamples int, stream *signStream) float64 {
	var sum, sumOfSquares float64
	for _, d := range differences {
		sum, sumOfSquares = sum+d, sumOfSquares+d*d
	}
	threshold := math.Abs(sum) - 1e-10
	if len(differences) < 31 && 1<<len(differences) <= resamples {
		return enumerateSignFlips(&tabulateSignedSums(differences)[0], 1<<len(differences), threshold)
	}
	// By Hoeffding's inequality, the exact p-value is below the least that resampling can give.
	smallest := 1 / float64(resamples+1)
	if 2*math.Exp(-sum*sum/(2*sumOfSquares)) < smallest {
		return smallest
	}
	signedSums, filter := tabulateSignedSums(differences), newSignFilter(differences, threshold)
	wordCount, drawn, extremeCount := len(signedSums), 0, 0
	for words := range stream.iterateBlocks(resamples, wordCount) {
		for start := 0; start < len(words); start += wordCount {
			if extremeCount < enoughExtremes {
				// A rejected draw cannot end the test. The filter rejects only draws of one word.
				skipped := filter.countRejected(words[start : len(words)-1])
				start, drawn = start+skipped, drawn+skipped
			}
			var resampled float64
			for i := range signedSums {
				resampled += signedSums[i].getSum(words[start+i])
			}
			extremeCount += convertToInt(math.Abs(resampled) >= threshold)
			if drawn++; drawn >= minResamples && extremeCount >= enoughExtremes {
				return float64(extremeCount+1) / float64(drawn+1)
			}
		}
	}
	return float64(extremeCount+1) * smallest
}

// signedSumTable has, for each of eight groups of eight differences, their sum under each byte of signs.
type signedSumTable [8][256]float64

// getSum returns the sum of the 64 differences, of which those with a 1 in signs are negated.
func (t *signedSumTable) getSum(signs uint64) float64 {
	low, high := uint32(signs), uint32(signs>>32)
	return (t[0][byte(low)] + t[1][byte(low>>8)]) + (t[2][byte(low>>16)] + t[3][low>>24]) +
		((t[4][byte(high)] + t[5][byte(high>>8)]) + (t[6][byte(high>>16)] + t[7][high>>24]))
}

// tabulateSignedSums returns a table for each 64 differences. The last is padded with zeros.
func tabulateSignedSums(differences []float64) []signedSumTable {
	tables := make([]signedSumTable, (len(differences)+63)/64)
	for i := range 8 * ((len(differences) + 7) / 8) {
		difference := 0.0
		if i < len(differences) {
			difference = differences[i]
		}
		sums, bit := &tables[i/64][i/8%8], 1<<(i%8)
		for signs, sum := range sums[:bit] {
			sums[signs], sums[signs|bit] = sum+difference, sum-difference
		}
	}
	return tables
}

// enumerateSignFlips returns the share of all assignments of signs whose sum reaches threshold.
func enumerateSignFlips(signedSums *signedSumTable, assignmentCount int, threshold float64) float64 {
	extremeCount := 0
	for signs := range assignmentCount {
		if math.Abs(signedSums.getSum(uint64(signs))) >= threshold {
			extremeCount++
		}
	}
	return float64(extremeCount) / float64(assignmentCount)
}
