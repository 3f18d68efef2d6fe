package verdict

import (
	"context"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/words"
)

const lengthBinCount = 4

// LengthBias relates a model's [Bias] to the length of the judged text, in characters.
type LengthBias struct {
	Model string
	// ItemCount counts the model's items whose length is known.
	ItemCount int
	// Slope is the least-squares change of the signed difference when the length doubles.
	Slope Estimate
	// Bins are the quartiles of length. Equal lengths are in one bin, so there may be fewer than four.
	Bins []LengthBin
}

// LengthBin is the bias on the items whose length is from MinLength to MaxLength.
type LengthBin struct {
	MinLength, MaxLength, ItemCount int
	Difference                      Estimate
}

// HasLengths reports whether there are results by length.
func (a *Analysis) HasLengths() bool { return a.lengths != nil }

// ListLengthBiases returns each model's bias by length, or nil unless [Analysis.HasLengths].
func (a *Analysis) ListLengthBiases() []LengthBias {
	if !a.HasLengths() {
		return nil
	}
	return a.getLengthBiases()
}

// readLengths takes each item's length from the judgments, or else from its document.
func (a *Analysis) readLengths(ctx context.Context) error {
	documents := a.agreement.Documents
	if !a.HasSignedDifferences() || documents == nil && !a.set.HasDetails() && !a.set.Parts().Passages {
		return nil
	}
	itemIDs := a.getGrades().itemIDs
	lengths, pendingItems := make([]int, len(itemIDs)), map[string][]int{}
	for index, id := range itemIDs {
		item := a.set.Item(id)
		lengths[index] = item.Length
		for _, row := range a.set.Rows(id) {
			if lengths[index] == 0 {
				lengths[index] = a.set.Details(row).Characters
			}
		}
		if lengths[index] == 0 && documents != nil {
			pendingItems[item.Document] = append(pendingItems[item.Document], index)
		}
	}
	for _, documentID := range slices.Sorted(maps.Keys(pendingItems)) {
		if err := ctx.Err(); err != nil {
			return err
		}
		document, err := elements.NewOutline(ctx, documents, documentID).Document()
		if elements.IsUnavailable(err) {
			continue
		}
		if err != nil {
			return err
		}
		for _, index := range pendingItems[documentID] {
			if element, ok := document.Find(a.set.Item(itemIDs[index]).Path); ok {
				lengths[index] = int(document.Elements[element].Length)
			}
		}
	}
	missingCount := 0
	for _, length := range lengths {
		if length == 0 {
			missingCount++
		}
	}
	if missingCount < len(lengths) {
		a.lengths = lengths
	}
	if missingCount > 0 && (a.lengths != nil || documents != nil) {
		a.Warnings = append(a.Warnings, diag.Excluded.Warnf("Excluded from the bias by length: %s whose text is empty or was not found.", words.Count(missingCount, "item")))
	}
	return nil
}

func (a *Analysis) measureLengthBias(model modelGrades) LengthBias {
	var grades []itemGrade
	var lengths []int
	for _, g := range model.grades {
		if length := a.lengths[g.item]; length > 0 {
			grades, lengths = append(grades, g), append(lengths, length)
		}
	}
	result := LengthBias{Model: model.name, ItemCount: len(grades), Slope: a.computeLengthSlope(grades).getEstimate()}
	slices.Sort(lengths)
	for bin, start := 1, 0; start < len(lengths); bin++ {
		maxLength := lengths[(bin*len(lengths)-1)/lengthBinCount]
		minLength := lengths[start]
		if maxLength < minLength {
			continue
		}
		members := slices.DeleteFunc(slices.Clone(grades), func(g itemGrade) bool {
			return a.lengths[g.item] < minLength || a.lengths[g.item] > maxLength
		})
		result.Bins = append(result.Bins, LengthBin{minLength, maxLength, len(members), a.estimateBias(members)})
		start += len(members)
	}
	return result
}

// computeLengthSlope regresses the signed difference on the binary logarithm of the length.
func (a *Analysis) computeLengthSlope(grades []itemGrade) jackknife {
	influences := make([]observation, len(grades))
	logLengths, differences := make([]float64, len(grades)), make([]float64, len(grades))
	for index, g := range grades {
		influences[index] = a.getSignedDifference(g)
		logLengths[index], differences[index] = math.Log2(float64(a.lengths[g.item])), influences[index].value
	}
	if len(grades) < 3 || slices.Min(logLengths) == slices.Max(logLengths) {
		return jackknife{value: math.NaN()}
	}
	mean, variance := stat.PopMeanVariance(logLengths, nil)
	intercept, slope := stat.LinearRegression(logLengths, differences, nil, false)
	for index, x := range logLengths {
		influences[index].value = (x - mean) * (differences[index] - intercept - slope*x) / variance
	}
	return newJackknife(slope, sumByCluster(influences), 0)
}
