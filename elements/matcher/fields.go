package matcher

import (
	"slices"
	"strconv"
	"strings"

	"github.com/xrel/xrel/internal/words"
)

// part is a token inside a record.
type part struct {
	token
	// end is the place of a start tag's end tag; 0 if it has none.
	end int
}

// body reads a record's tokens, up to its end tag or whatever else ends it. It reports
// whether that was the end tag.
func (r *Reader) body(start token) (parts []part, closed bool) {
	parts, open, from := r.parts[:0], r.openParts[:0], r.consumed
	defer func() { r.parts, r.openParts = parts, open }()
	for start.kind != emptyTag {
		t := r.token()
		if r.consumed-from > MaxRecordBytes {
			r.failf(start.line, "this <%s> is larger than the limit of %d MiB", start.name, MaxRecordBytes>>20)
		}
		switch {
		case t.kind == endOfInput, t.kind != endTag && (t.name == start.name || t.name == r.record || t.name == defaultsTag):
			r.held = t
			return parts, false
		case t.kind == endTag && t.name == start.name:
			return parts, true
		case t.kind == startTag:
			open = append(open, len(parts))
		case t.kind == endTag:
			at := len(open) - 1
			for at >= 0 && parts[open[at]].name != t.name {
				at--
			}
			if at < 0 {
				r.held = t // it closes a group, or nothing
				return parts, false
			}
			parts[open[at]].end, open = len(parts), open[:at]
		}
		parts = append(parts, part{token: t})
	}
	return nil, true
}

// isInline recognises the markup of running text, which does not end a word.
func isInline(name string) bool {
	return slices.Contains([]string{"a", "b", "i", "u", "em", "strong", "span", "sub", "sup", "code"}, name)
}

// continues reports whether a part belongs to the open field before it, which has no end
// tag. Markup does, if it cannot be taken for the next field.
func (p *part) continues(field string) bool {
	if p.kind == characters || p.name == "br" {
		return true
	}
	isBlock := slices.Contains([]string{"p", "div", "ul", "ol", "li", "blockquote", "h1", "h2", "h3", "hr", "img"}, p.name)
	return isBlock && field == "body" || p.end > 0 && (isBlock || isInline(p.name))
}

// fields appends the fields that parts hold to the record. A field ends at its end tag
// or, if it has none, where the next starts.
func (r *Reader) fields(into *Record, parts []part, stage int) {
	for i := 0; i < len(parts); {
		start, end := &parts[i], i+1
		if start.kind == characters {
			if stray := strings.TrimSpace(start.text); stray != "" {
				r.failf(start.textLine(), "the text %s stands in no field: put a tag such as <body> before it", words.Quote(stray))
			}
			i++
			continue
		}
		next := start.end + 1
		if start.end > 0 {
			end = start.end
		} else {
			for start.kind == startTag && end < len(parts) && parts[end].continues(start.name) {
				end = max(end, parts[end].end) + 1
			}
			next = end
		}
		f := Field{Name: start.name, Line: int32(start.line), Stage: int32(stage)}
		if start.text == "" && end == i+2 {
			f.Value = strings.TrimSpace(parts[i+1].text)
		} else {
			r.fill(&f, start.text, parts[i+1:end])
		}
		if i = next; f.Name == "id" && into.ID == "" {
			into.ID = f.Value
		} else if f.Value != "" && f.Name != "id" {
			into.Fields = append(into.Fields, f)
		}
	}
}

// textLine returns the line on which a token's text starts, past white space.
func (t *token) textLine() int {
	return t.line + strings.Count(t.text[:len(t.text)-len(strings.TrimLeft(t.text, " \t\r\n"))], "\n")
}

// coordinates collects a place that is given in attributes or child elements.
type coordinates struct {
	parts [3]string
	isGeo bool
}

func (c *coordinates) set(name, value string) {
	switch name {
	case "lat", "latitude":
		c.parts[0], c.isGeo = value, true
	case "lon", "lng", "long", "longitude":
		c.parts[1], c.isGeo = value, true
	case "alt", "altitude", "ele":
		c.parts[2] = value
	case "x", "y", "z":
		c.parts[name[0]-'x'] = value
	}
}

func (c *coordinates) String() string {
	text := strings.TrimSuffix(strings.Join(c.parts[:], ", "), ", ")
	if c.isGeo {
		return "geo:" + text
	}
	return text
}

// fill sets a field from its attributes and its content.
func (r *Reader) fill(f *Field, attrs string, content []part) {
	var place coordinates
	var marks Marks
	var text strings.Builder
	var bounds [2]string
	for i, p := range content {
		if p.kind == characters {
			text.WriteString(p.text)
		} else if !isInline(p.name) {
			text.WriteByte(' ')
		}
		if p.kind == startTag && i+1 < len(content) {
			place.set(p.name, strings.TrimSpace(content[i+1].text))
		}
	}
	f.Value = strings.TrimSpace(text.String())
	isBare := f.Value == ""
	for name, value := range attributes(attrs) {
		switch {
		case name == "score":
			marks.Score = r.real(int(f.Line), name, value)
		case name == "weight":
			marks.Weight = r.real(int(f.Line), name, value)
		case name == "stage":
			f.Stage = int32(r.stage(int(f.Line), value))
		case name == "type":
			if kind, ok := parseKind(value); ok {
				marks.Kind = kind
			}
		case !isBare:
		case name == "value":
			f.Value = value
		case name == "from" || name == "min":
			bounds[0] = value
		case name == "to" || name == "max":
			bounds[1] = value
		default:
			place.set(name, value)
		}
	}
	if place.parts[0] != "" && place.parts[1] != "" || isBare && place != (coordinates{}) {
		f.Value, marks.hasAxes = place.String(), !place.isGeo
	} else if bounds != [2]string{} {
		f.Value = bounds[0] + ".." + bounds[1]
	} else if f.Value == "" && marks == (Marks{}) && f.Stage == 0 && strings.TrimSpace(attrs) != "" {
		r.passOver(int(f.Line), "the attributes of <"+f.Name+">, which has no value")
	}
	if marks != (Marks{}) {
		f.Marks = new(marks)
	}
}

func (r *Reader) real(line int, name, text string) *float64 {
	number, ok := parseReal(text)
	if !ok {
		r.failf(line, "the %s %s is not a finite number, such as 1.5", name, words.Quote(text))
	}
	return &number
}

// MaxStage is the highest number of a stage.
const MaxStage = 1000

func (r *Reader) stage(line int, text string) int {
	number, err := strconv.Atoi(text)
	if err != nil || number < 1 || number > MaxStage {
		r.failf(line, "STAGE is %s, not a whole number from 1 to %d", words.Quote(text), MaxStage)
	}
	return number
}
