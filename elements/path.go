// Package elements names the parts of documents: whole documents, XML elements
// and passages of text.
package elements

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/xrel/xrel/internal/decimal"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/overlap"
)

// MaxDepth is how deeply elements may nest.
const MaxDepth = 1000

// Path is the way from the top of a document to an element, with a position at
// every step: /article[1]/bdy[1]/sec[2]. The empty Path is the whole document.
// Make one with [ParsePath] or [Path.Child], so that equal elements have equal
// paths.
type Path string

// ParsePath reads a path. Positions of 1 and the leading slash may be left out,
// and spaces between the parts are ignored. The last step may be an attribute
// (@id). "" and "/" are the whole document.
func ParsePath(text string) (Path, error) {
	rest := strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(text), "/"), "/")
	if rest == "" {
		return "", nil
	}
	depth := strings.Count(rest, "/") + 1
	if depth > MaxDepth {
		return "", fmt.Errorf("the path %s is more than %d elements deep", words.Quote(text), MaxDepth)
	}
	path := make([]byte, 0, len(text)+16)
	for step := range strings.SplitSeq(rest, "/") {
		depth--
		name, position, err := parseStep(strings.TrimSpace(step), depth == 0)
		if err != nil {
			return "", fmt.Errorf("%s is not an element path such as /article[1]/sec[2]: %w", words.Quote(text), err)
		}
		path = AppendStep(path, name, position)
	}
	if string(path) == text {
		return Path(text), nil
	}
	return Path(path), nil
}

func parseStep(step string, last bool) (name string, position int, err error) {
	if step == "" {
		return "", 0, fmt.Errorf("it omits steps (//)")
	}
	name, index, indexed := strings.Cut(step, "[")
	name, position = strings.TrimSpace(name), 1
	if indexed {
		digits, closed := strings.CutSuffix(index, "]")
		n, err := strconv.ParseUint(strings.TrimSpace(digits), 10, 31)
		if !closed || err != nil || n == 0 {
			return "", 0, fmt.Errorf("the position in %s is not a number from 1", words.Quote(step))
		}
		position = int(n)
	}
	bare := name
	if last {
		bare = strings.TrimPrefix(name, "@")
	}
	if !isName(bare) {
		return "", 0, fmt.Errorf("%s is not a tag", words.Quote(name))
	}
	return name, position, nil
}

func isName(s string) bool {
	for i, r := range s {
		starts := unicode.IsLetter(r) || r == '_' || r == ':'
		if !starts && (i == 0 || !(unicode.IsDigit(r) || unicode.IsMark(r) || r == '-' || r == '.' || r == '·')) {
			return false
		}
	}
	return s != ""
}

// AppendStep appends the step /tag[position] to the text of a path.
func AppendStep(path []byte, tag string, position int) []byte {
	path = append(append(append(path, '/'), tag...), '[')
	return append(decimal.AppendInt(path, position), ']')
}

// Child returns the path of the position'th child with the given tag, from 1.
func (p Path) Child(tag string, position int) Path {
	return Path(AppendStep([]byte(p), tag, position))
}

// Parent returns the path of the enclosing element. The parent of the root
// element is the whole document.
func (p Path) Parent() Path { return p[:max(0, strings.LastIndexByte(string(p), '/'))] }

// Tag returns the element's tag, or "" for the whole document.
func (p Path) Tag() string {
	tag, _, _ := strings.Cut(strings.TrimPrefix(string(p[len(p.Parent()):]), "/"), "[")
	return tag
}

// Depth returns the number of steps: 1 for the root element.
func (p Path) Depth() int { return strings.Count(string(p), "/") }

// Contains reports whether q is p or lies inside it.
func (p Path) Contains(q Path) bool {
	// Every step ends in a bracket, so sec[1] is no prefix of sec[10].
	return strings.HasPrefix(string(q), string(p))
}

// Nest returns an interval for each path, such that one contains another exactly
// when the paths do. All lie within [0, len(paths)). It takes O(n log n).
func Nest(paths []Path) []overlap.Interval {
	order := make([]int, len(paths))
	for i := range order {
		order[i] = i
	}
	// In byte order, an element is followed at once by all that it contains.
	slices.SortFunc(order, func(i, j int) int { return strings.Compare(string(paths[i]), string(paths[j])) })
	intervals := make([]overlap.Interval, len(paths))
	var open []int
	for at, i := range order {
		for len(open) > 0 && !paths[open[len(open)-1]].Contains(paths[i]) {
			intervals[open[len(open)-1]].End, open = at, open[:len(open)-1]
		}
		intervals[i] = overlap.Interval{Start: at, End: len(paths)}
		if at > 0 && paths[order[at-1]] == paths[i] {
			intervals[i].Start = intervals[order[at-1]].Start
		}
		open = append(open, i)
	}
	return intervals
}
