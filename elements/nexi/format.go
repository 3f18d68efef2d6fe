package nexi

import "strings"

// String returns the node as it is written after "//".
func (n Node) String() string {
	switch {
	case n.Attribute != "":
		return "@" + n.Attribute
	case len(n.Tags) == 0:
		return "*"
	case len(n.Tags) == 1:
		return n.Tags[0]
	}
	return "(" + strings.Join(n.Tags, "|") + ")"
}

// FormatAbout returns the step with only one about() of its filter, as in //sec[about(.//title, rye)].
func (s *Step) FormatAbout(about *About) string {
	var path strings.Builder
	for _, node := range about.Path {
		path.WriteString("//" + node.String())
	}
	return "//" + s.Node.String() + "[about(." + path.String() + ", " + about.Terms + ")]"
}
