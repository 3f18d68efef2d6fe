// Package lattice is formal concept analysis: it finds the concepts of a table of
// objects and attributes, and how they are ordered.
//
// A concept is a set of objects (its extent) with all the attributes that they share
// (its intent), where no other object has all of those. The subpackage contexts
// makes such a table from the results of a query.
package lattice

import (
	"fmt"

	"github.com/xrel/xrel/internal/words"
)

// MaxCells is the most objects times attributes that a context may have.
const MaxCells = 1 << 30

// Context says which objects have which attributes.
type Context struct {
	Objects, Attributes []string
	// Rows has each object's attributes, by their places in Attributes.
	Rows [][]int32
}

func checkSize(objects, attributes int) error {
	if attributes > 0 && objects > MaxCells/attributes {
		return fmt.Errorf("%s and %s are more than the limit of %s cells", words.Count(objects, "object"), words.Count(attributes, "attribute"), words.Thousands(MaxCells))
	}
	return nil
}

func (c *Context) check() error {
	if len(c.Rows) != len(c.Objects) {
		return fmt.Errorf("the context has %s for %s", words.Count(len(c.Rows), "row"), words.Count(len(c.Objects), "object"))
	}
	for object, row := range c.Rows {
		for _, attribute := range row {
			if attribute < 0 || int(attribute) >= len(c.Attributes) {
				return fmt.Errorf("the object %s has attribute %d of %d", words.Quote(c.Objects[object]), attribute, len(c.Attributes))
			}
		}
	}
	return checkSize(len(c.Objects), len(c.Attributes))
}
