package main

import (
	"bytes"
	"errors"
	"io"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/formats"
	"github.com/xrel/xrel/assess/profile"
	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/reports/tables"
)

func (a *app) profileCommand() *cobra.Command {
	var n analysis
	cmd := &cobra.Command{
		Use:   "profile JUDGMENTS...",
		Short: "Describe each role's grades, tags, overlap and E/S correlation",
		Long: `Compare how assessors and users judged: the distributions of their grades and tags, the
overlap of their relevant elements, and the correlation between exhaustivity and
specificity.

` + judgmentsHelp,
		Example: `  xrel profile assessments/ users.csv -o profile.xlsx
  xrel profile judgments.csv --role user='u*' --table correlation --format csv`,
		Args: needsJudgments,
		RunE: func(_ *cobra.Command, args []string) error { return n.run(a, args, reportProfile(tables.Profile)) },
	}
	n.add(cmd, "grades", "tags", "overlap", "correlation", "dimensions", "grades_by_role", "tags_by_role", "overlap_by_role", "correlation_by_role")
	a.addShowInput(cmd, &n.out, inputReader{readSet: n.read})
	return cmd
}

func (a *app) overlapCommand() *cobra.Command {
	var runColumns []runs.Column
	var n analysis
	cmd := &cobra.Command{
		Use:   "overlap (JUDGMENTS... | RUN...)",
		Short: "Count the relevant or retrieved elements that lie inside another",
		Long: `Measure set-based overlap: the share of a set's elements that lie inside another
element of the set. A set is what one person gave one grade (or any relevant grade,
for "all") on one topic, or what a run retrieved for one topic.

` + judgmentsHelp,
		Example: `  xrel overlap assessments/ users.csv
  xrel overlap judgments.csv --table people --format csv
  xrel overlap thorough.run focused.run`,
		Args: needsJudgments,
		RunE: func(_ *cobra.Command, args []string) error {
			// Standard input may have to be read twice.
			var consumed bytes.Buffer
			stdin := a.stdin
			a.stdin = io.TeeReader(stdin, &consumed)
			if runColumns == nil {
				if err := n.run(a, args, reportProfile(tables.Overlap)); !errors.Is(err, formats.ErrRun) {
					return err
				}
			}
			if err := n.out.Check(args); err != nil {
				return err
			}
			a.reportSkipped(args...)
			opts := runs.Options{Encoding: n.Read.Encoding, Columns: runColumns, Stdin: io.MultiReader(&consumed, stdin)}
			overlaps, err := profile.ReadRunOverlaps(a.ctx, args, opts, n.Build.Only)
			if err != nil {
				return err
			}
			return a.emit(&n.out, tables.RunOverlap(overlaps))
		},
	}
	cli.AddSection(cmd, "Runs", func(f *pflag.FlagSet) { addRunColumnsFlag(f, &runColumns) })
	n.add(cmd, "overlap", "people")
	a.addShowInput(cmd, &n.out, inputReader{readSet: n.read})
	return cmd
}

// reportProfile returns the analysis that profiles a set and calls buildReport on the result.
func reportProfile(buildReport func(*profile.Profile) *reports.Report) func(*assess.Set) (*reports.Report, error) {
	return func(set *assess.Set) (*reports.Report, error) {
		result, err := profile.New(set)
		if err != nil {
			return nil, err
		}
		return buildReport(result), nil
	}
}
