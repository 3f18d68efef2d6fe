// Package profile describes how each role judged: which grades and tags, how much
// the relevant elements overlap, and how the two dimensions of a grade go
// together. These are the analyses of behaviour in Pehcevski, Thom and
// Vercoustre (2005).
package profile

import (
	"slices"
	"sync"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/words"
)

// Profile describes a set of judgments. Each result is computed once, on first use, and must
// not be modified. A Profile is safe for concurrent use.
type Profile struct {
	set         *assess.Set
	getGroups   func() []Group
	getOverlaps func() (byRole, byPerson []Overlap)
}

// New returns the profile of set without its adjudicated and consensus grades. It returns the
// error of [assess.Set.CheckConsensus].
func New(set *assess.Set) (*Profile, error) {
	if err := set.CheckConsensus(); err != nil {
		return nil, err
	}
	set = excludeDerived(set)
	return &Profile{
		set:         set,
		getGroups:   sync.OnceValue(func() []Group { return computeGroups(set) }),
		getOverlaps: sync.OnceValues(func() (_, _ []Overlap) { return computeOverlaps(set) }),
	}, nil
}

// Set returns the judgments that are described. Its warnings count the excluded grades.
func (p *Profile) Set() *assess.Set { return p.set }

// ListGroups returns the groups that have a judgment: for all topics together and then, with
// byTopic, for each. Within a topic there is one for each role and then one for all.
func (p *Profile) ListGroups(byTopic bool) []Group { return selectTopics(p.getGroups(), byTopic) }

// ListRoleGroups returns the group of each role, on all topics.
func (p *Profile) ListRoleGroups() []Group { return selectRoles(p.getGroups()) }

// CountHighlights returns the number of passages that a role marked. role is a [assess.RoleKey].
func (p *Profile) CountHighlights(role string) (count int) {
	if !p.set.Parts().Highlights {
		return 0
	}
	for _, j := range p.set.All() {
		if j.Item.IsPassage() && j.Grade >= 0 && assess.RoleKey(j.Assessor.Role) == role {
			count++
		}
	}
	return count
}

// scoped is a result that embeds a [Scope].
type scoped interface{ getScope() Scope }

func (s Scope) getScope() Scope { return s }

// selectTopics returns results or, without byTopic, its leading entries for all topics.
func selectTopics[T scoped](results []T, byTopic bool) []T {
	end := slices.IndexFunc(results, func(result T) bool { return result.getScope().Topic != assess.All })
	if byTopic || end < 0 {
		return results
	}
	return results[:end:end]
}

// selectRoles returns the results for single roles on all topics.
func selectRoles[T scoped](results []T) []T {
	return slices.DeleteFunc(slices.Clone(selectTopics(results, false)), func(result T) bool { return result.getScope().Role == assess.All })
}

// Scope is a [assess.TopicKey] and a [assess.RoleKey]; either may be [assess.All].
type Scope struct{ Topic, Role string }

// layout places the groups of a set in one list: all topics first, and within a
// topic each role and then all of them.
type layout struct {
	scopes   []Scope
	roleOf   []int // by assessor
	perTopic int
	byTopic  bool
}

// ListRoleKeys returns the [assess.RoleKey] of each of the set's roles.
func ListRoleKeys(set *assess.Set) []string {
	keys := set.Roles()
	for index, role := range keys {
		keys[index] = assess.RoleKey(role)
	}
	return keys
}

// excludeDerived returns the set without adjudicated and consensus grades, and with a note
// that counts them. A set that has no other grades is returned whole, with a note.
func excludeDerived(set *assess.Set) *assess.Set {
	own := set.ExcludeOrigins(assess.Adjudicated, assess.Consensus)
	if own == set {
		return set
	}
	if own.Len() == 0 {
		own = set.FilterRows(func(assess.Row) bool { return true })
		own.Warnings = append(own.Warnings, diag.Caveat.Warnf("All the grades are adjudicated or a consensus, so the tables describe no assessor."))
		return own
	}
	for _, origin := range []assess.Origin{assess.Adjudicated, assess.Consensus} {
		if count := set.CountOrigin(origin); count > 0 {
			own.Warnings = append(own.Warnings, diag.Excluded.Warnf("Excluded from the counts by role: %s.", words.Count(count, origin.String()+" grade")))
		}
	}
	return own
}

func newLayout(set *assess.Set) layout {
	roles := set.Roles()
	l := layout{byTopic: set.HasTopics()}
	for _, a := range set.Assessors() {
		l.roleOf = append(l.roleOf, slices.Index(roles, a.Role))
	}
	roles = append(ListRoleKeys(set), assess.All)
	topics := []string{assess.All}
	if l.perTopic = len(roles); l.byTopic {
		for _, topic := range set.Topics() {
			topics = append(topics, assess.TopicKey(topic))
		}
	}
	for _, topic := range topics {
		for _, role := range roles {
			l.scopes = append(l.scopes, Scope{topic, role})
		}
	}
	return l
}

// of returns the places of the groups that an assessor's judgment on a topic is in.
func (l layout) of(topic, assessor int) []int {
	role, all, start := l.roleOf[assessor], l.perTopic-1, (topic+1)*l.perTopic
	if !l.byTopic {
		return []int{role, all}
	}
	return []int{role, all, start + role, start + all}
}

// eachPerson visits the graded rows of each assessor on each topic.
func eachPerson(set *assess.Set, visit func(topic, assessor int, rows []assess.Row)) {
	byAssessor := make([][]assess.Row, len(set.Assessors()))
	for topic := range set.Topics() {
		var present []int
		for _, id := range set.Items(topic) {
			for _, row := range set.Rows(id) {
				if who := set.Assessor(row); set.Grade(row) >= 0 {
					if len(byAssessor[who]) == 0 {
						present = append(present, who)
					}
					byAssessor[who] = append(byAssessor[who], row)
				}
			}
		}
		slices.Sort(present)
		for _, who := range present {
			visit(topic, who, byAssessor[who])
			byAssessor[who] = byAssessor[who][:0]
		}
	}
}
