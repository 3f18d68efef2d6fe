package runs

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/xrel/xrel/internal/testenv"
)

// drawMostly returns usual or, once in about oneIn draws, one of rare.
func drawMostly(t *rapid.T, oneIn int, usual string, rare ...string) string {
	// The middle of the range is not one of the values that rapid favours.
	if rapid.IntRange(0, oneIn).Draw(t, "isRare") != oneIn/2 {
		return usual
	}
	return rapid.SampledFrom(rare).Draw(t, "rare")
}

func drawRunLine(t *rapid.T, topic string, rank int) string {
	separator := drawMostly(t, 8, " ", "\t", "  ", "\v", "\u00a0 ")
	score := rapid.StringMatching(`-?[0-9]{1,3}(\.[0-9]{0,18})?`).Draw(t, "score")
	return drawMostly(t, 8, "", "\n", "# note\n", " ") + topic + " Q0 " +
		drawMostly(t, 8, fmt.Sprint("d", rank), "é", "d\u00a0", "a-document-with-a-long-id", strings.Repeat("d", 150), strings.Repeat("d", 300), "#1") + separator +
		drawMostly(t, 8, fmt.Sprint(rank), "1.5", "-", "007", "12345678901234567890") + separator +
		drawMostly(t, 60, drawMostly(t, 8, score, "1e-3", "+2", "1,5", "-inf", ".5"), "x", "nan", "", "1.2.3", "\xff") + " " +
		drawMostly(t, 8, "name", "a-name-of-over-sixteen-bytes", "name # note", "name /a[1]", "name 3 4") +
		drawMostly(t, 8, "\n", "\r\n")
}

func TestTemplateEqualsSplitting(t *testing.T) {
	matchCount := 0
	testenv.Check(t, func(t *rapid.T) {
		topic := rapid.SampledFrom([]string{"1", "a-topic-with-a-long-id"}).Draw(t, "topic")
		first, second := drawRunLine(t, topic, 1), drawRunLine(t, drawMostly(t, 8, topic, topic+"0"), 2)
		first, second = getLine(first, 0), getLine(second, 0)
		var actual, expected lineParser
		for _, p := range []*lineParser{&actual, &expected} {
			if !p.split(first) || p.add(first, 1) != nil {
				return
			}
		}
		count, next := actual.addByTemplate(second+strings.Repeat("1 ", 200), 0, 2, 1)
		if count == 0 {
			return
		}
		matchCount++
		if !expected.split(second) || expected.add(second, 2) != nil || next != len(second) ||
			fmt.Sprint(actual.topic.ID, actual.name, actual.columns) != fmt.Sprint(expected.topic.ID, expected.name, expected.columns) ||
			!slices.Equal(actual.topic.Results, expected.topic.Results) {
			t.Fatalf("got %+v, expected %+v", actual, expected)
		}
	})
	if matchCount == 0 {
		t.Error("no line fitted its template")
	}
}

func TestChunksAndCoresChangeNothing(t *testing.T) {
	defer func(size, coreCount int) { chunkSize = size; runtime.GOMAXPROCS(coreCount) }(chunkSize, runtime.GOMAXPROCS(0))
	ctx, path := t.Context(), filepath.Join(t.TempDir(), "run")
	testenv.Check(t, func(t *rapid.T) {
		content := []byte(drawMostly(t, 4, "", "\ufeff") + "0 Q0 d 1 1 name\n")
		for topic := range rapid.IntRange(1, 6).Draw(t, "topicCount") {
			for rank := range rapid.IntRange(1, 6).Draw(t, "resultCount") {
				content = append(content, drawRunLine(t, drawMostly(t, 20, fmt.Sprint(topic), "0", "3"), rank)...)
			}
		}
		if rapid.Bool().Draw(t, "isCompressed") {
			var compressed bytes.Buffer
			writer, _ := gzip.NewWriterLevel(&compressed, gzip.NoCompression)
			writer.Write(content)
			writer.Close()
			content = compressed.Bytes()
		}
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		source := rapid.SampledFrom([]string{path, "-"}).Draw(t, "source")
		read := func(size, coreCount int) (*Run, string) {
			chunkSize = size
			runtime.GOMAXPROCS(coreCount)
			run, err := Read(ctx, source, Options{Stdin: bytes.NewReader(content)})
			return run, fmt.Sprint(err)
		}
		expected, expectedErr := read(1<<16, 1)
		actual, err := read(rapid.IntRange(1, 80).Draw(t, "chunkSize"), rapid.IntRange(1, 4).Draw(t, "coreCount"))
		if err != expectedErr || !reflect.DeepEqual(actual, expected) {
			t.Fatalf("got %v, %s; expected %v, %s", actual, err, expected, expectedErr)
		}
	})
}

func TestSortByKeyEqualsStableSort(t *testing.T) {
	type item struct {
		key        float64
		tie, index int
	}
	distributions := []*rapid.Generator[float64]{
		rapid.Float64(),
		rapid.Float64Range(-3, 3),
		rapid.SampledFrom([]float64{0, 1, 2, 1e9}),
		rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), math.Inf(-1), 0, 5e-324, math.MaxFloat64, -math.MaxFloat64}),
	}
	testenv.Check(t, func(t *rapid.T) {
		keys := rapid.SampledFrom(distributions).Draw(t, "distribution")
		actual := make([]item, rapid.IntRange(0, 300).Draw(t, "count"))
		for i := range actual {
			actual[i] = item{keys.Draw(t, "key"), i % 3, i}
		}
		expected := slices.Clone(actual)
		slices.SortStableFunc(expected, func(a, b item) int { return cmp.Or(cmp.Compare(a.key, b.key), a.tie-b.tie) })
		sortByKey(actual, func(it *item) float64 { return it.key }, func(a, b *item) int { return a.tie - b.tie })
		if !slices.EqualFunc(actual, expected, func(a, b item) bool { return a.index == b.index }) {
			t.Fatalf("got %v, expected %v", actual, expected)
		}
	})
}
