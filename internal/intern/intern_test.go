package intern

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/xrel/xrel/internal/testenv"
)

func TestTableEqualsAMap(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		var table Table
		want := map[string]int32{}
		for _, s := range rapid.SliceOfN(rapid.StringMatching(`a{0,14}[ \x00]?a{0,3}`), 0, 300).Draw(t, "strings") {
			_, known := want[s]
			if !known {
				want[s] = int32(len(want))
			}
			if id, isNew := table.ID(s); id != want[s] || isNew == known || table.At(id) != s {
				t.Fatalf("%q: got %d (%q), new %v; want %d", s, id, table.At(id), isNew, want[s])
			}
		}
	})
}
