package stats

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// criticalValues caches T95: the quantile is slow, and tables ask for the same
// few again and again.
var criticalValues sync.Map

// T95 returns the half-width, in standard errors, of a 95% interval on a mean
// of n independent units. n must be at least 2.
func T95(n int) float64 {
	if t, ok := criticalValues.Load(n); ok {
		return t.(float64)
	}
	t := distuv.StudentsT{Sigma: 1, Nu: float64(n - 1)}.Quantile(0.975)
	criticalValues.Store(n, t)
	return t
}

// MeanInterval returns the mean of values, its standard error and its 95% t interval.
// With fewer than two values the last three are NaN.
func MeanInterval(values []float64) (mean, se, low, high float64) {
	if len(values) < 2 {
		return stat.Mean(values, nil), math.NaN(), math.NaN(), math.NaN()
	}
	mean, deviation := stat.MeanStdDev(values, nil)
	se = deviation / math.Sqrt(float64(len(values)))
	return mean, se, mean - T95(len(values))*se, mean + T95(len(values))*se
}

// BCa95 returns the bias-corrected and accelerated interval (Efron 1987) of an
// estimate, from the values that it took on resamples of n units, and sorts them.
// acceleration is a sixth of the skewness of the estimate. Normal quantiles cover
// too little when n is small, so those of Student's t take their place
// (Hesterberg 2015).
func BCa95(estimate float64, values []float64, acceleration float64, n int) (low, high float64) {
	slices.Sort(values)
	below := 0.5 // keeps the share off 0 and 1
	for _, value := range values {
		if math.Abs(value-estimate) < 1e-12 {
			below += 0.5
		} else if value < estimate {
			below++
		}
	}
	bias := distuv.UnitNormal.Quantile(below / float64(len(values)+1))
	end := func(z float64) float64 {
		shifted := bias + (bias+z)/max(1e-9, 1-acceleration*(bias+z))
		return stat.Quantile(distuv.UnitNormal.CDF(shifted), stat.Empirical, values, nil)
	}
	z := math.Sqrt(float64(n)/float64(n-1)) * T95(n)
	return min(estimate, end(-z)), max(estimate, end(z))
}
