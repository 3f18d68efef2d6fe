package index

import (
	"slices"
	"sort"
	"strings"

	"github.com/xrel/xrel/internal/words"
)

// FieldMap says which field each position is in.
type FieldMap struct {
	// Names has the fields, with [BodyField] first.
	Names []string

	// A run is a stretch of positions in one field.
	starts []uint32
	fields []uint8
	before []uint32 // by run, then by field: the field's words before the run

	// packed has the field of each position, in 1<<logBits bits.
	packed  []uint8
	logBits uint
}

// MaxFields is the most fields that an index may have.
const MaxFields = 32

// fieldWriter makes the section field-runs. Wherever the field changes, that has a varint:
// MaxFields times the words since the last change, plus the new field.
type fieldWriter struct {
	// fieldOf has the field of each tag, or -1, at the tag plus 1. It starts with -1 for end tags.
	fieldOf []int
	last    uint32
}

// append appends the changes in a document, whose marks count positions from first.
func (w *fieldWriter) append(b []byte, marks []mark, first uint32) []byte {
	type openField struct{ depth, field int32 }
	// open has only the elements that have a field, so the other tags take no branch.
	open, depth := append(make([]openField, 0, 16), openField{depth: -1}), int32(0)
	for _, m := range marks {
		depth += m.tag>>31 | 1
		before, field := open[len(open)-1], w.fieldOf[m.tag+1]
		switch {
		case field >= 0:
			open = append(open, openField{depth, int32(field)})
		case depth < before.depth:
			open = open[:len(open)-1]
		default:
			continue
		}
		if field := open[len(open)-1].field; field != before.field {
			b, w.last = appendVarints(b, int(first+m.position-w.last)*MaxFields+int(field)), first+m.position
		}
	}
	return b
}

// fieldOf returns the place in [Settings.NamesOfFields] of a tag's field, or -1.
func (s *Settings) fieldOf(tag string) int {
	for _, f := range slices.Backward(s.Fields) {
		if slices.Contains(f.Tags, tag) {
			return slices.Index(s.NamesOfFields(), f.Name)
		}
	}
	return -1
}

// FieldMap unpacks the fields of [Settings] for the whole collection, so keep the result.
func (ix *Index) FieldMap() (*FieldMap, error) {
	m := &FieldMap{Names: ix.NamesOfFields(), starts: []uint32{0}, fields: []uint8{0}}
	m.before = make([]uint32, len(m.Names))
	data, err := columnOf[byte](ix, fieldRunsSection)
	for changes, position := varints(data), uint32(0); len(changes) > 0; {
		change := changes.next()
		position += uint32(change / MaxFields)
		m.enter(uint8(change%MaxFields), position)
	}
	m.pack(uint32(ix.Tokens))
	return m, err
}

func (m *FieldMap) pack(tokens uint32) {
	for 1<<(1<<m.logBits) < len(m.Names) {
		m.logBits++
	}
	m.packed = make([]uint8, uint(tokens)<<m.logBits/8+1)
	for run, end := range append(m.starts[1:], tokens) {
		for position := m.starts[run]; m.fields[run] > 0 && position < end; position++ {
			bit := uint(position) << m.logBits
			m.packed[bit/8] |= m.fields[run] << (bit % 8)
		}
	}
}

// At returns the field of a position, as a place in Names.
func (m *FieldMap) At(position uint32) int {
	bit := uint(position) << (m.logBits & 3)
	return int(m.packed[bit/8]>>(bit%8)) & (1<<(1<<(m.logBits&3)) - 1)
}

func (m *FieldMap) enter(field uint8, position uint32) {
	last := len(m.starts) - 1
	if m.starts[last] == position {
		m.fields[last] = field
	} else if m.fields[last] != field {
		m.before = append(m.before, m.before[last*len(m.Names):]...)
		m.before[(last+1)*len(m.Names)+int(m.fields[last])] += position - m.starts[last]
		m.starts, m.fields = append(m.starts, position), append(m.fields, field)
	}
}

// Split sorts ascending positions by their field, and leaves out those in the body.
func (m *FieldMap) Split(positions []uint32) [][]uint32 {
	byField := make([][]uint32, len(m.Names))
	for _, position := range positions {
		if field := m.At(position); field > 0 {
			byField[field] = append(byField[field], position)
		}
	}
	return byField
}

// Lengths returns, by field and then by unit, how many of the unit's words are in the field.
func (m *FieldMap) Lengths(u *Units) [][]uint32 {
	lengths := make([][]uint32, len(m.Names))
	for f := range lengths {
		lengths[f] = make([]uint32, len(u.All))
	}
	upTo := func(run int, position uint32, field int) uint32 {
		if int(m.fields[run]) == field {
			return m.before[run*len(m.Names)+field] + position - m.starts[run]
		}
		return m.before[run*len(m.Names)+field]
	}
	first := 0
	for i, unit := range u.All {
		for first+1 < len(m.starts) && m.starts[first+1] <= unit.Start {
			first++
		}
		last := first
		if first+1 < len(m.starts) && m.starts[first+1] < unit.End {
			last += sort.Search(min(len(m.starts)-first, int(unit.End-unit.Start)+1), func(i int) bool { return m.starts[first+i] > unit.End }) - 1
		}
		for f := range lengths {
			lengths[f][i] = upTo(last, unit.End, f) - upTo(first, unit.Start, f)
		}
	}
	return lengths
}

// ParseFields reads a list such as "title=atl", "st", "abstract=abs". An entry with an equals sign
// starts a field, and the entries after it add tags to that field.
func ParseFields(entries []string) (fields []Field, err error) {
	for _, entry := range entries {
		if name, tag, ok := strings.Cut(entry, "="); ok {
			fields = append(fields, Field{Name: name, Tags: []string{tag}})
			continue
		}
		if len(fields) == 0 {
			return nil, ErrInvalidFields.Errorf("the tag %s belongs to no field", words.Quote(entry))
		}
		last := &fields[len(fields)-1]
		last.Tags = append(last.Tags, entry)
	}
	return fields, nil
}
