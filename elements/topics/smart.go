package topics

import (
	"strings"

	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/smart"
	"github.com/xrel/xrel/internal/words"
)

func detectSMART(text string) bool { return smart.HasSignature(text) }

// readSMART reads .I records. The fields .T and .W are the title, in natural language.
func (r *reader) readSMART(text string) (topics []Topic, err error) {
	excludedFieldCount, emptyRecordCount := 0, 0
	for line := 1; text != ""; {
		length := smart.MeasureRecord(text, true)
		recordText := text[:length]
		t := Topic{Line: line, isProse: true}
		text, line = text[length:], line+strings.Count(recordText, "\n")
		if strings.TrimSpace(recordText) == "" {
			continue
		}
		record, ok := smart.ParseRecord(recordText)
		if !ok {
			return nil, &input.Error{File: r.name, Line: t.Line, Err: smart.ErrNoID}
		}
		var parts []string
		for _, field := range record.Fields {
			switch field.Marker {
			case 'T', 'W':
				parts = append(parts, field.Text)
			default:
				excludedFieldCount++
			}
		}
		if len(parts) == 0 {
			emptyRecordCount++
			continue
		}
		t.ID = record.ID
		t.set(string(Title), strings.Join(parts, " "))
		topics = append(topics, t)
	}
	if excludedFieldCount > 0 {
		r.warnings = append(r.warnings, diag.Excluded.Warnf("%s: excluded %s other than .T and .W.", r.name, words.Count(excludedFieldCount, "field")))
	}
	if emptyRecordCount > 0 {
		r.warnings = append(r.warnings, diag.Excluded.Warnf("%s: excluded %s without text.", r.name, words.Count(emptyRecordCount, "record")))
	}
	if r.IDs == "" && hasCranfieldIDs(topics) {
		r.numberTopics(topics)
		r.warnings = append(r.warnings, WarnPositionIDs.Warnf("%s has the ids of Cranfield's queries, which its qrels do not use. The topics were numbered from 1, as in the qrels.", r.name))
	}
	return topics, nil
}

// hasCranfieldIDs reports whether topics are the 225 queries that Cranfield selected from 365.
func hasCranfieldIDs(topics []Topic) bool {
	return len(topics) == 225 && topics[2].ID == "4" && topics[224].ID == "365"
}
