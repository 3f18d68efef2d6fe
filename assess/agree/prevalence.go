package agree

import (
	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/scales"
)

// Prevalence describes the most frequent grade in the pairs of judgments that
// [Study.Confusion] counts. As its share approaches 1, so does the agreement expected by
// chance, and kappa and alpha depend only on the few other judgments.
type Prevalence struct {
	Grade scales.Grade
	// Share is the grade's share of the judgments in those pairs. It is 0 without pairs.
	Share float64
	// OtherGrades counts the judgments in those pairs that have another grade, and those
	// of them that the pair's second judgment matches.
	OtherGrades Match
}

// ComputePrevalence returns the prevalence of the most frequent grade.
func (s *Study) ComputePrevalence() (p Prevalence) {
	byGrade := make([]Match, s.scale.Len())
	var total Match
	for _, cell := range s.Confusion() {
		byGrade[cell.A].Total += cell.Count
		byGrade[cell.B].Total += cell.Count
		total.Total += 2 * cell.Count
		if cell.A == cell.B {
			byGrade[cell.A].Matches += 2 * cell.Count
			total.Matches += 2 * cell.Count
		}
	}
	if total.Total == 0 {
		return p
	}
	for grade, match := range byGrade {
		if match.Total > byGrade[p.Grade].Total {
			p.Grade = scales.Grade(grade)
		}
	}
	mode := byGrade[p.Grade]
	p.Share = float64(mode.Total) / float64(total.Total)
	p.OtherGrades = Match{total.Matches - mode.Matches, total.Total - mode.Total}
	return p
}

// A [PrevalenceEffect] needs one grade with at least minPrevalence of the judgments, and a
// chance-corrected coefficient that is at least minCorrection below raw agreement.
const minPrevalence, minCorrection = 0.8, 0.25

// PrevalenceEffect is a chance-corrected coefficient that is low because one grade prevails.
type PrevalenceEffect struct {
	Prevalence
	// Corrected is [Kappa] against a reference, else [AlphaNominal].
	Raw, Corrected, AC1 Coefficient
}

// FindPrevalenceEffect reports whether prevalence explains a low kappa or alpha.
func (s *Study) FindPrevalenceEffect() (effect PrevalenceEffect, ok bool) {
	coefficients, name := s.Coefficients(false), AlphaNominal
	if s.references > 0 {
		coefficients, name = s.AgainstReference(false), Kappa
	}
	raw, corrected := FindCoefficient(coefficients, Raw), FindCoefficient(coefficients, name)
	if !corrected.IsDefined() || raw.Value-corrected.Value < minCorrection {
		return effect, false
	}
	effect = PrevalenceEffect{s.ComputePrevalence(), raw, corrected, FindCoefficient(coefficients, AC1)}
	return effect, effect.Share >= minPrevalence
}

// minExclusiveCount is the number of judgments from which an [ExclusiveGrade] is reported.
const minExclusiveCount = 20

// ExclusiveGrade is a grade that only one assessor gave on shared items.
type ExclusiveGrade struct {
	Grade    scales.Grade
	Assessor assess.Assessor
	Count    int
}

// FindExclusiveGrades returns the grades that one assessor gave on at least 20 shared
// items, and nobody else on any. They suggest that the assessors used different scales.
func (s *Study) FindExclusiveGrades() (grades []ExclusiveGrade) {
	if s.scale.Level() == scales.Interval {
		return nil
	}
	const severalAssessors = -1
	owners, counts := make([]int32, s.scale.Len()), make([]int, s.scale.Len())
	for item := range int32(len(s.items)) {
		votes := s.votesOf(item)
		if len(votes) < 2 {
			continue
		}
		for _, v := range votes {
			if counts[v.grade] == 0 {
				owners[v.grade] = v.who
			} else if owners[v.grade] != v.who {
				owners[v.grade] = severalAssessors
			}
			counts[v.grade]++
		}
	}
	for grade, owner := range owners {
		if owner != severalAssessors && counts[grade] >= minExclusiveCount {
			grades = append(grades, ExclusiveGrade{scales.Grade(grade), s.assessors[owner], counts[grade]})
		}
	}
	return grades
}
