package agree_test

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/agree"
	"github.com/xrel/xrel/internal/testenv"
	"github.com/xrel/xrel/scales"
)

type fataler interface{ Fatal(...any) }

// study puts every topicSize rows in one topic, and calls the columns 0, 1 and so on.
func (r ratings) study(t fataler, scale *scales.Scale, topicSize int, opts agree.Options) *agree.Study {
	var b assess.Builder
	for item, row := range r {
		for who, g := range row {
			record := assess.Record{Topic: fmt.Sprint(item / topicSize), Document: fmt.Sprint(item), Assessor: fmt.Sprint(who), Grade: scale.Label(scales.Grade(g))}
			if err := b.Add(&record); err != nil {
				t.Fatal(err)
			}
		}
	}
	set, err := b.Build(assess.Options{Scale: scale})
	if err != nil {
		t.Fatal(err)
	}
	study, err := agree.New(set, opts)
	if err != nil {
		t.Fatal(err)
	}
	return study
}

var zeroToThree, _ = scales.Range(0, 3)

func drawRatings(t *rapid.T) (ratings, *scales.Scale) {
	scale, _ := scales.Parse(rapid.SampledFrom([]string{"0-3", "es", "five", "0,2,3,9"}).Draw(t, "scale"))
	people := rapid.IntRange(2, 5).Draw(t, "people")
	return rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(-1, scale.Len()-1), people, people), 1, 12).Draw(t, "ratings"), scale
}

func expect(t *rapid.T, what string, got agree.Estimate, want float64) {
	t.Helper()
	if got.IsDefined() == math.IsNaN(want) || got.IsDefined() && math.Abs(got.Value-want) > 1e-9 || !got.IsDefined() && got.Note == "" {
		t.Fatalf("%s: got %+v, want %v", what, got, want)
	}
	if got.HasBounds() && !(got.Low <= got.Value && got.Value <= got.High && got.Low < got.High && got.SE > 0) {
		t.Fatalf("%s: the interval is wrong: %+v", what, got)
	}
}

func TestCoefficientsEqualTheTextbook(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		r, scale := drawRatings(t)
		const topicSize = 5
		scopes := map[string]ratings{assess.All: r}
		for topic, rows := range slices.Collect(slices.Chunk(r, topicSize)) {
			scopes[fmt.Sprint(topic)] = rows
		}
		includeUnpaired := rapid.Bool().Draw(t, "includeUnpaired")
		study := r.study(t, scale, topicSize, agree.Options{Reference: "1", IncludeUnpaired: includeUnpaired})
		for _, c := range study.Coefficients(true) {
			items := slices.DeleteFunc(slices.Clone(scopes[c.Topic]), func(row []int) bool { return !includeUnpaired && len(given(row)) < 2 })
			expect(t, c.Topic+" "+string(c.Name), c.Estimate, items.textbook(c.Name, scale))
		}
		everyone := []int{0, 1, 2, 3, 4}[:len(r[0])]
		for _, c := range study.AgainstReference(true) {
			expect(t, "reference "+c.Topic+" "+string(c.Name), c.Estimate, scopes[c.Topic].against(1, everyone...).textbook(c.Name, scale))
		}
		for _, s := range study.Standings() {
			expect(t, "standing of "+s.Name, s.Kappa, r.against(int(s.Name[0]-'0'), everyone...).textbook(agree.Kappa, scale))
		}
	})
}

func TestPairsEqualTheTextbook(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		r, scale := drawRatings(t)
		sharing := 0
		for a := range r[0] {
			for b := range a {
				sharing += min(1, len(r.against(a, b)))
			}
		}
		for p := range r.study(t, scale, 4, agree.Options{}).Pairs() {
			sharing--
			both, c := r.against(int(p.A.Name[0]-'0'), int(p.B.Name[0]-'0')), p.Coefficients()
			expect(t, "raw", c.Raw, both.textbook(agree.Raw, scale))
			expect(t, "kappa", c.Kappa, both.textbook(agree.Kappa, scale))
			expect(t, "alpha", c.Alpha, both.textbook(agree.OwnAlpha(scale), scale))
			if scale != scales.Five {
				expect(t, "linear", c.Linear, both.textbook(agree.KappaLinear, scale))
				expect(t, "quadratic", c.Quadratic, both.textbook(agree.KappaQuadratic, scale))
			}
			for i, cut := range p.Cuts() {
				expect(t, "cut "+cut.Name, cut.Kappa, both.mapped(scale.Cuts()[i]).textbook(agree.Kappa, scales.Binary))
			}
			counted := 0
			for _, cell := range p.Confusion() {
				counted += cell.Count
			}
			if p.Items != len(both) || counted != len(both) {
				t.Fatalf("got %d items and %d in the confusion, want %d", p.Items, counted, len(both))
			}
		}
		if sharing != 0 {
			t.Fatalf("%d pairs are missing", sharing)
		}
	})
}

func (r ratings) mapped(m scales.Mapping) (images ratings) {
	for _, row := range r {
		row = slices.Clone(row)
		for i, g := range row {
			image, _ := m.Map(scales.Grade(g))
			row[i] = int(image)
		}
		images = append(images, row)
	}
	return images
}

func TestScalesEqualMappedData(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		r, scale := drawRatings(t)
		views := agree.Views(scale)
		c, err := r.study(t, scale, 4, agree.Options{Bootstrap: 100}).CompareScales(views)
		if err != nil {
			t.Fatal(err)
		}
		want := map[string]float64{}
		for i, view := range c.Views {
			want[view.Name] = r.mapped(views[i]).alpha(differ)
			expect(t, view.Name, view.Coefficient, want[view.Name])
		}
		for _, d := range c.Differences {
			expect(t, d.A+" less "+d.B, d.Estimate, want[d.A]-want[d.B])
		}
	})
}

func TestDisputesAreTheWorst(t *testing.T) {
	r := ratings{{0, 0, 0}, {0, 3, -1}, {1, 2, 2}, {0, 3, 3}, {3, -1, -1}, {0, 1, 2}}
	var got []string
	for _, d := range r.study(t, zeroToThree, 10, agree.Options{}).Disputes(3) {
		got = append(got, fmt.Sprintf("%s %.3f", d.Item.Document, d.Disagreement))
	}
	// Mean distances between two grades, over the span of 3: 3/3, 2/3 and (4/3)/3.
	if diff := cmp.Diff([]string{"1 1.000", "3 0.667", "5 0.444"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestResamplesDoNotDependOnTheCores(t *testing.T) {
	r := simulate(1, 60, 1, 0)
	run := func(cores int) []agree.Coefficient {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		return r.study(t, zeroToThree, 20, agree.Options{Bootstrap: 200, Seed: new(uint64(7))}).Coefficients(true)
	}
	if diff := cmp.Diff(run(1), run(5), cmp.AllowUnexported(agree.Estimate{}), cmpopts.EquateNaNs()); diff != "" {
		t.Error(diff)
	}
}
