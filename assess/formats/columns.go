package formats

import (
	"slices"

	"github.com/xrel/xrel/internal/schema"
)

// Field is the role of a column.
type Field = schema.Field

// The fields of a judgment.
const (
	Topic    = schema.Topic
	Document = schema.Document
	Path     = schema.Path
	Offset   = schema.Offset
	Length   = schema.Length
	// End is the offset after a passage. It replaces Length.
	End              = schema.End
	Assessor         = schema.Assessor
	Role             = schema.Role
	Grade            = schema.Grade
	Exhaustivity     = schema.Exhaustivity
	Specificity      = schema.Specificity
	Coverage         = schema.Coverage
	Origin           = schema.Origin
	Inferred         = schema.Inferred
	TextLength       = schema.TextLength
	EntryPoint       = schema.EntryPoint
	Exhaustivity2005 = schema.Exhaustivity2005
	// Ignore marks a column that is not read, whatever its header.
	Ignore = schema.Ignore
)

var (
	judgmentSchema = schema.Schema{Name: "judgments", Fields: []Field{
		Topic, Document, Path, Offset, Length, End, Assessor, Role, Grade, Exhaustivity, Specificity,
		Coverage, Origin, Inferred, TextLength, EntryPoint, Exhaustivity2005,
	}}
	// itemIDSchema has the fields that identify an item.
	itemIDSchema = schema.Schema{Name: "judgments", Fields: []Field{Topic, Document, Path, Offset, Length, End}}
)

// Column states that the column with a header, or at a position from 1, holds a field.
type Column = schema.Column

// AmbiguityError is the error for a table without exactly one consistent reading. Each of its
// readings has the values of [Options.Layout] and [Options.Columns] that select it.
type AmbiguityError = schema.AmbiguityError

// ParseColumns parses a list such as "assessor=Name,grade=4".
func ParseColumns(list string) ([]Column, error) { return judgmentSchema.ParseColumns(list) }

// NewColumn returns the Column that holds the named field. header may also be a position from 1.
func NewColumn(fieldName, header string) (Column, error) {
	return judgmentSchema.NewColumn(fieldName, header)
}

// binding maps the fields of a judgment to columns.
type binding struct{ schema.Binding }

// bind binds fields by their headers alone. header may be nil.
func bind(header []string, width int, columns []Column) binding {
	return binding{judgmentSchema.Propose(schema.Table{Header: header, Width: width}, columns)}
}

func (b *binding) hasPoint() bool { return b.Has(Exhaustivity, Specificity) }

func (b *binding) hasGrade() bool { return b.Has(Grade) || b.hasPoint() }

func (b *binding) hasItem() bool { return b.Has(Document) || b.Has(Path) }

func (b *binding) hasPassage() bool { return b.Has(Offset, Length) || b.Has(Offset, End) }

// isLong reports whether the columns are enough for a long table.
func (b *binding) isLong() bool { return b.hasGrade() && b.hasItem() }

func (b *binding) hasAnyField() bool {
	return slices.ContainsFunc(b.Index[:], func(index int) bool { return index >= 0 })
}

// listItemColumns returns the indices of the fields of itemIDSchema, with -1 for unbound ones.
func (b *binding) listItemColumns() []int { return slices.Clone(b.Index[Topic : End+1]) }
