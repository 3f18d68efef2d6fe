package matchreport

import (
	"bufio"
	"bytes"
	"cmp"
	"slices"

	"github.com/xrel/xrel/elements/matcher"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/reports/tables"
)

// streamResults writes each result to b.Stream before it asks for the next.
func (b *builder) streamResults(all results) error {
	switch b.Output.Format {
	case XML:
		return writeXML(b.Stream, all)
	case reports.JSON:
		return b.streamJSON(all)
	}
	return b.streamTables(all)
}

// streamTables writes the tables of each context in turn. CSV and TSV get one header.
func (b *builder) streamTables(all results) error {
	format, isFirst := cmp.Or(b.Output.Format, reports.Terminal), true
	var buffer bytes.Buffer
	for result, err := range all {
		if err != nil {
			return err
		}
		report := tables.Matches(slices.Values([]*matcher.Result{result}), 0)
		if format == reports.Terminal && len(b.Output.Tables) == 0 {
			report = tables.MatchAnswer(result, b.session.GetExplicitLimit())
		}
		report, err := b.Output.SelectTables(report)
		if err != nil {
			return err
		}
		if !isFirst && !format.OneTable() {
			buffer.WriteByte('\n')
		}
		if err := report.Write(&buffer, format); err != nil {
			return err
		}
		if !isFirst && (format == reports.CSV || format == reports.TSV) {
			buffer.ReadBytes('\n')
		}
		isFirst = false
		if _, err := buffer.WriteTo(b.Stream); err != nil {
			return err
		}
	}
	return nil
}

// jsonStream feeds one JSON document. The rows of its first table drive the matching, so that
// table grows as contexts arrive. The other tables replay the results when the stream ends.
type jsonStream struct {
	*builder
	source   results
	out      *bufio.Writer
	report   *reports.Report
	replayed []*matcher.Result
	isEnded  bool
	err      error
}

func (b *builder) streamJSON(all results) (err error) {
	s := &jsonStream{builder: b, source: all, out: bufio.NewWriter(b.Stream)}
	s.report, err = b.Output.SelectTables(tables.Matches(s.yieldResults, 0))
	if err != nil {
		return err
	}
	err = s.report.WriteBuffered(s.out, reports.JSON)
	return cmp.Or(s.err, err)
}

func (s *jsonStream) yieldResults(yield func(*matcher.Result) bool) {
	if s.isEnded {
		slices.Values(s.replayed)(yield)
		return
	}
	s.err, s.isEnded = s.readSource(yield), true
	s.report.Warnings = s.listWarnings()
	if s.err != nil {
		s.report.Warnings = append(s.report.Warnings, diag.Caveat.Warnf("Stopped by an error: %v", s.err))
	}
}

func (s *jsonStream) readSource(yield func(*matcher.Result) bool) error {
	for result, err := range s.source {
		if err != nil {
			return err
		}
		if len(s.report.Tables) > 1 {
			s.replayed = append(s.replayed, result)
		}
		// The JSON writer stops only after a write error, which Flush returns.
		isContinued := yield(result)
		if err := s.out.Flush(); err != nil || !isContinued {
			return err
		}
	}
	return nil
}
