// Package check applies INEX 2004's rules between the grades of an element and
// its children, and finds the grades that they imply:
//
//  1. Exhaustivity is 0 exactly when specificity is. Reading enforces this one.
//  2. An element is at least as exhaustive as anything inside it.
//  3. An element is at most as exhaustive as its children together, and its
//     specificity lies between their least and greatest.
//
// Rule 3 needs the documents, to know all of an element's children. A grade of
// another scale stands for all the E/S points that it could be: on a binary or
// numeric scale, that leaves "a relevant child has a relevant parent".
package check

import (
	"context"
	"errors"
	"slices"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/scales"
)

// Rule names what a [Violation] breaks.
type Rule string

// The rules.
const (
	// AncestorExhaustivity is rule 2.
	AncestorExhaustivity Rule = "ancestor-exhaustivity"
	// ChildrenExhaustivity and ChildrenSpecificity are the halves of rule 3.
	ChildrenExhaustivity Rule = "children-exhaustivity"
	ChildrenSpecificity  Rule = "children-specificity"
	// Conflict is an element that no grade fits, though no single rule is broken.
	Conflict Rule = "conflict"
	// MissingElement is a path that the document does not have.
	MissingElement Rule = "missing-element"
)

// Place is an element as one assessor sees it for one topic.
type Place struct {
	Topic, Assessor, Document string
	Path                      elements.Path
}

// Violation is a grade that breaks a rule.
type Violation struct {
	Place
	Rule    Rule
	Message string
	// Source is the file and line of the judgment, if the element has one.
	Source string
}

// Implied is an element without a grade, whose choice the rules have narrowed.
type Implied struct {
	Place
	// Possible lists the grades that remain; a single one can be inferred.
	Possible []scales.Grade
}

// Result is the outcome of [Run].
type Result struct {
	Violations []Violation
	Implied    []Implied
	// Checked counts the judgments that the rules were applied to.
	Checked  int
	Warnings []diag.Warning
}

// CountDetermined returns the number of [Result].Implied for which one grade remains.
func (r *Result) CountDetermined() (count int) {
	for _, implied := range r.Implied {
		if len(implied.Possible) == 1 {
			count++
		}
	}
	return count
}

// Options sets up a check.
type Options struct {
	// Documents gives the documents for rule 3. If nil, it is not checked.
	Documents elements.Documents
	// Users applies the rules to the role user too, which they do not bind.
	Users bool
}

// Run checks each assessor's judgments, one topic and document at a time.
func Run(ctx context.Context, set *assess.Set, opts Options) (*Result, error) {
	if _, ok := set.Scale().NotRelevant(); !ok {
		return nil, ErrNoZeroGrade.Errorf("the rules need a grade that means not relevant, and %s has none", assess.Describe(set.Scale()))
	}
	c := &checker{set: set, opts: opts, rules: NewRules(set.Scale())}
	for topic := range set.Topics() {
		for items := range set.ByDocument(topic) {
			if err := c.document(ctx, items); err != nil {
				return nil, err
			}
		}
	}
	c.addWarnings()
	return &c.Result, nil
}

type checker struct {
	Result
	set             *assess.Set
	opts            Options
	rules           *Rules
	users, passages int
	missing         []string
	sawElement      bool
}

// document checks the items of one topic in one document.
func (c *checker) document(ctx context.Context, items []assess.ItemID) error {
	var people [][]assess.Row
	hasElements := false
	for rows := range c.set.ByAssessor(items) {
		if c.set.Assessors()[c.set.Assessor(rows[0])].Role == assess.RoleUser && !c.opts.Users {
			c.users += len(rows)
			continue
		}
		all := len(rows)
		rows = slices.DeleteFunc(rows, func(row assess.Row) bool { return c.set.Judgment(row).Item.IsPassage() })
		c.passages += all - len(rows)
		for _, row := range rows {
			if hasElements = hasElements || c.set.Judgment(row).Item.Path != ""; c.set.Grade(row) >= 0 {
				c.Checked++
			}
		}
		if len(rows) > 0 {
			people = append(people, rows)
		}
	}
	if c.sawElement = c.sawElement || hasElements; !hasElements {
		return nil
	}
	var doc *elements.Document
	if id := c.set.Item(items[0]).Document; c.opts.Documents != nil {
		var err error
		if doc, err = c.opts.Documents.Document(ctx, id); errors.Is(err, elements.ErrNotFound) {
			doc, c.missing = nil, append(c.missing, id)
		} else if err != nil {
			return err
		}
	}
	for _, rows := range people {
		c.person(rows, doc)
	}
	return nil
}

func (c *checker) person(rows []assess.Row, doc *elements.Document) {
	grades, rowOf := map[elements.Path]scales.Grade{}, map[elements.Path]assess.Row{}
	for _, row := range rows {
		j := c.set.Judgment(row)
		grades[j.Item.Path], rowOf[j.Item.Path] = j.Grade, row
	}
	first := c.set.Judgment(rows[0])
	violations, implied := c.rules.Apply(grades, doc)
	place := func(path elements.Path) Place {
		return Place{first.Topic, first.Assessor.Name, first.Item.Document, path}
	}
	for _, v := range violations {
		if row, ok := rowOf[v.Path]; ok {
			v.Source = c.set.Place(row)
		}
		v.Place = place(v.Path)
		c.Violations = append(c.Violations, v)
	}
	for _, i := range implied {
		i.Place = place(i.Path)
		c.Implied = append(c.Implied, i)
	}
}

func (c *checker) addWarnings() {
	warn := func(code diag.Code, format string, args ...any) {
		c.Warnings = append(c.Warnings, code.Warnf(format, args...))
	}
	if !c.sawElement && c.users == 0 {
		warn(diag.Caveat, "No judgment has an element path, so the rules have nothing to apply to.")
	} else if c.opts.Documents == nil {
		warn(WarnNoDocuments, "Rule 3 was not checked: it needs all of an element's children.")
	}
	if missing := slices.Compact(slices.Sorted(slices.Values(c.missing))); len(missing) > 0 {
		warn(diag.Excluded, "Rule 3 was not checked in %s that the collection lacks: %s.", words.Count(len(missing), "document"), words.List(missing))
	}
	if c.users > 0 {
		warn(WarnUsersExcluded, "Excluded: %s by users, whom the rules do not bind.", words.Count(c.users, "judgment"))
	}
	if c.passages > 0 {
		warn(diag.Excluded, "Excluded: %s of passages.", words.Count(c.passages, "judgment"))
	}
}
