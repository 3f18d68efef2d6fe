package search

import (
	"slices"
	"strings"
	"sync"

	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/internal/words"
)

// cache works each value out once, and keeps a few. The zero cache is ready to use.
type cache[T any] struct {
	mutex  sync.Mutex
	values map[string]func() (T, error)
}

// maxCached is how many values a cache keeps.
const maxCached = 32

func (c *cache[T]) get(key string, load func() (T, error)) (T, error) {
	c.mutex.Lock()
	get := c.values[key]
	if get == nil {
		if c.values == nil || len(c.values) == maxCached {
			c.values = map[string]func() (T, error){}
		}
		get = sync.OnceValues(load)
		c.values[key] = get
	}
	c.mutex.Unlock()
	return get()
}

// unitSet is some units, with what is worked out for them on demand.
type unitSet struct {
	*index.Units
	// fieldLengths has the index's fields, and withAnchors the text of links after them.
	fieldLengths, withAnchors func() (*fieldLengths, error)
	// narrowed has the same units with the lengths of some fields only.
	narrowed cache[*unitSet]
}

func (s *Searcher) cachedSet(key string, load func() (*index.Units, error)) (*unitSet, error) {
	return s.sets.get(key, func() (*unitSet, error) {
		units, err := load()
		if err != nil {
			return nil, err
		}
		set := &unitSet{Units: units}
		set.fieldLengths = sync.OnceValues(func() (*fieldLengths, error) { return s.measureFields(units) })
		set.withAnchors = sync.OnceValues(func() (*fieldLengths, error) { return s.measureAnchors(set) })
		return set, nil
	})
}

// unitsOf returns the elements with some tags or, for none, the default units.
func (s *Searcher) unitsOf(tags []string) (*unitSet, error) {
	if len(tags) == 0 {
		return s.cachedSet("", s.ix.DefaultUnits)
	}
	return s.cachedSet(strings.Join(slices.Sorted(slices.Values(tags)), " "), func() (*index.Units, error) { return s.ix.UnitsOf(tags) })
}

func (s *Searcher) documents() (*unitSet, error) { return s.cachedSet("/", s.ix.DocumentUnits) }

// unitsFor returns the units that opts ranks.
func (s *Searcher) unitsFor(opts *Options) (*unitSet, error) {
	if opts.Task == WholeDocuments {
		return s.documents()
	}
	for _, tag := range opts.Units {
		if !slices.ContainsFunc(s.ix.Tags, func(t index.Tag) bool { return t.Name == tag }) {
			return nil, ErrUnknownTag.Errorf("no element has the tag %s", words.Quote(tag))
		}
	}
	return s.unitsOf(opts.Units)
}
