package learn

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements"
)

func TestCheckDisjointComparesRowsWithoutTopicIDs(t *testing.T) {
	training := read(t, "testdata/train.letor")
	if err := training.CheckDisjoint(read(t, "testdata/test.letor")); err != nil {
		t.Error(err)
	}
	if err := training.CheckDisjoint(read(t, "testdata/train.letor")); err == nil {
		t.Error("the training file was accepted for validation")
	}
}

func TestRankingIgnoresAFileOrderByLabel(t *testing.T) {
	const rowCount, relevantCount = 100, 10
	d := &Data{}
	for row := range rowCount {
		d.Add("1", elements.Item{Document: fmt.Sprint(row < relevantCount, row)}, float64(bit(row < relevantCount)), []float64{1})
	}
	relevantAtTop := 0
	for _, result := range d.Ranking(d.Topics[0], make([]float64, rowCount))[:relevantCount] {
		relevantAtTop += bit(strings.HasPrefix(result.Document, "true"))
	}
	// A random order has 1 on average.
	if relevantAtTop > 4 {
		t.Errorf("%d of the first %d tied rows are relevant", relevantAtTop, relevantCount)
	}
}
