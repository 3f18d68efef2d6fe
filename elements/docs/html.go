package docs

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/xrel/xrel/internal/lazyregexp"
)

var textEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", `"`, "&quot;", "\r", "&#13;")

var htmlCharset = lazyregexp.New(`(?i)<meta[^>]+charset\s*=\s*["']?([\w-]+)`)

func (*walker) detectHTML(p *probe) bool {
	return p.extension == ".html" || p.extension == ".htm" || strings.EqualFold(p.firstTag, "html") && !slices.Contains(xmlExtensions, p.extension)
}

func (w *walker) readHTML(p *probe) error {
	encoding := w.Encoding
	if match := htmlCharset.FindStringSubmatch(p.head); match != nil && !strings.HasPrefix(strings.ToLower(match[1]), "utf-16") {
		encoding = match[1]
	}
	p.source.isHTML = true
	p.source.markup.Text, p.source.err = p.readText(encoding)
	return w.visitFile(p)
}

// htmlToXML returns the tree that a browser would make of a page, as XML. Scripts
// and styles keep their elements but lose their text.
func htmlToXML(page string) (string, error) {
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		return "", err
	}
	var b strings.Builder
	writeNode(&b, root)
	return b.String(), nil
}

// writeNode recurses no deeper than the HTML parser's own limit on nesting.
func writeNode(b *strings.Builder, n *html.Node) {
	isElement := n.Type == html.ElementNode && isName(n.Data)
	if n.Type == html.TextNode {
		textEscaper.WriteString(b, n.Data)
	} else if isElement {
		b.WriteString("<" + n.Data)
		for _, attr := range n.Attr {
			if isName(attr.Key) {
				b.WriteString(" " + attr.Key + `="` + textEscaper.Replace(attr.Val) + `"`)
			}
		}
		b.WriteByte('>')
	}
	for child := n.FirstChild; child != nil && n.Data != "script" && n.Data != "style" && n.Data != "noscript"; child = child.NextSibling {
		writeNode(b, child)
	}
	if isElement {
		b.WriteString("</" + n.Data + ">")
	}
}

func isName(name string) bool {
	return name != "" && classOf[name[0]]&startsName != 0 && skip(name, 0, inName) == len(name)
}
