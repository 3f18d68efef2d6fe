package main

import (
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/assess/compare"
	"github.com/xrel/xrel/assess/experiment"
	"github.com/xrel/xrel/assess/load"
	"github.com/xrel/xrel/assess/plan"
	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/reports/tables"
)

type compareFlags struct {
	scoringFlags
	qrels []string
	split experiment.SplitUnit
	// margin and difference are nil without a gate and without a plan.
	margin, difference *float64
	power              float64
}

func (a *app) compareCommand() *cobra.Command {
	var c compareFlags
	cmd := &cobra.Command{
		Use:   "compare --qrels JUDGMENTS [--qrels OTHERS]... RUN...",
		Short: "Test differences between runs, and their dependence on the assessors",
		Long: `Test the differences between runs. With several sets of judgments, also show each
run's rank under each set, the rank correlations, and the number of significance
decisions that change. Only the topics in all sets are used. Two sets are compared on the
items that both judged. The table coverage shows the effect of their other judgments.

Where each topic has its own assessors, --permute-assessors shows how much the order
of the runs depends on who judged, and --ceiling scores each assessor as a run.

` + measuresHelp,
		Example: `  xrel compare --qrels nist.qrels runs/ -m nDCG@10 --baseline bm25
  xrel compare --qrels nist.qrels main.run new.run --baseline main --fail-if-worse 0.01 -o summary.md
  xrel compare --qrels human.qrels --qrels llm.qrels runs/ -m nDCG@10 -o llm.xlsx
  xrel compare --qrels nist.qrels --qrels class=ann.csv --qrels class=ben.csv runs/
  xrel compare --qrels nist.qrels --qrels assessors/ runs/ -m nDCG@10 --permute-assessors 10000
  xrel compare --qrels judgments.csv --split role --consensus majority runs/`,
		Args: cli.RequireArgs(1, "at least two runs"),
		RunE: func(_ *cobra.Command, args []string) error { return a.compareRuns(&c, args) },
	}
	cli.AddSection(cmd, "Scoring", func(f *pflag.FlagSet) {
		f.StringArrayVar(&c.qrels, "qrels", nil, "a set of judgments, as `[NAME=]PATH`; may be repeated, and paths with one NAME are joined")
		f.Var(cli.NewEnum(&c.split, experiment.ByAssessor, experiment.ByRole), "split", "create a set of judgments for each `UNIT`: assessor or role")
		c.declare(f)
	})
	cli.AddSection(cmd, "Tests", func(f *pflag.FlagSet) {
		c.declareTests(f)
		f.Var(cli.NewOptionalNumber(&c.margin), "fail-if-worse", "exit with status 3 if the 95% interval of a run's difference from --baseline lies wholly below minus this `MARGIN`")
		f.Var(cli.NewOptionalNumber(&c.difference), "plan-difference", "use the runs as a pilot, and estimate the number of topics that detect a true `DIFFERENCE`")
		f.Float64Var(&c.power, "power", plan.DefaultPower, "the `PROBABILITY` of detecting --plan-difference")
		f.Uint64Var(&c.scoring.Tests.Seed, "seed", 1, "the random `SEED`")
	})
	cli.AddSection(cmd, "Assessors", func(f *pflag.FlagSet) {
		c.declareAssessors(f)
		f.StringVar(&c.scoring.Assessors.Reference, "reference", "", "the `NAME` of the set, assessor or role that draws and assessors are compared with (default: the first of several sets, if it has every topic)")
	})
	cmd.MarkFlagsMutuallyExclusive("fail-if-worse", "plan-difference", "permute-assessors")
	cmd.MarkFlagsMutuallyExclusive("fail-if-worse", "plan-difference", "ceiling")
	c.addDocuments(cmd)
	c.add(cmd, "tests", "rankings", "correlation", "coverage", "shared_rankings", "rank_matrix", "score_matrix", "curves", "gate", "plan",
		"stability", "swaps", "rank_ranges", "tau_distribution", "topic_assessors", "ceiling", "ceiling_runs")
	listQrels := func([]string) []load.PathGroup { return load.GroupByName(c.qrels) }
	a.addShowInput(cmd, &c.out, inputReader{listQrels, c.readQrels})
	return cmd
}

func (c *compareFlags) declareTests(f *pflag.FlagSet) {
	f.StringVar(&c.scoring.Tests.Baseline, "baseline", "", "test the others only against the run with this `NAME`")
	f.Var(cli.NewChoice(&c.scoring.Tests.Test, "t|wilcoxon|randomisation", compare.Student, compare.Wilcoxon, compare.Randomisation), "test", "the `TEST` that decides significance: t, wilcoxon or randomisation")
	f.Float64Var(&c.scoring.Tests.Alpha, "alpha", compare.DefaultAlpha, "the significance `LEVEL`")
	f.IntVar(&c.scoring.Tests.Top, "top", compare.DefaultTop, "also correlate the best `K` runs")
	f.IntVar(&c.scoring.Tests.Resamples, "resamples", 0, "the maximum `NUMBER` of draws in the randomisation test (default: 10,000, or more for many pairs of runs)")
}

func (c *compareFlags) declareAssessors(f *pflag.FlagSet) {
	opts := &c.scoring.Assessors
	f.Func("permute-assessors", "draw one assessor per topic `N` times, or use all combinations if there are at most N", func(text string) (err error) {
		opts.DrawCount, err = compare.ParseDrawCount(text)
		return err
	})
	f.BoolVar(&opts.HoldOutReference, "hold-out-reference", false, "do not draw the assessors of the reference")
	f.BoolVar(&opts.Ceiling, "ceiling", false, "score each assessor as a run, beside the runs on the same topics")
}

// checkTests also rejects an explicit 0, which the library would take for the default.
func (c *compareFlags) checkTests() error {
	if tests := c.scoring.Tests; tests.Validate() != nil || tests.Alpha == 0 || tests.Top == 0 {
		return cli.UsageErrorf("--alpha must be between 0 and 1, --top at least 2, and --resamples from 100 to 10,000,000")
	}
	return nil
}

func (a *app) compareRuns(c *compareFlags, runArgs []string) error {
	if len(c.qrels) == 0 {
		return cli.UsageErrorf("name the judgments with --qrels")
	}
	if err := c.checkTests(); err != nil {
		return err
	}
	if opts := c.scoring.Assessors; !opts.IsEnabled() && opts != (experiment.AssessorOptions{}) {
		return cli.UsageErrorf("--reference and --hold-out-reference require --permute-assessors or --ceiling")
	}
	if c.margin != nil {
		if err := c.scoring.Tests.ValidateGate(*c.margin); err != nil {
			return err
		}
	}
	sources, err := c.listRuns(a, c.qrels, runArgs)
	if err != nil {
		return err
	}
	var sets []experiment.NamedSet
	for _, group := range load.GroupByName(c.qrels) {
		set, err := c.readCompleteQrels(a, group.Paths, c.split != experiment.NoSplit || c.scoring.Assessors.IsEnabled())
		if err != nil {
			return err
		}
		sets = append(sets, experiment.NamedSet{Name: group.Name, Set: set})
	}
	withCurves := slices.Contains(c.out.Tables, "curves") || c.out.Tables == nil && !c.out.IsOverview()
	sets, opts := experiment.SplitSets(sets, c.split), c.getScoringOptions(a, withCurves)
	if opts.Assessors.IsEnabled() {
		analysis, err := experiment.AnalyzeAssessors(a.ctx, sets, sources, opts)
		if err != nil {
			return err
		}
		return a.emit(&c.out, tables.AssessorAnalysis(analysis))
	}
	result, err := experiment.CompareRuns(a.ctx, sets, sources, opts)
	if err != nil {
		return err
	}
	if c.margin != nil {
		return a.emitGate(c, result)
	}
	report := tables.Comparison(result)
	if c.difference != nil {
		topicPlan, err := plan.PlanTopics(result.Comparison, plan.TopicTarget{Difference: *c.difference, Power: c.power})
		if err != nil {
			return err
		}
		tables.AddTopicPlan(report, result.Comparison, topicPlan)
	}
	return a.emit(&c.out, report)
}

func (a *app) emitGate(c *compareFlags, result *experiment.Comparison) error {
	gate, err := result.CheckGate(*c.margin)
	if err != nil {
		return err
	}
	if err := a.emit(&c.out, tables.Gate(result, gate)); err != nil || !gate.HasFailed() {
		return err
	}
	return errCheckFailed
}
