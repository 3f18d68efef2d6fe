package sheet

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"strings"
	"unicode/utf8"

	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/swar"
)

// Delimiter is the character between the cells of a text file.
type Delimiter byte

// Spaces is any run of spaces and tabs, as in TREC's files. It has no quoting, except in R's tables.
const Spaces Delimiter = ' '

// Delimited returns text as a sheet. A delimiter of 0 is chosen from the text.
//
// Cells follow RFC 4180, and are slices of text rather than copies: that is
// what reads a million rows in a few hundredths of a second.
func Delimited(name, text string, delimiter Delimiter) *Sheet {
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	// Excel names the delimiter in a first line such as "sep=;".
	if first, _, _ := strings.Cut(text, "\n"); len(strings.TrimSuffix(first, "\r")) == 5 && strings.EqualFold(first[:4], "sep=") {
		delimiter, text = Delimiter(first[4]), text[len(first):]
	}
	if delimiter == 0 {
		delimiter = sniff(text)
	}
	if dialect := detectRDialect(text, delimiter); dialect != (rDialect{}) {
		return dialect.newSheet(name, text, delimiter)
	}
	return splitter{text: text, delimiter: byte(delimiter), line: 1}.newSheet(name)
}

// newSheet returns the rows of s.text.
func (s splitter) newSheet(name string) *Sheet {
	readRange := func(start position, end int, isSpeculative bool, yield func(Row, error) bool) position {
		rest, textEnd := s, len(s.text)
		if isSpeculative {
			textEnd = end
		}
		rest.text, rest.line, rest.isTruncated = s.text[start.offset:textEnd], start.line, textEnd < len(s.text)
		for textEnd-len(rest.text) < end {
			line := rest.line
			blank, err := rest.next()
			if err != nil {
				yield(Row{}, &input.Error{File: name, Line: line, Err: err})
				break
			}
			if !blank && !yield(Row{line, rest.cells}, nil) {
				break
			}
		}
		return position{textEnd - len(rest.text), rest.line}
	}
	sheet := &Sheet{Name: name, Delimiter: Delimiter(s.delimiter), Rows: func(yield func(Row, error) bool) {
		readRange(position{line: s.line}, len(s.text), false, yield)
	}}
	if len(s.text) >= minChunkCount*ChunkSize {
		sheet.chunks = &chunkSource{len(s.text), s.findChunkEnd, readRange}
	}
	return sheet
}

// sniff picks the delimiter that cuts most of the first rows into the same
// number of cells. Spaces come last, since they also stand inside cells.
func sniff(text string) Delimiter {
	const sample = 200
	best, bestRows, bestTREC := Delimiter(','), 0, 0
	for _, candidate := range []Delimiter{'\t', ';', ',', '|', Spaces} {
		rows, _ := splitter{text: text[:min(len(text), 1<<20)], delimiter: byte(candidate), line: 1}.newSheet("").Head(sample)
		widths := map[int]int{}
		most, trec := 0, 0
		for _, row := range rows {
			if n := len(row.Cells); n > 1 {
				widths[n]++
				most = max(most, widths[n])
			}
			if len(row.Cells) >= 4 && (row.Cells[1] == "0" || row.Cells[1] == "Q0") {
				trec++
			}
		}
		wins := most > bestRows
		if candidate == Spaces {
			// TREC's files mix tabs and spaces freely.
			wins = most > 2*bestRows || best == '\t' && trec > bestTREC && 2*trec > len(rows)
		}
		if wins {
			best, bestRows, bestTREC = candidate, most, trec
		}
	}
	return best
}

// splitter cuts rows off the front of text.
type splitter struct {
	text      string
	delimiter byte
	line      int
	cells     []string
	// marksQuoted puts quotedMark before each quoted cell, and enables quoting for [Spaces].
	marksQuoted bool
	// isTruncated says that a quote may close after the end of text.
	isTruncated bool
}

var (
	errOpenQuote  = errors.New("a quote opens here and never closes")
	errStrayQuote = errors.New("a quote opens here and takes in the rows below: remove it, or put the cell in quotes and double it")
	errAfterQuote = errors.New(`text follows a closing quote: inside a quoted cell, write " as ""`)
)

func (s *splitter) next() (blank bool, err error) {
	s.cells = s.cells[:0]
	if s.delimiter == byte(Spaces) && !s.marksQuoted {
		var line string
		line, s.text, _ = strings.Cut(s.text, "\n")
		s.line++
		s.cells = Fields(s.cells, line)
		return len(s.cells) == 0, nil
	}
	text, delimiter, cells := s.text, s.delimiter, s.cells
	blank = true
	for {
		end := findCellEnd(text, delimiter)
		cell := text[:end]
		if end > 0 && !(isPlainStart[cell[0]] && isVisibleASCII(cell[end-1])) {
			if cell, end, err = s.decodeCell(text, end); err != nil {
				return false, err
			}
		}
		cells, blank = append(cells, cell), blank && cell == ""
		if end == len(text) || text[end] == '\n' {
			s.text, s.cells = text[min(end+1, len(text)):], cells
			s.line++
			return blank, nil
		}
		text = text[end+1:]
	}
}

// findCellEnd returns the offset of the first delimiter or newline in text, or len(text).
func findCellEnd(text string, delimiter byte) (end int) {
	for ; end <= len(text)-swar.Width; end += swar.Width {
		chunk := swar.Load(text[end : end+swar.Width])
		if match := swar.MatchByte(chunk, delimiter) | swar.MatchByte(chunk, '\n'); match != 0 {
			return end + swar.FindFirst(match)
		}
	}
	for end < len(text) && text[end] != delimiter && text[end] != '\n' {
		end++
	}
	return end
}

// isPlainStart is true for the first bytes of cells that have no leading space, quote or guard.
var isPlainStart = func() (table [256]bool) {
	for b := range table {
		table[b] = isVisibleASCII(byte(b)) && b != '"' && b != '\'' && b != '='
	}
	return table
}()

func isVisibleASCII(b byte) bool { return b-'!' < utf8.RuneSelf-'!' }

// decodeCell returns the cell at the start of text, and its end. That is unquotedEnd unless it is quoted.
func (s *splitter) decodeCell(text string, unquotedEnd int) (cell string, end int, err error) {
	cell, end = trim(strings.TrimSuffix(text[:unquotedEnd], "\r")), unquotedEnd
	if cell != "" && cell[0] == '"' {
		quoted, length, err := s.quoted(text)
		if err == nil && s.delimiter == '\t' && strings.Contains(quoted, "\t") && strings.Contains(quoted, "\n") {
			return "", 0, errStrayQuote
		} else if err == nil {
			cell, end = trim(quoted), length
			if s.marksQuoted {
				cell = quotedMark + cell
			}
		} else if s.delimiter != '\t' || s.isTruncated && err == errOpenQuote { // tab-separated text is seldom quoted, and often holds quotes
			return "", 0, err
		}
	}
	if cell != "" && (cell[0] == '\'' || cell[0] == '=') {
		cell = unguard(cell)
	}
	return cell, end, nil
}

// quoted reads the quoted cell at the start of text, and returns where it ends.
func (s *splitter) quoted(text string) (cell string, end int, err error) {
	start := strings.IndexByte(text, '"') + 1
	end = start
	for {
		quote := strings.IndexByte(text[end:], '"')
		if quote < 0 {
			return "", 0, errOpenQuote
		}
		if end += quote + 1; !strings.HasPrefix(text[end:], `"`) {
			break
		}
		end++
	}
	cell = text[start : end-1]
	for end < len(text) && (text[end] == ' ' && s.delimiter != ' ' || text[end] == '\r') {
		end++
	}
	if end < len(text) && text[end] != s.delimiter && text[end] != '\n' {
		return "", 0, errAfterQuote
	}
	if breaks := strings.Count(cell, "\n"); breaks > 0 {
		s.line += breaks
		cell = strings.ReplaceAll(cell, "\r\n", "\n")
	}
	return strings.ReplaceAll(cell, `""`, `"`), end, nil
}

// trim is strings.TrimSpace, with a shortcut for the usual cell.
func trim(cell string) string {
	if n := len(cell); n == 0 || isVisibleASCII(cell[0]) && isVisibleASCII(cell[n-1]) {
		return cell
	}
	return strings.TrimSpace(cell)
}

// filledBits has a bit for each byte above a space, found eight bytes at a time. It is
// for lines of 8 to 63 bytes of ASCII, as nearly all of runs and qrels are.
func filledBits(line string) (filled uint64, ok bool) {
	if len(line) < 8 || len(line) > 63 {
		return 0, false
	}
	const ones, tops, gather = 0x0101010101010101, 0x8080808080808080, 0x0002040810204081
	var all uint64
	for at, text := 0, bulk.Bytes(line); at < len(line); at += 8 {
		start := min(at, len(line)-8)
		word := binary.LittleEndian.Uint64(text[start:])
		all, filled = all|word, filled|(word+(0x7f-' ')*ones)&tops*gather>>56<<(start&63)
	}
	return filled, all&tops == 0
}

// Fields appends the space-separated fields of a line to cells.
func Fields(cells []string, line string) []string {
	if filled, ok := filledBits(line); ok {
		for edges := filled ^ filled<<1; edges != 0; edges &= edges - 1 {
			start := bits.TrailingZeros64(edges)
			edges &= edges - 1
			cells = append(cells, line[start:bits.TrailingZeros64(edges)])
		}
		return cells
	}
	for i := 0; i < len(line); i++ {
		if line[i] <= ' ' {
			continue
		}
		start := i
		for i < len(line) && line[i] > ' ' {
			i++
		}
		if field := trim(line[start:i]); field != "" {
			cells = append(cells, field)
		}
	}
	return cells
}
