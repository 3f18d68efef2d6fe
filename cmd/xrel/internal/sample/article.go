package sample

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/scales"
)

// element is a part of a made-up article, with the grade that the assessor gives it.
type element struct {
	tag, text string
	children  []*element
	path      elements.Path
	grade     scales.Point
}

// newArticle makes the n'th article near a topic. Later ones stray further from it.
func newArticle(random *rand.Rand, t topic, n int) *element {
	focus := 0.85 - 0.14*float64(n)
	body := &element{tag: "bdy"}
	for range 3 + random.IntN(3) {
		onTopic := random.Float64() < focus
		section := &element{tag: "sec", children: []*element{{tag: "st", text: pick(random, asides.headings)}}}
		if onTopic {
			section.children[0].text, section.children[0].grade = pick(random, t.headings), scales.Point{E: 1, S: 3}
		}
		for range 2 + random.IntN(2) {
			section.children = append(section.children, newParagraph(random, t, onTopic && random.Float64() < 0.75))
		}
		body.children = append(body.children, section)
	}
	title := &element{tag: "atl", text: t.articleTitles[n]}
	root := &element{tag: "article", children: []*element{title, body}}
	root.finish("", 1)
	return root
}

func newParagraph(random *rand.Rand, t topic, onTopic bool) *element {
	const length = 3
	p, relevant := &element{tag: "p"}, 0
	if onTopic {
		relevant = 1 + random.IntN(length)
		p.grade = scales.Point{E: 1 + relevant/length, S: min(3, relevant+random.IntN(2))}
	}
	var sentences []string
	for i, at := range random.Perm(len(t.sentences))[:length] {
		if i < relevant {
			sentences = append(sentences, t.sentences[at])
		} else {
			sentences = append(sentences, asides.sentences[at])
		}
	}
	p.text = strings.Join(sentences, " ")
	return p
}

func pick(random *rand.Rand, texts []string) string { return texts[random.IntN(len(texts))] }

// finish gives the element and its descendants their paths, and grades each parent
// from its children within the rules.
func (e *element) finish(parent elements.Path, position int) {
	e.path = parent.Child(e.tag, position)
	if len(e.children) == 0 {
		return
	}
	seen := map[string]int{}
	var maxE, sumE, sumS int
	for _, child := range e.children {
		seen[child.tag]++
		child.finish(e.path, seen[child.tag])
		maxE, sumE, sumS = max(maxE, child.grade.E), sumE+child.grade.E, sumS+child.grade.S
	}
	if n := len(e.children); sumE > 0 {
		e.grade = scales.Point{E: max(maxE, min(3, sumE*2/3)), S: (sumS + n - 1) / n}
	}
}

func (e *element) flatten() []*element {
	all := []*element{e}
	for _, child := range e.children {
		all = append(all, child.flatten()...)
	}
	return all
}

func (e *element) xml() []byte {
	b := bytes.NewBufferString(fmt.Sprintf("<!-- %s -->\n", Disclaimer))
	e.write(b, "")
	return b.Bytes()
}

func (e *element) write(b *bytes.Buffer, indent string) {
	if len(e.children) == 0 {
		fmt.Fprintf(b, "%s<%s>%s</%[2]s>\n", indent, e.tag, e.text)
		return
	}
	fmt.Fprintf(b, "%s<%s>\n", indent, e.tag)
	for _, child := range e.children {
		child.write(b, indent+"  ")
	}
	fmt.Fprintf(b, "%s</%s>\n", indent, e.tag)
}
