package topics

import (
	"strings"

	"github.com/xrel/xrel/internal/input"
)

func detectCACM(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), "<DOC>") && strings.Contains(text, "<DOCNO>")
}

// readCACM reads <DOC> records, each of a <DOCNO> and a request in natural language.
func (r *reader) readCACM(text string) (topics []Topic, err error) {
	records := strings.Split(text, "<DOC>")
	line := 1 + strings.Count(records[0], "\n")
	for _, record := range records[1:] {
		body, rest, isClosed := strings.Cut(record, "</DOC>")
		if !isClosed {
			return nil, input.Errorf(r.name, line, "the <DOC> is never closed")
		}
		if strings.Trim(rest, " \t\r\n\x1a") != "" {
			return nil, input.Errorf(r.name, line+strings.Count(body, "\n"), "text follows </DOC>, outside any topic")
		}
		before, after, _ := strings.Cut(body, "<DOCNO>")
		id, after, hasID := strings.Cut(after, "</DOCNO>")
		if !hasID {
			return nil, input.Errorf(r.name, line, "the <DOC> has no <DOCNO> element")
		}
		t := Topic{ID: strings.TrimSpace(id), Line: line, isProse: true}
		t.set(string(Title), removeTags(before+" "+after))
		topics, line = append(topics, t), line+strings.Count(record, "\n")
	}
	return topics, nil
}
