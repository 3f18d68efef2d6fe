package runs

import (
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"

	"github.com/xrel/xrel/elements"
)

func TestAppendLinesEqualsPrintf(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	generateID := func() string { return strings.Repeat("é", random.IntN(2)) + strings.Repeat("x", 1+random.IntN(45)) }
	for range 40 {
		topic, name, score := Topic{ID: generateID()}, generateID(), 30.0
		var withPaths, withOffsets string
		for rank := range random.IntN(60) {
			score -= float64(random.IntN(2)) * random.ExpFloat64() * 3
			r := Result{Item: elements.Item{Document: generateID(), Path: "/a[1]", Offset: random.IntN(1 << random.IntN(31)), Length: random.IntN(2000)}, Score: score}
			line := fmt.Sprintf("%s Q0 %s %d %g %s", topic.ID, r.Document, rank+1, score, name)
			topic.Results, withPaths, withOffsets = append(topic.Results, r), withPaths+line+" /a[1]\n", withOffsets+fmt.Sprintln(line, r.Offset, r.Length)
		}
		for format, expected := range map[Format]string{WithPaths: withPaths, WithOffsets: withOffsets} {
			if actual, err := NewWriter(io.Discard, format, name, "").AppendLines(nil, topic); err != nil || string(actual) != expected {
				t.Fatalf("got %s and the error %v, expected %s", actual, err, expected)
			}
		}
	}
}

func TestIsValidColumnFindsAllWhiteSpace(t *testing.T) {
	for _, r := range "\x00\t\n\r !~\x7f\u0085\u00a0é\u2003" {
		for before := range 20 {
			for after := range 20 {
				if id := strings.Repeat("a", before) + string(r) + strings.Repeat("b", after); isValidColumn(id) == unicode.IsSpace(r) {
					t.Fatalf("%q: got %v", id, isValidColumn(id))
				}
			}
		}
	}
}
