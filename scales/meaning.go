package scales

// Meaning says in words what a grade of a built-in scale stands for; "" on other scales.
func (s *Scale) Meaning(g Grade) string {
	degrees := [...]string{"", "marginally", "fairly", "highly"}
	switch zero, _ := s.NotRelevant(); {
	case !s.Has(g) || s != Binary && s.family == otherFamily:
		return ""
	case g == zero:
		return "Not relevant"
	case s == ES:
		return "Is " + degrees[PointOf(g).E] + " exhaustive and " + degrees[PointOf(g).S] + " specific"
	case s == Coverage:
		return "Is " + degrees[s.Label(g)[0]-'0'] + " relevant, and " + map[byte]string{'S': "too small", 'L': "too large", 'E': "of the right size"}[s.Label(g)[1]]
	}
	return map[string]string{"1": "Relevant", "EA": "Exact answer", "PA": "Partial answer", "BA": "Broad answer", "NA": "Narrow answer"}[s.Label(g)]
}
