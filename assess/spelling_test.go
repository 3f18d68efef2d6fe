package assess

import (
	"fmt"
	"testing"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/xrel/xrel/internal/testenv"
	"github.com/xrel/xrel/scales"
)

// Each assessor lists an item at most once here, in any Unicode form.
func TestEquivalentIDsAreOneItemAndKeepTheirBytes(t *testing.T) {
	form := rapid.SampledFrom([]norm.Form{norm.NFC, norm.NFD})
	testenv.Check(t, func(t *rapid.T) {
		var builder Builder
		var records []Record
		expectedItems := map[string]bool{}
		for _, assessor := range []string{"a", "b", "c"} {
			for _, topic := range []string{"1", "th\u00e9"} {
				for _, document := range []string{"plain", "Caf\u00e9", "Z\u00fcrn"} {
					if len(records) > 0 && rapid.Bool().Draw(t, "isSkipped") {
						continue
					}
					record := Record{Topic: form.Draw(t, "topicForm").String(topic), Document: form.Draw(t, "documentForm").String(document), Assessor: assessor, Grade: "1"}
					if err := builder.Add(&record); err != nil {
						t.Fatal(err)
					}
					records, expectedItems[topic+" "+document] = append(records, record), true
				}
			}
		}
		set, err := builder.Build(Options{Scale: scales.Binary})
		if err != nil {
			t.Fatal(err)
		}
		itemCount := 0
		for topic := range set.Topics() {
			itemCount += len(set.Items(topic))
		}
		if itemCount != len(expectedItems) {
			t.Fatalf("%d items, expected %d", itemCount, len(expectedItems))
		}
		for row, record := range records {
			if actual := set.VerbatimJudgment(Row(row)); actual.Topic != record.Topic || actual.Item.Document != record.Document {
				t.Fatalf("row %d has %+q %+q, expected %+q %+q", row, actual.Topic, actual.Item.Document, record.Topic, record.Document)
			}
		}
	})
}

func ExampleSet_VerbatimJudgment() {
	// One assessor lists both spellings for one topic, so they are two documents.
	var builder Builder
	builder.Add(&Record{Topic: "1", Document: "Caf\u00e9", Assessor: "a", Grade: "1"})
	builder.Add(&Record{Topic: "1", Document: "Cafe\u0301", Assessor: "a", Grade: "0"})
	set, _ := builder.Build(Options{})
	fmt.Printf("%d items: %+q %+q\n", len(set.Items(0)), set.VerbatimJudgment(0).Item.Document, set.VerbatimJudgment(1).Item.Document)
	// Output: 2 items: "Caf\u00e9" "Cafe\u0301"
}
