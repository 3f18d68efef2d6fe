package topics

import (
	"fmt"
	"strings"

	"github.com/xrel/xrel/elements/nexi"
	"github.com/xrel/xrel/elements/syntax"
)

// getField returns the text of a field, and the dialect in which it is read.
func (t Topic) getField(field Field) (string, syntax.Dialect) {
	switch {
	case field == Title && t.titleSource != "":
		return t.getField(t.titleSource)
	case field == Title && t.isProse:
		return t.Text[field], syntax.Prose
	case field == Title && !t.isINEX && t.Text[CASTitle] == "":
		return t.Text[field], syntax.Title
	case isKeywordField(field):
		return t.Text[field], syntax.Keywords
	}
	return t.Text[field], syntax.Prose
}

func isKeywordField(field Field) bool {
	return field == Title || field == CASTitle || field == PhraseTitle || field == Keywords
}

// isNEXI tells NEXI from a title that only starts with //, such as a URL without its scheme.
func isNEXI(text string, dialect syntax.Dialect) bool {
	if dialect == syntax.Prose || !nexi.Is(text) {
		return false
	}
	if dialect == syntax.Keywords || strings.Contains(text, "[") {
		return true
	}
	_, err := nexi.Parse(text)
	return err == nil && !strings.Contains(text, ".")
}

// Query joins some of the topic's fields into a query. Punctuation that is not an operator
// in its field is removed, and so is unsupported syntax: [Topic.CheckSyntax] reports that.
// indexFields are as for [syntax.Split].
func (t Topic) Query(fields []Field, indexFields ...string) string {
	var parts []string
	for _, field := range fields {
		text, dialect := t.getField(field)
		if !isNEXI(text, dialect) {
			text = syntax.Normalize(text, dialect, indexFields...)
		}
		parts = append(parts, text)
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}

// LiteralQuery joins the words of some of the topic's fields into a query without operators.
func (t Topic) LiteralQuery(fields []Field) string {
	var parts []string
	for _, field := range fields {
		text, _ := t.getField(field)
		parts = append(parts, text)
	}
	return syntax.Literal(strings.Join(parts, " "))
}

// CheckSyntax is [syntax.Check] for some of the topic's fields. NEXI is checked when it is searched.
func (t Topic) CheckSyntax(fields []Field, indexFields ...string) (ambiguous []string, err error) {
	for _, field := range fields {
		text, dialect := t.getField(field)
		if isNEXI(text, dialect) {
			continue
		}
		parts, err := syntax.Check(text, dialect, indexFields...)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", field, err)
		}
		ambiguous = append(ambiguous, parts...)
	}
	return ambiguous, nil
}

// titleReplacer makes a title from prose. Studies store that title, so its spelling is fixed.
var titleReplacer = strings.NewReplacer("+", " ", "-", " ", `"`, " ", "“", " ", "”", " ", "//", " ")

// deriveTitle gives a topic whose only field is not the title that field's text as its title.
func (t *Topic) deriveTitle() {
	if len(t.Text) != 1 || t.Text[Title] != "" {
		return
	}
	for field := range t.Text {
		t.titleSource = field
	}
	title := t.Text[t.titleSource]
	if !isKeywordField(t.titleSource) {
		title = titleReplacer.Replace(title)
	}
	t.set(string(Title), title)
}
