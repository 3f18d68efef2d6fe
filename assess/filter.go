package assess

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/ids"
	"github.com/xrel/xrel/internal/words"
)

// Filter narrows a set to some topics, assessors and tags. An empty list lets
// all through. Each entry is a name or a pattern with *, ? and [...], and must
// match something.
type Filter struct{ Topics, Assessors, Tags []string }

// HasTopic reports whether the filter lets a topic through.
func (f Filter) HasTopic(id string) bool {
	return len(f.Topics) == 0 || slices.ContainsFunc(f.Topics, func(pattern string) bool { return matches(pattern, id) })
}

func matches(pattern, name string) bool {
	pattern, name = ids.Normalize(pattern), ids.Normalize(name)
	// To path.Match a slash is a barrier, but names such as alice/qrels hold one.
	ok, _ := path.Match(strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(name, "/", "\x00"))
	return ok || name == pattern
}

// filter returns a test for the rows that pass, or nil if all do.
func (s *Set) filter(only Filter) (func(Row) bool, error) {
	if len(only.Topics)+len(only.Assessors)+len(only.Tags) == 0 {
		return nil, nil
	}
	topics, err := match("topic", s.topics, only.Topics)
	if err != nil {
		return nil, err
	}
	assessors, err := match("assessor", s.assessorNames(), only.Assessors)
	if err != nil {
		return nil, err
	}
	tagOfPath := make([]string, len(s.paths))
	for i, p := range s.paths {
		tagOfPath[i] = p.Tag()
	}
	paths, err := match("tag", tagOfPath, only.Tags)
	if err != nil {
		return nil, err
	}
	return func(row Row) bool {
		key := s.items[s.rows.item[row]]
		return topics[key.topic] && paths[key.path] && assessors[s.rows.assessor[row]]
	}, nil
}

// match returns which names match any of the patterns; all, if there are none.
func match(kind string, names, patterns []string) ([]bool, error) {
	matched := slices.Repeat([]bool{len(patterns) == 0}, len(names))
	for _, pattern := range patterns {
		found := false
		for i, name := range names {
			if matches(pattern, name) {
				matched[i], found = true, true
			}
		}
		if !found {
			known := slices.Compact(slices.SortedFunc(slices.Values(names), words.Compare))
			if known = slices.DeleteFunc(known, func(name string) bool { return name == "" }); len(known) == 0 {
				return nil, fmt.Errorf("no %s matches %s: the judgments have no %ss", kind, words.Quote(pattern), kind)
			}
			return nil, fmt.Errorf("no %s matches %s: the %ss are %s", kind, words.Quote(pattern), kind, words.List(known))
		}
	}
	return matched, nil
}
