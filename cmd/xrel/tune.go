package main

import (
	"cmp"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/assess/experiment"
	"github.com/xrel/xrel/assess/tuning"
	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/reports/tables"
)

type tuneFlags struct {
	ranking   rankingFlags
	topics    topicFlags
	judgments scoringFlags
	run       runOutput
	options   tuning.Options
}

func (a *app) tuneCommand() *cobra.Command {
	t := &tuneFlags{}
	cmd := &cobra.Command{
		Use:   "tune JUDGMENTS... --index DIR --topics FILE --grid SPEC",
		Short: "Choose search parameters by cross-validation over topics",
		Long: `Search with each setting of a grid. For each fold of topics, choose the setting that is
best on the other folds, and score it on that fold. The search flags give the baseline.

A SPEC is a model, rm3, bo1 or sdm with lists of values, or document-weight=VALUES. A
range is FROM:TO:STEP. Two models, or rm3 and bo1, are alternatives. Other SPECs are combined.`,
		Example: `  xrel tune nist.qrels --index idx --topics topics.txt --task document --grid 'bm25(k1=0.6:1.8:0.3,b=0.4,0.75)' -m AP
  xrel tune study.db --index idx --topics topics.xml --grid 'rm3(terms=10,30,weight=0.5,0.8)' --run tuned.run`,
		Args: cli.RequireArgs(1, "the judgments"),
		RunE: func(_ *cobra.Command, args []string) error { return a.tuneParameters(t, args) },
	}
	cli.AddSection(cmd, "Tuning", func(f *pflag.FlagSet) {
		f.StringArrayVar(&t.options.Grid, "grid", nil, "the values to try, as a `SPEC` such as 'bm25(k1=0.9,1.2,b=0.3:0.9:0.2)'; may be repeated")
		f.FuncP("measure", "m", "the `MEASURE` to optimise (default: the first of xrel eval's)", func(text string) error {
			measures, err := eval.ParseMeasures(text)
			if err != nil {
				return err
			}
			if t.options.Measure != nil || len(measures) != 1 {
				return cli.UsageErrorf("only one measure can be optimised")
			}
			t.options.Measure = &measures[0]
			return nil
		})
		f.IntVar(&t.options.FoldCount, "folds", tuning.DefaultFoldCount, "the `NUMBER` of folds")
		t.judgments.declareAssessors(f)
	})
	t.ranking.add(cmd, "Search", func(f *pflag.FlagSet) {
		f.IntVarP(&t.ranking.K, "results", "k", 0, "the `NUMBER` of results for a topic (default 1000)")
	})
	t.topics.add(cmd)
	t.run.add(cmd)
	t.judgments.add(cmd, "summary", "folds", "grid", "topics")
	a.addShowInput(cmd, &t.judgments.out, inputReader{readSet: t.judgments.readQrels})
	return cmd
}

func (a *app) tuneParameters(t *tuneFlags, judgments []string) error {
	if t.topics.file == "" {
		return cli.UsageErrorf("name the topics with --topics FILE")
	}
	if t.options.FoldCount < 2 {
		return cli.UsageErrorf("--folds takes a number from 2")
	}
	inputs, err := t.judgments.inputs(judgments)
	inputs = append(inputs, t.ranking.source.file(), t.topics.file)
	if err := cmp.Or(t.ranking.checkRanking(), err, checkStdinOnce(inputs), t.judgments.out.Check(inputs), t.run.check(inputs)); err != nil {
		return err
	}
	t.topics.Encoding, t.options.Search = t.judgments.Read.Encoding, t.ranking.getOptions(a)
	collection, err := t.ranking.source.open(a)
	if err != nil {
		return err
	}
	batch, err := t.topics.read(a, collection.ListFields()...)
	if err != nil {
		return err
	}
	t.judgments.Read.Documents = collection
	set, err := t.judgments.readCompleteQrels(a, judgments, false)
	if err != nil {
		return err
	}
	qrels, err := experiment.NewQrels(a.ctx, set, t.judgments.getScoringOptions(a, false))
	if err != nil {
		return err
	}
	result, err := tuning.Tune(a.ctx, collection, batch, qrels, t.options)
	if err != nil {
		return err
	}
	if t.run.path != "" {
		t.judgments.out.IsSilent = t.run.path == input.Stdin
		writeRun := func(out *runs.Writer) error { return result.WriteRun(a.ctx, out) }
		if err := t.run.write(a, result.Ranking.GetRunKind(), cmp.Or(t.run.name, "tuned"), result.Ranking.GetINEXTask(), writeRun); err != nil {
			return err
		}
	}
	return a.emit(&t.judgments.out, tables.Tuning(result))
}
