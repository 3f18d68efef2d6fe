package verdict

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/stats"
)

// roundingTolerance is the magnitude below which a difference or an error is rounding noise.
const roundingTolerance = 1e-12

// Estimate is a statistic with its standard error and 95% t interval. It has neither if its
// variance is 0, or if it has only one independent unit.
type Estimate struct {
	assess.Interval
	// UnitCount is the number of independent units: topics or items.
	UnitCount int

	// effectiveCount is one more than the degrees of freedom.
	effectiveCount int
}

// computeTwoSidedP tests the hypothesis that the value is 0. With a variance of 0, all units
// agree, and it returns the p-value of the sign test. With fewer than two units it returns NaN.
func (e Estimate) computeTwoSidedP() float64 {
	switch {
	case e.HasBounds():
		return 2 * e.computeStudentCDF(-math.Abs(e.Value))
	case e.UnitCount < 2 || !e.IsDefined():
		return math.NaN()
	case math.Abs(e.Value) < roundingTolerance:
		return 1
	}
	return math.Ldexp(1, 1-e.UnitCount)
}

// computeLowerP tests the hypothesis that the value is at least limit. With a variance of 0 it
// returns the limit of the t test, 0 or 1. With one unit it returns 1.
func (e Estimate) computeLowerP(limit float64) float64 {
	switch {
	case e.HasBounds():
		return e.computeStudentCDF(e.Value - limit)
	case e.UnitCount > 1 && e.Value < limit-roundingTolerance:
		return 0
	}
	return 1
}

func (e Estimate) computeStudentCDF(deviation float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: float64(e.effectiveCount - 1)}.CDF(deviation / e.SE)
}

// observation is a value in a cluster. In a slice, those of one cluster are adjacent.
type observation struct {
	cluster int32
	value   float64
}

// jackknife is a statistic with its first-order decrease when each cluster is deleted.
type jackknife struct {
	value  float64
	deltas []float64
	// effectiveCount is n² over the sum of the clusters' squared sizes, and at least 2. It is
	// below the number of clusters if a few of them hold most of the n observations.
	effectiveCount int
}

// clusterSums accumulates observations, in which those of one cluster must be adjacent.
type clusterSums struct {
	clusters []clusterSum
	count    int
}

type clusterSum struct {
	id, size int32
	sum      float64
}

func (s *clusterSums) add(cluster int32, value float64) {
	if len(s.clusters) == 0 || s.clusters[len(s.clusters)-1].id != cluster {
		s.clusters = append(s.clusters, clusterSum{id: cluster})
	}
	last := &s.clusters[len(s.clusters)-1]
	last.size++
	last.sum += value
	s.count++
}

func sumByCluster(observations []observation) (sums clusterSums) {
	for _, o := range observations {
		sums.add(o.cluster, o.value)
	}
	return sums
}

// getMean returns the mean of the observations, which is NaN if there are none.
func (s clusterSums) getMean() float64 {
	total := 0.0
	for _, cluster := range s.clusters {
		total += cluster.sum
	}
	return total / float64(s.count)
}

// estimateMean returns the mean of the observations. With one observation in each cluster, its
// interval is the usual t interval.
func (s clusterSums) estimateMean() Estimate {
	mean := s.getMean()
	return newJackknife(mean, s, mean).getEstimate()
}

// newJackknife linearises a statistic from the influence of each observation on it, which is
// the observation's value minus offset.
func newJackknife(value float64, influences clusterSums, offset float64) jackknife {
	result, count, squareSum := jackknife{value: value, deltas: make([]float64, len(influences.clusters))}, float64(influences.count), 0.0
	for index, cluster := range influences.clusters {
		size := float64(cluster.size)
		result.deltas[index] = (cluster.sum - size*offset) / (count - size)
		squareSum += size * size
	}
	result.effectiveCount = max(2, int(math.Round(count*count/max(1, squareSum))))
	return result
}

// subtract returns the difference of two statistics of the same observations.
func (j jackknife) subtract(other jackknife) jackknife {
	if math.IsNaN(j.value - other.value) {
		return jackknife{value: math.NaN()}
	}
	return jackknife{j.value - other.value, floats.SubTo(make([]float64, len(j.deltas)), j.deltas, other.deltas), j.effectiveCount}
}

func (j jackknife) getEstimate() Estimate {
	return newEstimate(j.value, floats.Dot(j.deltas, j.deltas), len(j.deltas), j.effectiveCount)
}

// newEstimate takes the sum of the squares of a jackknife's unitCount deltas.
func newEstimate(value, squareSum float64, unitCount, effectiveCount int) Estimate {
	estimate := Estimate{assess.NewPointInterval(value), unitCount, effectiveCount}
	if unitCount < 2 {
		return estimate
	}
	if se := math.Sqrt(squareSum * float64(unitCount-1) / float64(unitCount)); se > roundingTolerance {
		halfWidth := stats.T95(effectiveCount) * se
		estimate.SE, estimate.Low, estimate.High = se, value-halfWidth, value+halfWidth
	}
	return estimate
}

// clampBounds limits the interval to the range of the statistic.
func (e Estimate) clampBounds(low, high float64) Estimate {
	e.Low, e.High = max(e.Low, min(low, e.Value)), min(e.High, high)
	return e
}
