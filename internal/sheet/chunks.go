package sheet

import (
	"iter"
	"strings"

	"github.com/xrel/xrel/internal/parallel"
)

// ChunkSize is about how many bytes of text a core parses at a time. Only tests change it.
var ChunkSize = 128 << 10

// minChunkCount is the number of chunks below which a text is read on one core.
const minChunkCount = 4

// position is the start of a row: an offset in the unit of its [chunkSource], and its line.
type position struct{ offset, line int }

// chunkSource reads ranges of a sheet's rows.
type chunkSource struct {
	// size is the offset of the end.
	size int
	// findEnd guesses where a row starts, about one chunk after start.
	findEnd func(start position) position
	// readRange yields the rows that start from start up to the offset end, and returns where the
	// next one starts. If isSpeculative is true, a row that continues beyond end is an error.
	readRange func(start position, end int, isSpeculative bool, yield func(Row, error) bool) position
}

// ChunkReader has the steps of [ReadChunks]. A State is reused for many chunks.
type ChunkReader[State any] struct {
	// Parse runs on any core, and changes only state. The rows may be wrong, if the chunk starts
	// inside a quoted cell. lineCount is the number of lines that they span.
	Parse func(state *State, rows iter.Seq2[Row, error], lineCount int) error
	// Merge adds state to the result, or returns false and changes nothing.
	Merge func(state *State) bool
	// Read adds rows to the result directly. It replaces Parse and Merge where either has failed.
	Read func(rows iter.Seq2[Row, error]) error
}

// ReadChunks has the effect of reader.Read(s.Rows), and uses all cores for a large text. Merge and
// Read are called in the order of the rows, and only Read's errors are returned. So neither the
// result nor the first error depends on the number of cores, or on the chunk boundaries.
func ReadChunks[State any](s *Sheet, reader ChunkReader[State]) error {
	source := s.chunks
	if source == nil {
		return reader.Read(s.Rows)
	}
	type chunk struct {
		start, end position
		state      State
		err        error
	}
	nextChunk, nextRow := position{line: 1}, position{line: 1}
	fill := func(c *chunk) bool {
		if nextChunk.offset == source.size {
			return false
		}
		c.start, c.end = nextChunk, source.findEnd(nextChunk)
		nextChunk = c.end
		return true
	}
	parse := func(c *chunk) {
		rows := func(yield func(Row, error) bool) { source.readRange(c.start, c.end.offset, true, yield) }
		c.err = reader.Parse(&c.state, rows, c.end.line-c.start.line+1)
	}
	return parallel.Pipeline(fill, func() func(*chunk) { return parse }, func(c *chunk) error {
		if c.start.offset == nextRow.offset && c.err == nil && reader.Merge(&c.state) {
			nextRow = c.end
			return nil
		}
		return reader.Read(func(yield func(Row, error) bool) { nextRow = source.readRange(nextRow, c.end.offset, false, yield) })
	})
}

// findLineEnd returns the offset after the first newline from offset on, or len(text).
func findLineEnd(text string, offset int) int {
	if length := strings.IndexByte(text[min(offset, len(text)):], '\n'); length >= 0 {
		return offset + length + 1
	}
	return len(text)
}

// findChunkEnd prefers a line boundary that follows an even number of quotes.
func (s splitter) findChunkEnd(start position) position {
	end := findLineEnd(s.text, start.offset+ChunkSize)
	quoteCount, limit := strings.Count(s.text[start.offset:end], `"`), min(end+ChunkSize, len(s.text))
	for quoteCount%2 == 1 && end < limit {
		next := findLineEnd(s.text, end)
		quoteCount, end = quoteCount+strings.Count(s.text[end:next], `"`), next
	}
	return position{end, start.line + strings.Count(s.text[start.offset:end], "\n")}
}
