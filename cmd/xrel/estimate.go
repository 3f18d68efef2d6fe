package main

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/assess/load"
	"github.com/xrel/xrel/assess/sampling"
	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/cmd/xrel/internal/hints"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/reports/tables"
)

type estimateFlags struct {
	analysis
	options         sampling.Options
	read            runs.Options
	samplePath      string
	predictionPaths []string
}

func (a *app) estimateCommand() *cobra.Command {
	var e estimateFlags
	cmd := &cobra.Command{
		Use:   "estimate JUDGMENTS [RUN...]",
		Short: "Estimate runs' scores from a judged sample and models' labels",
		Long: `Estimate the scores that the runs would get if people judged their whole pool, with 95%
intervals. JUDGMENTS has the people's grades of a sample that xrel pool --sample drew.
Models' labels narrow the intervals, and cannot bias them. A study holds the sample, the
models' labels and the runs. The measures are P@k, DCG@k, nDCG@k and RBP.`,
		Example: `  xrel estimate study.db
  xrel estimate study.db runs/ -m nDCG@10 -m 'P(rel=2)@10' -o estimates.xlsx
  xrel estimate people.qrels runs/ --sample sample.csv --predictions llm.qrels -m nDCG@10`,
		Args: cli.RequireArgs(1, "the people's judgments, or a study"),
		RunE: func(_ *cobra.Command, args []string) error { return a.estimateScores(&e, args[0], args[1:]) },
	}
	cli.AddSection(cmd, "Estimation", func(f *pflag.FlagSet) {
		f.StringVar(&e.samplePath, "sample", "", "the `FILE` that xrel pool --sample wrote (default: JUDGMENTS)")
		addEstimationFlags(f, &e.options.Measures, &e.predictionPaths, "the sample's")
		f.Var(cli.NewChoice(&e.options.Missing, "zero|skip", eval.ZeroMissing, eval.SkipMissing), "missing", "the `RULE` for a pooled topic that a run lacks: zero (default) or skip")
		f.Var(cli.NewChoice(&e.options.Unlisted, "unjudged|zero", sampling.UnlistedUnjudged, sampling.UnlistedZero), "unlisted", "the `GRADE` of a drawn item that has none: unjudged or zero (default: unjudged, but zero in a whole collection's qrels)")
		f.IntVar(&e.options.Depth, "depth", 0, "the pool's depth `N`, for a sample that does not record it (default: inferred)")
		addOrderFlag(f, &e.read.Order)
		addTies(f, &e.options.Ties)
		addRunColumnsFlag(f, &e.read.Columns)
	})
	e.add(cmd, "estimates", "differences", "budget")
	a.addShowInput(cmd, &e.out, inputReader{listFirstArgument, e.analysis.read})
	return cmd
}

// addEstimationFlags adds the flags that pool --sample and estimate share.
func addEstimationFlags(f *pflag.FlagSet, measures *[]eval.Measure, predictionPaths *[]string, defaultMeasure string) {
	f.FuncP("measure", "m", "a `MEASURE` to estimate, or several with commas; may be repeated (default: "+defaultMeasure+")", func(text string) error {
		parsed, err := eval.ParseMeasures(text)
		*measures = append(*measures, parsed...)
		return err
	})
	f.StringArrayVar(predictionPaths, "predictions", nil, "a model's `LABELS` of the pool, on any scale; may be repeated (default: the study's)")
}

func (a *app) estimateScores(e *estimateFlags, judgmentPath string, runArgs []string) (err error) {
	a.reportSkipped(runArgs...)
	var sources []runs.Source
	if len(runArgs) > 0 {
		sources, err = runs.ListSources(a.ctx, runArgs)
	}
	inputs, inputErr := e.inputs(append([]string{judgmentPath}, e.predictionPaths...))
	inputs = slices.Concat(inputs, runs.ListPaths(sources), []string{e.samplePath})
	if err := cmp.Or(inputErr, err, checkStdinOnce(inputs), e.out.Check(inputs)); err != nil {
		return err
	}
	e.Stdin, e.Read.KeepExtras = a.stdin, true
	_, defaultSamplePath := load.SplitName(judgmentPath)
	sample, err := load.ReadSample(a.ctx, cmp.Or(e.samplePath, defaultSamplePath), e.Options)
	if err != nil {
		return err
	}
	judgments, err := e.analysis.read(a, []string{judgmentPath})
	if err != nil {
		return hints.WrapSwappedArguments(err)
	}
	if e.options.Predictions, err = load.ReadPredictions(a.ctx, e.predictionPaths, e.Options); err != nil {
		return err
	}
	e.read.Encoding, e.read.Stdin = e.Read.Encoding, a.stdin
	if e.options.Runs, err = sample.ReadRuns(a.ctx, sources, e.read, e.options); err != nil {
		return err
	}
	estimation, err := sample.EstimateScores(judgments, e.options)
	if err != nil {
		return err
	}
	return a.emit(&e.out, tables.Estimates(estimation))
}
