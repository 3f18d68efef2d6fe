package reports

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/xrel/xrel/internal/lazyregexp"
	"github.com/xrel/xrel/internal/output"
)

var (
	markdownEscaper = strings.NewReplacer(
		`\`, `\\`, "|", `\|`, "*", `\*`, "`", "\\`", "~", `\~`, "$", `\$`, "](", `]\(`, "![", `!\[`, "://", `\://`,
		"<", "&lt;", ">", "&gt;", "&", "&amp;",
	)
	// An underscore between letters or digits is never emphasis.
	looseUnderscores = lazyregexp.New(`(^|[^\pL\pN_])_+|_+($|[^\pL\pN_])`)
)

func escapeMarkdown(text string) string {
	text = markdownEscaper.Replace(Printable(text))
	if !strings.Contains(text, "_") {
		return text
	}
	return looseUnderscores.ReplaceAllStringFunc(text, func(s string) string { return strings.ReplaceAll(s, "_", `\_`) })
}

func (r *Report) writeMarkdown(w *bufio.Writer) {
	list := func(heading string, lines []string) {
		if len(lines) > 0 {
			w.WriteString(heading + "\n")
		}
		for _, line := range lines {
			w.WriteString("- " + escapeMarkdown(line) + "\n")
		}
	}
	if r.picked {
		for i, t := range r.Tables {
			writeMarkdownTable(w, strings.Repeat("\n", min(i, 1))+"##", t.ForPages())
		}
		return
	}
	w.WriteString("# " + escapeMarkdown(r.Title) + "\n")
	if !r.IsJoined() {
		list("", r.Summary())
		tables := r.Tables
		if r.HasBriefMarkdown {
			tables = r.Overview()
		}
		for _, t := range tables {
			writeMarkdownTable(w, "\n##", t.ForPages())
		}
		list("\n## Notes\n", r.AllNotes())
		return
	}
	list("\n## Findings\n", r.Summary())
	for _, s := range r.Sections() {
		w.WriteString("\n## " + escapeMarkdown(s.Title) + "\n")
		list("", r.FormatFindings(s.Findings))
		for i := 0; r.FigureFolder != "" && i < len(s.Figures); i++ {
			f := s.Figures[i]
			fmt.Fprintf(w, "\n![%s](%s/%[1]s.svg)\n\n%[3]s\n", output.SafeName(f.Name), r.FigureFolder, escapeMarkdown(f.Caption))
		}
		for _, t := range s.Tables {
			writeMarkdownTable(w, "\n###", t)
		}
	}
	w.WriteString("\n## Method\n")
	r.eachMethodList(func(heading string, lines []string) { list("\n### "+heading+"\n", lines) })
}

func writeMarkdownTable(w *bufio.Writer, heading string, t *Table) {
	t = t.ApplyLabels()
	w.WriteString(heading + " " + escapeMarkdown(t.GetTitle()) + "\n\n" + escapeMarkdown(t.PageCaption()) + "\n\n|")
	for _, c := range t.Columns {
		w.WriteString(" " + escapeMarkdown(c.Heading()) + " |")
	}
	w.WriteString("\n|")
	for _, c := range t.Columns {
		w.WriteString(map[bool]string{true: " --- |", false: " ---: |"}[c.Kind == Text])
	}
	rowIndex := 0
	for row := range t.Rows {
		w.WriteString("\n|")
		for i, cell := range row {
			w.WriteString(" " + formatMarkdownCell(cell, t.Columns[i].Kind, t.Columns[i].GetMark(rowIndex)) + " |")
		}
		rowIndex++
	}
	w.WriteString("\n")
}

func formatMarkdownCell(cell Cell, kind Kind, mark Mark) string {
	text := cell.Display(kind)
	if !cell.isNumber {
		text = escapeMarkdown(text)
	}
	if mark.IsBold {
		text = "**" + text + "**"
	}
	return text + string(mark.Symbol)
}
