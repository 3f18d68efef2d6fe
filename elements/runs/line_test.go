package runs

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/testenv"
)

func TestShortDecimalsEqualStrconv(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`-?[0-9]{0,9}\.?[0-9.]{0,9}`).Draw(t, "score")
		got, err := parseScore(text)
		if want, wantErr := strconv.ParseFloat(text, 64); got != want || (err == nil) != (wantErr == nil) {
			t.Fatalf("got %v, %v; want %v, %v", got, err, want, wantErr)
		}
	})
}

func TestLinesSplitAsInStrings(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		line := rapid.StringOfN(rapid.RuneFrom([]rune("a!~é \t\r  aaa")), 0, 70, -1).Draw(t, "line")
		if got := sheet.Fields(nil, line); !slices.Equal(got, strings.Fields(line)) {
			t.Fatalf("got %q", got)
		}
	})
}
