package lattice

import (
	"context"
	"encoding/binary"
	"io"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
)

// Read reads a context in Burmeister's format (.cxt), or a cross table in a delimited
// file or a workbook: a column an attribute, and a row an object, named in its first cell.
func Read(ctx context.Context, path, encoding string, stdin io.Reader) (*Context, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	file, err := input.Open(path, stdin)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if sheet.IsWorkbook(file) {
		rows, err := sheet.FirstSheet(file)
		if err != nil {
			return nil, err
		}
		return crossTable(file.Name, rows)
	}
	text, err := file.Text(encoding)
	if err != nil {
		return nil, err
	}
	return parse(file.Name, text)
}

func parse(name, text string) (*Context, error) {
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if strings.EqualFold(strings.TrimSpace(first), "B") || input.Ext(name) == ".cxt" {
		return burmeister(name, text)
	}
	rows, err := sheet.Delimited(name, text, 0).Head(-1)
	if err != nil {
		return nil, err
	}
	return crossTable(name, rows)
}

type line struct {
	number int
	text   string
}

func burmeister(name, text string) (*Context, error) {
	lines := make([]line, 0, strings.Count(text, "\n")+1)
	for i, text := range strings.Split(text, "\n") {
		if text = strings.TrimSpace(text); text != "" {
			lines = append(lines, line{i + 1, text})
		}
	}
	count := func(at int) int {
		if at < len(lines) {
			if n, err := strconv.ParseUint(lines[at].text, 10, 30); err == nil {
				return int(n)
			}
		}
		return -1
	}
	// A name may follow the B, and may itself be a number.
	fits := func(at int) bool { return len(lines) == at+2+2*count(at)+count(at+1) }
	at := 1
	if count(1) < 0 || !fits(1) && count(2) >= 0 && count(3) >= 0 && fits(2) {
		at = 2
	}
	objects, attributes := count(at), count(at+1)
	if objects < 0 || attributes < 0 || !strings.EqualFold(lines[0].text, "B") {
		return nil, input.Errorf(name, 1, "a .cxt file starts with the line B, and then the numbers of objects and of attributes, each on a line")
	} else if err := checkSize(objects, attributes); err != nil {
		return nil, input.Errorf(name, lines[at].number, "%w", err)
	}
	body, rows := lines[at+2:], objects*min(1, attributes)
	if len(body) != objects+attributes+rows {
		return nil, input.Errorf(name, lines[at].number, "%s and %s need %s of names and crosses, and there are %s: correct the numbers, or the lines",
			words.Count(objects, "object"), words.Count(attributes, "attribute"), words.Count(objects+attributes+rows, "line"), words.Thousands(len(body)))
	}
	names := make([]string, objects+attributes)
	for i := range names {
		names[i] = body[i].text
	}
	c := &Context{names[:objects:objects], names[objects:], make([][]int32, objects)}
	crosses := make([]int32, 0, strings.Count(text, "X")+strings.Count(text, "x"))
	for object, row := range body[len(names):] {
		start := len(crosses)
		var isValid bool
		if crosses, isValid = appendCrosses(crosses, row.text); !isValid {
			return nil, input.Errorf(name, row.number, "%s is not a row of crosses: write X where the object has the attribute, and a dot where not", words.Quote(row.text))
		}
		if c.Rows[object] = slices.Clip(crosses[start:]); len(row.text) != attributes {
			return nil, input.Errorf(name, row.number, "the row of %s has %s, for %s", words.Quote(names[object]), words.Count(len(row.text), "mark"), words.Count(attributes, "attribute"))
		}
	}
	return c, nil
}

// appendCrosses appends the index of each cross in marks, and reports whether all other
// bytes are dots.
func appendCrosses(crosses []int32, marks string) (_ []int32, isValid bool) {
	if strings.Count(marks, ".")+strings.Count(marks, "X")+strings.Count(marks, "x") != len(marks) {
		return crosses, false
	}
	for start := 0; start < len(marks); start += 64 {
		var block [64]byte
		copy(block[:], marks[start:])
		var mask uint64
		for offset := 0; offset < 64; offset += 8 {
			// Bit 6 is set in both letters and not in a dot. The product gathers it from 8 bytes.
			mask |= (binary.LittleEndian.Uint64(block[offset:]) >> 6 & 0x0101010101010101) * 0x0102040810204080 >> 56 << offset
		}
		for ; mask != 0; mask &= mask - 1 {
			crosses = append(crosses, int32(start+bits.TrailingZeros64(mask)))
		}
	}
	return crosses, true
}

// readMark reads a cell of a cross table.
func readMark(cell string) (has, ok bool) {
	switch strings.ToLower(cell) {
	case "x", "1", "1.0", "true", "yes", "y", "×", "✓", "✔", "*", "+":
		return true, true
	case "", ".", "0", "0.0", "false", "no", "n", "-", "–":
		return false, true
	}
	return false, false
}

// areMarks tells crosses from names such as x and y, which do not repeat.
func areMarks(cells []string) (repeated bool) {
	seen := map[string]bool{}
	for _, cell := range cells {
		if _, ok := readMark(cell); !ok {
			return false
		}
		repeated, seen[cell] = repeated || seen[cell], true
	}
	return repeated
}

func crossTable(name string, rows []sheet.Row) (*Context, error) {
	rows = slices.DeleteFunc(rows, func(r sheet.Row) bool { return r.Filled() == 1 && strings.HasPrefix(r.Cell(0), "```") })
	// A title has only its first cell; the header has a name beyond that.
	for len(rows) > 0 && rows[0].Filled() == 1 && rows[0].Cell(0) != "" {
		rows = rows[1:]
	}
	if len(rows) < 2 {
		return nil, input.Errorf(name, 0, "this is no context: give a .cxt file, or a table with a column for each attribute and a row for each object")
	}
	header, rows := rows[0], rows[1:]
	// Columns before the objects' are an empty margin.
	margin := len(header.Cells)
	for _, row := range rows {
		margin = min(margin, max(0, slices.IndexFunc(row.Cells, func(cell string) bool { return cell != "" })))
	}
	names := header.Cells[min(margin+1, len(header.Cells)):]
	// R leaves out the header's corner.
	if header.Cell(0) != "" && !slices.ContainsFunc(rows, func(r sheet.Row) bool { return len(r.Cells) != len(header.Cells)+1 }) &&
		slices.ContainsFunc(rows, func(r sheet.Row) bool { return r.Cell(len(header.Cells)) != "" }) {
		names = header.Cells
	}
	if areMarks(names) {
		return nil, input.Errorf(name, header.Line, "the first row has crosses: put a row with the attributes' names above it")
	}
	c, places := &Context{}, make([]int32, len(names))
	for i, attribute := range names {
		if places[i] = int32(len(c.Attributes)); attribute != "" {
			c.Attributes = append(c.Attributes, attribute)
		}
	}
	for _, row := range rows {
		var crosses []int32
		for i, cell := range row.Cells[min(margin+1, len(row.Cells)):] {
			has, ok := readMark(cell)
			if cell != "" && (i >= len(names) || names[i] == "") {
				return nil, input.Errorf(name, row.Line, "column %d has %s, but no name in the header: the objects' names go in the first column, and crosses in the others", margin+i+2, words.Quote(cell))
			} else if !ok {
				return nil, input.Errorf(name, row.Line, "%s under %s is not a cross: write X or 1 where the object has the attribute, and nothing or 0 where not", words.Quote(cell), words.Quote(names[i]))
			} else if has {
				crosses = append(crosses, places[i])
			}
		}
		if row.Cell(margin) == "" {
			return nil, input.Errorf(name, row.Line, "the row has no name: put the object's name in its first cell")
		}
		c.Objects, c.Rows = append(c.Objects, row.Cell(margin)), append(c.Rows, crosses)
	}
	if areMarks(c.Objects) {
		return nil, input.Errorf(name, rows[0].Line, "the first column has crosses: put a column with the objects' names before it")
	}
	return c, nil
}
