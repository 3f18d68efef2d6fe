package runs

import (
	"strings"

	"github.com/xrel/xrel/internal/sheet"
)

func init() {
	register(declaration{name: "trec", stage: streamStage, detect: detectTREC, read: (*scanner).readTREC})
}

func detectTREC(p *probe) bool {
	p.isStreamed = p.canStream && startsAsRun(string(p.file.Head(4096)), p.columns)
	return p.isStreamed || startsAsRun(p.getText(), p.columns)
}

func (s *scanner) readTREC(p *probe) error {
	if p.isStreamed {
		return s.stream(p.file)
	}
	return s.gather(p.getText())
}

// startsAsRun reports whether the first line that is not blank or a comment is a
// result, in the usual form. A line without Q0 yields to the columns that the user gave.
func startsAsRun(text string, columns []Column) bool {
	if startsAsJSON(text) {
		return false
	}
	var p lineParser
	for line := range strings.Lines(text) {
		if p.split(line) {
			isMapped := !hasIterationField(p.fields) && bindPositions(sheet.Row{Cells: p.fields}, columns) != nil
			return isResult(p.fields) && !isMapped && !strings.ContainsAny(p.fields[0], `,;"`) && !strings.Contains(strings.TrimSpace(line), "\r")
		}
	}
	return false
}

func isResult(fields []string) bool {
	if len(fields) < 6 {
		return false
	}
	_, badScore := parseScore(fields[4])
	_, badName := parseScore(fields[5])
	// Passage qrels also have Q0 and numbers, but end in offset:length.
	return badScore == nil && (badName != nil || !strings.Contains(fields[len(fields)-1], ":"))
}
