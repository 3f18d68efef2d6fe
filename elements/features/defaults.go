package features

import (
	"slices"
	"strings"

	"github.com/xrel/xrel/elements/index"
)

// defaultTags is how many of the units' commonest tags have a feature by default.
const defaultTags = 8

// expand returns the features that an entry of a feature file stands for.
func (x *Extractor) expand(entry string) ([]string, error) {
	switch strings.ToLower(strings.TrimSpace(entry)) {
	case "default":
		own, err := x.ownDefaults()
		return slices.Concat(x.textDefaults(), x.elementDefaults(), queryDefaults(), own), err
	case "default-text":
		return x.textDefaults(), nil
	case "default-element":
		return x.elementDefaults(), nil
	case "default-query":
		return queryDefaults(), nil
	case "default-own":
		return x.ownDefaults()
	}
	return []string{entry}, nil
}

func (x *Extractor) textDefaults() []string {
	names := strings.Fields("bm25 pl2 dirichlet tf-idf coverage proximity(window=1,order=query) proximity(window=8)")
	var byField []string
	for _, field := range x.ix.Fields {
		if slices.Contains(x.ix.TagSet(field.Tags), true) {
			byField = append(byField, "bm25(field="+field.Name+")")
		}
	}
	if byField == nil {
		return names
	}
	return slices.Concat(names, []string{"bm25f", "pl2f", "bm25(field=" + index.BodyField + ")"}, byField)
}

func (x *Extractor) elementDefaults() []string {
	if x.Sample.Documents {
		return []string{"length"}
	}
	names := strings.Fields("length depth position sibling length(of=document) bm25(of=parent) bm25(of=document) coverage(of=document)")
	tags := slices.Clone(x.ix.Tags)
	for i := range tags {
		tags[i].Units = x.units.PerTag[i]
	}
	slices.SortStableFunc(tags, func(a, b index.Tag) int { return b.Units - a.Units })
	for _, tag := range tags[:min(len(tags), defaultTags)] {
		if tag.Units > 0 && tag.Units < len(x.units.All) {
			names = append(names, "tag(is="+tag.Name+")")
		}
	}
	return names
}

func queryDefaults() []string {
	return strings.Fields("query-length idf-min idf-max idf-mean scq clarity")
}

// ownDefaults has a feature for each column of numbers in the user's tables.
func (x *Extractor) ownDefaults() (names []string, err error) {
	for i, kind := range []string{"document-value", "topic-value", "lexicon"} {
		path := x.Tables()[i]
		if path == "" {
			continue
		}
		t, err := x.table(path, kind)
		if err != nil {
			return nil, err
		} else if len(t.columns) == 1 || len(t.numeric()) == 1 {
			names = append(names, kind)
			continue
		}
		for _, at := range t.numeric() {
			names = append(names, kind+"(column="+t.columns[at]+")")
		}
	}
	return names, nil
}
