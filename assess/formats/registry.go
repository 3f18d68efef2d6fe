package formats

import (
	"cmp"
	"slices"
)

// declaration describes an input format. Each format's file passes one to [register].
type declaration struct {
	// name is the value of [Options.Format] that selects the format.
	name  Format
	stage stage
	// detect reports whether the file has the format's signature. It is nil for a format
	// that is only selected by name.
	detect func(*probe) bool
	// read adds the file's judgments. It is called without detect if the format was selected
	// by name, so it validates its input.
	read func(*reader, *probe) error
	// describeTable is set for a format that is a long table in any container. It is called with
	// the header of every long table, and amends the current source if the header is the format's.
	describeTable func(rd *reader, header []string)
}

// stage orders detection. Within a stage, signatures must exclude each other.
type stage int

const (
	// binaryStage formats are detected by magic bytes, and take precedence over [Options.Format].
	binaryStage stage = iota - 1
	// signatureStage formats are detected by a header, first rows or JSON keys.
	signatureStage
	// genericStage formats accept whatever has their syntax, such as any JSON.
	genericStage
)

// registry is sorted by stage and name.
var registry []declaration

// register adds a format. It is called from init functions.
func register(format declaration) {
	index, _ := slices.BinarySearchFunc(registry, format, func(a, b declaration) int {
		return cmp.Or(cmp.Compare(a.stage, b.stage), cmp.Compare(a.name, b.name))
	})
	registry = slices.Insert(registry, index, format)
}

// ListFormats returns the values of [Options.Format] in alphabetical order.
func ListFormats() []Format {
	names := make([]Format, len(registry))
	for i, format := range registry {
		names[i] = format.name
	}
	slices.Sort(names)
	return names
}

// describeKnownTable calls the describeTable function of each format that has one.
func (rd *reader) describeKnownTable(header []string) {
	for _, format := range registry {
		if format.describeTable != nil {
			format.describeTable(rd, header)
		}
	}
}

// selectFormat returns the format that has the name or, if name is "", the file's signature.
// Text without a signature is a delimited table.
func selectFormat(p *probe, name Format) (declaration, bool) {
	for _, format := range registry {
		canDetect := format.detect != nil && (name == "" || format.stage == binaryStage)
		if format.name == name || canDetect && format.detect(p) {
			return format, true
		}
	}
	if name == "" {
		return selectFormat(p, CSV)
	}
	return declaration{}, false
}
