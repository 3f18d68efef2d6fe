package topics

import (
	"slices"
	"strings"

	"github.com/antchfx/xmlquery"

	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/internal/xmltree"
)

func detectXML(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), "<") }

// readXML reads <topic> and <inex_topic> elements, and <query> elements that have an id, as in
// NTCIR's WWW tasks.
func (r *reader) readXML(text string) (topics []Topic, err error) {
	doc, err := xmltree.Parse(r.name, text)
	if err != nil {
		return nil, err
	}
	for nodes := slices.Collect(xmltree.Children(doc)); len(nodes) > 0; nodes = nodes[1:] {
		n := nodes[0]
		if xmltree.Is(n, "topic") || xmltree.Is(n, "inextopic") || xmltree.Is(n, "query") && findElementID(n) != "" {
			topics = append(topics, parseTopicElement(n))
		} else {
			nodes = slices.AppendSeq(nodes, xmltree.Children(n))
		}
	}
	return topics, nil
}

func findElementID(n *xmlquery.Node) string {
	if id := xmltree.Attr(n, "topicid", "id", "number"); id != "" {
		return id
	}
	for child := range xmltree.Children(n) {
		if !slices.Contains(idNames, words.Key(child.Data)) {
			continue
		}
		if id := strings.TrimSpace(child.InnerText()); id != "" {
			return id
		}
	}
	return xmltree.Attr(n, "qid")
}

func parseTopicElement(n *xmlquery.Node) Topic {
	t := Topic{ID: findElementID(n), Line: n.LineNumber}
	t.isINEX = xmltree.Is(n, "inextopic") || strings.HasPrefix(words.Key(n.Parent.Data), "inex")
	isQuery, hasChildren := xmltree.Is(n, "query"), false
	for child := range xmltree.Children(n) {
		name := child.Data
		if hasChildren = true; isQuery && xmltree.Is(child, "content") {
			name = string(Title)
		}
		var parts []string
		for _, part := range xmlquery.Find(child, ".//text()") {
			parts = append(parts, part.Data)
		}
		t.set(name, strings.Join(parts, " "))
	}
	if isQuery && !hasChildren {
		t.set(string(Title), n.InnerText())
	}
	return t
}
