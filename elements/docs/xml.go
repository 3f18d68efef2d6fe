package docs

import (
	"errors"
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/xmlnorm"
)

var xmlExtensions = []string{".xml", ".nxml", ".tei", ".xhtml"}

func (w *walker) detectXML(p *probe) bool {
	if slices.Contains(xmlExtensions, p.extension) || strings.HasPrefix(p.head, "<?xml") {
		return true
	}
	if !strings.HasPrefix(p.head, "<") || !p.named && p.firstTag == "" {
		return false
	}
	if !slices.Contains(plainTextExtensions, p.extension) || w.Record != "" || p.Size > MaxBytes || strings.HasPrefix(p.head, "<!DOCTYPE") {
		return true
	}
	// Plain text may start with an angle bracket too.
	text, err := p.readText(w.Encoding)
	if err == nil {
		_, err = new(Parser).Parse(Markup{Text: text})
	}
	return err == nil || errors.Is(err, ErrUnsplitRecords)
}

func (w *walker) readXML(p *probe) error {
	if w.Record != "" {
		return w.records(p.entry, p.source, w.Record)
	}
	p.source.markup.Text, p.source.err = p.readText(w.Encoding)
	return w.visitFile(p)
}

// firstTag returns the name of the first element in the head of a file.
func firstTag(head string) string {
	for strings.HasPrefix(head, "<!") || strings.HasPrefix(head, "<?") {
		n := xmlnorm.MeasureNonElement(head)
		if n < 0 {
			return ""
		}
		head = head[skip(head, n, isSpace):]
	}
	if !strings.HasPrefix(head, "<") {
		return ""
	}
	return head[1:skip(head, 1, inName)]
}
