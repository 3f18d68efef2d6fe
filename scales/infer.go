package scales

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/lazyregexp"
	"github.com/xrel/xrel/internal/words"
)

// Seen is a spelling of a grade, and how often some data holds it.
type Seen struct {
	Label string
	Count int
}

// LabelError identifies the label that keeps the data given to [Infer] from having a scale.
type LabelError struct {
	Label string
	Err   error
}

func (e *LabelError) Error() string { return "the grade " + words.Quote(e.Label) + " " + e.Err.Error() }

func (e *LabelError) Unwrap() error { return e.Err }

// AmbiguousScaleError means that the grades fit several scales, which would give different
// agreement figures. Declaring the scale resolves it.
type AmbiguousScaleError struct {
	// Label is the grade that makes the scale ambiguous.
	Label string
	// Candidates are the plausible scales, as [Parse] reads them.
	Candidates []string
	cause      *diag.Error
}

func (e *AmbiguousScaleError) Error() string { return (&LabelError{e.Label, e.cause}).Error() }

func (e *AmbiguousScaleError) Unwrap() error { return e.cause }

// newAmbiguousScaleError appends the candidates to the suggestions of cause.
func newAmbiguousScaleError(label string, cause *diag.Error, candidates ...string) *AmbiguousScaleError {
	cause.Suggestions = append(cause.Suggestions, candidates...)
	return &AmbiguousScaleError{label, candidates, cause}
}

// Guess is the result of [Infer].
type Guess struct {
	Scale *Scale
	// Doubt is set where another scale is as plausible.
	Doubt *AmbiguousScaleError
}

// IsMissing reports whether label is one of the usual marks for no value. A
// scale that has such a grade, as [Five] has NA, takes precedence.
func IsMissing(label string) bool {
	if len(label) > 4 {
		return false
	}
	switch strings.ToLower(label) {
	case "", "na", "n/a", "#n/a", "null", "-", "–", "—", ".":
		return true
	}
	return false
}

// IsMissingAmong is [IsMissing] for one of some labels: beside "+", a dash is a grade.
func IsMissingAmong(label string, labels []string) bool {
	return IsMissing(label) && (label != "-" || !slices.Contains(labels, "+"))
}

// Infer finds the scale of some data: INEX's scales by their spelling, whole
// numbers as the range from least to greatest, fractions as continuous, and
// other words as nominal. A label such as "Relevant (1)" counts as its number.
// Its error is a [*LabelError] where one label is to blame.
func Infer(seen []Seen) (Guess, error) {
	var numeric, spelled []Seen
	na, labels := "", labelsOf(seen)
	for _, s := range seen {
		if _, ok := Number(s.Label); ok {
			numeric = append(numeric, s)
		} else if !IsMissingAmong(s.Label, labels) {
			spelled = append(spelled, s)
		} else if strings.EqualFold(s.Label, "NA") || strings.EqualFold(s.Label, "N/A") {
			na = s.Label
		}
	}
	if guess, ok := inferNumberedLabels(numeric, spelled); ok {
		return guess, nil
	}
	switch {
	case len(spelled) == 0 && len(numeric) > 0:
		return inferNumbers(numeric), nil
	case len(spelled) == 0 && strings.EqualFold(na, "NA"):
		return Guess{Scale: Five}, nil
	case len(numeric) > 0 && total(numeric) >= total(spelled):
		return Guess{}, &LabelError{spelled[0].Label, ErrMixedGrades.Errorf("is not a number, as the other grades are")}
	case len(numeric) > 0:
		return Guess{}, &LabelError{numeric[0].Label, ErrMixedGrades.Errorf("is a number, and the other grades are not")}
	}
	return inferWords(spelled, na)
}

func total(seen []Seen) (n int) {
	for _, s := range seen {
		n += s.Count
	}
	return n
}

func labelsOf(seen []Seen) []string {
	labels := make([]string, len(seen))
	for i, s := range seen {
		labels[i] = s.Label
	}
	return labels
}

var (
	esShape       = lazyregexp.New(`^e\d+s\d+$`)
	coverageShape = lazyregexp.New(`^\d[nsle]$`)
)

// inexScaleOf returns the INEX scale that spells all of labels, or nil. Plain
// E/S points are not taken for five-point grades, though Five can read them.
func inexScaleOf(labels []string) *Scale {
	for _, s := range []*Scale{ES, Coverage, Five} {
		if !slices.ContainsFunc(labels, func(label string) bool { return !s.spells(label) }) {
			return s
		}
	}
	return nil
}

func (s *Scale) spells(label string) bool {
	g, ok := s.Grade(label)
	if _, isPoint := ES.Grade(label); ok && isPoint && s == Five {
		return len(s.Points(g)) == 1
	}
	return ok
}

func inferWords(seen []Seen, na string) (Guess, error) {
	labels := labelsOf(seen)
	scale := inexScaleOf(labels)
	if scale == nil {
		if err := blameStray(seen); err != nil {
			return Guess{}, err
		}
	}
	switch {
	case scale == ES && strings.EqualFold(na, "NA"):
		return Guess{}, &LabelError{na, ErrAmbiguousNA.Errorf("among E/S points may be Narrow Answer or no grade").Suggest("five", na)}
	case scale != nil:
		return Guess{Scale: scale}, nil
	}
	scale, err := AnyNominal.Fit(labels)
	if err != nil || na == "" {
		return Guess{Scale: scale}, err
	}
	return Guess{}, &LabelError{na, ErrAmbiguousNA.Errorf("among words may be a category or no grade").Suggest("nominal", na)}
}

// blameStray finds the label that keeps data in INEX's spelling off its scale.
func blameStray(seen []Seen) *LabelError {
	var points, fives, coverages, others []Seen
	for _, s := range seen {
		key := squeeze(s.Label)
		_, isPoint := ES.Grade(s.Label)
		g, isFive := Five.Grade(s.Label)
		switch {
		case isPoint:
			points = append(points, s)
		case esShape.MatchString(key):
			return &LabelError{s.Label, errors.New("is not a point of the E/S scale: E and S run from 0 to 3, and one is 0 only when the other is")}
		case isFive && (g != NR || key == "nr"): // "not relevant" also starts many a user's own scale
			fives = append(fives, s)
		case coverageShape.MatchString(key):
			coverages = append(coverages, s)
		default:
			others = append(others, s)
		}
	}
	if len(points) > 0 && len(fives) > 0 && len(others)+len(coverages) == 0 {
		return &LabelError{fives[0].Label, ErrMixedINEXScales.Errorf("is on the five-point scale, and %s is an E/S point", points[0].Label)}
	}
	for i, inex := range [][]Seen{points, fives, coverages} {
		scale := []*Scale{ES, Five, Coverage}[i]
		if 2*total(inex) <= total(seen) || scale == Five && len(inex) < 2 {
			continue
		}
		for _, s := range seen {
			if _, ok := scale.Grade(s.Label); !ok {
				return &LabelError{s.Label, ErrStrayGrade.Errorf("is not on the scale %s (%s), as the other grades are", scale, strings.Join(scale.labels, " "))}
			}
		}
	}
	return nil
}

// rareShare is the share of all grades below which those beyond a gap look like
// slips rather than part of the scale.
const rareShare = 0.05

type seenNumber struct {
	Seen
	value float64
}

func inferNumbers(seen []Seen) Guess {
	used := make([]seenNumber, len(seen))
	whole := true
	for i, s := range seen {
		value, _ := Number(s.Label)
		used[i] = seenNumber{s, value}
		whole = whole && value == math.Trunc(value)
	}
	if !whole {
		scale, _ := Continuous.Fit(labelsOf(seen)) // only nominal scales can fail to fit
		return Guess{Scale: scale}
	}
	slices.SortStableFunc(used, func(a, b seenNumber) int { return cmp.Compare(a.value, b.value) })
	merged := used[:1]
	for _, u := range used[1:] {
		if last := &merged[len(merged)-1]; last.value == u.value {
			last.Count += u.Count
		} else {
			merged = append(merged, u)
		}
	}
	low, high := merged[0].value, merged[len(merged)-1].value
	guess := Guess{Scale: Binary, Doubt: doubtRange(merged, total(seen))}
	switch {
	case high-low >= MaxGrades || math.Abs(low) > 1e9:
		guess.Scale, _ = Continuous.Fit(labelsOf(seen))
	case low < 0 || high > 1:
		guess.Scale, _ = Range(int(low), int(high)) // its size was just checked
	}
	return guess
}

// doubtRange says why the range of the ascending numbers may not be the scale.
func doubtRange(used []seenNumber, judgments int) *AmbiguousScaleError {
	first, last := used[0], used[len(used)-1]
	span := func(low, high seenNumber) string {
		if low.value < 0 {
			return formatNumber(low.value) + ".." + formatNumber(high.value)
		}
		return formatNumber(low.value) + "-" + formatNumber(high.value)
	}
	if first.value < 0 {
		return newAmbiguousScaleError(first.Label, ErrNegativeGrade.Errorf("is negative").Suggest(first.Label), "0-"+formatNumber(max(1, last.value)), span(first, last))
	}
	if last.value-first.value >= MaxGrades {
		return newAmbiguousScaleError(last.Label, ErrRangeTooLarge.Errorf("makes a range of more than %d grades", MaxGrades), "continuous")
	}
	size, gaps := int(last.value-first.value)+1, 0
	for i := 1; i < len(used); i++ {
		if used[i].value != used[i-1].value+1 {
			gaps++
		}
	}
	mostlyUnused := 2*len(used) < size
	// Many gaps are the pattern of the scale, not slips.
	for i, below := 1, 0; i < len(used) && !(mostlyUnused && gaps > 2); i++ {
		below += used[i-1].Count
		if used[i].value == used[i-1].value+1 {
			continue
		}
		stray, count, usual := used[i], judgments-below, span(first, used[i-1])
		if below < count {
			stray, count, usual = used[i-1], below, span(used[i], last)
		}
		if float64(count) < rareShare*float64(judgments) {
			cause := ErrOutlyingGrade.Errorf("lies beyond a gap, with %s of %s grades, and the scale changes the figures", words.Thousands(count), words.Thousands(judgments))
			return newAmbiguousScaleError(stray.Label, cause, usual, span(first, last))
		}
	}
	if mostlyUnused {
		list := make([]string, len(used))
		for i, u := range used {
			list[i] = formatNumber(u.value)
		}
		cause := ErrSparseRange.Errorf("makes a range of %d grades, of which only %d are used, and the scale changes the figures", size, len(used))
		return newAmbiguousScaleError(last.Label, cause, strings.Join(list, ","), span(first, last), "continuous")
	}
	return nil
}
