package overlap

// Intersect returns the numbers that are in both s and other.
func (s Set) Intersect(other Set) (common Set) {
	for len(s) > 0 && len(other) > 0 {
		if s[0].Overlaps(other[0]) {
			common = append(common, Interval{Start: max(s[0].Start, other[0].Start), End: min(s[0].End, other[0].End)})
		}
		if s[0].End < other[0].End {
			s = s[1:]
		} else {
			other = other[1:]
		}
	}
	return common
}
