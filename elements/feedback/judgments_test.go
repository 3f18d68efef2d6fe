package feedback_test

import (
	"maps"
	"testing"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/feedback"
	"github.com/xrel/xrel/elements/search"
)

func TestDepthGivesEachResultTheWeightOfItsJudgedText(t *testing.T) {
	collection := openCollection(t, `
<doc id="whole"><p>rye</p></doc>
<doc id="elements"><p>rye</p><p>rye</p></doc>
<doc id="passages"><p>rye</p><p>rye</p></doc>
<doc id="unjudged"><p>rye</p></doc>`)
	judgments := feedback.Judgments{Depth: 6, ItemsByTopic: map[string][]feedback.Item{"1": {
		{Document: "whole", Weight: 1},
		{Document: "elements", Path: "/doc[1]", Weight: 2},
		{Document: "elements", Path: "/doc[1]/p[2]", Weight: 3},
		{Document: "passages", Offset: 1, Length: 2, Weight: 4},
	}}}
	query := search.Query{TopicID: "1", Clauses: search.ParseClauses("rye", collection.Analyzer())}
	for _, test := range []struct {
		firstPass search.Options
		expected  map[string]float64
	}{
		{search.Options{Units: []string{"p"}}, map[string]float64{
			"whole/doc[1]/p[1]": 1, "elements/doc[1]/p[1]": 0, "elements/doc[1]/p[2]": 3, "passages/doc[1]/p[1]": 4, "passages/doc[1]/p[2]": 0, "unjudged/doc[1]/p[1]": 0,
		}},
		{search.Options{Task: search.WholeDocuments}, map[string]float64{"whole/doc[1]": 1, "elements/doc[1]": 3, "passages/doc[1]": 4, "unjudged/doc[1]": 0}},
	} {
		actual := map[string]float64{}
		for _, item := range must(judgments.SelectItems(t.Context(), collection, query, test.firstPass))(t) {
			actual[item.Document+string(item.Path)] = item.Weight
		}
		if !maps.Equal(actual, test.expected) {
			t.Errorf("weights = %v, expected %v", actual, test.expected)
		}
	}
}

func TestItemSetOverlaps(t *testing.T) {
	result := elements.Item{Document: "a", Path: "/doc[1]/sec[1]", Offset: 10, Length: 10}
	for judged, expected := range map[elements.Item]bool{
		{Document: "a"}:                              true,
		{Document: "dir/a.xml"}:                      true,
		{Document: "b"}:                              false,
		{Document: "a", Path: "/doc[1]"}:             true,
		{Document: "a", Path: "/doc[1]/sec[1]/p[3]"}: true,
		{Document: "a", Path: "/doc[1]/sec[10]"}:     false,
		{Document: "a", Offset: 19, Length: 5}:       true,
		{Document: "a", Offset: 20, Length: 5}:       false,
		{Document: "a", Offset: 0, Length: 10}:       false,
	} {
		if actual := feedback.NewItemSet([]feedback.Item{{Item: judged}}).Overlaps(result); actual != expected {
			t.Errorf("overlap with %s = %v, expected %v", judged, actual, expected)
		}
	}
}
