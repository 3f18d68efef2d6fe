package web

import (
	"bytes"
	"context"
	"net/http"
	"net/url"

	"github.com/xrel/xrel/assess/consensus"
	"github.com/xrel/xrel/assess/formats"
	"github.com/xrel/xrel/assess/sampling"
	"github.com/xrel/xrel/cmd/xrel/internal/hints"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/reports/convert"
	"github.com/xrel/xrel/reports/tables"
	"github.com/xrel/xrel/reports/xlsx"
)

// notesHeader has the warnings of a download, as the values of "note" in a URL's query.
const notesHeader = "Xrel-Notes"

// maxNoteLength counts code points. It keeps notesHeader within the limits of reverse proxies.
const maxNoteLength = 400

// downloadFinalJudgments sends what xrel consensus writes with its default options. The parameter
// format is csv, qrels, or cannot-judge for that table as CSV.
func (s *server) downloadFinalJudgments(c *call) error {
	format := c.FormValue("format")
	if format != "csv" && format != "qrels" && format != "cannot-judge" {
		return badRequestf("unknown format %s: use csv, qrels or cannot-judge", words.Quote(format))
	}
	var content bytes.Buffer
	notes := url.Values{}
	err := s.organiser.analysisSlots.run(c.Context(), func() error {
		result, err := s.mergeJudgments(c.Context())
		if err != nil {
			return err
		}
		opts := convert.Options{Writer: &content, Report: tables.Consensus(result)}
		switch {
		case format == "cannot-judge":
			opts.Output.Tables = []string{"cannot_judge"}
		case format == "qrels" && result.Set.Parts().Highlights:
			opts.Target = formats.ToINEX2010
		case format == "qrels":
			opts.Target = formats.ToQrels
		}
		warnings, err := convert.WriteJudgments(c.Context(), result.Set, opts)
		if err != nil {
			// The output is a buffer, so the cause is a grade or an item that the format cannot hold.
			return &statusError{http.StatusBadRequest, err}
		}
		// The path of the study is not sent, so this is not the warning of sampling.DescribeSampled.
		if len(sampling.DescribeSampled(result.Set)) > 0 {
			notes.Add("note", "People judge only a sample of the pool, so scores from this file are too low. Use the estimates.")
		}
		for _, warning := range warnings {
			notes.Add("note", truncateText(warning.Message, maxNoteLength))
		}
		return nil
	})
	if err != nil {
		return err
	}
	c.w.Header().Set(notesHeader, notes.Encode())
	return sendFile(c, "text/plain; charset=utf-8", &content)
}

func (s *server) mergeJudgments(ctx context.Context) (*consensus.Result, error) {
	set, err := s.Campaign.ReadJudgments(ctx)
	if err != nil {
		return nil, err
	}
	result, err := consensus.Merge(ctx, set, consensus.DefaultMethod)
	if err != nil {
		// Merge reads nothing but set, so the cause is in the judgments.
		return nil, &statusError{http.StatusBadRequest, err}
	}
	return result, result.CheckRules(ctx, s.Collection)
}

func (s *server) downloadWorkbook(c *call) error {
	var content bytes.Buffer
	err := s.organiser.analysisSlots.run(c.Context(), func() error {
		snapshot, err := s.Campaign.ReadSnapshot(c.Context())
		if err != nil {
			return err
		}
		report, err := tables.Campaign(c.Context(), snapshot.Progress, snapshot.Review, snapshot.Agreement)
		if err != nil {
			return err
		}
		report.Hints = hints.Formatter{}.GetReportHints()
		return xlsx.Write(&content, report)
	})
	if err != nil {
		return err
	}
	return sendFile(c, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", &content)
}

func sendFile(c *call, contentType string, content *bytes.Buffer) error {
	c.w.Header().Set("Content-Type", contentType)
	content.WriteTo(c.w) // a write error means that the client has disconnected
	return nil
}
