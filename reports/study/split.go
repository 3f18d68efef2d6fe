package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/experiment"
	"github.com/xrel/xrel/assess/formats"
	"github.com/xrel/xrel/internal/parallel"
	"github.com/xrel/xrel/reports/publish"
)

// part is one report of a split.
type part struct {
	// name is that of the topic or assessor.
	name string
	// getScope copies the part's judgments, so it is called only when the report is built.
	getScope func() scope
}

func (b *builder) listParts() (parts []part, err error) {
	if b.Split == ByAssessor {
		direct := b.Agreement.SelectAssessorGrades(b.set)
		for i, items := range direct.ItemsByAssessor() {
			name := direct.Assessors()[i].Name
			parts = append(parts, part{name, func() scope { return b.newAssessorScope(name, direct.OnItems(items)) }})
		}
		return parts, nil
	}
	if !b.set.HasTopics() {
		return nil, errors.New("the judgments have no topics to split by")
	}
	for i, topic := range b.set.Topics() {
		parts = append(parts, part{topic, func() scope {
			return scope{set: b.set.OnItems(b.set.Items(i)), panels: b.panels, reference: b.Agreement.Reference}
		}})
	}
	return parts, nil
}

// newAssessorScope makes the named assessor the reference of set, which has the items that they
// judged. If the study has another reference, the scope has only that and the assessor.
func (b *builder) newAssessorScope(name string, set *assess.Set) scope {
	own := experiment.Panel{Name: name, Assessors: []string{name}}
	s := scope{set: set, panels: []experiment.Panel{own}, reference: name}
	if b.Agreement.Reference != "" {
		reference, _ := experiment.SelectPanel(b.set, b.Agreement.Reference) // readInputs checked the pattern
		if !slices.Contains(reference.Assessors, name) {
			both := experiment.Panel{Assessors: slices.Concat(reference.Assessors, own.Assessors)}
			s = scope{set: both.FilterJudgments(set), panels: []experiment.Panel{reference, own}, reference: b.Agreement.Reference}
		}
	}
	if len(b.runSources) == 0 {
		s.panels = nil
	}
	return s
}

// writeSplit writes the report of each part into a directory of its name, all or none.
func (b *builder) writeSplit(ctx context.Context, output publish.Options, protected inputSet) (*Result, error) {
	parts, err := b.listParts()
	if err != nil {
		return nil, err
	}
	result := &Result{Title: b.getTitle(), Output: output}
	result.Output.Paths = nil
	fileNames, directories := formats.NewFileNames(), make([]string, len(parts))
	for i, p := range parts {
		directories[i] = fileNames.Of(p.name)
		partOutput := output
		partOutput.Paths = publish.PartPaths(output.Paths, directories[i])
		if err := cmp.Or(protected.checkOutputs(partOutput.Paths), partOutput.Check()); err != nil {
			return nil, err
		}
		result.Output.Paths = append(result.Output.Paths, partOutput.Paths...)
	}
	var batch publish.Batch
	defer batch.Close()
	errs := make([]error, len(parts))
	parallel.For(len(parts), func(i int) {
		label := fmt.Sprintf("%s %s", b.Split, parts[i].name)
		report, err := b.buildReport(ctx, result.Title+": "+label, parts[i].getScope())
		if err == nil {
			err = batch.AddPart(ctx, report, directories[i], output)
		}
		if err != nil {
			errs[i] = fmt.Errorf("%s: %w", label, err)
		}
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if cmp.Or(errs...) != nil {
		return nil, &SplitError{Errors: slices.DeleteFunc(errs, func(err error) bool { return err == nil }), ReportCount: len(parts)}
	}
	committed, err := batch.Commit(ctx)
	if err != nil {
		return nil, err
	}
	result.Warnings = slices.Concat(b.set.Warnings, committed.ListWarnings())
	return result, nil
}
