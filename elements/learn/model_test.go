package learn

import (
	"bytes"
	"errors"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements"
)

func read(t testing.TB, paths ...string) *Data {
	t.Helper()
	d, err := Read(t.Context(), paths, ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// must is for the steps of a test that are not its point.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func numbersIn(path string) (numbers []float64) {
	for word := range strings.FieldsSeq(string(must(os.ReadFile(path)))) {
		numbers = append(numbers, must(strconv.ParseFloat(word, 64)))
	}
	return numbers
}

func near(t interface{ Fatalf(string, ...any) }, what string, got, want []float64, tolerance float64) {
	if len(got) != len(want) {
		t.Fatalf("%s: %d values, want %d", what, len(got), len(want))
	}
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= tolerance) {
			t.Fatalf("%s: value %d is %v, want %v", what, i, got[i], want[i])
		}
	}
}

// testdata/make.py has LightGBM make these models and their scores.
func TestLightGBMModelsGiveItsScores(t *testing.T) {
	d := read(t, "testdata/test.letor")
	for _, name := range []string{"array", "file", "categories", "zeros", "binary", "forest", "stump"} {
		m := must(ReadModel(t.Context(), "testdata/"+name+".txt", nil))
		if name == "file" {
			m.TrainingInput = FileInput
		}
		near(t, name, must(m.Predict(d)), numbersIn("testdata/"+name+".scores"), 1e-9)
	}
}

func TestBindFindsFeaturesByName(t *testing.T) {
	d, m := read(t, "testdata/test.letor"), must(ReadModel(t.Context(), "testdata/categories.txt", nil))
	var values []float64
	for row := range slices.Chunk(d.Values, 4) {
		values = append(values, row[3], 7, row[2], row[0], row[1])
	}
	scores := make([]float64, d.Len())
	must(m.Bind([]string{"tag", "other", "c c", "a", "b"})).Score(values, scores)
	near(t, "scores", scores, numbersIn("testdata/categories.scores"), 1e-9)

	for model, names := range map[string]string{"categories": "a b c tag", "array": "a b c", "file": "a b c d e"} {
		if _, err := must(ReadModel(t.Context(), "testdata/"+model+".txt", nil)).Bind(strings.Fields(names)); !errors.Is(err, ErrMisfit) {
			t.Errorf("%s on %s: %v", model, names, err)
		}
	}
}

// walk scores a row the plain way.
func walk(m *Model, row []float64) (sum float64) {
	for _, t := range m.Trees {
		node := 0
		for node >= 0 {
			if present(row[t.Feature[node]]) <= t.Threshold[node] {
				node = t.Left[node]
			} else {
				node = t.Right[node]
			}
		}
		sum += t.Leaf[^node]
	}
	return sum
}

func TestSavedTreesScoreAsAWalkDoes(t *testing.T) {
	d := generated(1, 70, 40, 11)
	m := train(t, "lambdamart(trees=12)", d, nil).Model
	var file bytes.Buffer
	if err := m.Write(&file); err != nil {
		t.Fatal(err)
	}
	// Rows that lie on a threshold, or lack the value.
	for i, tree := range m.Trees {
		d.Row(i)[tree.Feature[0]], d.Row(i + 100)[tree.Feature[0]] = tree.Threshold[0], math.NaN()
	}
	var want []float64
	for row := range d.Len() {
		want = append(want, walk(m, d.Row(row)))
	}
	near(t, "scores", must(must(ReadModel(t.Context(), "-", &file)).Predict(d)), want, 0)
}

func FuzzReadModel(f *testing.F) {
	for _, name := range []string{"categories", "zeros", "stump"} {
		f.Add(must(os.ReadFile("testdata/" + name + ".txt")))
	}
	f.Add([]byte(`{"format":"xrel model","version":1,"features":2,"weights":[1,2]}`))
	f.Add([]byte(`{"format":"xrel model","version":1,"features":2,"trees":[{"feature":[0,1],"threshold":[0,1],"left":[1,-1],"right":[-2,-3],"gain":[1,1],"leaf":[1,2,3]}]}`))
	f.Fuzz(func(t *testing.T, file []byte) {
		m, err := ReadModel(t.Context(), "-", bytes.NewReader(file))
		if err != nil {
			return
		}
		d := &Data{fromZero: true}
		for _, v := range []float64{-1, 0, 40, 1e300, math.NaN()} {
			d.Add("1", elements.Item{}, 0, slices.Repeat([]float64{v}, m.Width))
		}
		if _, err := m.Predict(d); err != nil {
			t.Fatal(err)
		}
	})
}
