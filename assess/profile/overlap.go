package profile

import (
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/overlap"
	"github.com/xrel/xrel/scales"
)

// Overlap is the set-based overlap in a scope. A set is what one person gave one
// grade on one topic, and a scope adds up its sets: one user's section inside
// another user's article is no overlap.
type Overlap struct {
	Scope
	// Assessor is set where the scope is one person.
	Assessor string
	// ByGrade has the relevant grades that occur.
	ByGrade map[scales.Grade]overlap.Count
	// Relevant takes all of a person's relevant items as one set.
	Relevant overlap.Count
}

func (o *Overlap) add(other Overlap) {
	if o.ByGrade == nil {
		o.ByGrade = map[scales.Grade]overlap.Count{}
	}
	o.Relevant = o.Relevant.Add(other.Relevant)
	for grade, count := range other.ByGrade {
		o.ByGrade[grade] = o.ByGrade[grade].Add(count)
	}
}

// ListOverlaps returns the overlap in each scope of [Profile.ListGroups].
func (p *Profile) ListOverlaps(byTopic bool) []Overlap {
	byRole, _ := p.getOverlaps()
	return selectTopics(byRole, byTopic)
}

// ListRoleOverlaps returns the overlap of each role, on all topics.
func (p *Profile) ListRoleOverlaps() []Overlap { return selectRoles(p.ListOverlaps(false)) }

// ListAssessorOverlaps returns the overlap of each person: for all topics together and then for each.
func (p *Profile) ListAssessorOverlaps() []Overlap {
	_, byPerson := p.getOverlaps()
	return byPerson
}

func computeOverlaps(set *assess.Set) (byRole, byPerson []Overlap) {
	l := newLayout(set)
	byRole = make([]Overlap, len(l.scopes))
	for i, scope := range l.scopes {
		byRole[i].Scope = scope
	}
	for _, a := range set.Assessors() {
		byPerson = append(byPerson, Overlap{Scope: Scope{assess.All, assess.RoleKey(a.Role)}, Assessor: a.Name})
	}
	eachPerson(set, func(topic, who int, rows []assess.Row) {
		own := personOverlap(set, rows)
		for _, at := range l.of(topic, who) {
			byRole[at].add(own)
		}
		if byPerson[who].add(own); l.byTopic {
			own.Scope, own.Assessor = Scope{assess.TopicKey(set.Topics()[topic]), byPerson[who].Role}, byPerson[who].Assessor
			byPerson = append(byPerson, own)
		}
	})
	unused := func(o Overlap) bool { return o.ByGrade == nil }
	return slices.DeleteFunc(byRole, unused), slices.DeleteFunc(byPerson, unused)
}

// countRelevantDocuments is personOverlap for whole documents, which cannot contain each other.
func countRelevantDocuments(set *assess.Set, rows []assess.Row) Overlap {
	o := Overlap{ByGrade: map[scales.Grade]overlap.Count{}}
	for _, row := range rows {
		if grade := set.Grade(row); set.Scale().Relevant(grade) {
			o.Relevant.Elements++
			o.ByGrade[grade] = overlap.Count{Elements: o.ByGrade[grade].Elements + 1}
		}
	}
	return o
}

func personOverlap(set *assess.Set, rows []assess.Row) Overlap {
	if parts := set.Parts(); !parts.Elements && !parts.Passages {
		return countRelevantDocuments(set, rows)
	}
	var relevant []elements.Item
	byGrade := map[scales.Grade][]elements.Item{}
	for _, row := range rows {
		if j := set.Judgment(row); set.Scale().Relevant(j.Grade) {
			relevant, byGrade[j.Grade] = append(relevant, j.Item), append(byGrade[j.Grade], j.Item)
		}
	}
	o := Overlap{Relevant: elements.Overlap(relevant), ByGrade: map[scales.Grade]overlap.Count{}}
	for grade, items := range byGrade {
		if o.ByGrade[grade] = (overlap.Count{Elements: len(items)}); o.Relevant.Contained > 0 {
			o.ByGrade[grade] = elements.Overlap(items)
		}
	}
	return o
}
