package feedback_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/search"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func getBuildOptions() index.BuildOptions {
	settings := index.DefaultSettings()
	settings.UnitTags, settings.Layout.Skip = []string{"doc", "sec", "p"}, []string{"note"}
	settings.Layout.Block, settings.Layout.Inline = []string{"sec", "p", "title"}, []string{"b"}
	return index.BuildOptions{Settings: settings}
}

func getSource(markup string) docs.Collection {
	return docs.Collection{Paths: []string{"-"}, Record: "doc", Stdin: strings.NewReader("<all>" + markup + "</all>")}
}

func openCollection(t *testing.T, markup string) search.Collection {
	directory := t.TempDir()
	must(index.Build(t.Context(), directory, getSource(markup), getBuildOptions()))(t)
	ix := must(index.Open(directory))(t)
	t.Cleanup(func() { ix.Close() })
	return search.New(ix)
}

// token is an indexed word of a generated collection, at an offset in code points.
type token struct {
	document, term string
	offset         int
}

// unit is a generated element with its range of tokens and of code points.
type unit struct {
	elements.Item
	start, end int
}

// corpus is a generated collection that records its own terms, without the parser or the analyzer.
type corpus struct {
	markup strings.Builder
	tokens []token
	units  []unit

	random   *rand.Rand
	document string
	offset   int
	// extraChildCount is added to the children of the first document.
	extraChildCount int
}

func generateCorpus(random *rand.Rand, documentCount, extraChildCount int) *corpus {
	c := &corpus{random: random, extraChildCount: extraChildCount}
	for number := range documentCount {
		c.document, c.offset = fmt.Sprint("d", number), 0
		c.writeElement("doc", fmt.Sprintf(` id="%s"`, c.document), "/doc[1]")
	}
	return c
}

// drawTerm follows Zipf's law. Terms that end in a digit are not stemmed.
func (c *corpus) drawTerm() string { return fmt.Sprint("w", int(math.Exp(5.5*c.random.Float64()))) }

func (c *corpus) writeText(markup, text string) {
	c.markup.WriteString(markup)
	c.offset += len([]rune(text))
}

func (c *corpus) writeWords(count int) {
	for range count {
		term := c.drawTerm()
		text, markup := term+" ", term+" "
		switch c.random.IntN(30) {
		case 0, 1, 2:
			c.writeText("the ", "the ")
		case 3:
			note := "unindexed1"
			if c.document == "d0" {
				note = strings.Repeat("unindexé1 ", 400)
			}
			c.writeText("<note>"+note+"</note>", note)
		case 4:
			markup = "W<b>" + term[1:] + "</b> "
		case 5:
			term = []string{"7", "é1", "abcdefghijklmnopqrstu1", "水"}[c.random.IntN(4)]
			text, markup = term+" ", term+" "
		}
		c.tokens = append(c.tokens, token{c.document, term, c.offset})
		c.writeText(markup, text)
	}
}

func (c *corpus) writeElement(tag, attributes string, path elements.Path) {
	start, offset := len(c.tokens), c.offset
	c.markup.WriteString("<" + tag + attributes + ">")
	if tag == "sec" {
		c.markup.WriteString("<title>")
		c.writeWords(2)
		c.markup.WriteString("</title>")
	}
	c.writeWords(1 + c.random.IntN(12))
	countByTag := map[string]int{}
	childCount := c.random.IntN(4) + c.extraChildCount
	c.extraChildCount = 0
	for child := childCount; child > 0 && tag != "p"; child-- {
		childTag := "p"
		if path.Depth() < 4 && c.random.IntN(2) == 0 {
			childTag = "sec"
		}
		countByTag[childTag]++
		c.writeElement(childTag, "", path.Child(childTag, countByTag[childTag]))
		c.writeWords(c.random.IntN(2))
	}
	c.markup.WriteString("</" + tag + ">")
	c.units = append(c.units, unit{elements.Item{Document: c.document, Path: path, Offset: offset, Length: c.offset - offset}, start, len(c.tokens)})
}

func (c *corpus) drawQuery() string {
	operators := []string{"", "", "+" + c.drawTerm(), "-" + c.drawTerm(), `"w1 w2"`, "w3 w3", "absent1"}
	return c.drawTerm() + " " + c.drawTerm() + " " + operators[c.random.IntN(len(operators))]
}

func (c *corpus) drawSpec() string {
	counts := fmt.Sprintf("docs=%d,terms=%d", 1+c.random.IntN(12), 1+c.random.IntN(12))
	if c.random.IntN(2) == 0 {
		return fmt.Sprintf("bo1(%s,beta=%g)", counts, 0.4*float64(c.random.IntN(2)))
	}
	return fmt.Sprintf("rm3(%s,weight=%g,maxdf=%g)", counts, float64(c.random.IntN(5))/4, []float64{0.1, 0.3, 1}[c.random.IntN(3)])
}
