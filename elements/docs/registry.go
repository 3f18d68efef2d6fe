package docs

import "slices"

// Format names a format of document files.
type Format string

// The formats.
const (
	XML       Format = "xml"
	TREC      Format = "trec"
	HTML      Format = "html"
	JSONLines Format = "jsonl"
	// Table is TSV or CSV.
	Table   Format = "table"
	Parquet Format = "parquet"
	SMART   Format = "smart"
	// Text is plain text or Markdown, with one document in each file.
	Text Format = "text"
)

// formatDeclaration describes a format.
type formatDeclaration struct {
	name Format
	// detect reports whether a file has the format's signature.
	detect func(*walker, *probe) bool
	// read visits the file's documents. It validates its input, since [Collection.Format]
	// bypasses detect.
	read func(*walker, *probe) error
}

// registry is in the order of detection.
var registry = []formatDeclaration{
	{Parquet, (*walker).detectParquet, (*walker).readParquet},
	{JSONLines, (*walker).detectJSONLines, (*walker).readJSONLines},
	{TREC, (*walker).detectTREC, (*walker).readTREC},
	{HTML, (*walker).detectHTML, (*walker).readHTML},
	{XML, (*walker).detectXML, (*walker).readXML},
	{SMART, (*walker).detectSMART, (*walker).readSMART},
	{Table, (*walker).detectTable, (*walker).readTable},
	{Text, (*walker).detectText, (*walker).readTextFile},
}

// ListFormats returns the values of [Collection.Format] in alphabetical order.
func ListFormats() []Format {
	names := make([]Format, len(registry))
	for i, format := range registry {
		names[i] = format.name
	}
	slices.Sort(names)
	return names
}

// IsPrimary reports whether a directory's files in the format are always documents. Files in
// the other formats often accompany a collection, as its notes, topics or judgments.
func (f Format) IsPrimary() bool { return f == XML || f == TREC || f == HTML || f == JSONLines }

func findDeclaration(name Format) *formatDeclaration {
	if index := slices.IndexFunc(registry, func(d formatDeclaration) bool { return d.name == name }); index >= 0 {
		return &registry[index]
	}
	return nil
}

// detectFormat returns the format whose signature the file has, or "".
func (w *walker) detectFormat(p *probe) Format {
	if isMarkdownExtension(p.extension) {
		return Text // It may start with HTML.
	}
	if !p.named && (slices.Contains(excludedExtensions, p.extension) || slices.Contains(topicRoots, p.firstTag)) {
		return ""
	}
	for _, format := range registry {
		if format.detect(w, p) {
			return format.name
		}
	}
	return ""
}

// These files hold markup or JSON, but no documents.
var (
	excludedExtensions = []string{".xsd", ".xsl", ".xslt", ".svg", ".rng", ".js", ".css"}
	topicRoots         = []string{"top", "inex_topic", "inex-topic-file", "assessments", "inex-submission"}
)
