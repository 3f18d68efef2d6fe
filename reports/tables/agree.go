package tables

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/agree"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/scales"
)

// agreement formats the results of a study.
type agreement struct {
	*agree.Study
	scale *scales.Scale
}

func newAgreement(study *agree.Study) *agreement { return &agreement{study, study.Set().Scale()} }

// Agreement returns the report of an agreement study.
func Agreement(ctx context.Context, study *agree.Study) (*reports.Report, error) {
	spans, err := study.CompareSpans(ctx)
	if err != nil {
		return nil, err
	}
	a := newAgreement(study)
	r := about("Agreement between assessors", study.Set(), slices.Concat(study.Warnings, spans.Warnings)...)
	r.Facts, r.Method = append(r.Facts, a.listFacts()...), agreementMethod(a.scale)
	coefficients, scaleViews, levels := a.coefficientTable(true), a.scalesTable(), a.levelsTable(true)
	pairs, confusion, assessors := cacheRows(a.limitPairs(agree.MaxListedPairs, a.pairsTable)), a.limitPairs(a.getConfusionPairLimit(), a.confusionTable), a.assessorsTable(a.Standings)
	coefficients.Figures, scaleViews.Figures = figures(a.plotCoefficients, a.plotTopics), figures(a.plotScales)
	levels.Figures, confusion.Figures = figures(a.plotLevels), figures(a.plotConfusion)
	if len(a.Assessors()) > 2 {
		pairs.Figures, assessors.Figures = figures(a.plotReferencePairs, a.plotPairMatrix), figures(a.plotAssessors)
	}
	judges := a.buildJudgesTable()
	r.Tables = slices.DeleteFunc([]*reports.Table{
		coefficients, a.referenceTable(true), scaleViews, a.differencesTable(), levels, a.levelsByPoint(true), a.distributionTable(),
		a.addReferenceExcerpt(pairs), a.addReferenceExcerpt(a.limitPairs(getPairLimit(len(a.scale.Cuts())), a.cutsTable)), a.pairMatrix(),
		a.addReferenceExcerpt(confusion), a.confusionMatrix(), assessors, judges, a.disputesTable(),
	}, func(t *reports.Table) bool { return t == nil })
	r.Findings, r.Overview = a.listFindings, a.listOverviewTables
	r.More = func() ([]reports.Finding, []*reports.Table) {
		if !a.HasPairs() {
			return nil, nil
		}
		return a.listPageFindings(), a.listPageTables(judges)
	}
	addSpans(r, spans)
	return r, nil
}

func (a *agreement) listFacts() (facts []reports.Fact) {
	if a.References() > 0 {
		facts = append(facts, reports.Fact{Name: "Reference", Value: a.ReferenceName()})
	}
	opts, intervals := a.Options(), "95%. The tables name the method of each."
	if opts.Bootstrap > 0 {
		intervals += fmt.Sprintf(" The bootstrap drew %d resamples.", opts.Bootstrap)
	}
	return append(facts, reports.Fact{Name: "Intervals", Value: fmt.Sprintf("%s Random draws used the seed %d.", intervals, *opts.Seed)})
}

// getExcludedReference names who is not in the table "coefficients": a derived reference, the models, or "".
func (a *agreement) getExcludedReference() string {
	if a.HasDerivedReference() {
		return a.ReferenceName()
	}
	if slices.ContainsFunc(a.Warnings, func(w diag.Warning) bool { return w.Code == agree.WarnModelsExcluded }) {
		return "the models"
	}
	return ""
}

func formatEveryone(excludedReference string) string {
	if excludedReference == "" {
		return "everyone"
	}
	return "everyone except " + excludedReference
}

func estimateCells(e agree.Estimate) []cell {
	return []cell{value(e), reports.Num(e.SE), reports.Num(e.Low), reports.Num(e.High)}
}

func value(e agree.Estimate) cell { return reports.Num(e.Value) }

// coefficientRows lists the coefficients that get returns or, if names is not nil, those with the names.
func coefficientRows(name, caption string, names []agree.Name, get func() []agree.Coefficient) *reports.Table {
	return &reports.Table{
		Name: name, Caption: caption, Keys: 2,
		Columns: columns("topic coefficient value:# se:# low:# high:# method items:n judgments:n note?"),
		Rows: rows(func(emit emitter) {
			for _, c := range get() {
				if names != nil && !slices.Contains(names, c.Name) {
					continue
				}
				emit(slices.Concat([]cell{str(c.Topic), str(string(c.Name))}, estimateCells(c.Estimate),
					[]cell{str(string(c.Method)), integer(c.Items), integer(c.Judgments), str(c.Note)})...)
			}
		}),
	}
}

func (a *agreement) coefficientTable(byTopic bool, names ...agree.Name) *reports.Table {
	return coefficientRows("coefficients", fmt.Sprintf("Agreement among %s, with standard errors and 95%% intervals.", formatEveryone(a.getExcludedReference())), names,
		func() []agree.Coefficient { return a.Coefficients(byTopic) })
}

func (a *agreement) referenceTable(byTopic bool, names ...agree.Name) *reports.Table {
	caption := "Empty, since no assessor or role was named as the reference."
	if a.References() > 0 {
		caption = fmt.Sprintf("Agreement of the reference (%s) with each other person, pooled.", a.ReferenceName())
	}
	return coefficientRows("reference", caption, names, func() []agree.Coefficient { return a.AgainstReference(byTopic) })
}

func (a *agreement) getMappingWarning() diag.Warning {
	if len(a.ListViews()) < 2 || len(a.Assessors()) < 2 {
		return diag.Warning{}
	}
	return diag.Method.Warnf("Merging grades afterwards, as the table scales does, does not show how people would judge on the smaller scale.")
}

func (a *agreement) scalesTable() *reports.Table {
	return &reports.Table{
		Name: "scales", Title: "Merged grades", Keys: 1, Warning: a.getMappingWarning(),
		Caption: "The same judgments with their grades merged in several ways, and each way's difference from the full scale, with 95% intervals.",
		Columns: setValueFormatter(columns(`scale grades:n raw:# coefficient value:# se:# low:# high:# difference:# difference_se:# difference_low:# difference_high:# |
			method difference_method items:n note?`), a.formatViewName, "scale"),
		Rows: rows(func(emit emitter) {
			c := a.CompareViews()
			for i, view := range c.Views {
				difference := agree.Estimate{Interval: assess.NewPointInterval(math.NaN())}
				if i > 0 {
					difference = c.Differences[i-1].Estimate
				}
				emit(slices.Concat([]cell{str(view.Name), integer(view.Grades), value(view.Raw), str(string(c.Coefficient))},
					estimateCells(view.Coefficient), estimateCells(difference),
					[]cell{str(string(view.Coefficient.Method)), str(string(difference.Method)), integer(c.Items), str(cmp.Or(view.Coefficient.Note, difference.Note))})...)
			}
		}),
	}
}

func (a *agreement) differencesTable() *reports.Table {
	return &reports.Table{
		Name: "differences", Title: "Differences between merged grades", Keys: 2, Warning: a.getMappingWarning(),
		Caption: "The coefficient on scale A minus that on scale B, for every two ways to merge the grades, with a 95% interval from paired resamples.",
		Columns: setValueFormatter(columns("a=Scale_A b=Scale_B coefficient difference:# se:# low:# high:# method note?"), a.formatViewName, "a", "b"),
		Rows: rows(func(emit emitter) {
			c := a.CompareViews()
			for _, d := range c.Differences {
				emit(slices.Concat([]cell{str(d.A), str(d.B), str(string(c.Coefficient))}, estimateCells(d.Estimate), []cell{str(string(d.Method)), str(d.Note)})...)
			}
		}),
	}
}

func (a *agreement) assessorsTable(listStandings func() []agree.Standing) *reports.Table {
	leniency := "the share that they call relevant less the others' share"
	if a.scale.Ordered() {
		leniency = "their mean grade less the others'"
	}
	kappa := "kappa"
	if a.scale.Level() == scales.Interval {
		kappa = "kappa (with quadratic weights)"
	}
	return &reports.Table{
		Name: "assessors", Keys: 1,
		Caption: fmt.Sprintf("Each person against the rest on the items that they share: leniency (%s), raw agreement and %s.", leniency, kappa),
		Columns: columns("assessor role judgments:n shared:n leniency:# raw:# kappa:# se:# low:# high:# note?"),
		Rows: rows(func(emit emitter) {
			for _, s := range listStandings() {
				emit(slices.Concat([]cell{str(s.Name), str(s.Role), integer(s.Judgments), integer(s.Shared), value(s.Leniency), value(s.Raw)},
					estimateCells(s.Kappa), []cell{str(joinNotes(s.Kappa, s.Leniency))})...)
			}
		}),
	}
}

// joinNotes gives each reason once.
func joinNotes(estimates ...agree.Estimate) (joined string) {
	for i, e := range estimates {
		if e.Note == "" || slices.ContainsFunc(estimates[:i], func(earlier agree.Estimate) bool { return earlier.Note == e.Note }) {
			continue
		} else if joined != "" {
			joined += "; "
		}
		joined += e.Note
	}
	return joined
}
