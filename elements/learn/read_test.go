package learn

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/testenv"
)

func TestWrittenRowsReadBack(t *testing.T) {
	dir := t.TempDir()
	testenv.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(rapid.StringMatching(`[0-9]{1,3}`), rapid.StringMatching(`[a=# "\né\\]{1,6}`))
		distinct := rapid.SliceOfNDistinct(text, 1, 5, rapid.ID)
		want := &Data{Schema: Schema{distinct.Draw(t, "names"), rapid.String().Draw(t, "definitions")}}
		for _, topic := range distinct.Draw(t, "topics") {
			for range rapid.IntRange(1, 3).Draw(t, "rows") {
				item := rapid.SampledFrom([]elements.Item{{}, {Path: "/a[1]/b[2]"}, {Offset: 3, Length: 4}}).Draw(t, "item")
				item.Document = text.Draw(t, "document")
				values := rapid.SliceOfN(rapid.Float64(), len(want.Names), len(want.Names)).Draw(t, "values")
				want.Add(topic, item, rapid.Float64Range(0, 4).Draw(t, "label"), values)
			}
		}
		format := rapid.SampledFrom(Formats).Draw(t, "format")
		path := filepath.Join(dir, string(format))
		err := WriteFile(path, format, want.Schema, func(w *Writer) error {
			for _, topic := range want.Topics {
				for row := topic.Start; row < topic.End; row++ {
					w.Write(topic.ID, want.Items[row], want.Labels[row], want.Row(row))
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		got := must(Read(t.Context(), []string{path}, ReadOptions{}))
		got.Files = nil
		if diff := cmp.Diff(want, got, cmp.AllowUnexported(Data{})); diff != "" {
			t.Fatal(diff)
		}
		// SVM-rank needs rising numbers.
		var qids []int
		for _, m := range regexp.MustCompile(`(?m)^\S+ qid:(\S+)`).FindAllSubmatch(must(os.ReadFile(path)), -1) {
			qids = append(qids, must(strconv.Atoi(string(m[1]))))
		}
		if format == LETOR && (!slices.IsSorted(qids) || len(slices.Compact(qids)) != len(want.Topics)) {
			t.Fatalf("the qids are %v", qids)
		}
	})
}

// The file is read in several parts. Its features come late, its topics in turns,
// and its lines end in every way.
func TestSparseRowsInAnyOrder(t *testing.T) {
	const rows, width = 60_000, 31
	var file strings.Builder
	feature := func(row int) int { return (1 + row*width/rows) % width }
	for row := range rows {
		fmt.Fprintf(&file, "%d qid:%d %d:%d # d%d%s", row%3, row%7, feature(row), row, row, []string{"\n", "\r\n", "\r"}[row%3])
	}
	d := must(Read(t.Context(), []string{"-"}, ReadOptions{Stdin: strings.NewReader(file.String())}))
	if d.Len() != rows || d.Width != width || len(d.Topics) != 7 || d.Name(0) != "0" {
		t.Fatalf("%d rows of %d features on %v", d.Len(), d.Width, d.Topics)
	}
	for row, at := range d.FileOrder[:rows] {
		want, topic := make([]float64, width), d.Topics[row%7]
		want[feature(row)] = float64(row)
		if !slices.Equal(d.Row(at), want) || d.Labels[at] != float64(row%3) || d.Items[at].Document != fmt.Sprint("d", row) || at < topic.Start || at >= topic.End {
			t.Fatalf("row %d is %v %v %v", row, d.Labels[at], d.Row(at), d.Items[at])
		}
	}
}

func TestSparseRowsAreRefusedBeforeTheyFillMemory(t *testing.T) {
	rows := strings.Repeat("1 qid:1 10000:1\n", 100_000)
	if _, err := Read(t.Context(), []string{"-"}, ReadOptions{Stdin: strings.NewReader(rows)}); err == nil || !strings.Contains(err.Error(), "under 1 value in 100") {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("# xrel features 1\n# feature 1 = a\n# feature 2 = \"b c\"\n# definitions = \"x\\n\"\n2 qid:1 1:0.5 2:nan # docid = d path = /a topic = t\n0 qid:1 2:1 #topic = t\n")
	f.Add("1 qid:b 0:1 7:1e9 #x\r\n0 qid:a 3:-1\r\n0 qid:b 3:2\r\n")
	f.Add("1 1:1\n0 1:0\n")
	f.Fuzz(func(t *testing.T, file string) {
		d, err := Read(t.Context(), []string{"-"}, ReadOptions{Stdin: strings.NewReader(file), TopicsOptional: true})
		if err != nil {
			return
		} else if err := d.check(); err != nil {
			t.Fatal(err)
		} else if d.Width > 100 {
			return
		}
		for _, learner := range []string{"lambdamart(trees=2,minleaf=1)", "svm"} {
			if result, err := Train(must(ParseLearner(learner)), d, nil, must(ParseMeasure("nDCG@3"))); err == nil {
				if err := result.Model.Write(io.Discard); err != nil {
					t.Fatal(err)
				}
			}
		}
	})
}
