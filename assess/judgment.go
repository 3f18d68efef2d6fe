// Package assess holds relevance judgments. Its subpackages read them (load),
// and compute what follows from them (check, profile, agree).
//
// A [Builder] collects judgments as text and makes a [Set], in which every
// grade is on one scale and nobody judges an item twice.
package assess

import (
	"slices"
	"strings"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/scales"
)

// Judgment is the grade that one assessor gave one item for one topic.
type Judgment struct {
	// Topic is empty in data that has no topics.
	Topic    string
	Item     elements.Item
	Assessor Assessor
	// Grade is on the set's scale, or is [Unjudged] or [CannotJudge].
	Grade  scales.Grade
	Origin Origin
}

// Two states that are not grades. Neither means not relevant.
const (
	// Unjudged marks an item that is listed for the assessor but has no grade.
	Unjudged scales.Grade = -1
	// CannotJudge marks an item that the assessor saw and could not grade.
	CannotJudge scales.Grade = -2
)

// CannotJudgeLabel is how files spell [CannotJudge].
const CannotJudgeLabel = "cannot judge"

// Assessor is a person or a program that judges.
type Assessor struct {
	Name string
	// Role is [RoleAssessor], [RoleUser] or any other word, in lower case.
	Role string
}

// The roles that analyses treat specially.
const (
	// RoleAssessor is the default role, and the default reference beside users.
	RoleAssessor = "assessor"
	// RoleUser is not bound by the parent and child rules.
	RoleUser = "user"
	// RoleModel is a program, whose grades are not mixed with people's by default.
	RoleModel = "model"
)

// Origin says how a grade came about.
type Origin uint8

const (
	// Direct grades were given by the assessor.
	Direct Origin = iota
	// Inferred grades follow from others by the parent and child rules.
	Inferred
	// Adjudicated grades settle a dispute between assessors.
	Adjudicated
	// Consensus grades were computed from several assessors' grades.
	Consensus
)

// String returns "inferred", "adjudicated", "consensus", or "" for a direct grade.
func (o Origin) String() string {
	switch o {
	case Inferred:
		return "inferred"
	case Adjudicated:
		return "adjudicated"
	case Consensus:
		return "consensus"
	}
	return ""
}

// Field is a value that a file keeps beside a judgment, such as a comment.
type Field struct{ Name, Value string }

// All stands for every topic, role or grade in the rows of a result.
const All = "all"

// EscapeKey returns the key of a topic, role or grade in results that also have total
// rows. A name that equals one of totalKeys gets its kind as a suffix, as in
// "all (topic)". Distinct names always have distinct keys.
func EscapeKey(name, kind string, totalKeys ...string) string {
	suffix, stem := " ("+kind+")", name
	for strings.HasSuffix(stem, suffix) {
		stem = strings.TrimSuffix(stem, suffix)
	}
	if slices.Contains(totalKeys, stem) {
		return name + suffix
	}
	return name
}

// TopicKey returns the key of a topic in results that have a row for [All].
func TopicKey(topic string) string { return EscapeKey(topic, "topic", All) }

// RoleKey returns the key of a role in results that have a row for [All].
func RoleKey(role string) string { return EscapeKey(role, "role", All) }
