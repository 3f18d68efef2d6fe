// Package agree measures how far assessors agree: the levels of agreement of
// Pehcevski, Thom and Vercoustre (2005), chance-corrected coefficients with their
// errors, and the same for pairs, assessors and merged scales.
//
// [New] prepares a [Study]; each of its methods computes one result. Items
// enter the coefficients only through their pattern of grades, so the cost of an
// error or a resample grows with the distinct patterns and not with the items.
package agree

import (
	"cmp"
	"slices"
	"sync"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/scales"
)

// Study is a set of judgments, arranged for measuring agreement. It is safe for
// concurrent use.
type Study struct {
	// Warnings says what was left out or filled in.
	Warnings []diag.Warning

	set   *assess.Set
	scale *scales.Scale
	opts  Options

	// assessors has the references first; references is how many they are.
	assessors  []assess.Assessor
	references int
	// hasDerivedReference is set if the references' grades are not an assessor's.
	hasDerivedReference bool

	// Items are in the order of their topics, and an item's votes in the order of
	// the assessors. Item i has votes[starts[i]:starts[i+1]].
	items       []assess.ItemID
	starts      []int32
	votes       []vote
	topicStarts []int32
	topicOf     []int32

	everyone, againstReference func() *census
	byAssessor                 func() [][]seat
	getPairCounts              func() *pairCounts

	coefficientCache, referenceCache scopeCache[Coefficient]
	levelCache                       scopeCache[Levels]
	getStandings                     func() []Standing
	getComparison                    func() Comparison
}

type vote struct {
	who   int32
	grade scales.Grade
}

// seat places a vote.
type seat struct{ item, vote int32 }

// chooseSingleAssessorCode returns [WarnSingleAssessor] if an input of set may have an unrecognised column of assessors.
func chooseSingleAssessorCode(set *assess.Set, assessor assess.Assessor) diag.Code {
	hasColumns := slices.ContainsFunc(set.Inputs(), func(source assess.Source) bool { return source.Layout != "" || len(source.Columns) > 0 })
	if hasColumns && assessor.Role != assess.RoleModel {
		return WarnSingleAssessor
	}
	return WarnSecondAssessorNeeded
}

// New prepares the judgments of set for study. It returns the errors of
// [assess.Set.CheckScale] and [assess.Set.CheckConsensus], since both would give wrong figures.
func New(set *assess.Set, opts Options) (*Study, error) {
	set = opts.MarkConsensus(set)
	if err := cmp.Or(opts.Validate(), set.CheckScale(), set.CheckConsensus()); err != nil {
		return nil, err
	}
	s := &Study{set: set, scale: set.Scale(), opts: opts.applyDefaults()}
	if err := s.excludeDerivedGrades(); err != nil {
		return nil, err
	}
	s.separateModels()
	rank, err := s.chooseReference()
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(s.checkUnlistedZero(), s.checkVersus()); err != nil {
		return nil, err
	}
	s.collect(rank)
	s.noteUnpaired()
	if len(s.assessors) == 1 {
		s.Warnings = append(s.Warnings, chooseSingleAssessorCode(set, s.assessors[0]).Warnf("All the judgments are by %s.", s.assessors[0].Name))
	}
	s.everyone = sync.OnceValue(func() *census { return s.takeCensus(false) })
	s.againstReference = sync.OnceValue(func() *census { return s.takeCensus(true) })
	s.byAssessor = sync.OnceValue(s.seats)
	s.getPairCounts = sync.OnceValue(s.countPairs)
	s.getStandings = sync.OnceValue(s.computeStandings)
	s.getComparison = sync.OnceValue(func() Comparison {
		comparison, _ := s.CompareScales(s.ListViews()) // checkVersus has excluded the only error
		return comparison
	})
	return s, nil
}

func (s *Study) checkUnlistedZero() error {
	if !s.opts.UnlistedZero {
		return nil
	}
	if _, ok := s.scale.NotRelevant(); !ok {
		return ErrNoZeroGrade.Errorf("reading unlisted items as not relevant needs a grade that means not relevant, and %s has none", assess.Describe(s.scale))
	}
	if s.references == 0 {
		return ErrReferenceRequired.Errorf("reading unlisted items as not relevant fills the gaps of the reference, and there is none")
	}
	return nil
}

func (s *Study) checkVersus() error {
	for _, mapping := range s.opts.Versus {
		if _, err := s.set.Map(mapping); err != nil {
			return err
		}
	}
	return nil
}

// Options returns the study's options, with the defaults filled in.
func (s *Study) Options() Options { return s.opts }

// Set returns the judgments under study, without those that [Options] excludes by origin.
func (s *Study) Set() *assess.Set { return s.set }

// Assessors returns everyone in the order that results use: references first.
func (s *Study) Assessors() []assess.Assessor { return s.assessors }

// Reference returns the name or role of the reference, or "" if there is none.
func (s *Study) Reference() string { return s.opts.Reference }

// ReferenceName is [Study.Reference], but gives the person's name if the reference is one person.
func (s *Study) ReferenceName() string {
	if s.references == 1 {
		return s.assessors[0].Name
	}
	return s.opts.Reference
}

// References returns how many of [Study.Assessors] are the reference.
func (s *Study) References() int { return s.references }

// chooseReference orders the assessors, and returns each one's new place.
func (s *Study) chooseReference() (rank []int32, err error) {
	all := s.set.Assessors()
	picked := make([]bool, len(all))
	if roles := s.set.Roles(); s.opts.Reference != "" {
		if picked, err = s.set.Select(s.opts.Reference); err != nil {
			return nil, ErrInvalidReference.Errorf("the reference: %w", err)
		}
		if !slices.Contains(picked, false) {
			return nil, ErrInvalidReference.Errorf("the reference %s is everyone, which leaves nobody to compare with it", s.opts.Reference)
		}
	} else if slices.Contains(roles, assess.RoleAssessor) && slices.Contains(roles, assess.RoleUser) {
		s.opts.Reference, picked = assess.RoleAssessor, s.set.WithRole(assess.RoleAssessor)
	}
	rank = make([]int32, len(all))
	for _, isReference := range []bool{true, false} {
		for who, a := range all {
			if picked[who] == isReference {
				rank[who], s.assessors = int32(len(s.assessors)), append(s.assessors, a)
			}
		}
		if isReference {
			s.references = len(s.assessors)
		}
	}
	return rank, nil
}

// sortVotes orders votes by assessor. The usual handful are placed by counting the
// smaller ones, which has no branch to mispredict.
func sortVotes(votes []vote) {
	var sorted [8]vote
	if len(votes) > len(sorted) {
		slices.SortFunc(votes, func(a, b vote) int { return int(a.who - b.who) })
		return
	}
	for _, v := range votes {
		place := uint32(0)
		for _, other := range votes {
			place += uint32(other.who-v.who) >> 31
		}
		sorted[place] = v
	}
	copy(votes, sorted[:])
}

// fillers returns the references whose gaps on a topic mean not relevant.
func (s *Study) fillers(topic int, rank []int32) (fillers []int32) {
	if !s.opts.UnlistedZero {
		return nil
	}
	for _, id := range s.set.Items(topic) {
		for _, row := range s.set.Rows(id) {
			if who := rank[s.set.Assessor(row)]; int(who) < s.references && s.set.Grade(row) >= 0 && !slices.Contains(fillers, who) {
				fillers = append(fillers, who)
			}
		}
	}
	return fillers
}

// warnCount adds a warning if count is positive. format has one verb, for count with its noun.
func (s *Study) warnCount(code diag.Code, count int, format, noun string) {
	if count > 0 {
		s.Warnings = append(s.Warnings, code.Warnf(format, words.Count(count, noun)))
	}
}

// noteUnpaired counts what has nothing to be compared with, and settles Auto.
func (s *Study) noteUnpaired() {
	var single, withoutReference, sharedTopics int
	var lonely []string
	for topic, name := range s.set.Topics() {
		shared := false
		for item := s.topicStarts[topic]; item < s.topicStarts[topic+1]; item++ {
			votes := s.votesOf(item)
			if shared = shared || len(votes) > 1; len(votes) == 1 {
				single++
			}
			if s.references > 0 && int(votes[0].who) >= s.references {
				withoutReference++
			}
		}
		if shared {
			sharedTopics++
		} else if name != "" {
			lonely = append(lonely, name)
		}
	}
	if !s.opts.IncludeUnpaired || sharedTopics == 0 || s.scale.Level() == scales.Interval {
		s.warnCount(diag.Excluded, single, "Unpaired, and excluded: %s with one judgment.", "item")
	} else {
		s.warnCount(diag.Method, single, "Unpaired: %s with one judgment. They count in the chance terms of fleiss, conger, ac1 and ac2, as in Gwet's formulas.", "item")
	}
	unlistedCode := WarnUnlistedByReference
	if _, hasZero := s.scale.NotRelevant(); !hasZero {
		unlistedCode = diag.Excluded
	}
	s.warnCount(unlistedCode, withoutReference, "Unpaired: %s without a grade from the reference, excluded from the comparisons with it.", "item")
	if len(lonely) > 0 && len(s.assessors) > 1 {
		s.Warnings = append(s.Warnings, diag.Caveat.Warnf("No item has two judgments in %s: %s.", words.Count(len(lonely), "topic"), words.List(lonely)))
	}
}

func (s *Study) votesOf(item int32) []vote { return s.votes[s.starts[item]:s.starts[item+1]] }

// seats lists each assessor's votes on shared items, in the order of the items.
func (s *Study) seats() [][]seat {
	counts := make([]int, len(s.assessors))
	for _, v := range s.votes {
		counts[v.who]++
	}
	pool, seats := bulk.Make[seat](len(s.votes), len(s.votes)), make([][]seat, len(s.assessors))
	for who, n := range counts {
		seats[who], pool = pool[:0:n], pool[n:]
	}
	for item := range int32(len(s.items)) {
		for at := s.starts[item]; at < s.starts[item+1] && s.starts[item+1]-s.starts[item] > 1; at++ {
			who := s.votes[at].who
			seats[who] = append(seats[who], seat{item, at})
		}
	}
	return seats
}

// scopes returns the topics that results have rows for: allTopics, then each
// topic if the data has any.
func (s *Study) scopes() []int {
	scopes := []int{allTopics}
	for topic := 0; s.set.HasTopics() && topic < len(s.set.Topics()); topic++ {
		scopes = append(scopes, topic)
	}
	return scopes
}

const allTopics = -1

func (s *Study) topicName(scope int) string {
	if scope == allTopics {
		return assess.All
	}
	return assess.TopicKey(s.set.Topics()[scope])
}

// itemRange returns the items of a scope.
func (s *Study) itemRange(scope int) (first, end int32) {
	if scope == allTopics {
		return 0, int32(len(s.items))
	}
	return s.topicStarts[scope], s.topicStarts[scope+1]
}
