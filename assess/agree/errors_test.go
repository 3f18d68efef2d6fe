package agree_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/xrel/xrel/assess/agree"
)

// simulate draws grades from 0 to 3 by four assessors of different leniency, who
// skip an item with the given chance. Each run of topicSize items shares a level
// of relevance and of difficulty.
func simulate(seed uint64, items, topicSize int, skip float64) ratings {
	random := rand.New(rand.NewPCG(seed, 99))
	r := make(ratings, items)
	var level, noise float64
	for i := range r {
		if i%topicSize == 0 {
			level, noise = 1.2+0.4*random.NormFloat64(), 0.35+0.5*random.Float64()
		}
		truth := level + random.NormFloat64()
		for who := range 4 {
			grade := int(math.Max(0, math.Min(3, math.Round(truth+0.1*float64(who)+noise*random.NormFloat64()))))
			if random.Float64() < skip {
				grade = -1
			}
			r[i] = append(r[i], grade)
		}
	}
	return r
}

// estimates returns every kind of estimate that has an interval, by name.
func estimates(t *testing.T, s *agree.Study, differences bool) map[string]agree.Estimate {
	all := map[string]agree.Estimate{}
	for _, c := range s.Coefficients(false) {
		all[string(c.Name)] = c.Estimate
	}
	for _, c := range s.AgainstReference(false) {
		all["reference "+string(c.Name)] = c.Estimate
	}
	if differences {
		c, err := s.CompareScales(agree.Views(zeroToThree))
		if err != nil {
			t.Fatal(err)
		}
		for _, d := range c.Differences[:3] {
			all["difference "+d.A] = d.Estimate
		}
	}
	return all
}

var designs = []struct {
	name             string
	items, topicSize int
	skip             float64
	by               agree.Unit
}{
	{"by item", 150, 1, 0.15, agree.ByItem},
	{"by item, half of them unpaired", 400, 1, 0.6, agree.ByItem},
	{"by topic", 600, 20, 0.15, agree.ByTopic},
}

func TestAnalyticErrorsAgreeWithTheBootstrap(t *testing.T) {
	for _, d := range designs {
		r := simulate(5, 4*d.items, d.topicSize, d.skip)
		analytic := estimates(t, r.study(t, zeroToThree, d.topicSize, agree.Options{Reference: "0", By: d.by}), false)
		var ratios []float64
		for name, e := range estimates(t, r.study(t, zeroToThree, d.topicSize, agree.Options{Reference: "0", By: d.by, Bootstrap: 4000}), false) {
			ratio := analytic[name].SE / e.SE
			if ratios = append(ratios, ratio); math.Abs(ratio-1) > 0.08 || e.Method == analytic[name].Method {
				t.Errorf("%s, %s: %s gives %.4f and %s %.4f", d.name, name, analytic[name].Method, analytic[name].SE, e.Method, e.SE)
			}
		}
		t.Logf("%s: analytic error over bootstrap error, %.3f to %.3f", d.name, slices.Min(ratios), slices.Max(ratios))
	}
}

func TestIntervalsCoverTheTruth(t *testing.T) {
	for _, d := range designs {
		// A study 300 times as large stands for the population.
		population := simulate(0, 300*d.items, d.topicSize, d.skip).study(t, zeroToThree, 300*d.items, agree.Options{Reference: "0"})
		truth := estimates(t, population, true)
		for _, bootstrap := range []int{0, 400} {
			t.Run(d.name, func(t *testing.T) {
				t.Parallel()
				rounds := map[bool]int{true: 1000, false: 200}[bootstrap == 0]
				covered := map[string]float64{}
				for round := range uint64(rounds) {
					study := simulate(1+round, d.items, d.topicSize, d.skip).study(t, zeroToThree, d.topicSize, agree.Options{Reference: "0", By: d.by, Bootstrap: bootstrap, Seed: &round})
					for name, e := range estimates(t, study, bootstrap > 0) {
						if e.Low <= truth[name].Value && truth[name].Value <= e.High {
							covered[name] += 1 / float64(rounds)
						}
					}
				}
				low, high, mean := 1.0, 0.0, 0.0
				for name, share := range covered {
					low, high, mean = min(low, share), max(high, share), mean+share/float64(len(covered))
					if math.Abs(share-0.95) > 4*math.Sqrt(0.95*0.05/float64(rounds)) {
						t.Errorf("%s covers %.1f%%", name, 100*share)
					}
				}
				t.Logf("%s, %d resamples: %d estimates cover %.1f%% on average (%.1f%% to %.1f%%)", d.name, bootstrap, len(covered), 100*mean, 100*low, 100*high)
				if math.Abs(mean-0.95) > 0.025 {
					t.Errorf("the intervals cover %.1f%% on average", 100*mean)
				}
			})
		}
	}
}
