package topics

import (
	"html"
	"regexp"
	"strings"
	"sync"

	"github.com/xrel/xrel/internal/input"
)

// getNTCIRStartPattern matches the start of a topic of NTCIR's CLIR tasks, or of NTCIR-1 and
// NTCIR-2, whose start tag has the id.
var getNTCIRStartPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<TOPIC\s+q\s*=\s*"?([\w-]+)"?\s*>|<TOPIC>\s*<NUM>([^<]*)`)
})

func detectNTCIR(text string) bool {
	return detectXML(text) && getNTCIRStartPattern().MatchString(text)
}

// readNTCIR reads SGML, which needs no root element and no escaped ampersands. Ids keep their
// leading zeros, as in NTCIR's qrels.
func (r *reader) readNTCIR(text string) (topics []Topic, err error) {
	starts := getNTCIRStartPattern().FindAllStringSubmatchIndex(text, -1)
	if len(starts) != strings.Count(text, "<TOPIC>")+strings.Count(text, "<TOPIC ") || strings.Contains(text, "<!") {
		if topics, err := r.readXML(text); err == nil {
			return topics, nil
		}
	}
	line, previousStart := 1, 0
	for i, start := range starts {
		end := len(text)
		if i+1 < len(starts) {
			end = starts[i+1][0]
		}
		line, previousStart = line+strings.Count(text[previousStart:start[0]], "\n"), start[0]
		body, rest, isClosed := strings.Cut(text[start[1]:end], "</TOPIC>")
		if !isClosed {
			return nil, input.Errorf(r.name, line, "the <TOPIC> is never closed")
		}
		if strings.Contains(rest, "</TOPIC>") {
			return nil, input.Errorf(r.name, line, "the next <TOPIC> does not start with <NUM>")
		}
		t := Topic{ID: strings.TrimSpace(text[max(start[2], start[4]):max(start[3], start[5])]), Line: line}
		for _, field := range [][2]string{{"TITLE", "title"}, {"DESC", "desc"}, {"DESCRIPTION", "desc"}, {"NARR", "narr"}, {"NARRATIVE", "narr"}, {"CONC", "conc"}, {"CONCEPT", "conc"}} {
			t.set(field[1], removeTags(findElementContent(body, field[0])))
		}
		topics = append(topics, t)
	}
	return topics, nil
}

// findElementContent returns the markup in the first element of text that has the tag, or "".
func findElementContent(text, tag string) string {
	content, _, _ := strings.CutLast(text, "</"+tag+">")
	if len(content) == len(text) {
		return ""
	}
	if _, content, ok := strings.Cut(content, "<"+tag+">"); ok {
		return content
	}
	_, content, _ = strings.Cut(content, "<"+tag+" ")
	_, content, _ = strings.Cut(content, ">")
	return content
}

func removeTags(markup string) string {
	return html.UnescapeString(anyTag.ReplaceAllString(markup, " "))
}
