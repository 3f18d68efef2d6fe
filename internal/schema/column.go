package schema

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xrel/xrel/internal/words"
)

// Column is the user's statement that a column holds a field.
type Column struct {
	Field Field
	// Header is the column's name or, if no column has that name, its position from 1.
	// A dotted path into JSON is the name of a column.
	Header string
}

// ParseColumns parses a list such as "assessor=Name,grade=4".
func (s Schema) ParseColumns(list string) ([]Column, error) {
	var columns []Column
	for entry := range strings.SplitSeq(list, ",") {
		name, header, _ := strings.Cut(entry, "=")
		column, err := s.NewColumn(name, header)
		if err != nil {
			return nil, fmt.Errorf("%s is not FIELD=HEADER or FIELD=POSITION, where FIELD is one of %s", words.Quote(entry), s.formatFieldNames())
		}
		columns = append(columns, column)
	}
	return columns, nil
}

// NewColumn returns the Column for a field's name or synonym. header may be a position from 1.
func (s Schema) NewColumn(fieldName, header string) (Column, error) {
	match, isKnown := s.MatchHeader(fieldName)
	if words.Key(fieldName) == Ignore.String() {
		match.Field, isKnown = Ignore, true
	}
	if !isKnown {
		return Column{}, fmt.Errorf("there is no field %s: use one of %s", words.Quote(fieldName), s.formatFieldNames())
	}
	if header = strings.TrimSpace(header); header == "" {
		return Column{}, fmt.Errorf("the field %s needs a header or a position", words.Quote(fieldName))
	}
	return Column{match.Field, header}, nil
}

func (s Schema) formatFieldNames() string {
	var names strings.Builder
	for _, field := range s.Fields {
		names.WriteString(field.String() + ", ")
	}
	return names.String() + Ignore.String()
}

// FormatColumns is the inverse of [Schema.ParseColumns].
func FormatColumns(columns []Column) string {
	entries := make([]string, len(columns))
	for i, column := range columns {
		entries[i] = column.Field.String() + "=" + column.Header
	}
	return strings.Join(entries, ",")
}

// IsPosition reports whether c.Header consists of digits.
func (c Column) IsPosition() bool { return strings.Trim(c.Header, "0123456789") == "" }

// FindIndex returns the index of the column that header names, as in [Column.Header], or -1.
func (t Table) FindIndex(header string) int {
	if index := slices.Index(t.Header, header); index >= 0 {
		return index
	}
	if key := words.Key(header); key != "" {
		if index := slices.IndexFunc(t.Header, func(name string) bool { return words.Key(name) == key }); index >= 0 {
			return index
		}
	}
	if position, err := strconv.Atoi(header); err == nil && position >= 1 && position <= t.getWidth() {
		return position - 1
	}
	return -1
}

// NameColumn returns a Column that selects index and that survives [FormatColumns]: by its
// header if that is short and unique, and otherwise by its position.
func (t Table) NameColumn(field Field, index int) Column {
	const maxLength = 40
	position := strconv.Itoa(index + 1)
	if index >= len(t.Header) {
		return Column{field, position}
	}
	name := t.Header[index]
	isUsable := name != "" && !strings.ContainsAny(name, ",\n") && slices.Index(t.Header, name) == index
	if isUsable && (len(name) <= maxLength || t.FindIndex(position) != index) {
		return Column{field, name}
	}
	// A header such as "3" takes precedence over that position, but not over "03".
	for t.FindIndex(position) != index && len(position) < maxLength {
		position = "0" + position
	}
	return Column{field, position}
}
