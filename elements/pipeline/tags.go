package pipeline

import (
	"maps"
	"slices"
	"strings"

	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/words"
)

func (r *Result) addQueryTags(query search.Query) {
	if query.IsNEXI() && r.queryTags == nil {
		r.queryTags = map[string]bool{}
	}
	for _, step := range query.Steps {
		for _, tag := range step.ListTags() {
			r.queryTags[tag] = true
		}
	}
}

// warnOfUnknownTags lists the tags that no document has, each with any that differs only in letter case.
func (p *Pipeline) warnOfUnknownTags(tags map[string]bool) []diag.Warning {
	ix, err := p.collection.GetIndex()
	if err != nil {
		return nil // a cluster has no list of tags
	}
	var unknown []string
	for _, name := range slices.Sorted(maps.Keys(tags)) {
		if slices.ContainsFunc(ix.Tags, func(tag index.Tag) bool { return tag.Name == name }) {
			continue
		}
		if i := slices.IndexFunc(ix.Tags, func(tag index.Tag) bool { return strings.EqualFold(tag.Name, name) }); i >= 0 {
			name += " (the index has " + ix.Tags[i].Name + ")"
		}
		unknown = append(unknown, name)
	}
	if unknown == nil {
		return nil
	}
	return []diag.Warning{diag.Caveat.Warnf("No document has these tags, which are case-sensitive: %s.", words.List(unknown))}
}
