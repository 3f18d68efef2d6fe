package topics

import (
	"strings"

	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/lazyregexp"
)

// A line's id is what stands before a tab, or else has a digit in it.
var numberedLine = lazyregexp.New(`^(?:"?([^\t"]+?)"?\s*\t|"?([\w.-]*?\d[\w-]*?(?:\.\d+)?)"?(?:[.:)]?\s|\s*[,;|:]))`)

func fromLines(name, text string) (topics []Topic, err error) {
	lines := strings.Split(strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"), "\n")
	for i, line := range lines {
		if strings.Trim(line, " \t,;") == "" || line[0] == '#' {
			continue
		}
		trimmed := strings.TrimLeft(strings.ReplaceAll(line, "\u00a0", " "), " \t")
		m := numberedLine.FindStringSubmatch(trimmed)
		if m == nil {
			return nil, input.Errorf(name, i+1, "the line is not a topic: write an id and then its text, as in \"85. corrupt officials\"")
		}
		query := strings.TrimSpace(trimmed[len(m[0]):])
		if inside, ok := strings.CutPrefix(query, `"`); ok && strings.HasSuffix(inside, `"`) && (line[0] == '"' || strings.ContainsAny(inside, `,;`) || strings.Contains(inside, `""`)) {
			query = strings.ReplaceAll(inside[:len(inside)-1], `""`, `"`) // as a spreadsheet quotes it
		}
		t := Topic{ID: strings.TrimSuffix(m[1]+m[2], "."), Line: i + 1}
		t.set(string(Title), query)
		topics = append(topics, t)
	}
	return topics, nil
}
