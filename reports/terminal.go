package reports

import (
	"bufio"
	"slices"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
)

// lineWidth is where sentences are wrapped. It is fixed, so that the output is the
// same everywhere.
const lineWidth = 100

// briefText is how many bytes of a long text an overview shows.
const briefText = 800

// StrictEmojiNeutral would change no width here, and costs a table of 1 MB at first use.
var widths = &runewidth.Condition{}

func (r *Report) writeTerminal(w *bufio.Writer) {
	tables, gap := r.Tables, ""
	brief := r.Overview != nil && !r.picked
	if brief {
		tables = r.Overview()
	} else if r.IsJoined() {
		tables = nil
	}
	if !r.picked {
		for _, finding := range r.Summary() {
			w.WriteString(Wrap(finding, "", "  "))
			gap = "\n"
		}
	}
	for _, t := range tables {
		if t = t.ForPeople(); brief && t.IsEmpty() {
			continue
		}
		option := r.Hints.formatTableOption(t.Name)
		w.WriteString(gap + Wrap(t.Name+": "+t.caption(option), "", ""))
		writeAligned(w, t, brief, option)
		gap = "\n"
	}
	if brief && len(r.Tables) > 1 {
		w.WriteString(gap + Wrap("Tables: "+strings.Join(r.tableNames(), ", ")+". "+r.Hints.TableUsage, "", "  "))
	}
}

// Wrap breaks text into lines for a terminal, each ending in a newline. The first
// starts with prefix and the others with indent.
func Wrap(text, prefix, indent string) string {
	var b strings.Builder
	b.WriteString(prefix)
	column, fresh := len(prefix), true
	for word := range strings.FieldsSeq(Printable(text)) {
		width := widths.StringWidth(word)
		if !fresh && column+1+width > lineWidth {
			b.WriteString("\n" + indent)
			column = len(indent)
		} else if !fresh {
			b.WriteByte(' ')
			column++
		}
		b.WriteString(word)
		column, fresh = column+width, false
	}
	return b.String() + "\n"
}

// Printable keeps users' text from steering a terminal or breaking a line.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\r' || r == '\t':
			return ' '
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// writeAligned writes a table. With brief it truncates long texts, and names the option that shows them in full.
func writeAligned(w *bufio.Writer, t *Table, brief bool, option string) {
	var below []string
	if at := slices.IndexFunc(t.Columns, func(c Column) bool { return c.Below }); at >= 0 {
		below = []string{"", ""} // for the header and its rule
		for row := range t.Rows {
			text := row[at].String()
			if brief && len(text) > briefText {
				text = strings.ToValidUTF8(text[:briefText], "") + " … (" + option + " has all)"
			}
			below = append(below, text)
		}
		t = t.Without(t.Columns[at].Name)
	}
	header := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		header[i] = Printable(c.Name)
	}
	lines := [][]string{header}
	for row := range t.Rows {
		line := make([]string, len(row))
		for i, cell := range row {
			if line[i] = Printable(cell.Display(t.Columns[i].Kind)); cell.IsEmpty() && t.Columns[i].Kind != Text {
				line[i] = "–"
			}
		}
		lines = append(lines, line)
	}
	if len(lines) == 1 {
		w.WriteString("  (no rows)\n")
		return
	}
	sizes := make([]int, len(t.Columns))
	for _, line := range lines {
		for i, text := range line {
			sizes[i] = max(sizes[i], widths.StringWidth(text))
		}
	}
	writeGroups(w, t, sizes)
	rule := make([]string, len(sizes))
	for i, size := range sizes {
		rule[i] = strings.Repeat("─", size)
	}
	for n, line := range slices.Insert(lines, 1, rule) {
		var b strings.Builder
		for i, text := range line {
			padding := strings.Repeat(" ", sizes[i]-widths.StringWidth(text))
			if t.Columns[i].Kind == Text {
				b.WriteString("  " + text + padding)
			} else {
				b.WriteString("  " + padding + text)
			}
		}
		w.WriteString(strings.TrimRight(b.String(), " ") + "\n")
		if n < len(below) && below[n] != "" {
			w.WriteString(Wrap(below[n], "        ", "        "))
		}
	}
}

// writeGroups writes the row of groups, and widens columns to fit under theirs.
func writeGroups(w *bufio.Writer, t *Table, sizes []int) {
	if !t.HasGroups() {
		return
	}
	width := func(first, end int) (n int) {
		for _, size := range sizes[first:end] {
			n += 2 + size
		}
		return n
	}
	line := ""
	for _, span := range t.Spans() {
		group := "  " + Printable(span.Group)
		sizes[span.End-1] += max(0, widths.StringWidth(group)-width(span.First, span.End))
		line = widths.FillRight(line, width(0, span.First)) + group
	}
	w.WriteString(line + "\n")
}
