package cli

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/cmd/xrel/internal/hints"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/reports/publish"
)

// OutputFlags say where a command's report goes.
type OutputFlags struct {
	Format reports.Format
	Tables []string
	Paths  []string
	// ExportFormats are the formats that only this command has.
	ExportFormats []reports.Format
	// IsSilent leaves standard output to something else.
	IsSilent bool
	// Inputs are the files that no output may replace.
	Inputs []string
	// IsStaged says that the files have been staged.
	IsStaged bool
	// formatter selects the remedies in the notes of reports.
	formatter hints.Formatter
}

// ListOutputFormats returns the formats of standard output that every command has.
func ListOutputFormats() []reports.Format {
	return append(slices.Clip(reports.Formats), reports.Parquet)
}

// AddFlags declares the flags. tables are the names that the shell completes.
func (o *OutputFlags) AddFlags(cmd *cobra.Command, tables ...string) {
	o.formatter.Flags = cmd.Flags()
	AddSection(cmd, "Output", func(f *pflag.FlagSet) {
		f.StringArrayVarP(&o.Paths, "output", "o", nil, "also write `FILE`, in the format of its extension ("+publish.Extensions+"); "+publish.Each+" is replaced by the name of each table or figure, and DIR/ writes all; may be repeated")
		f.Var(NewEnum(&o.Format, ListOutputFormats()...), "format", "the `FORMAT` of standard output: table (default), json, jsonl, csv, tsv, markdown, latex or parquet")
		f.Var(NewList(&o.Tables), "table", strings.TrimSuffix("show only the tables with these `NAMES`: "+strings.Join(tables, ", "), ": "))
	})
	AddCompletions(cmd, "table", tables...)
}

// GetOptions returns the options that the flags set.
func (o *OutputFlags) GetOptions() publish.Options {
	return publish.Options{Paths: o.Paths, Tables: o.Tables, Format: o.Format, ExportFormats: o.ExportFormats, Inputs: o.Inputs, Version: GetVersion(), Hints: new(o.formatter.GetReportHints())}
}

// Check rejects, before any work is done, outputs that could not be written.
func (o *OutputFlags) Check(inputs []string) error {
	o.Inputs = inputs
	return o.GetOptions().Check()
}

// IsOverview reports whether the terminal's overview is the only output.
func (o *OutputFlags) IsOverview() bool {
	return (o.Format == "" || o.Format == reports.Terminal) && len(o.Tables)+len(o.Paths) == 0
}

// SelectTables returns the report with the tables of --table. A command that stores something
// calls it first, so that a wrong name changes nothing.
func (o *OutputFlags) SelectTables(r *reports.Report) (*reports.Report, error) {
	return o.GetOptions().SelectTables(r)
}

// CheckDistinctPath rejects the path of a flag if another output has it too.
func CheckDistinctPath(flag, path string, others []string) error {
	if err := publish.CheckDistinct(path, others); err != nil {
		return UsageErrorf("%v: give %s a file of its own", err, flag)
	}
	return nil
}

// CheckBinaryOutput refuses to print Parquet on a terminal.
func CheckBinaryOutput(cmd *cobra.Command, stdout io.Writer) error {
	if flag := cmd.Flags().Lookup("format"); flag != nil && flag.Value.String() == string(reports.Parquet) && IsTerminal(stdout) {
		return UsageErrorf("--format parquet is binary: redirect standard output, or use -o FILE.parquet")
	}
	return nil
}

// ChooseDataFormat returns the format of output that is data: CSV by default, except on a terminal.
func ChooseDataFormat(stdout io.Writer, requested reports.Format) reports.Format {
	if IsTerminal(stdout) {
		return cmp.Or(requested, reports.Terminal)
	}
	return cmp.Or(requested, reports.CSV)
}
