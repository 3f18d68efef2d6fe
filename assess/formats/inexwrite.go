package formats

import (
	"bufio"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/scales"
)

// inexFlags are the extra fields that INEX's <path> has attributes for.
var inexFlags = []string{"inpool", "inconsistant"}

// inexFiles returns a file for each topic and assessor, as topic-N/NAME.xml.
func inexFiles(set *assess.Set, scale *scales.Scale, target Target) ([]File, error) {
	if set.Scale() != scale {
		err := fmt.Errorf("%s cannot hold the grades of %s, only those of %s", target, assess.Describe(set.Scale()), assess.Describe(scale))
		if set.Scale().String() == scales.Five.String() && scale == scales.ES {
			return nil, ErrFivePointGrades.Errorf("%w", err)
		}
		return nil, fmt.Errorf("%w: write a table", err)
	}
	type pool struct {
		topic    string
		assessor assess.Assessor
	}
	var pools []pool
	rowsOf := map[pool][]assess.Row{}
	for row, j := range set.All() {
		if j.Item.Length > 0 || j.Item.Document == "" {
			return nil, fmt.Errorf("%s cannot hold offsets and lengths, or an element without its document, as at %s: write a table", target, set.Place(row))
		}
		key := pool{j.Topic, j.Assessor}
		if rowsOf[key] == nil {
			pools = append(pools, key)
		}
		rowsOf[key] = append(rowsOf[key], row)
	}
	nameOf := poolNames()
	files := make([]File, len(pools))
	for i, p := range pools {
		files[i] = File{
			Name:  nameOf(p.topic, p.assessor.Name),
			Write: func(w io.Writer) error { return writeINEX(w, set, rowsOf[p]) },
		}
	}
	return files, nil
}

func poolNames() func(topic, assessor string) string {
	topics, assessors := NewFileNames(), NewFileNames()
	return func(topic, assessor string) string {
		return topics.Of("topic-"+topic) + "/" + assessors.Of(assessor) + ".xml"
	}
}

// writeINEX writes one assessor's judgments for one topic. What INEX's format has
// no place for goes in attributes that its tools ignore.
func writeINEX(out io.Writer, set *assess.Set, rows []assess.Row) error {
	w := bufio.NewWriter(out)
	attr := func(name, value string) {
		if value != "" {
			w.WriteString(" " + name + `="`)
			xml.EscapeText(w, []byte(value))
			w.WriteByte('"')
		}
	}
	extra := func(row assess.Row, name string) {
		if field := slices.Index(set.ExtraNames(), name); field >= 0 {
			attr(name, set.Extra(row, field))
		}
	}
	first := set.Judgment(rows[0])
	w.WriteString(xml.Header + "<assessments")
	extra(rows[0], poolField)
	attr("topic", first.Topic)
	attr("assessor", first.Assessor.Name)
	if first.Assessor.Role != assess.RoleAssessor {
		attr("role", first.Assessor.Role)
	}
	w.WriteString(">\n")
	for _, file := range byDocument(set, rows) {
		w.WriteString("  <file")
		attr("file", set.Judgment(file[0]).Item.Document)
		w.WriteString(">\n")
		for _, row := range file {
			w.WriteString("    <path")
			writeINEXJudgment(attr, set.Scale(), set.Judgment(row))
			for _, flag := range inexFlags {
				extra(row, flag)
			}
			w.WriteString("/>\n")
		}
		w.WriteString("  </file>\n")
	}
	w.WriteString("</assessments>\n")
	return w.Flush()
}

func writeINEXJudgment(attr func(name, value string), scale *scales.Scale, j assess.Judgment) {
	attr("path", cmp.Or(string(j.Item.Path), "/"))
	for _, d := range scale.Dimensions() {
		if g, ok := d.Mapping.Map(j.Grade); ok && d.Name == "exhaustivity" {
			attr("exhaustiveness", d.Mapping.To.Label(g))
		} else if ok {
			attr(d.Name, d.Mapping.To.Label(g))
		}
	}
	if j.Grade == assess.CannotJudge {
		attr("cannot-judge", "true")
	}
	if j.Origin == assess.Inferred {
		attr("inferred", "true")
	} else {
		attr("origin", j.Origin.String())
	}
}

// byDocument groups rows by document, in the order in which documents first come.
func byDocument(set *assess.Set, rows []assess.Row) (groups [][]assess.Row) {
	place := map[string]int{}
	for _, row := range rows {
		document := set.Judgment(row).Item.Document
		if _, ok := place[document]; !ok {
			place[document], groups = len(groups), append(groups, nil)
		}
		groups[place[document]] = append(groups[place[document]], row)
	}
	return groups
}
