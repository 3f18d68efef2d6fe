// Package matchreport builds the report of a [matcher.Session]. For a stream of contexts it
// prints each answer before the next context is read, and keeps only what files need.
package matchreport

import (
	"cmp"
	"context"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/xrel/xrel/elements/matcher"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/reports/publish"
	"github.com/xrel/xrel/reports/tables"
)

// XML is the format of the report's export: the notes, with score attributes.
const XML reports.Format = "xml"

// Options says where the results go. The zero value builds a report for a terminal's overview.
type Options struct {
	// Output is how the caller will print and write the report. Only the results that it
	// needs are kept.
	Output publish.Options
	// IsSilent says that the report is not printed.
	IsSilent bool
	// Stream gets the answers to a stream of contexts, in Output.Format, unless IsSilent is
	// set. If it is nil, a stream is reported as a file is.
	Stream io.Writer
	// Run, unless it is nil, gets a topic for each context.
	Run *runs.Writer
}

// CheckTables fails if Output names a table that the report will not have.
func (o Options) CheckTables() error {
	_, err := o.Output.SelectTables(tables.Matches(nil, 0))
	return err
}

// NeedsFieldScores reports whether an output shows the scores of fields. If none does, the
// session may set [matcher.Options.Brief].
func (o Options) NeedsFieldScores() bool {
	if o.Output.Format == XML || slices.ContainsFunc(o.Output.Paths, func(path string) bool { return publish.GetExportFormat(path) == XML }) {
		return true
	}
	if len(o.Output.Tables) > 0 {
		return slices.ContainsFunc(o.Output.Tables, func(name string) bool { return strings.EqualFold(name, "fields") })
	}
	return len(o.Output.Paths) > 0 || !o.IsSilent && !o.Output.Format.OneTable()
}

func (o Options) isOverview() bool {
	return cmp.Or(o.Output.Format, reports.Terminal) == reports.Terminal && len(o.Output.Tables)+len(o.Output.Paths) == 0
}

// Result is the result of [Build].
type Result struct {
	// Report has the tables of [tables.Matches], and the export [XML].
	Report *reports.Report
	// IsPrinted says that the answers went to [Options.Stream], so Report is only for files.
	IsPrinted bool
}

// results yields the result for each context, or ends with an error.
type results = iter.Seq2[*matcher.Result, error]

type builder struct {
	Options
	session *matcher.Session
	kept    []*matcher.Result
}

// Build matches all contexts of session.
func Build(ctx context.Context, session *matcher.Session, opts Options) (*Result, error) {
	if err := opts.CheckTables(); err != nil {
		return nil, err
	}
	b := &builder{Options: opts, session: session}
	isStreamed := session.IsLive() && !opts.IsSilent && opts.Stream != nil && opts.Output.Format != reports.Parquet
	all := session.MatchContexts(ctx, opts.Run)
	if len(opts.Output.Paths) > 0 || !isStreamed && !opts.IsSilent {
		all = b.keepResults(all)
	}
	consume := discardResults
	if isStreamed {
		consume = b.streamResults
	}
	if err := consume(all); err != nil {
		return nil, err
	}
	report := tables.Matches(slices.Values(b.kept), session.GetExplicitLimit())
	report.Warnings = b.listWarnings()
	report.Exports = []reports.Export{{Name: "matches", Formats: []reports.Format{XML}, Write: b.writeKeptXML}}
	return &Result{Report: report, IsPrinted: isStreamed}, nil
}

// keepResults returns all, and appends each result to b.kept as it is yielded.
func (b *builder) keepResults(all results) results {
	return func(yield func(*matcher.Result, error) bool) {
		for result, err := range all {
			if err == nil {
				b.kept = append(b.kept, b.truncateForOverview(result))
			}
			if !yield(result, err) {
				return
			}
		}
	}
}

// truncateForOverview drops the matches that are not shown, if the overview is the only output.
func (b *builder) truncateForOverview(result *matcher.Result) *matcher.Result {
	if !b.isOverview() {
		return result
	}
	truncated, limit := *result, cmp.Or(b.session.GetExplicitLimit(), tables.OverviewResults)
	truncated.Matches = slices.Clone(result.Matches[:min(len(result.Matches), limit)])
	return &truncated
}

func discardResults(all results) error {
	for _, err := range all {
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) listWarnings() []reports.Warning {
	warnings := b.session.ListWarnings()
	if !b.isOverview() || b.Run != nil {
		return warnings
	}
	// An overview shows fewer matches than the default limit.
	return slices.DeleteFunc(warnings, func(w reports.Warning) bool { return w.Code == matcher.WarnTruncated })
}

func (b *builder) writeKeptXML(w io.Writer) error {
	return writeXML(w, func(yield func(*matcher.Result, error) bool) {
		for _, result := range b.kept {
			if !yield(result, nil) {
				return
			}
		}
	})
}

// writeXML writes and flushes each result as it is yielded.
func writeXML(w io.Writer, all results) error {
	writer := matcher.NewXMLWriter(w)
	for result, err := range all {
		if err != nil {
			return err
		}
		if err := writer.Add(result); err != nil {
			return err
		}
	}
	return writer.Close()
}
