// Package schema decides which column of a table holds which field. Judgments, runs, topics,
// collections and click logs share its header synonyms, its syntax for naming columns, and its
// rule for two candidate columns.
//
// A column's header proposes a field, and its values must confirm it. [Schema.Resolve] returns
// the one consistent binding, or an [*AmbiguityError] that lists the readings.
package schema

import (
	"fmt"
	"slices"

	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
)

// SampleRowCount is how many rows of data a [Table] should hold.
const SampleRowCount = 1000

// Schema describes one kind of table.
type Schema struct {
	// Name is the kind of table, such as "run". Errors carry it, so that a caller can name
	// the option that maps its columns.
	Name string
	// Fields are the fields to bind. A header that proposes two in one tier gets the earlier.
	Fields []Field
	// HasUniqueKey says that Fields[0] identifies a row, as in topics and collections. The
	// headers id, number and num then propose it too.
	HasUniqueKey bool
}

func (s Schema) hasField(field Field) bool { return slices.Contains(s.Fields, field) }

// Table is the top of a table.
type Table struct {
	// Header is nil for a table without one.
	Header []string
	// Width is the number of columns, if it exceeds len(Header).
	Width int
	// Rows are the first rows of data. Without any, headers alone decide.
	Rows []sheet.Row
}

func (t Table) getWidth() int { return max(t.Width, len(t.Header)) }

// GetName returns the header of a column, or "column N" if it has none.
func (t Table) GetName(index int) string {
	if index < len(t.Header) && t.Header[index] != "" {
		return t.Header[index]
	}
	return fmt.Sprintf("column %d", index+1)
}

// Binding maps fields to columns.
type Binding struct {
	// Index is the column of each field from 0, or -1, for which [sheet.Row.Cell] returns "".
	Index [fieldCount]int
	// Ignored are the columns that the user excluded.
	Ignored []int
	// Unmatched are the user's columns that the table does not have.
	Unmatched []Column
}

// Has reports whether all of fields have a column.
func (b *Binding) Has(fields ...Field) bool {
	for _, field := range fields {
		if b.Index[field] < 0 {
			return false
		}
	}
	return true
}

// IsBound reports whether the column holds a field or is ignored.
func (b *Binding) IsBound(index int) bool {
	return slices.Contains(b.Index[:], index) || slices.Contains(b.Ignored, index)
}

// ListUnbound returns the columns, out of width, that hold no field and are not ignored.
func (b *Binding) ListUnbound(width int) []int {
	var unbound []int
	for index := range width {
		if !b.IsBound(index) {
			unbound = append(unbound, index)
		}
	}
	return unbound
}

// Propose returns the binding that [Schema.Resolve] would list first. It never fails, so it
// suits the search for a header row: pass a Table without Rows.
func (s Schema) Propose(table Table, columns []Column) Binding {
	binding, _ := s.bind(table, columns)
	return binding
}

// Resolve binds the fields of s. columns take precedence over headers. The error is an
// [*UnknownColumnError] or an [*AmbiguityError]; the binding is then that of [Schema.Propose].
// The caller checks that the fields it requires are bound.
func (s Schema) Resolve(table Table, columns []Column) (Binding, error) {
	binding, conflict := s.bind(table, columns)
	for _, column := range binding.Unmatched {
		// Options apply to every file: one that has the field under a known header is read by that.
		if column.Field != Ignore && !binding.Has(column.Field) {
			return binding, &UnknownColumnError{Schema: s.Name, Column: column, Header: table.Header, Width: table.getWidth()}
		}
	}
	if conflict == nil {
		return binding, nil
	}
	first, second := conflict.candidates[0], conflict.candidates[1]
	reason := fmt.Sprintf("columns %d (%s) and %d (%s) could both be the %s", first+1, table.GetName(first), second+1, table.GetName(second), conflict.field)
	return binding, &AmbiguityError{Schema: s.Name, Reason: reason, Readings: s.appendReadings(nil, table, Reading{Columns: columns})}
}

// appendReadings appends each way of resolving the conflicts that remain under partial.
func (s Schema) appendReadings(readings []Reading, table Table, partial Reading) []Reading {
	_, conflict := s.bind(table, partial.Columns)
	if conflict == nil {
		return append(readings, partial)
	}
	if partial.Description != "" {
		partial.Description += " and "
	}
	for _, index := range conflict.candidates {
		if len(readings) == MaxReadings {
			break
		}
		readings = s.appendReadings(readings, table, Reading{
			Description: fmt.Sprintf("%s%s is the %s", partial.Description, words.Quote(table.GetName(index)), conflict.field),
			Columns:     append(slices.Clip(partial.Columns), table.NameColumn(conflict.field, index)),
		})
	}
	return readings
}

// conflict is a field with several consistent columns.
type conflict struct {
	field      Field
	candidates []int
}

// bind returns a binding, and the first conflict that it resolved by taking the leftmost column.
func (s Schema) bind(table Table, columns []Column) (Binding, *conflict) {
	explicit := bindExplicit(table, columns)
	binding := explicit
	candidatesByMatch := map[Match][]int{}
	for index, header := range table.Header {
		for _, match := range s.listMatches(header) {
			candidatesByMatch[match] = append(candidatesByMatch[match], index)
		}
	}
	var conflicts []conflict
	for tier := 0; tier < tierCount && len(candidatesByMatch) > 0; tier++ {
		for _, field := range s.Fields {
			candidates := candidatesByMatch[Match{field, tier}]
			if binding.Has(field) || candidates == nil {
				continue
			}
			candidates = s.confirmCandidates(table, Match{field, tier}, slices.DeleteFunc(candidates, binding.IsBound))
			if len(candidates) > 0 {
				binding.Index[field] = candidates[0]
			}
			if len(candidates) > 1 {
				conflicts = append(conflicts, conflict{field, candidates})
			}
		}
	}
	s.unbindIncompletePairs(table, &binding, &explicit)
	for _, c := range conflicts {
		if binding.Has(c.field) {
			return binding, &c
		}
	}
	if !explicit.Has(Document) {
		return binding, s.findRowCounterConflict(table, &binding)
	}
	return binding, nil
}

func bindExplicit(table Table, columns []Column) Binding {
	var binding Binding
	for field := range binding.Index {
		binding.Index[field] = -1
	}
	for _, column := range columns {
		switch index := table.FindIndex(column.Header); {
		case index < 0:
			binding.Unmatched = append(binding.Unmatched, column)
		case column.Field == Ignore:
			binding.Ignored = append(binding.Ignored, index)
		default:
			binding.Index[column.Field] = index
		}
	}
	return binding
}
