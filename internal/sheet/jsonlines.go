package sheet

import (
	"errors"
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/parallel"
)

var errTooManyKeys = errors.New("the objects have too many different keys")

// parseJSONLines is [JSON] on all cores, for a large text that can be cut at newlines. ok is false
// for any other text, and for one with an error, which the sequential parser then reports.
func parseJSONLines(name, text string) (s *Sheet, header []string, ok bool) {
	if len(text) < minChunkCount*ChunkSize || IsReport(text) {
		return nil, nil, false
	}
	type slot struct {
		chunk *objects
		err   error
		// values and ends are buffers, of which each chunk keeps an exact copy.
		values []value
		ends   []rowEnd
	}
	next := position{line: 1}
	fill := func(job *slot) bool {
		start, end := next, findLineEnd(text, next.offset+ChunkSize)
		job.chunk = newObjects(name, text[start.offset:end], start.line)
		next = position{end, start.line + strings.Count(job.chunk.text, "\n")}
		return start.offset < len(text)
	}
	parse := func(job *slot) {
		chunk := job.chunk
		chunk.values, chunk.ends = job.values[:0], job.ends[:0]
		job.err = chunk.parseSequence()
		job.values, job.ends = chunk.values, chunk.ends
	}
	var all objects
	var chunks []*objects
	// A chunk that parses ends outside any value, so the next one starts there.
	err := parallel.Pipeline(fill, func() func(*slot) { return parse }, func(job *slot) error {
		if job.err != nil {
			return job.err
		}
		if chunks = append(chunks, all.mergeColumns(job.chunk)); len(all.header) > maxKeys {
			return errTooManyKeys
		}
		return nil
	})
	if err != nil {
		return nil, nil, false
	}
	return newJSONLinesSheet(name, all.header, chunks), all.header, true
}

// mergeColumns adds the keys of chunk to p's header, and returns a copy of chunk that has p's columns.
func (p *objects) mergeColumns(chunk *objects) *objects {
	columns := make([]int32, len(chunk.header))
	for spelling, column := range chunk.columns {
		columns[column] = p.column(chunk.spellings.At(int32(spelling)))
	}
	merged := &objects{name: chunk.name, text: chunk.text, line: chunk.line, values: slices.Clone(chunk.values), ends: slices.Clone(chunk.ends)}
	for i := range merged.values {
		merged.values[i].column = columns[merged.values[i].column]
	}
	return merged
}

// newJSONLinesSheet returns a sheet whose offsets are indexes in chunks.
func newJSONLinesSheet(name string, header []string, chunks []*objects) *Sheet {
	findEnd := func(start position) position { return position{start.offset + 1, chunks[start.offset].line} }
	readRange := func(start position, end int, _ bool, yield func(Row, error) bool) position {
		for _, chunk := range chunks[start.offset:end] {
			if !chunk.yieldRows(header, yield) {
				break
			}
		}
		return position{offset: end}
	}
	rows := func(yield func(Row, error) bool) { readRange(position{}, len(chunks), false, yield) }
	return &Sheet{Name: name, Rows: rows, chunks: &chunkSource{len(chunks), findEnd, readRange}}
}
