package elements_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/testenv"
)

// These are the five paths of slide 11 of Pehcevski, Thom and Vercoustre (2005).
func ExampleOverlap() {
	var items []elements.Item
	for _, text := range []string{
		"/article[1]/bdy[1]/sec[1]",
		"/article[1]/bdy[1]/sec[1]/ss1[1]",
		"/article[1] /bdy[1]/sec[1]/ss1[1]/ss2[1]",
		"/article[1]/bdy[1]/sec[2]/ss1[1]",
		"/article/bdy/sec[2]",
	} {
		path, _ := elements.ParsePath(text)
		items = append(items, elements.Item{Document: "d", Path: path})
	}
	fmt.Println(elements.Overlap(items).Share())
	// Output: 0.6 true
}

func TestParsePath(t *testing.T) {
	const sec2 = "/article[1]/bdy[1]/sec[2]"
	for text, want := range map[string]elements.Path{
		sec2: sec2, "/article/bdy/sec[2]": sec2, "/article[1] /bdy[1]/sec[2]": sec2, "article/bdy/sec[ 02 ]/": sec2,
		"/": "", "/a/mml:math/@id": "/a[1]/mml:math[1]/@id[1]",
	} {
		if got, err := elements.ParsePath(text); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
	for _, text := range []string{"//sec[2]", "/a[0]", "/a[-1]", "/a[1", "/a[x]", "/a[1]b", "/1a", "/@id/a", "/a b", strings.Repeat("/a", elements.MaxDepth+1)} {
		if got, err := elements.ParsePath(text); err == nil {
			t.Errorf("%.20q was read as %.20q", text, got)
		}
	}
}

func TestOverlapEqualsAllPairs(t *testing.T) {
	type drawn struct {
		item  elements.Item
		steps []string
	}
	draw := rapid.Custom(func(t *rapid.T) drawn {
		steps := rapid.SliceOfN(rapid.SampledFrom([]string{"/sec[1]", "/sec[10]", "/s[1]", "/sec-x[1]"}), 0, 3).Draw(t, "steps")
		return drawn{elements.Item{Document: rapid.SampledFrom([]string{"a", "b"}).Draw(t, "document"), Path: elements.Path(strings.Join(steps, ""))}, steps}
	})
	testenv.Check(t, func(t *rapid.T) {
		all := rapid.SliceOfDistinct(draw, func(d drawn) elements.Item { return d.item }).Draw(t, "items")
		var items []elements.Item
		want := 0
		for _, inner := range all {
			items = append(items, inner.item)
			if slices.ContainsFunc(all, func(outer drawn) bool {
				n := len(outer.steps)
				return outer.item.Document == inner.item.Document && n < len(inner.steps) && slices.Equal(outer.steps, inner.steps[:n])
			}) {
				want++
			}
		}
		if got := elements.Overlap(items); got.Contained != want || got.Elements != len(items) {
			t.Fatalf("got %v, want %d of %d", got, want, len(items))
		}
	})
}

func TestOverlapOfPassages(t *testing.T) {
	items := []elements.Item{{Document: "d", Offset: 0, Length: 50}, {Document: "d", Offset: 1, Length: 2}, {Document: "d", Offset: 40, Length: 20}, {Document: "d", Path: "/a[1]"}}
	if got := elements.Overlap(items).Contained; got != 1 {
		t.Errorf("got %d contained, want 1", got)
	}
	if got := elements.Overlap(append(items, elements.Item{Document: "d"})).Contained; got != 4 {
		t.Errorf("with the whole document: got %d contained, want 4", got)
	}
}

func FuzzParsePath(f *testing.F) {
	f.Add("/article[1] /bdy/sec[02]/@id")
	f.Fuzz(func(t *testing.T, text string) {
		path, err := elements.ParsePath(text)
		if err != nil {
			return
		}
		if again, err := elements.ParsePath(string(path)); again != path || !path.Parent().Contains(path) {
			t.Errorf("%q gave %q, then %q, %v", text, path, again, err)
		}
	})
}
