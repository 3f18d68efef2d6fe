// Package facets reads the values that documents have in a field, such as their journal
// or their authors. By those it filters a search, counts its matches, and ranks groups.
package facets

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/text"
	"github.com/xrel/xrel/internal/lazyregexp"
	"github.com/xrel/xrel/internal/words"
)

// DocumentField is the field whose value is a document's id.
const DocumentField = "document"

// Field is a field of an index's documents. It reads a document when its values are first
// needed, and keeps them. It is safe for concurrent use.
type Field struct {
	// Name is the field as it was spelled.
	Name string

	ix *index.Index
	// With neither tags nor a path, the value is the id.
	tags []string
	path *docs.XPath

	mutex  sync.RWMutex
	values map[int32][]string
}

// NewField returns the field with a name: one of the index's fields, a tag, [DocumentField],
// or else an XPath expression such as //author/surname or @year.
func NewField(ix *index.Index, name string) (_ *Field, err error) {
	f := &Field{Name: strings.TrimSpace(name), ix: ix, values: map[int32][]string{}}
	for _, field := range ix.Fields {
		if field.Name == f.Name && slices.Contains(ix.TagSet(field.Tags), true) {
			f.tags = append(f.tags, field.Tags...)
		}
	}
	if f.tags != nil || f.Name == DocumentField {
		return f, nil
	} else if strings.ContainsAny(f.Name, "/@([|*") {
		f.path, err = docs.CompileXPath(f.Name)
		return f, err
	}
	for _, tag := range ix.Tags {
		if tag.Name == f.Name {
			f.tags = []string{tag.Name}
			break
		} else if strings.EqualFold(tag.Name, f.Name) {
			f.tags = append(f.tags, tag.Name)
		}
	}
	if f.tags == nil {
		return nil, ErrUnknownField.Errorf("the index has no field or tag %s (an attribute is written //@NAME)", words.Quote(name))
	}
	return f, nil
}

// key is the same for values that differ only in letter case, unless they are ids.
func (f *Field) key(value string) string {
	if f.isID() {
		return value
	}
	return text.Fold(value)
}

func (f *Field) isID() bool { return f.tags == nil && f.path == nil }

// Values returns the different values of each of some documents, given by their numbers.
func (f *Field) Values(documents []int32) ([][]string, error) {
	var unread []int32
	f.mutex.RLock()
	for _, doc := range documents {
		if _, ok := f.values[doc]; !ok {
			unread = append(unread, doc)
		}
	}
	f.mutex.RUnlock()
	slices.Sort(unread)
	unread = slices.Compact(unread)
	found, err := f.read(unread)
	if err != nil {
		return nil, err
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for i, doc := range unread {
		f.values[doc] = found[i]
	}
	values := make([][]string, len(documents))
	for i, doc := range documents {
		values[i] = f.values[doc]
	}
	return values, nil
}

func (f *Field) read(documents []int32) ([][]string, error) {
	values := make([][]string, len(documents))
	if f.isID() {
		for i, doc := range documents {
			id, err := f.ix.ID(int(doc))
			if values[i] = []string{id}; err != nil {
				return nil, err
			}
		}
		return values, nil
	}
	// Text that is not searched can still be a value.
	layout := docs.Layout{Inline: f.ix.Layout.Inline, Block: f.ix.Layout.Block}
	err := f.ix.ParseSelection(documents, f.getSelection(), func(parser *docs.Parser) func(int, *elements.Document) error {
		blocks := docs.NewBlocks(layout)
		return func(i int, doc *elements.Document) error {
			matches, err := f.matches(doc)
			var pieces []docs.Piece
			for _, m := range matches {
				if e := m.Element; e >= 0 && int(doc.Elements[e].Next) > e+1 && m.Value == doc.TextOf(e) {
					if pieces == nil {
						pieces = blocks.Apply(parser).Pieces
					}
					m.Value = docs.Readable(doc, pieces, e) // which keeps a surname from running into a first name
				}
				if value := strings.Join(strings.Fields(m.Value), " "); value != "" {
					values[i] = append(values[i], strings.Clone(value))
				}
			}
			return err
		}
	})
	for i := range values {
		values[i] = f.sortDistinct(values[i])
	}
	return values, err
}

// sortDistinct sorts values by their keys, and keeps the least value of each key.
func (f *Field) sortDistinct(values []string) []string {
	if len(values) < 2 {
		return values
	}
	leastByKey := map[string]string{}
	for _, value := range values {
		key := f.key(value)
		if least, ok := leastByKey[key]; !ok || value < least {
			leastByKey[key] = value
		}
	}
	distinct := make([]string, 0, len(leastByKey))
	for _, key := range slices.Sorted(maps.Keys(leastByKey)) {
		distinct = append(distinct, leastByKey[key])
	}
	return distinct
}

// getSelection returns the elements or the attributes that hold all values.
func (f *Field) getSelection() index.Selection {
	if f.path == nil {
		return index.Selection{Tags: f.tags}
	}
	if match := attributePath.FindStringSubmatch(f.Name); match != nil {
		return index.Selection{Attribute: match[2], OfRoot: match[1] == ""}
	}
	if match := elementPath.FindStringSubmatch(f.Name); match != nil {
		return index.Selection{Tags: []string{match[1]}, Attribute: match[2]}
	}
	return index.Selection{}
}

// These match the XPath expressions of names alone. What those select depends only on their last
// element or attribute, and on the tags of its ancestors.
const namePattern = `[A-Za-z_][\w.-]*(?::[A-Za-z_][\w.-]*)?`

var (
	// attributePath matches @year and //@year.
	attributePath = lazyregexp.New(`^(\.?//)?@(` + namePattern + `)$`)
	// elementPath matches front/title, //author//surname and /article/date/@year.
	elementPath = lazyregexp.New(`^(?:\.?//?)?(?:` + namePattern + `//?)*(` + namePattern + `)(?:/@(` + namePattern + `))?$`)
)

func (f *Field) matches(doc *elements.Document) (matches []docs.Match, err error) {
	if f.path != nil {
		return f.path.Select(doc)
	}
	for i := range doc.Elements {
		if slices.Contains(f.tags, doc.Elements[i].Tag) {
			matches = append(matches, docs.Match{Element: i, Value: doc.TextOf(i)})
		}
	}
	return matches, nil
}

// Count is how many documents have a value.
type Count struct {
	Value     string
	Documents int
}

// Count counts the values of some different documents, the commonest first. without is
// the number that have none. Of spellings that differ in case, the least stands for all.
func (f *Field) Count(documents []int32) (counts []Count, without int, err error) {
	all, err := f.Values(documents)
	places := map[string]int{}
	for _, values := range all {
		for _, value := range values {
			at, known := places[f.key(value)]
			if !known {
				at, places[f.key(value)], counts = len(counts), len(counts), append(counts, Count{Value: value})
			}
			counts[at] = Count{min(value, counts[at].Value), counts[at].Documents + 1}
		}
		if len(values) == 0 {
			without++
		}
	}
	slices.SortFunc(counts, func(a, b Count) int {
		if a.Documents != b.Documents {
			return b.Documents - a.Documents
		}
		return cmp.Or(words.Compare(a.Value, b.Value), strings.Compare(a.Value, b.Value))
	})
	return counts, without, err
}
