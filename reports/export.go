package reports

import (
	"io"
	"slices"
)

// Export is a report's result in a format that is not made of tables, such as Graphviz's.
type Export struct {
	// Name takes the role of a table's name in the names of files.
	Name string
	// Formats are the names of the format. Each is also the extension of its files.
	Formats []Format
	Write   func(io.Writer) error
}

// FindExport returns the report's export in format, or nil.
func (r *Report) FindExport(format Format) *Export {
	index := slices.IndexFunc(r.Exports, func(e Export) bool { return slices.Contains(e.Formats, format) })
	if index < 0 {
		return nil
	}
	return &r.Exports[index]
}
