package search_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/search"
)

func TestTextsScoreAsAnIndexOfThemDoes(t *testing.T) {
	random, vocabulary := rand.New(rand.NewPCG(5, 6)), strings.Fields("tower towers gate of the mill river stone Stone arch")
	texts, markup := make([]string, 60), "<all>"
	for i := range texts {
		for texts[i] = "wall"; random.IntN(9) > 0; {
			texts[i] += " " + vocabulary[random.IntN(len(vocabulary))]
		}
		markup += fmt.Sprintf(`<d id="%d">%s</d>`, i, texts[i])
	}
	dir, collection := t.TempDir(), docs.Collection{Paths: []string{"-"}, Record: "d", Stdin: strings.NewReader(markup + "</all>")}
	if _, err := index.Build(t.Context(), dir, collection, index.BuildOptions{Settings: index.DefaultSettings()}); err != nil {
		t.Fatal(err)
	}
	ix, err := index.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer ix.Close()
	inMemory := search.NewTexts(texts, ix.Analyzer)
	for _, name := range search.Models() {
		model, _ := search.ParseModel(name)
		for _, query := range []string{"tower", "stone stone arch moat", `"stone gate" river`, `"gate of mill" arch`, "+mill river -arch"} {
			want, _, err := search.New(ix).Rank(search.Request{Query: query, Model: model, Task: search.WholeDocuments, K: len(texts)})
			got, textsErr := inMemory.Score(search.ParseClauses(query, ix.Analyzer), model)
			if err != nil || textsErr != nil || len(got) != len(want) || len(want) == 0 {
				t.Fatalf("%s, %s: %d texts (%v), and %d documents (%v)", name, query, len(got), textsErr, len(want), err)
			}
			scores := map[int32]float64{}
			for _, s := range got {
				scores[s.Unit] = s.Score
			}
			for _, s := range want {
				if !(math.Abs(scores[s.Unit]-s.Score) < 1e-9) {
					t.Errorf("%s, %s: text %d scores %v, and its document %v", name, query, s.Unit, scores[s.Unit], s.Score)
				}
			}
		}
	}
}
