package runs

import (
	"errors"
	"fmt"
	"strings"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/sheet"
)

// ErrNotARun is wrapped by the error for a file that holds judgments or something else.
var ErrNotARun = errors.New("this is not a run")

// lineParser collects the lines of one topic after another.
type lineParser struct {
	file                string
	documentsOnly       bool
	order               Order
	ignoresIdenticalIDs bool
	// columns has an entry for each result of the topic, unless order is ByScore.
	columns []rankedScore
	fields  []string
	topic   Topic
	name    string // the run's, on the last line
	// template is that of the line last added, if hasTemplate.
	template    lineTemplate
	hasTemplate bool
}

// split cuts a line into fields, and reports whether it is more than a blank or a comment.
func (p *lineParser) split(line string) bool {
	p.fields = sheet.Fields(p.fields[:0], line)
	return len(p.fields) > 0 && p.fields[0][0] != '#'
}

// add adds text, the line that was last split, to the topic.
func (p *lineParser) add(text string, line int) error {
	r := p.appendResult()
	p.topic.ID, r.Line = p.fields[0], line
	if err := p.parse(r); err != nil {
		return &input.Error{File: p.file, Line: line, Err: err}
	}
	if p.order != ByScore {
		p.columns = append(p.columns, rankedScore{parseRank(p.fields[3]), r.Score})
	}
	p.setTemplate(text)
	return nil
}

func (p *lineParser) appendResult() *Result {
	p.topic.Results = append(p.topic.Results, Result{})
	return &p.topic.Results[len(p.topic.Results)-1]
}

// getLine returns the line at text[start], with its newline if it has one.
func getLine(text string, start int) string {
	if length := strings.IndexByte(text[start:], '\n'); length >= 0 {
		return text[start : start+length+1]
	}
	return text[start:]
}

func (p *lineParser) parse(r *Result) (err error) {
	f := p.fields
	if len(f) < 6 {
		return fmt.Errorf("a line of a run has 6 fields (topic, Q0, document, rank, score, name), and this has %d", len(f))
	}
	r.Document, p.name = f[2], f[5]
	if r.Score, err = parseScore(f[4]); err != nil || len(f) == 6 || p.documentsOnly || f[6][0] == '#' {
		return err
	}
	kind := Elements
	if f[6][0] == '/' {
		r.Path, err = elements.ParsePath(strings.Join(f[6:], ""))
	} else if len(f) > 8 {
		return fmt.Errorf("after the run's name comes a path, an offset and a length, or an offset; this line has %d fields more", len(f)-6)
	} else if r.Offset, err = parseCount("offset", f[6]); len(f) == 7 {
		kind = EntryPoints
	} else if kind = Passages; err == nil {
		r.Length, err = parseCount("length", f[7])
	}
	if err != nil {
		return err
	}
	p.topic.Kind, err = joinKinds(p.topic.Kind, kind)
	return err
}

func joinKinds(a, b Kind) (Kind, error) {
	if a != b && a != Documents && b != Documents {
		return a, fmt.Errorf("the run mixes %s and %s", a, b)
	}
	return max(a, b), nil
}

// firstField returns a line's topic, or "" for a blank line or a comment.
func firstField(line string) string {
	start := 0
	for start < len(line) && line[start] <= ' ' && line[start] != '\n' {
		start++
	}
	end := start
	for end < len(line) && line[end] > ' ' {
		end++
	}
	if end > start && line[start] == '#' {
		return ""
	}
	return line[start:end]
}
