package index

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// drawPostings returns units, and postings that alternate between dense, sparse and empty runs of them.
func drawPostings(random *rand.Rand) (*Units, []posting) {
	units := &Units{All: make([]Unit, int(300*math.Pow(300, random.Float64())))}
	maxLength := []float64{3, 1e3, 1e5, MaxTokens}[random.IntN(4)]
	maxDensity, countSkew := math.Pow(random.Float64(), 0.5), math.Pow(30, random.Float64())
	var postings []posting
	density := 0.0
	for unit := range units.All {
		if unit == 0 || random.IntN(2000) == 0 {
			density = maxDensity * []float64{0, 0.01, 0.1, 2}[random.IntN(4)]
		}
		length := uint32(math.Pow(maxLength, random.Float64()))
		units.All[unit].End = length
		if random.Float64() < density {
			count := uint32(math.Pow(float64(length), math.Pow(random.Float64(), countSkew)))
			postings = append(postings, posting{int32(unit), count, length})
		}
	}
	return units, postings
}

func TestStoredListsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 21))
	var writer ListWriter
	var bitmapCount, packedCount, longBitmapCount int
	for range 150 {
		units, postings := drawPostings(random)
		writer.resetForStorage(units)
		expectedStats := ListStats{Units: len(postings)}
		for i, p := range postings {
			writer.Add(p.unit, p.count, p.length)
			expectedStats.Total, expectedStats.MaxCount = expectedStats.Total+int(p.count), max(expectedStats.MaxCount, int(p.count))
			if i == 0 || int(p.length/p.count) < expectedStats.MinRatio {
				expectedStats.MinRatio = int(p.length / p.count)
			}
		}
		list := writer.List()
		if list.ListStats != expectedStats {
			t.Fatalf("the statistics are %+v, expected %+v", list.ListStats, expectedStats)
		}
		checkPostings(t, &list, len(units.All), postings)
		if !list.IsBitmap() {
			packedCount++
			continue
		}
		checkImpacts(t, list.GetBitmap(), len(units.All), postings)
		if bitmapCount++; len(postings) > storageBufferSize {
			longBitmapCount++
		}
	}
	if bitmapCount < 30 || packedCount < 10 || longBitmapCount < 2 {
		t.Errorf("the cases had %d bitmaps, %d of them long, and %d packed lists", bitmapCount, longBitmapCount, packedCount)
	}
}

func checkPostings(t *testing.T, list *List, unitCount int, postings []posting) {
	t.Helper()
	allUnits, expected, actual := make([]int32, unitCount), make([]uint32, unitCount), make([]uint32, unitCount)
	for unit := range allUnits {
		allUnits[unit], actual[unit] = int32(unit), math.MaxUint32
	}
	units, counts := list.All()
	for i, p := range postings {
		if expected[p.unit] = p.count; units[i] != p.unit || counts[i] != p.count {
			t.Fatalf("posting %d is unit %d with count %d, expected %+v", i, units[i], counts[i], p)
		}
	}
	if list.Probe(allUnits, actual); !slices.Equal(actual, expected) {
		t.Fatal("Probe differs from the postings")
	}
	var chunkUnits [MaxChunkSize]int32
	var chunkCounts [MaxChunkSize]uint32
	for cursor := 0; len(units) > 0; {
		size := list.DecodeChunk(&cursor, chunkUnits[:], chunkCounts[:])
		if size == 0 || !slices.Equal(chunkUnits[:size], units[:size]) {
			t.Fatalf("a chunk of %d postings differs from the list", size)
		}
		units = units[size:]
	}
}

// checkImpacts checks the masks, and that a pair of each range's code dominates each of its postings.
func checkImpacts(t *testing.T, bitmap Bitmap, unitCount int, postings []posting) {
	t.Helper()
	var identity [ImpactCodes]uint16
	for code := range identity {
		identity[code] = uint16(code)
	}
	codes, masks, indexes := make([]uint16, CountRanges(unitCount)), make([]uint32, CountRanges(unitCount)), make([]int32, CountRanges(unitCount))
	bitmap.AddImpacts(&identity, codes)
	pairs := bitmap.GetImpactScale().ComputePairs()
	for _, p := range postings {
		masks[p.unit/RangeSize] |= 1 << (p.unit % RangeSize)
		isDominated := false
		for code := int(codes[p.unit/RangeSize]); code > 0; code -= ImpactLevels {
			count, length := uint64(pairs.Counts[code]), uint64(pairs.Lengths[code])
			isDominated = isDominated || uint64(p.count) <= count && uint64(p.length)*count >= length*uint64(p.count)
		}
		if !isDominated {
			t.Fatalf("the impact code %d does not bound %+v", codes[p.unit/RangeSize], p)
		}
	}
	for i := range indexes {
		indexes[i] = int32(i)
	}
	for _, r := range bitmap.ReadRanges(indexes, make([]Range, len(indexes))) {
		if r.Mask != masks[r.Index] || r.Impact != uint32(codes[r.Index]) || r.Mask == 0 && r.Impact != 0 {
			t.Fatalf("got %+v, expected the mask %#x and the code %d", r, masks[r.Index], codes[r.Index])
		}
		masks[r.Index] = 0
	}
	if slices.Max(masks) != 0 {
		t.Fatal("ReadRanges skipped a range with postings")
	}
}
