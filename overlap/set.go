package overlap

import (
	"slices"
	"sort"
)

// Set is a set of numbers, held as ascending intervals that do not touch. The zero
// Set is empty. Change it only through [Set.Add].
type Set []Interval

// touching returns the run of the set's intervals that overlap or touch v.
func (s Set) touching(v Interval) (first, end int) {
	first = sort.Search(len(s), func(i int) bool { return s[i].End >= v.Start })
	for end = first; end < len(s) && s[end].Start <= v.End; {
		end++
	}
	return first, end
}

// Add puts the numbers of v in the set.
func (s *Set) Add(v Interval) {
	if v.Len() == 0 {
		return
	}
	first, end := s.touching(v)
	if first < end {
		v = Interval{min(v.Start, (*s)[first].Start), max(v.End, (*s)[end-1].End)}
	}
	*s = slices.Replace(*s, first, end, v)
}

// Shared returns how many numbers of v are in the set.
func (s Set) Shared(v Interval) (n int) {
	first, end := s.touching(v)
	for _, w := range s[first:end] {
		n += Interval{max(v.Start, w.Start), min(v.End, w.End)}.Len()
	}
	return n
}

// Missing returns the parts of v that are not in the set, in order.
func (s Set) Missing(v Interval) (parts []Interval) {
	first, end := s.touching(v)
	for _, w := range s[first:end] {
		if w.Start > v.Start {
			parts = append(parts, Interval{v.Start, w.Start})
		}
		v.Start = max(v.Start, w.End)
	}
	if v.Len() > 0 {
		parts = append(parts, v)
	}
	return parts
}

// Len returns how many numbers the set holds.
func (s Set) Len() (n int) {
	for _, v := range s {
		n += v.Len()
	}
	return n
}

// Claim adds v unless it overlaps the set, and reports whether it did. Claiming
// results from the best down removes their overlap.
func (s *Set) Claim(v Interval) bool {
	free := s.Shared(v) == 0
	if free {
		s.Add(v)
	}
	return free
}
