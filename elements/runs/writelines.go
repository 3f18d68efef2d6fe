package runs

import (
	"fmt"
	"math"
	"strings"
	"unicode"

	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/decimal"
	"github.com/xrel/xrel/internal/swar"
	"github.com/xrel/xrel/internal/words"
)

// HasLines reports whether w's format has a line for each result, as [Writer.AppendLines] needs.
func (w *Writer) HasLines() bool { return w.format != INEX && w.format != JSON && w.format != Parquet }

// AppendLines appends the lines of a topic to lines, for [Writer.WriteLines]. Unlike the other
// methods, it is safe for concurrent use.
func (w *Writer) AppendLines(lines []byte, t Topic) ([]byte, error) {
	if len(t.Results) == 0 {
		return lines, nil
	}
	if !isValidColumn(t.ID) || t.ID[0] == '#' {
		return nil, newColumnError(t.ID)
	}
	if !isValidColumn(w.name) {
		return nil, newColumnError(w.name)
	}
	hasPaths, hasOffsets, hasLengths := w.format == WithPaths, w.format == WithOffsets || w.format == WithEntries, w.format == WithOffsets
	if !hasPaths && !hasOffsets {
		if err := checkDistinctDocuments(t); err != nil {
			return nil, err
		}
	}
	prefix := append(append(make([]byte, 0, bulk.ShortSize), t.ID...), " Q0 "...)
	suffix := append(append(make([]byte, 0, bulk.ShortSize), ' '), w.name...)
	scoreStart, scoreEnd := 0, 0
	for i := range t.Results {
		r := &t.Results[i]
		if !isValidColumn(r.Document) {
			return nil, newColumnError(r.Document)
		}
		lines = append(append(bulk.AppendShort(lines, prefix), r.Document...), ' ')
		lines = append(decimal.AppendInt(lines, i+1), ' ')
		// Equal scores are common and adjacent, so the previous line's text is copied.
		if i > 0 && math.Float64bits(r.Score) == math.Float64bits(t.Results[i-1].Score) {
			lines = bulk.AppendShort(lines, lines[scoreStart:scoreEnd])
		} else {
			scoreStart, lines = len(lines), decimal.AppendFloat(lines, r.Score)
			scoreEnd = len(lines)
		}
		lines = bulk.AppendShort(lines, suffix)
		if hasPaths {
			lines = append(append(lines, ' '), r.Path...)
			if r.Path == "" {
				lines = append(lines, '/')
			}
		}
		if hasOffsets {
			lines = decimal.AppendInt(append(lines, ' '), r.Offset)
		}
		if hasLengths {
			lines = decimal.AppendInt(append(lines, ' '), r.Length)
		}
		lines = append(lines, '\n')
	}
	return lines, nil
}

// WriteLines adds a topic that [Writer.AppendLines] has formatted.
func (w *Writer) WriteLines(lines []byte) error {
	_, err := w.out.Write(lines)
	return err
}

// isValidColumn reports whether id is not empty and has no white space.
func isValidColumn(id string) bool {
	suspect := uint64(0)
	if len(id) < swar.Width {
		for _, c := range []byte(id) {
			suspect |= uint64(c | (c - '!')) // has the high bit unless c is visible ASCII
		}
	} else {
		for i := 0; i < len(id); i += swar.Width {
			chunk := swar.Load(id[min(i, len(id)-swar.Width):])
			suspect |= chunk | swar.MatchBelow(chunk, '!')
		}
	}
	return id != "" && (suspect&swar.HighBits == 0 || !strings.ContainsFunc(id, unicode.IsSpace))
}

func newColumnError(id string) error {
	return fmt.Errorf("a run in text cannot hold the id %s: write INEX's XML, or a table", words.Quote(id))
}

func checkDistinctDocuments(t Topic) error {
	seen := make(map[string]struct{}, len(t.Results))
	for i, r := range t.Results {
		if seen[r.Document] = struct{}{}; len(seen) <= i {
			return fmt.Errorf("topic %s has several results in the document %s, which a TREC run cannot tell apart: write paths or offsets, or rank whole documents", t.ID, r.Document)
		}
	}
	return nil
}
