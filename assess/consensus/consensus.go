// Package consensus merges several people's judgments into one grade for each item.
//
// An adjudicated grade always wins. A tie goes to the less relevant grade. A user's
// nominal scale has no such grade, so a tied item is listed without one. The merged
// grades have the origin [assess.Consensus], and such grades never vote.
package consensus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/group"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/scales"
)

// Method is a way to merge grades.
type Method string

// The methods.
const (
	// Majority takes the grade with the most votes.
	Majority Method = "majority"
	// Median takes the middle grade, or the lower of the two in the middle.
	Median Method = "median"
	// DawidSkene weighs each vote by an estimate of how its assessor confuses grades.
	DawidSkene Method = "dawid-skene"
	// Minimum takes the lowest grade, and the intersection of highlights.
	Minimum Method = "minimum"
	// Maximum takes the highest grade, and the union of highlights.
	Maximum Method = "maximum"
	// Mean takes the arithmetic mean. If one is not a grade of the scale, the result's scale is continuous.
	Mean Method = "mean"
)

// DefaultMethod is the method that [Merge] uses if none is given.
const DefaultMethod = Majority

// Methods lists the methods.
var Methods = []Method{Majority, Median, DawidSkene, Minimum, Maximum, Mean}

// Name is the assessor of merged judgments.
const Name = assess.ConsensusName

// Result is merged judgments, and what they say of the assessors.
type Result struct {
	Set *assess.Set
	// Assessors is empty for highlights.
	Assessors []Reliability
	// Ties lists the items on which several grades had equal support.
	Ties []Tie
	// CannotJudge lists the items whose grade in Set is [assess.CannotJudge]. They are its last rows.
	CannotJudge []CannotJudgeItem
	// Violations is set by [Result.CheckRules].
	Violations []Violation

	votes *assess.Set
	// role is the role of the rows of Set.
	role string
	// finalGrades is indexed by the item ids of votes. It is nil for highlights, and for means
	// that are not all on the scale of votes.
	finalGrades []scales.Grade
}

// Tie is an item on which several grades had equal support.
type Tie struct {
	// Row is the consensus in [Result].Set. Its grade is [assess.Unjudged] on a user's nominal scale.
	Row assess.Row
	// Grades are the tied grades, in the order of [scales.Scale.Descending].
	Grades []scales.Grade
}

// Reliability is how an assessor's grades stand to the consensus.
type Reliability struct {
	assess.Assessor
	// Shared counts the assessor's items that another judged too and that have a consensus,
	// and Matches those on which the consensus is the assessor's grade.
	Judgments, Shared, Matches int
	// Accuracy is Dawid and Skene's estimate of the chance that the assessor gives the
	// true grade; NaN with the other methods.
	Accuracy float64
}

// Merge returns one grade for each item that anyone graded, and "cannot judge" for an item that
// has only that, or that was adjudicated so. Highlights are merged character by character, by
// majority unless the method is [Minimum] or [Maximum]; [Mean] is an error for them. Users vote only where the set
// has no assessors, and models only where neither the set nor its study has people. A consensus of
// models has the role model. An empty method is [DefaultMethod].
func Merge(ctx context.Context, set *assess.Set, method Method) (*Result, error) {
	if err := set.CheckConsensus(); err != nil {
		return nil, err
	}
	method = cmp.Or(method, DefaultMethod)
	awaitingErr := CheckPeopleJudged(set)
	set, scale := selectVotes(set), set.Scale()
	switch {
	case set.Len() == 0 && awaitingErr != nil:
		return nil, awaitingErr
	case set.Len() == 0:
		return nil, errors.New("all the grades are a consensus already, and a consensus does not vote: give the assessors' own judgments")
	case !slices.Contains(Methods, method):
		return nil, fmt.Errorf("unknown method %s: use majority, median, dawid-skene, minimum, maximum or mean", words.Quote(string(method)))
	case set.Parts().Highlights:
		return mergeHighlights(ctx, set, method)
	case method == Median && !scale.Ordered():
		return nil, ErrUnorderedScale.Errorf("a median needs ordered grades, and %s has no order", assess.Describe(scale))
	case (method == Minimum || method == Maximum) && !scale.Ordered():
		return nil, ErrUnorderedScale.Errorf("a %s requires ordered grades, and %s has no order", method, assess.Describe(scale))
	case method == Mean && !(scale.Ordered() && scale.Numeric()):
		return nil, ErrMeanNeedsNumbers.Errorf("a mean requires grades that are numbers, and those of %s are not", assess.Describe(scale))
	case method == DawidSkene && (scale.Level() == scales.Interval || scale.Len() > maxClasses):
		alternative := Majority
		if scale.Ordered() {
			alternative = Median
		}
		return nil, fmt.Errorf("dawid-skene needs a scale of at most %d grades, not %s: use %s", maxClasses, assess.Describe(scale), alternative)
	}
	ballots, cannotJudgeIDs, ungradedCount := collectBallots(set)
	if len(ballots)+len(cannotJudgeIDs) == 0 {
		return nil, errors.New("no item has a grade")
	}
	r := &Result{Assessors: make([]Reliability, len(set.Assessors())), votes: set, role: getMergedRole(set)}
	r.finalGrades = slices.Repeat([]scales.Grade{assess.Unjudged}, countItems(set))
	var model *model
	if method == DawidSkene && len(ballots) > 0 {
		model = fit(ballots, len(r.Assessors), scale.Len())
	}
	for who, a := range set.Assessors() {
		if r.Assessors[who] = (Reliability{Assessor: a, Accuracy: math.NaN()}); model != nil {
			r.Assessors[who].Accuracy = model.accuracy(who)
		}
	}
	p := newPoll(scale)
	var b assess.Builder
	b.Grow(len(ballots))
	var winners []scales.Grade
	var fractionalLabels []string
	for i, item := range ballots {
		j := set.Judgment(item.row)
		var label string
		var grade scales.Grade
		if method == Mean {
			label, grade = computeMeanGrade(scale, item)
		} else {
			winners = p.findWinners(winners[:0], method, item, model, i)
			grade = breakTie(scale, winners)
			label = set.Label(grade)
		}
		if method == Mean && grade == assess.Unjudged {
			fractionalLabels = append(fractionalLabels, label)
		}
		r.finalGrades[item.id] = grade
		if len(winners) > 1 {
			r.Ties = append(r.Ties, Tie{assess.Row(i), slices.Clone(winners)})
		}
		r.count(item, grade, label != "")
		record := r.newRecord(j.Topic, j.Item, label)
		record.Characters = set.Details(item.row).Characters
		if err := b.Add(&record); err != nil {
			return nil, err
		}
	}
	voters := len(slices.DeleteFunc(set.Adjudicators(), func(onlyRules bool) bool { return onlyRules }))
	code, ties := describeTies(scale, len(r.Ties))
	b.Warn(code, "The grades of %s were merged by %s.%s", words.Count(voters, "assessor"), method, ties)
	if ungradedCount > 0 {
		b.Warn(diag.Excluded, "Excluded from the consensus: %s that nobody graded.", words.Count(ungradedCount, "item"))
	}
	err := r.addCannotJudgeItems(&b, cannotJudgeIDs)
	if err != nil {
		return nil, err
	}
	if len(fractionalLabels) > 0 {
		if scale.Level() == scales.Ordinal {
			b.Warn(diag.Assumed, "The mean of %s lies between two grades, so the merged grades are continuous. trec_eval would truncate them to integers.", words.Count(len(fractionalLabels), "item"))
		}
		r.finalGrades = nil
		if scale, err = extendScale(scale, fractionalLabels); err != nil {
			return nil, err
		}
	}
	r.Set, err = set.Derive(&b, assess.Options{Scale: scale})
	return r, err
}

// breakTie returns the least relevant of winners, or [assess.Unjudged] if there are several and
// scale does not define relevance.
func breakTie(scale *scales.Scale, winners []scales.Grade) scales.Grade {
	if len(winners) > 1 && !scale.DefinesRelevance() {
		return assess.Unjudged
	}
	return winners[len(winners)-1]
}

// describeTies returns a sentence, after a space, on how ties were resolved, and its warning code.
func describeTies(scale *scales.Scale, tieCount int) (diag.Code, string) {
	switch {
	case tieCount == 0:
		return diag.Method, ""
	case scale.DefinesRelevance():
		return diag.Assumed, fmt.Sprintf(" Ties, on %s, went to the less relevant grade.", words.Count(tieCount, "item"))
	}
	return WarnUnresolvedTies, fmt.Sprintf(" Ties, on %s, have no grade, since the scale is nominal.", words.Count(tieCount, "item"))
}

func (r *Result) count(item ballot, grade scales.Grade, hasConsensus bool) {
	for _, v := range item.votes {
		a := &r.Assessors[v.who]
		if a.Judgments++; len(item.votes)+len(item.adjudicated) > 1 && hasConsensus {
			if a.Shared++; v.grade == grade {
				a.Matches++
			}
		}
	}
}

// poll decides ballots.
type poll struct {
	descending []scales.Grade
	place      []int // by grade, in descending
}

func newPoll(scale *scales.Scale) poll {
	p := poll{scale.Descending(), make([]int, scale.Len())}
	for i, g := range p.descending {
		p.place[g] = i
	}
	return p
}

// findWinners appends the grades with the most support to winners, which must be empty,
// in the order of p.descending.
func (p poll) findWinners(winners []scales.Grade, method Method, item ballot, m *model, at int) []scales.Grade {
	votes := item.votes
	if len(item.adjudicated) > 0 {
		votes, method = item.adjudicated, Majority
	}
	slices.SortFunc(votes, func(a, b vote) int { return p.place[a.grade] - p.place[b.grade] })
	best := 0.0
	consider := func(g scales.Grade, support float64) {
		// Beliefs that differ by less than the fit's tolerance are equal.
		if support > best+settled {
			winners, best = append(winners[:0], g), support
		} else if support >= best-settled {
			winners = append(winners, g)
		}
	}
	switch method {
	case Median:
		return slices.Compact(append(winners, votes[(len(votes)-1)/2].grade, votes[len(votes)/2].grade))
	case Minimum:
		return append(winners, votes[len(votes)-1].grade)
	case Maximum:
		return append(winners, votes[0].grade)
	case DawidSkene:
		for _, g := range p.descending {
			consider(g, m.belief(at)[g])
		}
	default:
		for alike := range group.Runs(votes, func(a, b vote) bool { return a.grade == b.grade }) {
			consider(alike[0].grade, float64(len(alike)))
		}
	}
	return winners
}
