package learn

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements"
)

// generateSkewed has dense, mostly zero, mostly constant, count and missing values, and topics
// with equal labels.
func generateSkewed(topicCount, rowCount, width int) *Data {
	random, d, values := rand.New(rand.NewPCG(1, 2)), &Data{}, make([]float64, width)
	for i := range topicCount * rowCount {
		for feature := range values {
			v := math.Round(random.NormFloat64()*8) / 8
			values[feature] = [...]float64{v, max(0, v-0.5), min(3, v+4), math.Floor(math.Exp(v)), math.Sqrt(v)}[feature%5]
		}
		merit := values[0] + 2*values[1] + 2*values[width-3] + values[width-2]/2 + present(values[width-1]) + random.NormFloat64()
		d.Add(strconv.Itoa(i/rowCount), elements.Item{}, math.Round(min(3, max(0, merit-7)))*float64(bit(i/rowCount%9 > 0)), values)
	}
	return d
}

func TestSparseAndDensePanelsGiveTheBestSplits(t *testing.T) {
	d := generateSkewed(40, 25, 105)
	d.Topics = slices.DeleteFunc(d.Topics, func(topic Topic) bool { return !d.teaches(topic) })
	gradients := newLambdas(newLists(d, d.Topics, nDCG10()))
	if panels := newBinned(d, gradients.rows, 255, 2).panels; panels[1].sparse == nil || panels[len(panels)-1].dense == nil {
		t.Fatal("expected two sparse panels and a dense one")
	}
	for topic := range d.Topics {
		gradients.updateTopic(topic, make([]float64, len(gradients.rows)), &lambdaScratch{})
	}
	tree := train(t, "lambdamart(trees=1,leaves=12,minleaf=5)", d, nil).Model.Trees[0]
	getValue := func(row, feature int) float64 { return present(d.Row(int(gradients.rows[row]))[feature]) }
	var visit func(node int, rows []int)
	visit = func(node int, rows []int) {
		if node < 0 {
			return
		}
		var total pull
		for _, row := range rows {
			total = pull{total.force + gradients.pulls[row].force, total.curve + gradients.pulls[row].curve}
		}
		expected := 0.0
		for feature := range d.Width {
			slices.SortFunc(rows, func(a, b int) int { return int(math.Copysign(1, getValue(a, feature)-getValue(b, feature))) })
			var left pull
			for i, row := range rows[:len(rows)-1] {
				left = pull{left.force + gradients.pulls[row].force, left.curve + gradients.pulls[row].curve}
				right := pull{total.force - left.force, total.curve - left.curve}
				if getValue(row, feature) < getValue(rows[i+1], feature) && min(left.curve, right.curve) >= 4.5*total.curve/float64(len(rows)) {
					expected = max(expected, left.force*left.force/left.curve+right.force*right.force/right.curve-total.force*total.force/total.curve)
				}
			}
		}
		near(t, "gain ratio", []float64{tree.Gain[node] / expected}, []float64{1}, 1e-4)
		isRight := func(row int) bool { return getValue(row, tree.Feature[node]) > tree.Threshold[node] }
		visit(tree.Left[node], slices.DeleteFunc(slices.Clone(rows), isRight))
		visit(tree.Right[node], slices.DeleteFunc(rows, func(row int) bool { return !isRight(row) }))
	}
	rows := make([]int, len(gradients.rows))
	for i := range rows {
		rows[i] = i
	}
	if visit(0, rows); len(tree.Leaf) != 12 {
		t.Errorf("got %d leaves, expected 12", len(tree.Leaf))
	}
}

func TestSparseModelsAreTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	d, files := generateSkewed(700, 40, 60), map[string]bool{}
	for _, coreCount := range []int{1, 2, 5} {
		runtime.GOMAXPROCS(coreCount)
		result := train(t, "lambdamart(trees=5)", d, nil)
		if expected := mean(must(nDCG10().Evaluate(d, must(result.Model.Predict(d))))); result.OnTraining != expected {
			t.Errorf("OnTraining is %v, and the predictions give %v", result.OnTraining, expected)
		}
		var file strings.Builder
		if err := result.Model.Write(&file); err != nil {
			t.Fatal(err)
		}
		files[file.String()] = true
	}
	if len(files) != 1 {
		t.Errorf("got %d different models", len(files))
	}
}

func TestPrunedSearchEqualsExhaustiveSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 300 {
		scale, bias, l2 := int64(1)<<random.IntN(21), random.Int64N(3), float64(round%3*random.IntN(1000))
		bins, total := make([]packed, 1+random.IntN(255)), packed(0)
		for i := range bins {
			bins[i] = packed((random.Int64N(2*scale+1)-scale+bias*scale)<<32 + 1 + random.Int64N(4*scale))
			total += bins[i]
		}
		minHessian := 1 + uint32(total)/uint32(3+random.IntN(100))
		var search splitSearch
		search.reset(total, minHessian, l2)
		expected := 0.0
		for column := range 30 {
			random.Shuffle(len(bins), func(i, j int) { bins[i], bins[j] = bins[j], bins[i] })
			search.scanColumn(column, column, bins)
			var left packed
			for _, p := range bins {
				left += p
				if right := total - left; min(uint32(left), uint32(right)) >= minHessian {
					expected = max(expected, left.force()*left.force()/(left.curve()+l2)+right.force()*right.force()/(right.curve()+l2))
				}
			}
			if math.Abs(search.best.worth-expected) > 1e-12*expected {
				t.Fatalf("round %d, column %d: got %v, expected %v", round, column, search.best.worth, expected)
			}
		}
	}
}

func TestRadixSortEqualsComparisonSort(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	var sorter floatSorter
	for range 40 {
		values := make([]float64, random.IntN(3000))
		for i := range values {
			v := random.NormFloat64()
			values[i] = [...]float64{v, 0, math.Round(v), 1e9 + v, -1e9 + v, v * 1e300, v * 1e-310}[random.IntN(7)]
		}
		expected := slices.Sorted(slices.Values(values))
		if sorter.sort(values); !slices.Equal(values, expected) {
			t.Fatalf("%d values are not sorted", len(values))
		}
	}
}
