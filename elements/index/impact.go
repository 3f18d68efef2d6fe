package index

import "math"

// An impact code is one byte that stands for a few pairs of count and length, such that each
// posting of a range is dominated by one of them: its count is no greater, and its length per
// occurrence is no less. The code thus bounds the scores of any model, with any parameters.
//
// The high 3 bits are the class of the range's greatest count. The low 5 bits are a level, which
// is 0 for a range without postings. The pairs are those of the level in each class up to the
// code's. All pairs of one level have the same BM25 score with the default parameters, so the
// bounds are tightest there.
const (
	// ImpactLevels is the number of levels, and ImpactCodes the number of codes.
	ImpactLevels = 32
	ImpactCodes  = 256

	classCount = ImpactCodes / ImpactLevels

	impactK1, impactB = 1.2, 0.75
)

// classLimits has the greatest count of each class. The last class has no limit.
var classLimits = [classCount]float64{1, 2, 3, 4, 8, 16, 64, math.Inf(1)}

// getClassWidths returns the number of bits that hold a count less 1, for each class.
func getClassWidths(lastWidth uint8) [classCount]uint8 {
	return [classCount]uint8{0, 1, 2, 2, 3, 4, 6, lastWidth}
}

// countClasses has the class of each count up to the first of the last class, and
// classNorms (1 − b) / count for the greatest count of each class.
var countClasses, classNorms = func() (classes [66]uint8, norms [classCount]float64) {
	for count := range classes {
		for float64(count) > classLimits[classes[count]] {
			classes[count]++
		}
	}
	for class, limit := range classLimits {
		norms[class] = (1 - impactB) / limit
	}
	return classes, norms
}()

// impactBuilder computes the impact code of one range. The zero value has no postings.
type impactBuilder struct {
	// invertedNorm is the complement of the bits of the least (1 − b + b length/average) / count,
	// with count rounded up to its class. Positive floats are ordered as their bits are.
	invertedNorm uint64
	maxClass     uint32
}

// add adds a posting. lengthWeight is b divided by the average length.
func (b *impactBuilder) add(count, length uint32, lengthWeight float64) {
	class := uint32(countClasses[min(count, uint32(len(countClasses)-1))])
	// The conversion rules out a fused multiply-add, so every processor writes the same bytes.
	norm := classNorms[class%classCount] + float64(lengthWeight*float64(length)/float64(count))
	b.maxClass, b.invertedNorm = max(b.maxClass, class), max(b.invertedNorm, ^math.Float64bits(norm))
}

func (b *impactBuilder) getCode() byte {
	if b.invertedNorm == 0 {
		return 0
	}
	level := int((ImpactLevels-1)/(1+float64(impactK1*math.Float64frombits(^b.invertedNorm)))) + 1
	return byte(b.maxClass*ImpactLevels) + byte(min(level, ImpactLevels-1))
}

// ImpactScale determines the pairs that impact codes stand for. All bitmaps of an index have the same.
type ImpactScale struct {
	averageLength float64
	maxCount      uint32
}

// GetImpactScale returns the scale of the bitmap's impact codes.
func (b *Bitmap) GetImpactScale() ImpactScale {
	return ImpactScale{b.averageLength, uint32(min(uint64(1)<<b.widths[classCount-1], math.MaxUint32))}
}

// ImpactPairs has for each impact code the pair that it adds to those of code − [ImpactLevels].
type ImpactPairs struct{ Counts, Lengths [ImpactCodes]uint32 }

// ComputePairs returns the pairs of the impact codes.
func (s ImpactScale) ComputePairs() (pairs ImpactPairs) {
	for code := range ImpactCodes {
		class, level := code/ImpactLevels, max(1, code%ImpactLevels)
		norm, count := ((ImpactLevels-1)/float64(level)-1)/impactK1, classLimits[class]
		if class == classCount-1 {
			count = float64(s.maxCount)
		}
		// The margin exceeds the rounding errors of impactBuilder.
		length := count * s.averageLength * ((norm-classNorms[class])/impactB - 1e-9)
		if classLimits[class] == float64(class+1) {
			length = math.Ceil(length) // the class has one count, and a length is an integer
		}
		pairs.Counts[code], pairs.Lengths[code] = uint32(count), uint32(min(max(length, count), math.MaxUint32))
	}
	return pairs
}
