package learn

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"runtime"
	"slices"
	"sort"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/testenv"
)

// generated has labels that follow features 0 and 1, with noise.
func generated(seed uint64, topics, rows, width int) *Data {
	random, d, values := rand.New(rand.NewPCG(seed, 0)), &Data{}, make([]float64, width)
	for i := range topics * rows {
		for feature := range values {
			values[feature] = random.NormFloat64()
		}
		label := math.Round(min(3, max(0, values[0]+math.Abs(values[1])+random.NormFloat64()/2)))
		d.Add(strconv.Itoa(i/rows), elements.Item{}, label, values)
	}
	return d
}

func nDCG10() Measure { return must(ParseMeasure("nDCG(gain=exp)@10")) }

func train(t *testing.T, learner string, d, validation *Data) *Training {
	t.Helper()
	result, err := Train(must(ParseLearner(learner)), d, validation, nDCG10())
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// plainMeasure is a measure of labels in order of rank, from its definition. The first
// depth of them count.
func plainMeasure(m Measure, labels []float64, depth int) float64 {
	sum := func(labels []float64, depth int) (sum float64) {
		reach := 1.0
		for i, label := range labels[:min(depth, len(labels))] {
			worth := max(0, label)
			if m.exponential {
				worth = math.Pow(2, worth) - 1
			}
			if stop := worth / math.Pow(2, m.top); m.cascade {
				sum, reach = sum+reach*stop/float64(i+1), reach*(1-stop)
			} else {
				sum += worth / math.Log2(float64(i+2))
			}
		}
		return sum
	}
	if m.cascade {
		return sum(labels, depth)
	}
	best := slices.Sorted(slices.Values(labels))
	slices.Reverse(best)
	return sum(labels, depth) / sum(best, m.cutoff)
}

func TestLambdasAreThoseOfSwappingEachPair(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		labels := append(rapid.SliceOfN(rapid.SampledFrom([]float64{-1, 0, 0, 1, 1.5, 3}), 1, 20).Draw(t, "labels"), 2)
		n := len(labels)
		d := &Data{Labels: labels, Topics: []Topic{{"1", 0, n}}}
		name := rapid.SampledFrom([]string{"nDCG", "nDCG(gain=exp)", "ERR", "ERR(max=4)"}).Draw(t, "measure")
		m := must(must(ParseMeasure(fmt.Sprintf("%s@%d", name, rapid.IntRange(1, 25).Draw(t, "cutoff")))).on(d))
		g := newLambdas(newLists(d, d.Topics, m))
		scores := rapid.SliceOfN(rapid.Map(rapid.IntRange(-12, 12), func(v int) float64 { return float64(v) / 4 }), n, n).Draw(t, "scores")
		g.updateTopic(0, scores, &lambdaScratch{})

		order, ranked := make([]int, n), make([]float64, n)
		for i := range order {
			order[i] = i
		}
		sort.SliceStable(order, func(a, b int) bool { return scores[order[a]] > scores[order[b]] })
		for rank, row := range order {
			ranked[rank] = g.labels[row]
		}
		near(t, "value", g.evaluate(scores), []float64{plainMeasure(m, ranked, m.cutoff)}, 1e-12)

		want, sum := make([]float64, 2*n), 0.0
		for i := range min(n, m.cutoff) {
			for j := i + 1; j < n; j++ {
				swapped, better, worse := slices.Clone(ranked), order[i], order[j]
				if swapped[i], swapped[j] = ranked[j], ranked[i]; ranked[i] < ranked[j] {
					better, worse = worse, better
				}
				weight, distance := math.Abs(plainMeasure(m, swapped, n)-plainMeasure(m, ranked, n)), scores[better]-scores[worse]
				if slices.Min(scores) < slices.Max(scores) {
					weight /= 0.01 + math.Abs(distance)
				}
				p := 1 / (1 + math.Exp(distance))
				want[2*better] += weight * p
				want[2*worse] -= weight * p
				want[2*better+1] += weight * p * (1 - p)
				want[2*worse+1] += weight * p * (1 - p)
				sum += 2 * weight * p
			}
		}
		if sum > 0 {
			floats.Scale(math.Log2(1+sum)/sum, want)
		}
		var got []float64
		for _, p := range g.pulls {
			got = append(got, p.force, p.curve)
		}
		near(t, "pulls", got, want, 1e-9)
	})
}

func TestEachSplitIsTheBestThereIs(t *testing.T) {
	d := generated(2, 10, 20, 10)
	gradients := newLambdas(newLists(d, d.Topics, nDCG10()))
	for topic := range d.Topics {
		gradients.updateTopic(topic, make([]float64, d.Len()), &lambdaScratch{})
	}
	const l2 = 0.1
	tree := train(t, "lambdamart(trees=1,leaves=8,minleaf=1,l2=0.1)", d, nil).Model.Trees[0]
	sumOf := func(rows []int) (sum pull) {
		for _, i := range rows {
			sum = pull{sum.force + gradients.pulls[i].force, sum.curve + gradients.pulls[i].curve}
		}
		return sum
	}
	worth := func(p pull) float64 { return p.force * p.force / (p.curve + l2) }
	value := func(i, feature int) float64 { return d.Row(int(gradients.rows[i]))[feature] }
	divide := func(rows []int, feature int, at float64) (left, right []int, gain float64) {
		left = slices.DeleteFunc(slices.Clone(rows), func(i int) bool { return value(i, feature) > at })
		right = slices.DeleteFunc(slices.Clone(rows), func(i int) bool { return value(i, feature) <= at })
		l, r, all := sumOf(left), sumOf(right), sumOf(rows)
		if min(l.curve, r.curve) < max(minCurve, all.curve/float64(len(rows))/2) {
			return left, right, 0
		}
		return left, right, worth(l) + worth(r) - worth(all)
	}
	var visit func(node int, rows []int)
	visit = func(node int, rows []int) {
		if sum := sumOf(rows); node < 0 {
			near(t, "leaf", tree.Leaf[^node:][:1], []float64{0.1 * sum.force / (sum.curve + l2)}, 1e-12)
			return
		}
		best := 0.0
		for feature := range d.Width {
			for _, i := range rows {
				_, _, gain := divide(rows, feature, value(i, feature))
				best = max(best, gain)
			}
		}
		left, right, gain := divide(rows, tree.Feature[node], tree.Threshold[node])
		near(t, "gain", []float64{gain, tree.Gain[node]}, []float64{best, best}, 1e-5)
		visit(tree.Left[node], left)
		visit(tree.Right[node], right)
	}
	all := make([]int, d.Len())
	for i := range all {
		all[i] = i
	}
	if visit(0, all); len(tree.Leaf) != 8 {
		t.Errorf("the tree has %d leaves", len(tree.Leaf))
	}
}

func TestModelsAreTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	d, validation := generated(3, 800, 50, 10), generated(4, 50, 50, 10)
	for _, learner := range []string{"lambdamart(trees=8)", "svm"} {
		files := map[string]bool{}
		for _, cores := range []int{1, 2, 7} {
			runtime.GOMAXPROCS(cores)
			var file strings.Builder
			result := train(t, learner, d, validation)
			if err := result.Model.Write(&file); err != nil || result.Importance[0].Share < 0.5 || result.OnValidation < 0.75 {
				t.Fatalf("%s: %v, %v, %v", learner, err, result.Importance, result.OnValidation)
			}
			files[file.String()] = true
		}
		if len(files) != 1 {
			t.Errorf("%s gave %d different files", learner, len(files))
		}
	}
}

func TestEarlyStoppingKeepsTheBestTrees(t *testing.T) {
	d, validation := generated(5, 30, 20, 5), generated(6, 60, 20, 5)
	result := train(t, "lambdamart(trees=500,patience=7)", d, validation)
	best := floats.MaxIdx(result.Progress)
	if len(result.Model.Trees) != best+1 || len(result.Progress) != best+1+7 || result.OnValidation != result.Progress[best] {
		t.Errorf("kept %d trees with %v, of %v", len(result.Model.Trees), result.OnValidation, result.Progress)
	}
}

func TestHeldOutScoresOweNothingToTheirLabels(t *testing.T) {
	d := generated(7, 40, 20, 4)
	folds := must(d.Deal(4))
	for _, learner := range []Learner{must(ParseLearner("lambdamart(trees=20)")), SVM{1}} {
		before := must(CrossValidate(learner, d, folds, nDCG10())).Scores
		for _, topic := range folds[1] {
			slices.Reverse(d.Labels[topic.Start:topic.End])
		}
		after := must(CrossValidate(learner, d, folds, nDCG10())).Scores
		for k, fold := range folds[:2] {
			for _, topic := range fold {
				if same := slices.Equal(before[topic.Start:topic.End], after[topic.Start:topic.End]); same != (k == 1) {
					t.Fatalf("%v, fold %d: are the scores the same? %v", learner, k, same)
				}
			}
		}
	}
}

func TestRowsSortedByLabelGainNothingFromTies(t *testing.T) {
	d := &Data{}
	for i := range 2000 * 4 {
		d.Add(strconv.Itoa(i/4), elements.Item{}, float64(bit(i%4 == 0)), []float64{0})
	}
	values := must(must(ParseMeasure("nDCG@1")).Evaluate(d, make([]float64, d.Len())))
	near(t, "chance", []float64{mean(values)}, []float64{0.25}, 0.03)
}

func TestRankingIsAStableSort(t *testing.T) {
	var r ranker
	testenv.Check(t, func(t *rapid.T) {
		scores := rapid.SliceOfN(rapid.OneOf(rapid.Float64(), rapid.Float64Range(0, 1), rapid.Just(0.5)), 0, 200).Draw(t, "scores")
		scores = slices.Repeat(scores, rapid.IntRange(1, 30).Draw(t, "copies"))
		want := []placed{}
		for i, score := range scores {
			want = append(want, placed{score, i})
		}
		sort.SliceStable(want, func(a, b int) bool { return want[a].score > want[b].score })
		if got := r.rank(scores); !slices.Equal(got, want) {
			t.Fatalf("got %v", got)
		}
	})
}

// LightGBM 4.7's figures are from go run ./bench mq2008.
func TestMQ2008IsAsGoodAsLightGBM(t *testing.T) {
	d := read(t, must(filepath.Glob(filepath.Join(testenv.Data(t, "mq2008"), "S?.txt")))...)
	for learner, theirs := range map[string]float64{"lambdamart": 0.4978, "lambdamart(patience=0)": 0.4967} {
		if cv := must(CrossValidate(must(ParseLearner(learner)), d, d.ByFile(), nDCG10())); cv.Value < theirs-0.005 {
			t.Errorf("%s has %.4f, and LightGBM %.4f", learner, cv.Value, theirs)
		}
	}
}

func TestTreesAreTheDefaultForManyTopics(t *testing.T) {
	for topics, want := range map[int]string{999: "svm(", 1000: "lambdamart("} {
		if got := LearnerFor(&Data{Topics: make([]Topic, topics)}).String(); !strings.HasPrefix(got, want) {
			t.Errorf("%d topics get %s", topics, got)
		}
	}
}
