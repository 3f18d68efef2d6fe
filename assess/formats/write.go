package formats

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/output"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/scales"
)

// Target is a form that judgments can be written in.
type Target string

// The targets. The reports package writes the three kinds of table.
const (
	ToLong   Target = "long"
	ToWide   Target = "wide"
	ToCounts Target = "counts"
	ToQrels  Target = "qrels"
	// ToNestedJSON is the qrels of ranx and pytrec_eval.
	ToNestedJSON Target = "nested-json"
	ToINEX2002   Target = "inex2002"
	ToINEX2003   Target = "inex2003"
	ToINEX2004   Target = "inex2004"
	// These three are one XML format, of highlights.
	ToINEX2005 Target = "inex2005"
	ToINEX2006 Target = "inex2006"
	ToINEX2007 Target = "inex2007"
	// These three are one format too: qrels with passages.
	ToINEX2008 Target = "inex2008"
	ToINEX2009 Target = "inex2009"
	ToINEX2010 Target = "inex2010"
)

// Targets lists the targets.
var Targets = []Target{ToLong, ToWide, ToCounts, ToQrels, ToNestedJSON, ToINEX2002, ToINEX2003, ToINEX2004, ToINEX2005, ToINEX2006, ToINEX2007, ToINEX2008, ToINEX2009, ToINEX2010}

// IsQrels reports whether the target is a form of qrels, with a file for each assessor.
func (t Target) IsQrels() bool {
	return t == ToQrels || t == ToNestedJSON || t >= ToINEX2008 && t <= ToINEX2010
}

func (t Target) isHighlights() bool { return t >= ToINEX2005 && t <= ToINEX2010 }

// IsTable reports whether the target is one of the layouts of tables.
func (t Target) IsTable() bool { return t == ToLong || t == ToWide || t == ToCounts }

// File is one of the files that some judgments make.
type File struct {
	// Name is a relative path with slashes, made of characters safe on any system.
	Name  string
	Write func(io.Writer) error
}

// Files returns the judgments as qrels, a file for each assessor, or as INEX
// assessments, a file for each topic and assessor. It fails where the target
// could not hold an item or a grade; [Losses] lists what else it leaves out.
// Only the formats of highlights use documents, which may be nil.
func Files(ctx context.Context, set *assess.Set, target Target, documents elements.Documents) ([]File, error) {
	switch target {
	case ToQrels:
		return qrelsFiles(set)
	case ToNestedJSON:
		return buildNestedJSONFiles(set)
	case ToINEX2002:
		return inexFiles(set, scales.Coverage, target)
	case ToINEX2003, ToINEX2004:
		return inexFiles(set, scales.ES, target)
	case ToINEX2005, ToINEX2006, ToINEX2007:
		return highlightFiles(ctx, set, documents)
	case ToINEX2008, ToINEX2009, ToINEX2010:
		return passageQrelsFiles(ctx, set, documents)
	}
	return nil, fmt.Errorf("%s is not a format of files: use qrels, nested-json, or inex2002 to inex2010", words.Quote(string(target)))
}

// Losses lists what the set holds and the target has no place for.
func Losses(set *assess.Set, target Target) []string {
	extras := slices.Clone(set.ExtraNames())
	var ungraded, marked, unmarkedConsensus int
	for row := range assess.Row(set.Len()) {
		if g := set.Grade(row); g == assess.Unjudged || g == assess.CannotJudge && target != ToWide {
			ungraded++
		}
		switch set.Origin(row) {
		case assess.Inferred, assess.Adjudicated:
			marked++
		case assess.Consensus:
			if (target.IsTable() || target == ToNestedJSON) && !assess.IsConsensusName(set.Assessors()[set.Assessor(row)].Name) {
				unmarkedConsensus++
			}
		}
	}
	var losses []string
	if target.isHighlights() && (set.Scale().Len() > 2 || set.Parts().Elements) {
		losses = append(losses, "grades, other than which text is relevant")
	} else if !target.isHighlights() && set.HasDetails() {
		losses = append(losses, "text lengths, entry points and INEX 2005's exhaustivity")
	}
	if hasNumberedLabels(set.Scale()) && (target == ToQrels || target == ToNestedJSON) {
		losses = append(losses, "the words of the grades' labels")
	}
	switch target {
	case ToLong:
		return nil
	case ToINEX2002, ToINEX2003, ToINEX2004:
		extras = slices.DeleteFunc(extras, func(name string) bool { return name == poolField || slices.Contains(inexFlags, name) })
	case ToCounts:
		losses = append(losses, "topics and the ids of items")
		fallthrough
	default:
		if target == ToQrels {
			extras = slices.DeleteFunc(extras, func(name string) bool { return name == iterationField })
		}
		if at := slices.IndexFunc(set.Assessors(), func(a assess.Assessor) bool { return NewFileNames().Of(a.Name) != a.Name }); target.IsQrels() && at >= 0 {
			losses = append(losses, "the exact spelling of names that a file cannot have, such as "+words.Quote(set.Assessors()[at].Name))
		}
		if !slices.Equal(set.Roles(), []string{assess.RoleAssessor}) && (target.IsQrels() || !target.isHighlights()) {
			losses = append(losses, "roles")
		}
		if ungraded > 0 {
			losses = append(losses, words.Count(ungraded, "item")+" listed without a grade")
		}
		if marked > 0 {
			losses = append(losses, "the marks on "+words.Count(marked, "inferred or adjudicated grade"))
		}
		if unmarkedConsensus > 0 {
			losses = append(losses, "the marks on "+words.Count(unmarkedConsensus, "consensus grade"))
		}
	}
	if len(extras) > 0 {
		losses = append(losses, "the fields "+words.List(extras))
	}
	return losses
}

func hasNumberedLabels(scale *scales.Scale) bool {
	return scale.Numeric() && slices.ContainsFunc(scale.Labels(), func(label string) bool {
		_, isNumber := scales.Number(label)
		return !isNumber
	})
}

// FileNames gives ids names that are safe, and distinct even where the file
// system ignores letter case.
type FileNames struct {
	byID  map[string]string
	taken map[string]bool
}

// NewFileNames returns a FileNames that has given out none.
func NewFileNames() FileNames { return FileNames{map[string]string{}, map[string]bool{}} }

// Of returns the name for an id, without an extension.
func (f FileNames) Of(id string) string {
	if name, ok := f.byID[id]; ok {
		return name
	}
	stem := output.SafeName(id)
	name := stem
	for n := 2; f.taken[strings.ToLower(name)]; n++ {
		name = fmt.Sprintf("%s-%d", stem, n)
	}
	f.byID[id], f.taken[strings.ToLower(name)] = name, true
	return name
}
