package docs

import (
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/input"
)

var plainTextExtensions = []string{".txt", ".text", ".rst"}

func isMarkdownExtension(extension string) bool {
	return extension == ".md" || extension == ".markdown" || extension == ".mdx"
}

func hasTextExtension(extension string) bool {
	return isMarkdownExtension(extension) || slices.Contains(plainTextExtensions, extension)
}

func (*walker) detectText(p *probe) bool { return hasTextExtension(p.extension) }

// readTextFile visits a file as one document, whose text is the file's.
func (w *walker) readTextFile(p *probe) error {
	isMarkdown := isMarkdownExtension(p.extension)
	if w.Format == "" && !isMarkdown && hasIDAndTextLines(p) {
		cause := ErrAmbiguousFormat.Errorf("the file could be a table of ids and texts, or one document")
		return &input.Error{File: p.Name, Err: cause.Suggest(Table, Text)}
	}
	text, err := p.readText(w.Encoding)
	p.source.markup.Text, p.source.err, p.source.isNormalized = convertTextToXML(text, isMarkdown), err, true
	return w.visitFile(p)
}

// convertTextToXML returns markup whose text is text, code point for code point. Its elements
// are the paragraphs and, in Markdown, the ATX headings and the fenced code blocks. Studies
// store paths to those elements, so the rules are fixed.
func convertTextToXML(text string, isMarkdown bool) string {
	b := blockWriter{text: text}
	b.markup.Grow(len(text) + len(text)/16 + len("<doc></doc>"))
	b.markup.WriteString("<doc>")
	fence := ""
	for start := 0; start < len(text); {
		end, next := findLineEnd(text, start)
		line := strings.Trim(text[start:end], " \t\f")
		isMarkdownSyntax := isMarkdown && !strings.HasPrefix(text[start:], "    ") && text[start] != '\t'
		switch {
		case fence != "":
			b.blockEnd = end
			if strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == "" {
				fence = ""
				b.closeBlock()
			}
		case line == "":
			b.closeBlock()
		case isMarkdown && parseFence(line) != "":
			fence = parseFence(line)
			b.openBlock("pre", start, end)
		case isMarkdownSyntax && parseHeadingTag(line) != "":
			b.openBlock(parseHeadingTag(line), start, end)
			b.closeBlock()
		case b.tag == "":
			b.openBlock("p", start, end)
		default:
			b.blockEnd = end
		}
		start = next
	}
	b.closeBlock()
	b.copyText(len(text))
	b.markup.WriteString("</doc>")
	return b.markup.String()
}

// findLineEnd returns the end of the line at start, and the start of the next line.
func findLineEnd(text string, start int) (end, next int) {
	length := strings.IndexAny(text[start:], "\r\n")
	if length < 0 {
		return len(text), len(text)
	}
	end = start + length
	if strings.HasPrefix(text[end:], "\r\n") {
		return end, end + 2
	}
	return end, end + 1
}

// parseFence returns the backticks or tildes with which line opens a code block, or "".
func parseFence(line string) string {
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	info := strings.TrimLeft(line, line[:1])
	if line[0] == '`' && strings.Contains(info, "`") {
		return ""
	}
	return line[:len(line)-len(info)]
}

// parseHeadingTag returns h1 to h6 for an ATX heading, or "".
func parseHeadingTag(line string) string {
	title := strings.TrimLeft(line, "#")
	level := len(line) - len(title)
	if level < 1 || level > 6 || title != "" && title[0] != ' ' && title[0] != '\t' {
		return ""
	}
	return "h" + string(rune('0'+level))
}

// blockWriter copies text to markup, with tags around consecutive ranges.
type blockWriter struct {
	text   string
	markup strings.Builder
	// copiedEnd is the offset up to which text is in markup.
	copiedEnd int
	// tag and blockEnd are those of the open block. tag is "" if there is none.
	tag      string
	blockEnd int
}

func (b *blockWriter) copyText(end int) {
	textEscaper.WriteString(&b.markup, b.text[b.copiedEnd:end])
	b.copiedEnd = end
}

func (b *blockWriter) openBlock(tag string, start, end int) {
	b.closeBlock()
	b.copyText(start)
	b.markup.WriteString("<" + tag + ">")
	b.tag, b.blockEnd = tag, end
}

func (b *blockWriter) closeBlock() {
	if b.tag == "" {
		return
	}
	b.copyText(b.blockEnd)
	b.markup.WriteString("</" + b.tag + ">")
	b.tag = ""
}
