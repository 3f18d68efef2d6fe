package runs

import (
	"slices"
	"strconv"
	"strings"

	"github.com/xrel/xrel/internal/words"
)

// MaxWeight is the upper limit of a run's weight in a fusion.
const MaxWeight = 1e9

// ParseWeights returns a weight for each of sources. text is a comma-separated list of either
// numbers in the order of sources, or pairs NAME=NUMBER, where NAME is a source's name or path.
// Every source needs a weight.
func ParseWeights(text string, sources []Source) ([]float64, error) {
	entries, names := strings.Split(text, ","), make([]string, len(sources))
	for i, source := range sources {
		names[i] = source.GetName()
	}
	if len(entries) != len(sources) {
		return nil, ErrInvalidWeights.Errorf("got %s for %s: %s", words.Count(len(entries), "weight"), words.Count(len(sources), "run"), words.List(names))
	}
	weights, isSet := make([]float64, len(sources)), make([]bool, len(sources))
	for i, entry := range entries {
		separatorIndex := strings.LastIndexByte(entry, '=')
		if hasName := separatorIndex >= 0; hasName != strings.Contains(text, "=") {
			return nil, ErrInvalidWeights.Errorf("the weight %s has no name, and others have one", words.Quote(entry))
		}
		if separatorIndex >= 0 {
			name := strings.TrimSpace(entry[:separatorIndex])
			if i = slices.IndexFunc(sources, func(s Source) bool { return s.GetName() == name || s.Path == name }); i < 0 {
				return nil, ErrInvalidWeights.Errorf("no run is named %s: the runs are %s", words.Quote(name), words.List(names))
			}
		}
		if isSet[i] {
			return nil, ErrInvalidWeights.Errorf("the run %s has two weights", names[i])
		}
		weight, err := strconv.ParseFloat(strings.TrimSpace(entry[separatorIndex+1:]), 64)
		if err != nil {
			return nil, ErrInvalidWeights.Errorf("the weight %s is not a number", words.Quote(entry))
		}
		weights[i], isSet[i] = weight, true
	}
	return weights, validateWeights(weights, len(sources))
}

func validateWeights(weights []float64, runCount int) error {
	if weights == nil {
		return nil
	}
	if len(weights) != runCount {
		return ErrInvalidWeights.Errorf("got %s for %s", words.Count(len(weights), "weight"), words.Count(runCount, "run"))
	}
	for _, weight := range weights {
		if !(weight >= 0 && weight <= MaxWeight) {
			return ErrInvalidWeights.Errorf("the weight %g is not from 0 to %g", weight, float64(MaxWeight))
		}
	}
	if slices.Max(weights) == 0 {
		return ErrInvalidWeights.Errorf("every weight is 0")
	}
	return nil
}
