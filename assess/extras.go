package assess

import "github.com/xrel/xrel/internal/intern"

// extras holds the fields that files keep beside judgments, so that converting
// loses none.
type extras struct {
	names   []string
	ids     intern.Table
	columns [][]string // each as long as its last value needs
}

func (e *extras) set(row Row, field Field) {
	if field.Value == "" {
		return
	}
	id, isNew := e.ids.ID(field.Name)
	if isNew {
		e.names, e.columns = append(e.names, field.Name), append(e.columns, nil)
	}
	if missing := int(row) + 1 - len(e.columns[id]); missing > 0 {
		e.columns[id] = append(e.columns[id], make([]string, missing)...)
	}
	e.columns[id][row] = field.Value
}

// differ reports whether two rows have different values in a field.
func (e *extras) differ(a, b Row) bool {
	for field := range e.columns {
		if x, y := e.get(a, field), e.get(b, field); x != y && x != "" && y != "" {
			return true
		}
	}
	return false
}

func (e *extras) get(row Row, field int) string {
	if int(row) < len(e.columns[field]) {
		return e.columns[field][row]
	}
	return ""
}
