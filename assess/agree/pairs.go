package agree

import (
	"cmp"
	"iter"
	"runtime"
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/parallel"
	"github.com/xrel/xrel/scales"
)

// Pair is two assessors and the items that both judged. Its errors are analytic.
type Pair struct {
	// A comes before B in [Study.Assessors], so a reference is always A.
	A, B  assess.Assessor
	Items int

	// The pair has either sample, or counts with its matrixOffset; see [withSample].
	sample       *sample
	counts       *pairCounts
	matrixOffset int
	formulas     *pairFormulas
}

type pairFormulas struct {
	by         Unit
	main, cuts []*formula
}

// PairCoefficients is the agreement of a pair. Alpha is at the scale's own level.
type PairCoefficients struct{ Raw, Kappa, Linear, Quadratic, Alpha Estimate }

// Coefficients computes the pair's agreement.
func (p Pair) Coefficients() PairCoefficients {
	e := p.estimate(p.formulas.main)
	return PairCoefficients{e[0], e[1], e[2], e[3], e[4]}
}

// Cut is Cohen's kappa after one of the scale's [scales.Scale.Cuts].
type Cut struct {
	Name  string
	Kappa Estimate
}

// Cuts computes the pair's kappa at each cut of the scale.
func (p Pair) Cuts() []Cut {
	estimates := p.estimate(p.formulas.cuts)
	cuts := make([]Cut, len(estimates))
	for i, e := range estimates {
		cuts[i] = Cut{string(p.formulas.cuts[i].name), e}
	}
	return cuts
}

// Confusion returns how often A gave one grade and B another.
func (p Pair) Confusion() Confusion { return withSample(p, (*sample).confusion) }

// ListPairs yields the [Study.Pairs] that are in selection. It does no work for the others.
func (s *Study) ListPairs(selection PairSelection) iter.Seq[Pair] {
	formulas := &pairFormulas{by: s.opts.By}
	for _, name := range []Name{Raw, Kappa, KappaLinear, KappaQuadratic, OwnAlpha(s.scale)} {
		formulas.main = append(formulas.main, name.Definition().buildFormula(s.scale))
	}
	for _, cut := range s.scale.Cuts() {
		formulas.cuts = append(formulas.cuts, &formula{name: Name(cut.Name), metric: mergedMetric(cut), chance: sidedChance})
	}
	return func(yield func(Pair) bool) {
		finders := make(chan *pairFinder, runtime.GOMAXPROCS(0))
		for range cap(finders) {
			finders <- &pairFinder{study: s, formulas: formulas, selection: selection}
		}
		var firstIndexes []int
		for index := range s.assessors {
			if selection.hasFirst(index) {
				firstIndexes = append(firstIndexes, index)
			}
		}
		batch := make([][]Pair, 3*cap(finders))
		for indexes := range slices.Chunk(firstIndexes, len(batch)) {
			batch := batch[:len(indexes)]
			parallel.For(len(batch), func(i int) {
				finder := <-finders
				batch[i] = finder.pairsOf(indexes[i])
				finders <- finder
			})
			for _, p := range slices.Concat(batch...) {
				if !yield(p) {
					return
				}
			}
		}
	}
}

// pairFinder is the scratch space for listing one assessor's pairs.
type pairFinder struct {
	study     *Study
	formulas  *pairFormulas
	selection PairSelection
	shared    [][]meeting // by partner
	partners  []int32
	patterns  *numbering
	tally     tally
	own       [128]ownVote
}

// ownVote is what pairing needs to know of an assessor's vote and its item.
type ownVote struct {
	topic, end   int32
	grade        scales.Grade
	lastAssessor int32
}

// meeting is an item that two assessors judged.
type meeting struct {
	topic int32
	a, b  scales.Grade
}

// pairsOf returns the pairs of an assessor with those who come later.
func (f *pairFinder) pairsOf(a int) []Pair {
	s := f.study
	if counts := s.getPairCounts(); counts != nil {
		return counts.listPairs(s, a, f.selection, f.formulas)
	}
	size := int64(s.scale.Len())
	if f.shared == nil {
		f.shared, f.patterns = make([][]meeting, len(s.assessors)), newNumbering(size*size)
	}
	f.partners = f.partners[:0]
	isLimited := f.selection.IsLimited()
	for seats := range slices.Chunk(s.byAssessor()[a], len(f.own)) {
		// Fetching a run of items first lets the waits for memory overlap.
		for i, seat := range seats {
			end := s.starts[seat.item+1]
			f.own[i] = ownVote{s.topicOf[seat.item], end, s.votes[seat.vote].grade, s.votes[end-1].who}
		}
		for i, own := range f.own[:len(seats)] {
			if int(own.lastAssessor) == a {
				continue
			}
			for _, other := range s.votes[seats[i].vote+1 : own.end] {
				if isLimited && !f.selection.hasPair(a, int(other.who)) {
					continue
				}
				if len(f.shared[other.who]) == 0 {
					f.partners = append(f.partners, other.who)
				}
				f.shared[other.who] = append(bulk.Room(f.shared[other.who], 1), meeting{own.topic, own.grade, other.grade})
			}
		}
	}
	slices.Sort(f.partners)
	pairs := make([]Pair, len(f.partners))
	for i, b := range f.partners {
		t := &f.tally
		t.cells, t.last = t.cells[:0], t.last[:0]
		f.patterns.reset()
		for _, m := range f.shared[b] {
			t.add(m.topic, f.patterns.of(int64(m.a)*size+int64(m.b)))
		}
		pairs[i] = Pair{A: s.assessors[a], B: s.assessors[b], Items: len(f.shared[b]), sample: newPairSample(f.patterns.keys, size, slices.Clone(t.cells)), formulas: f.formulas}
		f.shared[b] = f.shared[b][:0]
	}
	return pairs
}

// Confusion counts pairs of judgments by their two grades. It lists only the
// combinations that occur, ordered by A and then B.
type Confusion []ConfusionCell

// ConfusionCell is how often one side gave grade A and the other grade B.
type ConfusionCell struct {
	A, B  scales.Grade
	Count int
}

// Confusion pools the pairs of the reference (A) with each other person (B).
// Without a reference it pools all pairs in both orders.
func (s *Study) Confusion() Confusion { return s.compared().sample(allTopics).confusion() }

func (s *sample) confusion() Confusion {
	counts := map[[2]scales.Grade]int{}
	for i, p := range s.patterns {
		for _, a := range p.left {
			for _, b := range p.right {
				others := int(b.count)
				if !s.twoSided && a.grade == b.grade {
					others--
				}
				if others > 0 {
					counts[[2]scales.Grade{s.grades[a.grade], s.grades[b.grade]}] += int(s.counts[i]) * int(a.count) * others
				}
			}
		}
	}
	cells := make(Confusion, 0, len(counts))
	for grades, n := range counts {
		cells = append(cells, ConfusionCell{grades[0], grades[1], n})
	}
	slices.SortFunc(cells, func(x, y ConfusionCell) int { return cmp.Or(cmp.Compare(x.A, y.A), cmp.Compare(x.B, y.B)) })
	return cells
}
