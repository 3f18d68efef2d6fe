package docs_test

import (
	"encoding/xml"
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/antchfx/xmlquery"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/internal/testenv"
)

func drawXML(t *rapid.T, depth int) string {
	tag := rapid.SampledFrom([]string{"a", "b", "sec", "é"}).Draw(t, "tag")
	markup := "<" + tag + rapid.SampledFrom([]string{"", " ", ` id="x>y"`, " n = '1'\n m=\"&amp;\""}).Draw(t, "attributes")
	parts := rapid.IntRange(-1, 4).Draw(t, "parts")
	if parts < 0 {
		return markup + "/>"
	}
	markup += ">"
	for range parts {
		if depth < 4 && rapid.Bool().Draw(t, "child") {
			markup += drawXML(t, depth+1)
		} else {
			markup += rapid.SampledFrom([]string{
				"word ", "😀é", "\r\n", "\r", "\n", " > ", "&lt;", "&#233;", "&#x1F600;", "&#13;", "&eacute;", "&nbsp;",
				"<![CDATA[<b>&amp;\r\n]]>", "<!-- <a> -->", "<?a x?>", "<?sec ?>",
			}).Draw(t, "text")
		}
	}
	return markup + "</" + tag + rapid.SampledFrom([]string{">", " >"}).Draw(t, "end")
}

// spansByXMLQuery lists "path offset length" for each element, and returns the text.
func spansByXMLQuery(markup string) (spans []string, text string, err error) {
	top, err := xmlquery.ParseWithOptions(strings.NewReader(markup), xmlquery.ParserOptions{Decoder: &xmlquery.DecoderOptions{Strict: true, Entity: xml.HTMLEntity}})
	if err != nil {
		return nil, "", err
	}
	var walk func(n *xmlquery.Node, path string)
	walk = func(n *xmlquery.Node, path string) {
		seen := map[string]int{}
		for child := n.FirstChild; child != nil; child = child.NextSibling {
			if isText := child.Type == xmlquery.TextNode || child.Type == xmlquery.CharDataNode; isText && path != "" {
				text += child.Data
			} else if child.Type == xmlquery.ElementNode {
				seen[child.Data]++
				own, at, offset := fmt.Sprintf("%s/%s[%d]", path, child.Data, seen[child.Data]), len(spans), utf8.RuneCountInString(text)
				spans = append(spans, "")
				walk(child, own)
				spans[at] = fmt.Sprint(own, " ", offset, utf8.RuneCountInString(text)-offset)
			}
		}
	}
	walk(top, "")
	return spans, text, nil
}

func spansOf(doc *elements.Document) (spans []string) {
	for i, e := range doc.Elements {
		spans = append(spans, fmt.Sprint(doc.Path(i), " ", e.Offset, e.Length))
	}
	return spans
}

func TestPathsAndSpansEqualXMLQuery(t *testing.T) {
	var p docs.Parser
	testenv.Check(t, func(t *rapid.T) {
		markup := "<?xml version=\"1.0\"?>\n<!-- c -->" + drawXML(t, 0) + "\n"
		want, text, err := spansByXMLQuery(markup)
		if err != nil {
			t.Fatal(err)
		}
		doc, err := p.Parse(docs.Markup{Text: markup})
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, spansOf(doc)) + cmp.Diff(text, doc.Text); diff != "" {
			t.Fatal(diff)
		}
		for i, e := range doc.Elements {
			if found, ok := doc.Find(doc.Path(i)); !ok || found != i || doc.TextOf(i) != string([]rune(text)[e.Offset:e.Offset+e.Length]) {
				t.Fatalf("%s is found at %d, with the text %q", doc.Path(i), found, doc.TextOf(i))
			}
		}
	})
}

var malformed = []string{
	"", "text", "<a>", "<a></b>", "</a>", "<a/><a/>", "<a/>text", "<a>x & y</a>", "<a>1 < 2</a>", "<a b=c/>", `<a b="c/>`, `<a b="c"d="e"/>`,
	"<a>&#0;</a>", "<a>&#xD800;</a>", "<a><!-- x</a>", "<a><![CDATA[x</a>", "<a", "<a></a", strings.Repeat("<a>", elements.MaxDepth+1) + strings.Repeat("</a>", elements.MaxDepth+1),
}

func TestMalformed(t *testing.T) {
	for _, markup := range malformed {
		if _, err := new(docs.Parser).Parse(docs.Markup{Text: markup}); err == nil {
			t.Errorf("%.30q was accepted", markup)
		}
	}
}

func TestLenient(t *testing.T) {
	doc, err := new(docs.Parser).Parse(docs.Markup{Text: "<DOC><F P=1>AT&T<br>1 < 2<P>x</i></f></DOC>", Lenient: true})
	if err != nil {
		t.Fatal(err)
	}
	want := []string{"/DOC[1] 0 10", "/DOC[1]/F[1] 0 10", "/DOC[1]/F[1]/br[1] 4 0", "/DOC[1]/F[1]/P[1] 9 1"}
	if diff := cmp.Diff(want, spansOf(doc)) + cmp.Diff("AT&T1 < 2x", doc.Text); diff != "" {
		t.Error(diff)
	}
}

// Whatever is read is a tree whose spans nest.
func FuzzRead(f *testing.F) {
	for _, markup := range append(malformed[:len(malformed)-1], `<!DOCTYPE a [<!ENTITY x "<b>&y;</b>"><!ENTITY y "z">]><a>&x;</a>`,
		"<DOC><DOCNO>1</DOCNO>x</DOC>", "<html><p>a<p>b", `{"id":1,"text":"x"}`, "<f><a id='1'>x</a><a/></f>") {
		f.Add(markup, false)
		f.Add(markup, true)
	}
	f.Fuzz(func(t *testing.T, content string, records bool) {
		c := docs.Collection{Paths: []string{"-"}, Stdin: strings.NewReader(content), Record: map[bool]string{true: "a"}[records]}
		var p docs.Parser
		blocks := docs.NewBlocks(docs.Layout{Skip: []string{"DOCNO"}})
		c.Walk(t.Context(), func(s *docs.Source) error {
			doc, err := p.Read(s)
			if err != nil {
				return nil
			}
			for i, e := range doc.Elements[1:] {
				if !doc.Elements[e.Parent].Span().Contains(e.Span()) || utf8.ValidString(doc.Text) && int(e.Length) != utf8.RuneCountInString(doc.TextOf(i+1)) {
					t.Errorf("%s has the span %v", doc.Path(i+1), e.Span())
				}
			}
			docs.Readable(doc, blocks.Pieces(nil, &p, blocks.Of(&p)), 0)
			return nil
		})
	})
}
