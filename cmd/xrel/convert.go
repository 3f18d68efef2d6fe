package main

import (
	"cmp"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/formats"
	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/reports/convert"
)

func (a *app) convertCommand() *cobra.Command {
	var in judgmentFlags
	var out judgmentOutput
	cmd := &cobra.Command{
		Use:   "convert JUDGMENTS...",
		Short: "Write judgments in another format or on another scale",
		Long: `Write judgments in another format or on another scale. The long table stores
all fields. For any other format, a note lists what is omitted. Qrels need one file per
assessor, and INEX's formats one per topic and assessor: for several files, give -o a
directory. Redirected standard output is CSV.

` + judgmentsHelp,
		Example: `  xrel convert assessments/ -o judgments.xlsx
  xrel convert judgments.csv --to-scale five > five.csv
  xrel convert five.csv --to-scale es --pick highest --as inex2004 -o assessments/
  xrel convert ratings.xlsx --to-scale cut=2 --as qrels -o qrels/
  xrel convert inex2009.qrels --docs wikipedia/ --to-items elements --to-scale specificity`,
		Args: needsJudgments,
		RunE: func(_ *cobra.Command, args []string) error { return a.convert(&in, &out, args) },
	}
	out.AddFlags(cmd)
	in.addDocuments(cmd)
	in.add(cmd)
	a.addShowInput(cmd, &out.OutputFlags, inputReader{readSet: in.readWithExtras})
	return cmd
}

func (a *app) convert(in *judgmentFlags, out *judgmentOutput, args []string) error {
	in.Read.KeepExtras = true
	set, err := a.readFor(in, out, args)
	if err != nil {
		return err
	}
	return out.write(a, set, in.Read.Documents)
}

// readFor reads judgments, once it is clear that they could be written.
func (a *app) readFor(in *judgmentFlags, out *judgmentOutput, args []string) (*assess.Set, error) {
	inputs, err := in.inputs(args)
	if err := cmp.Or(err, out.Check(inputs)); err != nil {
		return nil, err
	}
	return in.read(a, args)
}

// judgmentOutput says how to write judgments: as a table, or in a format of their own.
type judgmentOutput struct {
	cli.OutputFlags
	target formats.Target
	// report, if set, takes the place of the long table.
	report *reports.Report
}

func (o *judgmentOutput) AddFlags(cmd *cobra.Command, moreTables ...string) {
	cli.AddSection(cmd, "Output", func(f *pflag.FlagSet) {
		f.Var(cli.NewEnum(&o.target, formats.Targets...),
			"as", "the `FORMAT` to write: long (default), wide, counts, qrels, nested-json, or inex2002 to inex2010; -o x.qrels and -o x.xml imply it")
	})
	o.OutputFlags.AddFlags(cmd, append([]string{"judgments"}, moreTables...)...)
}

func (o *judgmentOutput) Check(inputs []string) error {
	o.Inputs = inputs
	return convert.Options{Output: o.GetOptions(), Target: o.target}.Check()
}

func (o *judgmentOutput) write(a *app, set *assess.Set, documents elements.Documents) error {
	opts := convert.Options{Output: o.GetOptions(), Target: o.target, Documents: documents, Report: o.report}
	if len(o.Paths) == 0 || o.Format != "" {
		opts.Writer, opts.DefaultFormat = a.stdout, cli.ChooseDataFormat(a.stdout, "")
	}
	warnings, err := convert.WriteJudgments(a.ctx, set, opts)
	if err != nil {
		return err
	}
	a.console.PrintWarnings(warnings, o.Paths)
	return nil
}
