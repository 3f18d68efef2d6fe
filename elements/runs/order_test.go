package runs_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements/runs"
)

// formatTopic returns the lines of a topic whose result with rank i is the document d<i>.
func formatTopic(topic string, resultCount int, getScore func(rank int) int) string {
	var text strings.Builder
	for rank := 1; rank <= resultCount; rank++ {
		fmt.Fprintf(&text, "%s Q0 d%d %d %d r\n", topic, rank, rank, getScore(rank))
	}
	return text.String()
}

func TestOrderCheck(t *testing.T) {
	ascending := func(rank int) int { return rank }
	descending := func(rank int) int { return -rank }
	constant := func(int) int { return 1 }
	reversed, tied := &runs.OrderError{Topic: "1"}, &runs.OrderError{Topic: "1", ConstantScores: true}
	for _, c := range []struct {
		name, content string
		ties          runs.Ties
		expected      *runs.OrderError
	}{
		{name: "distances", content: formatTopic("1", 2, ascending), expected: reversed},
		{name: "distances with ties", content: formatTopic("1", 6, func(rank int) int { return rank / 2 }), expected: reversed},
		{name: "lines sorted by score", content: "1 Q0 b 1 0.7 r\n1 Q0 a 0 0.1 r\n", expected: reversed},
		{name: "interleaved topics", content: "1 Q0 a 1 1 r\n2 Q0 a 1 1 r\n1 Q0 b 2 2 r\n2 Q0 b 2 2 r\n", expected: reversed},
		{name: "table", content: "qid,docno,rank,score\n1,a,1.0,0.1\n1,b,2.0,0.7\n", expected: reversed},
		{name: "XML", content: `<inex-submission><topic id="1"><result><file>a</file><rank>1</rank><rsv>1</rsv></result><result><file>b</file><rank>2</rank><rsv>2</rsv></result></topic></inex-submission>`, expected: reversed},
		{name: "one concordant pair", content: formatTopic("1", 30, func(rank int) int { return rank % 20 }), expected: reversed},
		{name: "one long reversed topic", content: formatTopic("0", 100, descending) + formatTopic("1", 10, ascending), expected: reversed},
		{name: "one short reversed topic", content: formatTopic("0", 100, descending) + formatTopic("1", 3, ascending)},
		{name: "reranked", content: formatTopic("1", 100, func(rank int) int { return rank * 37 % 101 })},
		{name: "constant ranks", content: "1 Q0 a 0 1 r\n1 Q0 b 0 2 r\n"},
		{name: "absent ranks", content: "qid,docno,score\n1,a,0.1\n1,b,0.7\n"},
		{name: "equal in single precision", content: "1 Q0 a 1 0.922262145 r\n1 Q0 b 2 0.922262146 r\n"},
		{name: "constant scores", content: formatTopic("1", 10, constant), expected: tied},
		{name: "constant scores with a rule", content: formatTopic("1", 10, constant), ties: runs.InFileOrder},
		{name: "a few ties", content: formatTopic("1", 3, constant)},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := runs.Read(t.Context(), "-", runs.Options{Stdin: strings.NewReader(c.content), Ties: c.ties})
			actual, _ := errors.AsType[*runs.OrderError](err)
			if (err == nil) != (c.expected == nil) || err != nil && (actual == nil || actual.Error() != c.expected.Error()) {
				t.Errorf("error = %v, expected %v", err, c.expected)
			}
			if _, err := runs.Read(t.Context(), "-", runs.Options{Stdin: strings.NewReader(c.content), Order: runs.ByScore}); err != nil {
				t.Errorf("ByScore: %v", err)
			}
		})
	}
}

func TestOrderByRank(t *testing.T) {
	for content, expected := range map[string][]string{
		"1 Q0 c 10 3 r\n1 Q0 a 0 1 r\n1 Q0 b 9 5 r\n": {"a", "b", "c"},
		"1 Q0 b 0 1 r\n1 Q0 a 0 2 r\n":                {"a", "b"},
		"qid,docno,score\n1,b,0.1\n1,a,0.7\n":         {"a", "b"},
	} {
		run, err := runs.Read(t.Context(), "-", runs.Options{Stdin: strings.NewReader(content), Order: runs.ByRank})
		if err != nil {
			t.Fatal(err)
		}
		run.Topics[0].Sort(runs.DefaultTies)
		var actual []string
		for _, result := range run.Topics[0].Results {
			actual = append(actual, result.Document)
		}
		if !slices.Equal(actual, expected) {
			t.Errorf("%q: order = %v, expected %v", content, actual, expected)
		}
	}
	_, err := runs.Read(t.Context(), "-", runs.Options{Stdin: strings.NewReader("qid,docno,rank,score\n1,a,1,0.1\n1,b,,0.7\n"), Order: runs.ByRank})
	if err == nil || !strings.Contains(err.Error(), ":3: the rank is not a number") {
		t.Errorf("error = %v, expected one for the empty rank on line 3", err)
	}
}

func TestTopicWithSomeScoresMissingNeedsOrderByRank(t *testing.T) {
	for _, content := range []string{
		"qid,docno,rank,score\n1,a,1,\n1,b,2,2.5\n",
		`<inex-submission><topic topic-id="1">
<result><file>a</file></result><result><file>b</file><rsv>2.5</rsv></result></topic></inex-submission>`,
	} {
		_, err := runs.Read(t.Context(), "-", runs.Options{Stdin: strings.NewReader(content)})
		if err == nil || !strings.HasPrefix(err.Error(), "stdin:2: the result has no score") {
			t.Errorf("error %v, expected a missing score on line 2", err)
		}
		run, err := runs.Read(t.Context(), "-", runs.Options{Stdin: strings.NewReader(content), Order: runs.ByRank})
		if err != nil {
			t.Fatal(err)
		}
		run.Topics[0].Sort(runs.DefaultTies)
		if first := run.Topics[0].Results[0].Document; first != "a" {
			t.Errorf("the first result is %s, expected a", first)
		}
	}
}
