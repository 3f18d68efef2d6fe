package docs_test

import (
	"encoding/json/v2"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/antchfx/xmlquery"
	"golang.org/x/text/encoding/charmap"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/xmltree"
)

func formatStartTag(tag string, attributes map[string]string) string {
	formatted := "[" + tag
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		formatted += fmt.Sprintf(" %s=(%s)", name, attributes[name])
	}
	return formatted + "]"
}

// formatElement writes an element as [tag name=(value)]content[/].
func formatElement(doc *elements.Document, index int) string {
	element := doc.Elements[index]
	formatted, start := formatStartTag(element.Tag, maps.Collect(element.Attrs())), element.Start
	for child := range doc.Children(index) {
		formatted += doc.Text[start:doc.Elements[child].Start] + formatElement(doc, child)
		start = doc.Elements[child].End
	}
	return formatted + doc.Text[start:element.End] + "[/]"
}

// formatNode is formatElement for the tree of the reader of topics, runs and assessments.
func formatNode(node *xmlquery.Node) string {
	if node.Type == xmlquery.TextNode || node.Type == xmlquery.CharDataNode {
		return node.Data
	}
	if node.Type != xmlquery.ElementNode {
		return ""
	}
	attributes := map[string]string{}
	for _, attribute := range node.Attr {
		attributes[attribute.Name.Local] = attribute.Value
	}
	formatted := formatStartTag(node.Data, attributes)
	for child := node.FirstChild; child != nil; child = child.NextSibling {
		formatted += formatNode(child)
	}
	return formatted + "[/]"
}

func loadStream(t *testing.T, content string) *docs.Memory {
	t.Helper()
	memory, err := docs.Collection{Paths: []string{"-"}, Stdin: strings.NewReader(content)}.Load(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return memory
}

func readAsTree(content string) (string, error) {
	text, err := input.ReadText("-", "", strings.NewReader(content))
	if err != nil {
		return "", err
	}
	top, err := xmltree.Parse("stdin", text)
	if err != nil {
		return "", err
	}
	return formatNode(slices.Collect(xmltree.Children(top))[0]), nil
}

// testdata/xml.jsonl has generated files, one byte for each character of "latin1". "expected"
// is what expat reads, or null for an entity that is not well-formed. "legacy" is the text that commit
// 327b072 reads, or null.
func TestXMLMatchesExpatAndKeepsLegacyText(t *testing.T) {
	lines, err := os.ReadFile(filepath.Join("testdata", "xml.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(lines)) {
		var sample struct {
			Latin1   string  `json:"latin1"`
			Expected *string `json:"expected"`
			Legacy   *string `json:"legacy"`
		}
		if err := json.Unmarshal([]byte(line), &sample); err != nil {
			t.Fatal(err)
		}
		content, _ := charmap.ISO8859_1.NewEncoder().String(sample.Latin1)
		memory := loadStream(t, content)
		doc, docErr := memory.Document(t.Context(), "stdin")
		tree, treeErr := readAsTree(content)
		switch {
		case sample.Expected == nil && (docErr == nil || treeErr == nil):
			t.Errorf("%q: expected two errors, got %v and %v", content, docErr, treeErr)
		case sample.Expected == nil:
		case docErr != nil || treeErr != nil:
			t.Errorf("%q: unexpected errors %v and %v", content, docErr, treeErr)
		case formatElement(doc, 0) != *sample.Expected || tree != *sample.Expected:
			t.Errorf("%q:\nexpected %q\ndocument %q\ntree     %q", content, *sample.Expected, formatElement(doc, 0), tree)
		}
		if sample.Legacy == nil {
			continue
		}
		found, err := memory.SelectText(t.Context(), "stdin", func(text string) bool { return text == *sample.Legacy })
		if !found {
			t.Errorf("%q: the legacy text %q was not found: %v", content, *sample.Legacy, err)
		} else if doc, err := memory.Document(t.Context(), "stdin"); err != nil || doc.Text != *sample.Legacy {
			t.Errorf("%q: the legacy text %q was not returned: %v", content, *sample.Legacy, err)
		}
	}
}

func TestTextSelectionIsFinal(t *testing.T) {
	for _, order := range [][2]string{{"x", "<b>x</b>"}, {"<b>x</b>", "x"}} {
		memory := loadStream(t, `<!DOCTYPE d [<!ENTITY e "&#60;b>x&#60;/b>">]><d>&e;</d>`)
		for i, judgedText := range order {
			found, err := memory.SelectText(t.Context(), "stdin", func(text string) bool { return text == judgedText })
			if err != nil || found != (i == 0) {
				t.Errorf("selection %d of %q: found is %t, error %v", i, order, found, err)
			}
		}
	}
}

func TestExternalSubset(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"a.xml": `<!DOCTYPE d SYSTEM "main.dtd" [<!ENTITY % draft "IGNORE">]><d>&status;&fraktur;</d>`,
		"b.xml": `<!DOCTYPE d SYSTEM "main.dtd"><d k="&status;"/>`,
		"main.dtd": `<!ENTITY % draft "INCLUDE"><![%draft;[<![INCLUDE[]]><!ENTITY status "draft">]]><!ENTITY status "final">
			<!ENTITY % plane "&#38;#38;#x1D"><!ENTITY fraktur "%plane;504;">`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	memory, err := docs.Collection{Paths: []string{dir}}.Load(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	for id, expected := range map[string]string{"a": "[d]final\U0001D504[/]", "b": "[d k=(draft)][/]"} {
		doc, err := memory.Document(t.Context(), id)
		if err != nil {
			t.Fatal(err)
		}
		if actual := formatElement(doc, 0); actual != expected {
			t.Errorf("%s: expected %q, got %q", id, expected, actual)
		}
	}
}

func TestExpansionLimits(t *testing.T) {
	// declareLevels declares the entities e0 to e9, each with 30 references to the one before.
	declareLevels := func(kind, first, reference string) string {
		subset := fmt.Sprintf(`<!ENTITY %s e0 "%s">`, kind, first)
		for level := range 9 {
			subset += fmt.Sprintf(`<!ENTITY %s e%d "%s">`, kind, level+1, strings.Repeat(fmt.Sprintf("%se%d;", reference, level), 30))
		}
		return "<!DOCTYPE d [" + subset
	}
	for _, content := range []string{
		declareLevels("", "text", "&") + "]><d>&e9;</d>",
		declareLevels("", "", "&") + "]><d>&e9;</d>",
		declareLevels("", "text", "&#38;") + `]><d k="&e9;"/>`,
		declareLevels("", "", "&") + `<!ATTLIST d k CDATA "&e9;">]><d/>`,
		declareLevels("%", "text", "%") + "]><d/>",
		declareLevels("%", "", "&#37;") + "%e9;]><d/>",
		`<!DOCTYPE d [<!ENTITY % a "&#37;a;">%a;]><d/>`,
		`<!DOCTYPE d [<!ATTLIST p k CDATA "` + strings.Repeat("x", 5000) + `">]><d>` + strings.Repeat("<p/>", 5000) + "</d>",
	} {
		_, docErr := loadStream(t, content).Document(t.Context(), "stdin")
		_, treeErr := readAsTree(content)
		for _, err := range []error{docErr, treeErr} {
			if err == nil || !strings.Contains(err.Error(), "stdin:1: entities expand past the limit") {
				t.Errorf("%.60q: expected the limit, got %v", content, err)
			}
		}
	}
}

func TestDeclaredEncodings(t *testing.T) {
	for _, c := range []struct{ declared, flag, expected string }{
		{"ISO-8859-1", "", "\u0093ý"}, {"latin1", "", "\u0093ý"}, {"ISO-8859-1", "iso-8859-1", "\u0093ý"}, {"ISO-8859-9", "", "\u0093ı"},
		{"windows-1252", "", "“ý"}, {"ISO-8859-1", "windows-1252", "“ý"},
	} {
		declaration := `<?xml version="1.0" encoding="` + c.declared + `"?>`
		text, err := input.ReadText("-", c.flag, strings.NewReader(declaration+"\x93\xfd"))
		if err != nil || text != declaration+c.expected {
			t.Errorf("%+v: got %q, %v", c, text, err)
		}
	}
}
