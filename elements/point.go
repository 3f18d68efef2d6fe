package elements

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/xrel/xrel/internal/lazyregexp"
	"github.com/xrel/xrel/overlap"
)

// textNodes returns the runs of characters that lie directly in an element. With
// strip set, runs of white space do not count.
func (d *Document) textNodes(i int, strip bool) (nodes []overlap.Interval) {
	e := d.Elements[i]
	start, offset := e.Start, e.Offset
	add := func(end, endOffset int32) {
		if end > start && !(strip && strings.TrimSpace(d.Text[start:end]) == "") {
			nodes = append(nodes, overlap.Interval{Start: int(offset), End: int(endOffset)})
		}
	}
	for at := range d.Children(i) {
		child := d.Elements[at]
		add(child.Start, child.Offset)
		start, offset = child.End, child.Offset+child.Length
	}
	add(e.End, e.Offset+e.Length)
	return nodes
}

var textPoint = lazyregexp.New(`^(.*)/\s*text\(\)(?:\[(\d{1,9})\])?(?:\.(\d{1,9}))?$`)

// Resolve returns the characters that one of INEX's points stands for. A point is an
// element's path, a text node such as /a[1]/text()[2], or a place in one, as in
// /a[1]/text()[2].40. With strip set, text nodes of white space are not counted.
func (d *Document) Resolve(point string, strip bool) (overlap.Interval, error) {
	m := textPoint.FindStringSubmatch(point)
	if m == nil {
		m = []string{point, point, "", ""}
	}
	path, err := ParsePath(m[1])
	at, ok := d.Find(path)
	if err != nil {
		return overlap.Interval{}, err
	} else if ok && m[1] == point {
		return d.Elements[at].Span(), nil
	}
	number, _ := strconv.Atoi(m[2]) // the pattern admits only digits, or none for the first
	offset, _ := strconv.Atoi(m[3])
	if nodes := d.textNodes(at, strip); ok && max(number, 1) <= len(nodes) && offset <= nodes[max(number, 1)-1].Len() {
		node := nodes[max(number, 1)-1]
		if m[3] != "" {
			node = overlap.Interval{Start: node.Start + offset, End: node.Start + offset}
		}
		return node, nil
	}
	return overlap.Interval{}, fmt.Errorf("the document %s has no %s", d.ID, point)
}

// Point returns the point before the character at an offset or, for an end, after the
// one before it. Past the text it returns the root's path.
func (d *Document) Point(offset int, isEnd bool) string {
	character := overlap.Interval{Start: offset, End: offset + 1}
	if isEnd {
		character = overlap.Interval{Start: offset - 1, End: offset}
	}
	inner := 0
	for i := 1; i < int(d.Elements[inner].Next); i = int(d.Elements[i].Next) {
		for ; i < int(d.Elements[inner].Next) && d.Elements[i].Span().Contains(character); i++ {
			inner = i
		}
		if i == len(d.Elements) {
			break
		}
	}
	for n, node := range d.textNodes(inner, false) {
		if node.Contains(character) {
			return fmt.Sprintf("%s/text()[%d].%d", d.Path(inner), n+1, offset-node.Start)
		}
	}
	return string(d.Path(0))
}
