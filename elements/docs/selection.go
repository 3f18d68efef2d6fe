package docs

// This file decides which files of a directory or an archive are documents. The first pass
// reads the primary formats. If it finds none, a second pass reads the other format that it found.

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/words"
)

// selection is the state of one pass over one of a collection's paths.
type selection struct {
	// format is the format to read, or "" for the primary formats.
	format     Format
	hasPrimary bool
	// candidates has the first skipped file of each other format.
	candidates []candidate
	// skippedFormat is a format that has skipped files, under this path or an earlier one.
	skippedFormat Format
}

type candidate struct {
	format Format
	file   string
}

// walkSelected calls walkFiles for each pass over the files of top.
func (w *walker) walkSelected(top string, isDirectory bool, walkFiles func() error) error {
	skippedCount, doneBytes, skippedFormat := len(w.passed), w.done, w.selection.skippedFormat
	w.selection = selection{format: w.Format, skippedFormat: skippedFormat}
	if err := walkFiles(); err != nil {
		return err
	}
	candidates := w.selection.candidates
	if w.Format != "" || w.Record != "" || w.selection.hasPrimary || len(candidates) == 0 {
		return nil
	}
	if len(candidates) > 1 {
		first, second := candidates[0], candidates[1]
		cause := ErrAmbiguousFormat.Errorf("the documents could be in the format %s (%s) or %s (%s)", first.format, first.file, second.format, second.file)
		return &input.Error{File: input.Name(top), Err: cause.Suggest(first.format, second.format)}
	}
	if !isDirectory && !input.CanReopen(top) {
		return &input.Error{File: input.Name(top), Err: ErrUnknownFormat.Errorf("the archive has files in the format %s, which cannot be detected in one pass over a pipe", candidates[0].format)}
	}
	w.passed, w.done = w.passed[:skippedCount], doneBytes
	w.selection = selection{format: candidates[0].format, skippedFormat: skippedFormat}
	return walkFiles()
}

// selectFormat returns the format in which to read a file, or "" to skip it.
func (w *walker) selectFormat(p *probe) (Format, error) {
	if p.named && w.Format != "" {
		return w.Format, nil
	}
	format := w.detectFormat(p)
	if p.named {
		if format == "" {
			return "", &input.Error{File: p.Name, Err: ErrUnknownFormat.Errorf("the file is not XML, HTML, TREC documents, JSON Lines, TSV, CSV, Parquet, SMART, .txt, .md or an archive of them")}
		}
		if format == Text && len(w.Paths) > 1 && isProjectFile(p.path) {
			return "", nil // as from a shell's wildcard
		}
		return format, nil
	}
	s := &w.selection
	if format.IsPrimary() && (s.format == "" || s.format == format) {
		s.hasPrimary = true
		return format, nil
	}
	if w.Format == Text && format == "" && !bytes.Contains(p.Head(headSize), []byte{0}) {
		format = Text
	}
	isTestData := isTestCollectionFile(p.path)
	if format == "" || isProjectFile(p.path) || isTestData && format != Text {
		return "", nil
	}
	if w.Format == "" && isTestCollectionText(p.path) {
		return "", nil
	}
	if format == s.format {
		return format, nil
	}
	if !isTestData && !slices.ContainsFunc(s.candidates, func(c candidate) bool { return c.format == format }) {
		s.candidates = append(s.candidates, candidate{format, p.Name})
		s.skippedFormat = cmp.Or(s.skippedFormat, format)
	}
	return "", nil
}

// isProjectFile reports whether a file has the conventional name of a description or a licence.
func isProjectFile(filePath string) bool {
	stem := input.Stem(filePath)
	if slices.Contains([]string{"readme", "license", "licence"}, strings.ToLower(stem)) {
		return true
	}
	name, _, _ := strings.Cut(strings.NewReplacer("-", ".", "_", ".").Replace(stem), ".")
	return slices.Contains([]string{"README", "LICENSE", "LICENCE", "COPYING", "NOTICE"}, name)
}

// isTestCollectionFile reports whether the name of a file or of its directory says that it
// holds topics or judgments.
func isTestCollectionFile(filePath string) bool {
	names := schema.SplitHeader(path.Base(filePath))
	names = append(names, strings.ToLower(path.Base(path.Dir(filePath))))
	return slices.ContainsFunc(names, func(name string) bool {
		return slices.Contains([]string{"qry", "que", "query", "queries", "topics", "qrel", "qrels"}, name)
	})
}

// isTestCollectionText is stricter than [isTestCollectionFile], since a text may be about queries.
func isTestCollectionText(filePath string) bool {
	name, _, _ := strings.Cut(strings.ToLower(path.Base(filePath)), ".")
	return !isMarkdownExtension(input.Ext(filePath)) && slices.Contains([]string{"queries", "topics", "qrels"}, name)
}

// listWarnings reports what the walk excluded.
func (w *walker) listWarnings() (warnings []diag.Warning) {
	if len(w.passed) > 0 {
		warning := diag.Excluded.Warnf("Skipped, as not documents: %s.", words.List(w.passed))
		if format := w.selection.skippedFormat; format != "" && w.Format == "" {
			warning.Code, warning.Suggestion = WarnSkippedFormat, string(format)
		}
		warnings = append(warnings, warning)
	}
	if len(w.excludedFields) > 0 {
		warnings = append(warnings, diag.Excluded.Warnf("Excluded from the documents, as not text: %s.", words.List(w.excludedFields)))
	}
	if w.repeats.count > 0 {
		warnings = append(warnings, diag.Excluded.Warnf("Excluded %s with the id and the content of an earlier one, the first at %s.", words.Count(w.repeats.count, "record"), w.repeats.firstLocation))
	}
	if len(w.assumedHeaders) > 0 {
		warnings = append(warnings, diag.Assumed.Warnf("The first row was read as a header in %s.", words.List(w.assumedHeaders)))
	}
	if len(w.unmatchedColumns) > 0 {
		warnings = append(warnings, diag.Assumed.Warnf("These mapped columns do not exist, so the headers decided: %s.", words.List(w.unmatchedColumns)))
	}
	if len(w.titleRows) > 0 {
		warnings = append(warnings, diag.Excluded.Warnf("Skipped above a header: %s.", words.List(w.titleRows)))
	}
	return warnings
}

func (w *walker) recordUnmatchedColumns(file string, binding schema.Binding) {
	for _, column := range binding.Unmatched {
		w.unmatchedColumns = append(w.unmatchedColumns, words.Quote(column.Header)+" in "+file)
	}
}

func (w *walker) recordExcludedField(name string) {
	if !slices.Contains(w.excludedFields, name) {
		w.excludedFields = append(w.excludedFields, name)
	}
}
