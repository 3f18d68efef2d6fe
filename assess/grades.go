package assess

import (
	"errors"
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/scales"
)

// OutOfScale is a rule for a grade that is not on the declared scale.
type OutOfScale uint8

const (
	// RefuseOutOfScale makes such a grade an error.
	RefuseOutOfScale OutOfScale = iota
	// SkipOutOfScale leaves its judgment out.
	SkipOutOfScale
	// ClampOutOfScale moves a number beyond either end of the scale to that end.
	ClampOutOfScale
)

// spelling is one way in which the records write a grade.
type spelling struct {
	label      string
	all, kept  int // rows before and after the filters
	first      Row // the first kept row, else the first row
	grade      scales.Grade
	isResolved bool
}

// resolveGrades settles the scale, and turns the rows' spellings into grades.
func (s *Set) resolveGrades(labels []string, kept func(Row) bool, opts Options) error {
	spellings := make([]spelling, len(labels))
	for i, label := range labels {
		spellings[i].label = label
		spellings[i].grade, spellings[i].isResolved = nonGrade(label, opts.Unjudged)
	}
	for row := Row(s.Len() - 1); row >= 0; row-- {
		sp := &spellings[s.rows.grade[row]]
		if sp.all++; kept == nil || kept(row) {
			sp.kept, sp.first = sp.kept+1, row
		} else if s.rows.grade[row] = dropped; sp.kept == 0 {
			sp.first = row
		}
	}
	if err := s.chooseScale(labels, spellings, opts); err != nil {
		return err
	}
	if err := s.placeOnScale(spellings, opts); err != nil {
		return err
	}
	for row, label := range s.rows.grade {
		if label != dropped {
			s.rows.grade[row] = spellings[label].grade
		}
	}
	return nil
}

// nonGrade reads the spellings that mean the same on every scale.
func nonGrade(label string, unjudged []string) (scales.Grade, bool) {
	value, isNumber := scales.Number(label)
	numberedValue, text, isNumbered := scales.SplitNumberedLabel(label)
	if !isNumbered {
		text = label
	}
	isCode := slices.ContainsFunc(unjudged, func(code string) bool {
		codeValue, ok := scales.Number(code)
		return strings.EqualFold(code, label) || ok && (isNumber && codeValue == value || isNumbered && codeValue == numberedValue)
	})
	switch {
	case isCode || label == "":
		return Unjudged, true
	case isNumber:
		return 0, false
	}
	switch words.Key(text) {
	case "unjudged":
		return Unjudged, true
	case "cannotjudge", "cantjudge":
		return CannotJudge, true
	}
	return 0, false
}

func (s *Set) chooseScale(written []string, spellings []spelling, opts Options) (err error) {
	var all, kept []scales.Seen
	var labels []string
	for _, sp := range spellings {
		if sp.isResolved {
			continue
		}
		all = append(all, scales.Seen{Label: sp.label, Count: sp.all})
		if sp.kept > 0 {
			kept = append(kept, scales.Seen{Label: sp.label, Count: sp.kept})
		}
		if !scales.IsMissingAmong(sp.label, written) || words.Key(sp.label) == "na" && !strings.HasPrefix(sp.label, "#") {
			labels = append(labels, sp.label)
		}
	}
	if opts.Scale != nil {
		s.scale, err = opts.Scale.Fit(labels)
		return err
	}
	// Filtering must not shrink the scale, but may remove what puts it in doubt.
	guess, err := scales.Infer(all)
	if (err != nil || guess.Doubt != nil) && !slices.Equal(all, kept) {
		guess, err = scales.Infer(kept)
	}
	findFirstRow := func(label string) Row {
		return spellings[slices.IndexFunc(spellings, func(sp spelling) bool { return sp.label == label })].first
	}
	if labelError, ok := errors.AsType[*scales.LabelError](err); ok {
		return s.locateError(findFirstRow(labelError.Label), err)
	}
	if err != nil {
		return err
	}
	if guess.Doubt != nil {
		s.scaleError = s.locateError(findFirstRow(guess.Doubt.Label), guess.Doubt)
	}
	if opts.SureScale && s.scaleError != nil {
		return s.scaleError
	}
	s.scale = guess.Scale
	if s.scale != scales.Binary || !s.HasDetails() { // highlights have no grades to misread
		s.warn(chooseScaleCode(guess), "Grades were read as %s.", Describe(s.scale))
	}
	return nil
}

// chooseScaleCode returns the code of the warning that names an inferred scale.
func chooseScaleCode(guess scales.Guess) diag.Code {
	scale := guess.Scale
	switch {
	case !scale.DefinesRelevance():
		return WarnNominalScale
	case guess.Doubt != nil, scale.Level() == scales.Ordinal && scale.Value(0) != 0 && scale.Value(0) != 1:
		return WarnUncertainScale
	}
	return WarnInferredScale
}

// Describe names a scale in a phrase, such as "the ordered scale 0-3".
func Describe(scale *scales.Scale) string {
	switch {
	case scale == scales.ES:
		return "INEX's ten-point E/S scale"
	case scale.String() == scales.Five.String():
		return "the five-point scale (NR, PA, EA, BA, NA)"
	case scale == scales.Coverage:
		return "INEX 2002's relevance and coverage scale"
	case scale == scales.Binary:
		return "the binary scale (0, 1)"
	case scale.Level() == scales.Interval:
		return "a continuous scale"
	case scale.Ordered():
		return "the ordered scale " + scale.String()
	}
	return "a nominal scale (" + words.List(scale.Labels()) + ")"
}

func (s *Set) placeOnScale(spellings []spelling, opts Options) error {
	var missing, skipped, clamped int
	var marks []string
	for i := range spellings {
		sp := &spellings[i]
		if sp.isResolved || sp.kept == 0 {
			continue
		}
		var ok bool
		if sp.grade, ok = s.scale.Grade(sp.label); ok {
			continue
		}
		end, isBeyond := s.scale.Clamp(sp.label)
		switch {
		case scales.IsMissing(sp.label):
			sp.grade, missing, marks = Unjudged, missing+sp.kept, append(marks, words.Quote(sp.label))
		case opts.OutOfScale == SkipOutOfScale:
			sp.grade, skipped = dropped, skipped+sp.kept
		case opts.OutOfScale == ClampOutOfScale && isBeyond:
			sp.grade, clamped = end, clamped+sp.kept
		case isBeyond:
			return s.locateError(sp.first, ErrGradeBeyondScale.Errorf("the grade %s is outside %s", words.Quote(sp.label), Describe(s.scale)))
		default:
			return s.locateError(sp.first, ErrGradeNotOnScale.Errorf("the grade %s is not on %s", words.Quote(sp.label), Describe(s.scale)))
		}
	}
	if missing > 0 {
		s.warn(diag.Assumed, "Read as no grade: %s with %s.", words.Count(missing, "cell"), words.List(marks))
	}
	if skipped > 0 {
		s.warn(diag.Excluded, "Excluded: %s outside the scale.", words.Count(skipped, "grade"))
	}
	if clamped > 0 {
		s.warn(diag.Assumed, "Moved to the nearest end of the scale: %s outside it.", words.Count(clamped, "grade"))
	}
	return nil
}
