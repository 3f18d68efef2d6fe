package formats

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/antchfx/xmlquery"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/internal/xmltree"
)

// poolField is the name under which the number of an INEX pool is carried.
const poolField = "pool"

// pathAttributes are those of <path> that make up the judgment itself.
var pathAttributes = []string{"path", "exhaustiveness", "exhaustivity", "specificity", "relevance", "coverage", "inferred", "origin", "cannotjudge"}

func init() {
	register(declaration{
		name: INEX, stage: genericStage, detect: (*probe).isXML,
		read: func(rd *reader, p *probe) error { return rd.inex(p.name, p.getText()) },
	})
}

// inex reads the assessments of INEX 2002 to 2007: one <assessments>, or several
// inside any root.
func (rd *reader) inex(name, text string) error {
	doc, err := xmltree.Parse(name, text)
	if err != nil {
		return err
	}
	var pools []*xmlquery.Node
	for root := range xmltree.Children(doc) {
		if xmltree.Is(root, "inexsubmission") {
			return input.Wrap(name, ErrRun)
		} else if xmltree.Is(root, "assessments") {
			pools = append(pools, root)
		}
		for child := range xmltree.Children(root) {
			if xmltree.Is(child, "assessments") {
				pools = append(pools, child)
			}
		}
	}
	if len(pools) == 0 {
		return noJudgments(name, 0, "it is XML without an <assessments> element")
	}
	rd.b.Source(name, "INEX assessments")
	for _, pool := range pools {
		if err := rd.inexPool(name, pool); err != nil {
			return err
		}
	}
	return nil
}

func (rd *reader) inexPool(name string, pool *xmlquery.Node) error {
	who := xmltree.Attr(pool, "assessor")
	r := assess.Record{
		Topic: xmltree.Attr(pool, "topic", "topicid"), Role: xmltree.Attr(pool, "role"),
		Assessor: rd.assessor(who, who != "", rd.owner.Name),
	}
	if r.Origin = getOriginOfName(who); xmltree.Attr(pool, "origin") == assess.Consensus.String() {
		r.Origin = assess.Consensus
	}
	later := rd.asHighlights(name, pool)
	for file := range xmltree.Children(pool) {
		if xmltree.Is(file, "path") {
			return input.Errorf(name, file.LineNumber, "<path> stands outside any <file>")
		} else if !xmltree.Is(file, "file") {
			continue
		}
		if r.Document = xmltree.Attr(file, "file", "name"); r.Document == "" {
			return input.Errorf(name, file.LineNumber, "<file> has no file attribute")
		}
		if later != nil {
			if err := later.file(r, file); err != nil {
				return err
			}
			continue
		}
		for path := range xmltree.Children(file) {
			if err := rd.inexPath(&r, pool, path); err != nil {
				return &input.Error{File: name, Line: path.LineNumber, Err: err}
			}
			if err := rd.b.Add(&r); err != nil {
				return err
			}
		}
	}
	return nil
}

func (rd *reader) inexPath(r *assess.Record, pool, path *xmlquery.Node) (err error) {
	attr := func(keys ...string) string { return xmltree.Attr(path, keys...) }
	if !xmltree.Is(path, "path") {
		return fmt.Errorf("<%s> cannot stand among the <path>s of INEX 2002 to 2004", path.Data)
	}
	if r.Path, r.Line = attr("path"), path.LineNumber; r.Path == "" {
		return fmt.Errorf("<path> has no path attribute")
	}
	for child := range xmltree.Children(path) {
		return fmt.Errorf("<path> holds <%s>, but its grade must be in its attributes", child.Data)
	}
	if coverage := attr("coverage"); coverage != "" || attr("relevance") != "" && attr("specificity") == "" {
		r.Grade, err = coverageLabel(attr("relevance"), coverage)
	} else {
		r.Grade, err = pointLabel(cmp.Or(attr("exhaustiveness", "exhaustivity"), attr("relevance")), attr("specificity"))
	}
	if err != nil {
		return err
	}
	if r.Grade == "" && attr("cannotjudge") == "true" {
		r.Grade = assess.CannotJudgeLabel
	}
	if r.Extra = r.Extra[:0]; rd.opts.KeepExtras {
		r.Extra = append(r.Extra, assess.Field{Name: poolField, Value: xmltree.Attr(pool, poolField)})
		for _, a := range path.Attr {
			if !slices.Contains(pathAttributes, words.Key(a.Name.Local)) {
				r.Extra = append(r.Extra, assess.Field{Name: a.Name.Local, Value: a.Value})
			}
		}
	}
	r.Origin, err = parseOrigin(attr("origin"), attr("inferred"))
	return err
}
