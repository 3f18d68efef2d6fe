package runs

import (
	"cmp"
	"slices"
)

// declaration describes an input format. Each format's file passes one to [register].
type declaration struct {
	name  string
	stage stage
	// detect reports whether the file has the format's signature.
	detect func(*probe) bool
	// read visits the topics of the file.
	read func(*scanner, *probe) error
}

// stage orders detection. Within a stage, signatures must exclude each other.
type stage int

const (
	// binaryStage formats are detected by magic bytes.
	binaryStage stage = iota
	// streamStage formats are detected before the file is read into memory.
	streamStage
	// syntaxStage formats are JSON or XML.
	syntaxStage
	// headerStage formats are tables whose columns are named by a header or by [Options.Columns].
	headerStage
	// positionStage formats are tables whose columns have fixed positions.
	positionStage
)

// registry is sorted by stage and name.
var registry []declaration

// register adds a format. It is called from init functions.
func register(format declaration) {
	registry = append(registry, format)
	slices.SortFunc(registry, func(a, b declaration) int {
		return cmp.Or(cmp.Compare(a.stage, b.stage), cmp.Compare(a.name, b.name))
	})
}

// readDetectedFormat reads the file in the first format, from firstStage on, whose signature it has.
func (s *scanner) readDetectedFormat(p *probe, firstStage stage) error {
	for _, format := range registry {
		isDetected := format.stage >= firstStage && format.detect(p)
		if p.err != nil {
			return p.err
		}
		if isDetected {
			return format.read(s, p)
		}
	}
	return p.explainUnknownFormat()
}
