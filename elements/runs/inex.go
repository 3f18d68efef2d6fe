package runs

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/antchfx/xmlquery"

	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/internal/xmltree"
)

func init() {
	detect := func(p *probe) bool { return strings.HasPrefix(strings.TrimSpace(p.getText()), "<") }
	register(declaration{name: "inex", stage: syntaxStage, detect: detect, read: (*scanner).readINEX})
}

// readINEX reads an <inex-submission>.
func (s *scanner) readINEX(p *probe) error {
	doc, err := xmltree.Parse(s.File, p.getText())
	if err != nil {
		return err
	}
	var records []record
	for root := range xmltree.Children(doc) {
		if xmltree.Is(root, "assessments") {
			return input.Errorf(s.File, root.LineNumber, "%w", ErrJudgments.Errorf("%w: its root is <%s>, which holds judgments", ErrNotARun, root.Data))
		}
		if !xmltree.Is(root, "inexsubmission") {
			return input.Errorf(s.File, root.LineNumber, "%w: its root is <%s>, not <inex-submission>", ErrNotARun, root.Data)
		}
		for topic := range xmltree.Children(root) {
			if xmltree.Is(topic, "topic") {
				records = appendResults(records, topic, xmltree.Attr(root, "runid"))
			}
		}
	}
	return s.visitRecords(func(yield func(*record, error) bool) {
		for i := 0; i < len(records) && yield(&records[i], nil); i++ {
		}
	})
}

func appendResults(records []record, topic *xmlquery.Node, runName string) []record {
	first := len(records)
	for result := range xmltree.Children(topic) {
		parts := map[string]string{}
		for part := range xmltree.Children(result) {
			parts[words.Key(part.Data)] = strings.TrimSpace(part.InnerText())
			if xmltree.Is(part, "fol") {
				parts["offset"], parts["length"] = xmltree.Attr(part, "offset"), xmltree.Attr(part, "length")
			} else if xmltree.Is(part, "passage") {
				parts["offset"] = "<passage>" // which the parser refuses by name
			}
		}
		records = append(records, record{
			line: result.LineNumber, topic: xmltree.Attr(topic, "topicid", "id"), document: parts["file"], runName: runName,
			rank: cmp.Or(parts["rank"], strconv.Itoa(len(records)-first+1)), score: parts["rsv"],
			path: parts["path"], offset: parts["offset"], length: parts["length"],
		})
	}
	// Results with equal scores keep the order of the file, so make it that of their ranks.
	slices.SortStableFunc(records[first:], func(a, b record) int { return words.Compare(a.rank, b.rank) })
	return records
}
