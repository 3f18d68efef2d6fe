package agree

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/xrel/xrel/scales"
)

// bin counts the judgments of one grade.
type bin struct {
	grade scales.Grade
	count int32
}

// pattern is all that a coefficient needs to know of an item: the grades on the
// two sides of its pairs of judgments. Where everyone is compared with everyone,
// both sides are the same judgments, and none is paired with itself.
type pattern struct {
	left, right   []bin
	nLeft, nRight float64
	pairs         float64 // ordered pairs, where the sides are the same
}

func newPattern(left, right []bin) pattern {
	p := pattern{left: left, right: right, nLeft: sizeOf(left), nRight: sizeOf(right)}
	p.pairs = p.nLeft * p.nRight
	return p
}

func selfPattern(bins []bin) pattern {
	p := newPattern(bins, bins)
	p.pairs -= p.nLeft
	return p
}

func sizeOf(bins []bin) (n float64) {
	for _, b := range bins {
		n += float64(b.count)
	}
	return n
}

// cell counts the items of one topic that have one pattern.
type cell struct{ topic, pattern, count int32 }

// tally collects cells. Items must come in the order of their topics.
type tally struct {
	cells []cell
	last  []int32 // by pattern: its latest cell, plus one
}

func (t *tally) add(topic, pattern int32) {
	if int(pattern) == len(t.last) {
		t.last = append(t.last, 0)
	}
	if at := t.last[pattern] - 1; at >= 0 && t.cells[at].topic == topic {
		t.cells[at].count++
		return
	}
	t.cells = append(t.cells, cell{topic, pattern, 1})
	t.last[pattern] = int32(len(t.cells))
}

// census is the distinct patterns of a study's items, and where they occur.
type census struct {
	patterns  []pattern
	patternOf []int32 // by item; -1 for one that is left out
	cells     []cell  // by topic, then pattern
	// twoSided is set where the sides are different people.
	twoSided bool
	// differingShares has each pattern's [differingShare], unless twoSided.
	differingShares []float64
}

// takeCensus finds the patterns of everyone against everyone, or of the
// references against the others.
func (s *Study) takeCensus(twoSided bool) *census {
	c := &census{twoSided: twoSided, patternOf: make([]int32, len(s.items))}
	ids := map[string]int32{}
	var keys []string
	var key []byte
	var left, right []bin
	var t tally
	cache := newPatternCache(s.scale)
	for item := range int32(len(s.items)) {
		votes := s.getAssessorVotes(item)
		split := len(votes)
		if twoSided {
			votes = s.votesOf(item)
			split = s.referenceVotes(votes)
		}
		if split == 0 || twoSided && split == len(votes) || len(votes) == 1 && !s.opts.IncludeUnpaired {
			c.patternOf[item] = -1
			continue
		}
		cached := cache.findEntry(votes, split)
		if cached.id >= 0 {
			c.patternOf[item] = cached.id
			t.add(s.topicOf[item], cached.id)
			continue
		}
		left, right = binsOf(left[:0], votes[:split]), binsOf(right[:0], votes[split:])
		key = appendKey(appendKey(key[:0], left), right)
		id, known := ids[string(key)]
		if !known {
			id, keys = int32(len(keys)), append(keys, string(key))
			ids[keys[id]] = id
			if twoSided {
				c.patterns = append(c.patterns, newPattern(slices.Clone(left), slices.Clone(right)))
			} else {
				c.patterns = append(c.patterns, selfPattern(slices.Clone(left)))
			}
		}
		c.patternOf[item], cached.id = id, id
		t.add(s.topicOf[item], id)
	}
	c.cells = t.cells
	c.sortPatterns(keys)
	for i := 0; i < len(c.patterns) && !twoSided; i++ {
		c.differingShares = append(c.differingShares, differingShare(&c.patterns[i]))
	}
	return c
}

// patternCache finds the ids of recent patterns without sorting their grades. Its keys have a
// byte for the count of each grade, so it serves scales of up to eight grades.
type patternCache struct {
	isEnabled bool
	entries   [1024]patternCacheEntry
	unused    patternCacheEntry
}

type patternCacheEntry struct {
	left, right uint64
	id          int32
}

func newPatternCache(scale *scales.Scale) *patternCache {
	return &patternCache{isEnabled: scale.Len() <= 8}
}

// findEntry returns the entry for the sides votes[:split] and votes[split:], of which the first
// is not empty. If its id is negative, the caller sets it.
func (c *patternCache) findEntry(votes []vote, split int) *patternCacheEntry {
	if !c.isEnabled || len(votes) > math.MaxUint8 {
		c.unused.id = -1
		return &c.unused
	}
	left, right := packCounts(votes[:split]), packCounts(votes[split:])
	entry := &c.entries[(left*0x9e3779b97f4a7c15+right*0xbf58476d1ce4e5b9)>>54]
	if entry.left != left || entry.right != right {
		*entry = patternCacheEntry{left, right, -1}
	}
	return entry
}

func packCounts(votes []vote) (counts uint64) {
	for _, v := range votes {
		counts += 1 << (8 * v.grade & 63)
	}
	return counts
}

// referenceVotes returns how many of an item's votes are the references'.
func (s *Study) referenceVotes(votes []vote) int {
	n := 0
	for n < len(votes) && int(votes[n].who) < s.references {
		n++
	}
	return n
}

// binsOf appends the counts of the votes' grades to bins, in ascending order.
func binsOf(bins []bin, votes []vote) []bin {
	const maxUnsortedVotes = 64 // insertion is quadratic in the distinct grades
	if len(votes) > maxUnsortedVotes {
		votes = slices.Clone(votes)
		slices.SortFunc(votes, func(a, b vote) int { return int(a.grade - b.grade) })
	}
	for _, v := range votes {
		at := len(bins)
		for at > 0 && bins[at-1].grade >= v.grade {
			at--
		}
		if at == len(bins) || bins[at].grade != v.grade {
			bins = append(bins, bin{})
			copy(bins[at+1:], bins[at:])
			bins[at] = bin{grade: v.grade}
		}
		bins[at].count++
	}
	return bins
}

func appendKey(key []byte, bins []bin) []byte {
	for _, b := range bins {
		key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(b.count)), uint64(b.grade))
	}
	return append(key, 0)
}

// sortPatterns numbers the patterns by their keys, so that sums and random draws
// do not depend on the order of the input.
func (c *census) sortPatterns(keys []string) {
	order := make([]int32, len(keys))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortFunc(order, func(i, j int32) int { return strings.Compare(keys[i], keys[j]) })
	place, sorted := make([]int32, len(keys)), make([]pattern, len(keys))
	for to, from := range order {
		place[from], sorted[to] = int32(to), c.patterns[from]
	}
	c.patterns = sorted
	for item, id := range c.patternOf {
		if id >= 0 {
			c.patternOf[item] = place[id]
		}
	}
	for i := range c.cells {
		c.cells[i].pattern = place[c.cells[i].pattern]
	}
	slices.SortFunc(c.cells, func(a, b cell) int {
		if a.topic != b.topic {
			return int(a.topic - b.topic)
		}
		return int(a.pattern - b.pattern)
	})
}

// cellsOf returns the cells of a scope.
func (c *census) cellsOf(scope int) []cell {
	if scope == allTopics {
		return c.cells
	}
	byTopic := func(c cell, topic int) int { return int(c.topic) - topic }
	first, _ := slices.BinarySearchFunc(c.cells, scope, byTopic)
	end, _ := slices.BinarySearchFunc(c.cells, scope+1, byTopic)
	return c.cells[first:end]
}

// sample returns the items of a scope, ready for estimating.
func (c *census) sample(scope int) *sample {
	if scope == allTopics {
		return newSample(c.patterns, c.cells, c.twoSided)
	}
	cells := slices.Clone(c.cellsOf(scope))
	patterns := make([]pattern, len(cells))
	for i := range cells {
		patterns[i], cells[i].pattern = c.patterns[cells[i].pattern], int32(i)
	}
	return newSample(patterns, cells, c.twoSided)
}

// sample is some items by their patterns. Its bins number only the grades that
// occur, which keeps small samples cheap on a continuous scale.
type sample struct {
	design
	patterns []pattern
	grades   []scales.Grade // on the scale, ascending
	twoSided bool
}

func newSample(patterns []pattern, cells []cell, twoSided bool) *sample {
	s := &sample{patterns: slices.Clone(patterns), twoSided: twoSided}
	binCount := 0
	for _, p := range patterns {
		binCount += len(p.left) + len(p.right)
	}
	var getRank func(scales.Grade) scales.Grade
	s.grades, getRank = rankGrades(patterns, binCount)
	pool := make([]bin, 0, binCount)
	renumber := func(bins []bin) []bin {
		start := len(pool)
		for _, b := range bins {
			pool = append(pool, bin{getRank(b.grade), b.count})
		}
		return pool[start:]
	}
	paired := make([]bool, len(patterns))
	for i := range s.patterns {
		p := &s.patterns[i]
		p.left, p.right, paired[i] = renumber(p.left), renumber(p.right), p.pairs > 0
	}
	s.design = newDesign(cells, paired)
	return s
}

// rankGrades returns the distinct grades of patterns in ascending order, and a function that
// returns a grade's index among them. binCount is the number of bins in patterns.
func rankGrades(patterns []pattern, binCount int) ([]scales.Grade, func(scales.Grade) scales.Grade) {
	grades := make([]scales.Grade, 0, binCount)
	for _, p := range patterns {
		for _, side := range [][]bin{p.left, p.right} {
			for _, b := range side {
				grades = append(grades, b.grade)
			}
		}
	}
	// A table with an entry for each grade is faster than sorting, unless most entries are unused.
	const maxEntriesPerBin = 32
	if binCount == 0 || int(slices.Max(grades)) > maxEntriesPerBin*binCount {
		slices.Sort(grades)
		grades = slices.Compact(grades)
		return grades, func(grade scales.Grade) scales.Grade {
			index, _ := slices.BinarySearch(grades, grade)
			return scales.Grade(index)
		}
	}
	ranks := make([]scales.Grade, slices.Max(grades)+1)
	for _, grade := range grades {
		ranks[grade] = 1
	}
	grades = grades[:0]
	for grade, isUsed := range ranks {
		if isUsed != 0 {
			ranks[grade], grades = scales.Grade(len(grades)), append(grades, scales.Grade(grade))
		}
	}
	return grades, func(grade scales.Grade) scales.Grade { return ranks[grade] }
}

// judgments returns the number of judgments on the paired items.
func (s *sample) judgments() (n int) {
	for i, p := range s.patterns {
		if s.twoSided {
			n += int(s.counts[i] * (p.nLeft + p.nRight))
		} else if p.pairs > 0 {
			n += int(s.counts[i] * p.nLeft)
		}
	}
	return n
}

// numbering numbers the keys below a bound in the order in which they come.
type numbering struct {
	keys   []int64
	dense  []int32 // by key: its number, plus one
	sparse map[int64]int32
}

func newNumbering(bound int64) *numbering {
	if bound <= 1<<20 {
		return &numbering{dense: make([]int32, bound)}
	}
	return &numbering{sparse: map[int64]int32{}}
}

func (n *numbering) of(key int64) int32 {
	if key < int64(len(n.dense)) && n.dense[key] != 0 {
		return n.dense[key] - 1
	}
	return n.insert(key)
}

// insert returns the number of a key that n.dense lacks.
func (n *numbering) insert(key int64) int32 {
	if n.sparse == nil {
		n.keys = append(n.keys, key)
		n.dense[key] = int32(len(n.keys))
		return n.dense[key] - 1
	}
	id, ok := n.sparse[key]
	if !ok {
		id, n.keys = int32(len(n.keys)), append(n.keys, key)
		n.sparse[key] = id
	}
	return id
}

func (n *numbering) reset() {
	for _, key := range n.keys {
		if n.sparse == nil {
			n.dense[key] = 0
		} else {
			delete(n.sparse, key)
		}
	}
	n.keys = n.keys[:0]
}
