package main

import (
	"cmp"
	"io"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/output"
)

// runOutput says where a run goes.
type runOutput struct {
	path, name string
	format     runs.Format
	// flags are all of the command's.
	flags *pflag.FlagSet
}

func (o *runOutput) add(cmd *cobra.Command) {
	o.flags = cmd.Flags()
	cli.AddSection(cmd, "Run", func(f *pflag.FlagSet) {
		f.StringVar(&o.path, "run", "", `write the run to this `+"`FILE`"+`; "-" is standard output`)
		f.Var(cli.NewEnum(&o.format, runs.Formats...), "run-format", "the run's `FORMAT`: trec, paths, offsets, entries, inex, json or parquet (default: what the results need, or by the extension .xml, .json or .parquet)")
		f.StringVar(&o.name, "run-name", "", "the `NAME` in the run's last column")
	})
}

func (o *runOutput) check(inputs []string) error {
	if o.path == "" && (o.format != "" || o.name != "") {
		return cli.UsageErrorf("--run-format and --run-name need --run FILE")
	}
	others, _ := o.flags.GetStringArray("output")
	return cmp.Or(cli.CheckDistinctPath("--run", o.path, others), output.Protect(o.path, inputs))
}

func (o *runOutput) write(a *app, kind runs.Kind, name, task string, produce func(*runs.Writer) error) error {
	format := cmp.Or(o.format, runs.ChooseFormat(o.path, kind))
	// An error from produce is not a write error, so it bypasses stageFile.
	var produceErr error
	write := func(out io.Writer) error {
		w := runs.NewWriter(out, format, name, task)
		if produceErr = produce(w); produceErr != nil {
			return produceErr
		}
		return w.Close()
	}
	if o.path == input.Stdin {
		return write(a.stdout)
	}
	err := a.stageFile(o.path, write)
	if err == nil {
		a.announceOutputs(o.path)
	}
	return cmp.Or(produceErr, err)
}

func addOrderFlag(f *pflag.FlagSet, order *runs.Order) {
	f.Var(cli.NewChoice(order, "score|rank", runs.ByScore, runs.ByRank), "order",
		"the `COLUMN` that orders a run's results: score, descending, or rank (default: score, but stop if the ranks contradict it)")
}

func addRunColumnsFlag(f *pflag.FlagSet, columns *[]runs.Column) {
	f.Func("run-columns", "map a run's columns, by header or position, with a `LIST` such as topic=Question,score=4", func(text string) error {
		parsed, err := runs.ParseColumns(text)
		*columns = append(*columns, parsed...)
		return err
	})
}

// addRunColumnsFlags is for a command without judgments to map. It also accepts --columns.
func addRunColumnsFlags(f *pflag.FlagSet, columns *[]runs.Column) {
	addRunColumnsFlag(f, columns)
	f.Var(f.Lookup("run-columns").Value, "columns", "the same `LIST` as --run-columns")
}
