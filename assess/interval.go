package assess

import (
	"math"

	"github.com/xrel/xrel/internal/stats"
)

// Interval is an estimate with its standard error and 95% confidence interval: a coefficient
// of agreement, a run's mean score, or a difference of two such. What is undefined is NaN.
type Interval struct {
	Value, SE, Low, High float64
}

// NewPointInterval returns an estimate whose standard error and bounds are undefined.
func NewPointInterval(value float64) Interval {
	return Interval{value, math.NaN(), math.NaN(), math.NaN()}
}

// EstimateMean returns the mean of values with its t interval, which needs two values.
func EstimateMean(values []float64) Interval {
	var mean Interval
	mean.Value, mean.SE, mean.Low, mean.High = stats.MeanInterval(values)
	return mean
}

// IsDefined reports whether there is a value.
func (i Interval) IsDefined() bool { return !math.IsNaN(i.Value) }

// HasBounds reports whether there is a standard error and a confidence interval.
func (i Interval) HasBounds() bool { return !math.IsNaN(i.SE) }
