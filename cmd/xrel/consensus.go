package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/assess/consensus"
	"github.com/xrel/xrel/assess/sampling"
	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/reports/tables"
)

func (a *app) consensusCommand() *cobra.Command {
	var in judgmentFlags
	var out judgmentOutput
	method := consensus.DefaultMethod
	cmd := &cobra.Command{
		Use:   "consensus JUDGMENTS...",
		Short: "Merge assessors' grades into one for each item",
		Long: `Merge assessors' grades by majority, median, minimum, maximum or mean, or by Dawid and
Skene's model of each assessor's errors. A mean can lie between two grades.

An adjudicated grade overrides the votes. A tie goes to the less relevant grade. On a
nominal scale a tied item gets no grade, and the table ties lists it. An item that has
only "cannot judge" keeps that value in a table, and has no line in qrels. The output is
marked as a consensus, so no command counts it as an assessor.

` + judgmentsHelp,
		Example: `  xrel consensus study.db -o final.qrels
  xrel consensus votes.csv --method dawid-skene --table assessors`,
		Args: needsJudgments,
		RunE: func(_ *cobra.Command, args []string) error {
			set, err := a.readFor(&in, &out, args)
			if err != nil {
				return err
			}
			result, err := consensus.Merge(a.ctx, set, method)
			if err != nil {
				return err
			}
			if err := result.CheckRules(a.ctx, in.Read.Documents); err != nil {
				return err
			}
			result.Set.Warnings = append(result.Set.Warnings, sampling.DescribeSampled(result.Set)...)
			out.report = tables.Consensus(result)
			return out.write(a, result.Set, in.Read.Documents)
		},
	}
	cli.AddSection(cmd, "Consensus", func(f *pflag.FlagSet) {
		f.Var(cli.NewEnum(&method, consensus.Methods...), "method", "the `METHOD`: majority, median, dawid-skene, minimum, maximum or mean")
	})
	out.AddFlags(cmd, "assessors", "ties", "cannot_judge", "violations")
	in.addDocuments(cmd)
	in.add(cmd)
	a.addShowInput(cmd, &out.OutputFlags, inputReader{readSet: in.read})
	return cmd
}
