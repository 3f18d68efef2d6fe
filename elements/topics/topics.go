// Package topics reads statements of information needs: INEX's XML, TREC's <top>
// files and later XML, NTCIR's topics, SMART's and CACM's queries, tables, JSON questions,
// and lines such as "85. text".
package topics

import (
	"slices"
	"strings"
	"unicode"

	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/lazyregexp"
	"github.com/xrel/xrel/internal/words"
)

// Field names a part of a topic.
type Field string

// The fields. A topic that is only a line of text has it as its Title.
const (
	Title       Field = "title"
	CASTitle    Field = "castitle"
	PhraseTitle Field = "phrasetitle"
	Keywords    Field = "keywords"
	Description Field = "description"
	Narrative   Field = "narrative"
	Summary     Field = "summary"
	Concepts    Field = "concepts"
)

// Fields lists the fields.
var Fields = []Field{Title, CASTitle, PhraseTitle, Keywords, Description, Narrative, Summary, Concepts}

var shortNames = map[string]Field{
	"query": Title, "text": Title, "question": Description, "desc": Description, "narr": Narrative, "smry": Summary, "con": Concepts, "conc": Concepts,
}

// ParseField reads a field's name, or TREC's short form of it.
func ParseField(name string) (Field, bool) {
	key := words.Key(name)
	if field, ok := shortNames[key]; ok {
		return field, true
	}
	return Field(key), slices.Contains(Fields, Field(key))
}

// ErrUnknownField is the code of the error for a name that [ParseField] does not know.
const ErrUnknownField diag.Code = "topics-unknown-field"

// ParseFields is [ParseField] for each of names.
func ParseFields(names []string) (fields []Field, err error) {
	for _, name := range names {
		field, ok := ParseField(name)
		if !ok {
			return nil, ErrUnknownField.Errorf("topics have no field %s", words.Quote(name))
		}
		fields = append(fields, field)
	}
	return fields, nil
}

// Topic is an information need.
type Topic struct {
	ID string
	// Text has the fields that are not empty, each on one line.
	Text map[Field]string
	// File and Line locate the topic.
	File string
	Line int

	// isINEX says that the title is keywords, with operators.
	isINEX bool
	// isProse says that the title is natural language, without operators.
	isProse bool
	// titleSource is the field from which the title was derived, or "".
	titleSource Field
}

func (t *Topic) set(name, text string) {
	field, ok := ParseField(name)
	if text = collapseSpaces(text); ok && text != "" {
		if t.Text == nil {
			t.Text = map[Field]string{}
		}
		if earlier := t.Text[field]; earlier != "" {
			text = earlier + " " + text
		}
		t.Text[field] = text
	}
}

// collapseSpaces trims text, and replaces each run of white space with one space.
func collapseSpaces(text string) string {
	isIrregular := func(r rune) bool { return r != ' ' && unicode.IsSpace(r) }
	if !strings.Contains(text, "  ") && !strings.ContainsFunc(text, isIrregular) {
		return strings.TrimSpace(text)
	}
	return strings.Join(strings.Fields(text), " ")
}

var boilerplate = lazyregexp.New(`(?i)\b(to be relevant,? )?(an? |the )?(relevant )?(documents?|articles?|elements?) (will|must|should|would)( also)?` +
	`(,?( or| and)? (discuss|report|identify|describe|include|cite|predict|mention|provide|contain|announce|name|focus on))*\b` +
	`|\b(or|and) will( (discuss|report|identify|describe|include|cite|predict|mention|provide))?\b` +
	`|\b(i am looking for|i want to know|find|retrieve)( (information|documents|articles|elements))?( (about|on|that))\b`)

// DropBoilerplate removes the phrases that say a topic is a request, such as
// "Document will discuss" and "Find information about".
func DropBoilerplate(query string) string { return boilerplate.ReplaceAllString(query, " ") }
