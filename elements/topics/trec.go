package topics

import (
	"cmp"
	"html"
	"strings"

	"github.com/xrel/xrel/internal/lazyregexp"
)

var (
	topStart = lazyregexp.New(`(?i)<top(\s[^>]*)?>`)
	anyTag   = lazyregexp.New(`</?([A-Za-z][\w-]*)[^<>]*>`)
	label    = lazyregexp.New(`(?i)^\s*(number|topic|description|narrative|summary|concept\(s\)|concepts)\s*:`)
)

func detectTREC(text string) bool { return topStart.MatchString(text) }

func (r *reader) readTREC(text string) ([]Topic, error) { return fromTREC(text), nil }

// fromTREC reads <top> blocks, in which a field ends at the next tag of any kind.
func fromTREC(text string) (topics []Topic) {
	tags, line, counted := anyTag.FindAllStringSubmatchIndex(text, -1), 1, 0
	for i, tag := range tags {
		end := len(text)
		if i+1 < len(tags) {
			end = tags[i+1][0]
		}
		name, content := strings.ToLower(text[tag[2]:tag[3]]), html.UnescapeString(label.ReplaceAllString(text[tag[1]:end], ""))
		switch {
		case text[tag[0]+1] == '/':
		case name == "top":
			line, counted = line+strings.Count(text[counted:tag[0]], "\n"), tag[0]
			topics = append(topics, Topic{Line: line})
		case len(topics) == 0:
		case name == "num":
			// The early topics are numbered 051, and their qrels 51.
			id := strings.TrimSpace(content)
			if id != "" && strings.Trim(id, "0123456789") == "" {
				id = cmp.Or(strings.TrimLeft(id, "0"), "0")
			}
			topics[len(topics)-1].ID = id
		default:
			topics[len(topics)-1].set(name[strings.LastIndexByte(name, '-')+1:], content) // CLEF writes <EN-title>
		}
	}
	return topics
}
