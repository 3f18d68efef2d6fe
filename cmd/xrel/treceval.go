package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/eval/treceval"
	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/cmd/xrel/internal/hints"
)

func (a *app) trecEvalCommand() *cobra.Command {
	var opts treceval.Options
	var debug, zScores, qrelsFormat, runFormat string
	var ignored bool
	cmd := &cobra.Command{
		Use:   "trec-eval [-q] [-m MEASURE]... [-c] [-l N] [-n] [-J] [-M N] QRELS RUN",
		Short: "Score a run with the flags and output of trec_eval 10.0",
		Long: `Accept trec_eval 10.0's flags and print its output, for ordinary qrels and every measure
of all_trec. Preferences, judgment groups and z-scores are refused. A link to xrel
that is called trec_eval runs this command.`,
		Example: `  xrel trec-eval nist.qrels my.run
  xrel trec-eval -q -c -m map -m ndcg_cut.10 -l2 nist.qrels my.run`,
		Version: "10.0",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("give a file of qrels and a run")
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error {
			if zScores != "" || qrelsFormat != "qrels" || runFormat != "trec_results" {
				return errors.New("trec-eval reads ordinary qrels and trec_results: preferences (-R prefs, qrels_prefs), judgment groups (-R qrels_jg) and z-scores (-Z) need NIST's trec_eval")
			}
			_, opts.OnlyTopic, _ = strings.Cut(debug, ".")
			return hints.WrapSwappedArguments(treceval.ScoreFiles(a.ctx, a.stdout, args[0], args[1], a.stdin, opts))
		},
	}
	cmd.SetVersionTemplate("trec_eval version {{.Version}}\n")
	cli.AddSection(cmd, "Flags of trec_eval", func(f *pflag.FlagSet) {
		f.BoolVarP(&opts.ByTopic, "query_eval_wanted", "q", false, "also print the values of each topic")
		f.StringArrayVarP(&opts.Measures, "measure", "m", nil, "a `MEASURE` with its parameters, such as P.5,10, or official, set or all_trec; may be repeated")
		f.BoolVarP(&opts.Complete, "complete_rel_info_wanted", "c", false, "average over all judged topics, with 0 for those that the run lacks")
		f.IntVarP(&opts.Level, "level_for_rel", "l", 1, "the lowest relevant `GRADE`")
		f.BoolVarP(&opts.NoSummary, "nosummary", "n", false, "omit the summary")
		f.BoolVarP(&opts.JudgedOnly, "Judged_docs_only", "J", false, "drop the unjudged results first")
		f.IntVarP(&opts.CollectionSize, "Number_docs_in_coll", "N", 0, "the `NUMBER` of documents in the collection, for utility")
		f.IntVarP(&opts.Depth, "Max_retrieved_per_topic", "M", 0, "use only the first `N` results of a topic")
		f.StringVarP(&debug, "Debug_level", "D", "", "with `LEVEL.TOPIC`, score only that topic")
		f.StringVarP(&qrelsFormat, "Rel_info_format", "R", "qrels", "the judgments' `FORMAT`")
		f.StringVarP(&runFormat, "Results_format", "T", "trec_results", "the run's `FORMAT`")
		f.StringVarP(&zScores, "Zscore", "Z", "", "a `FILE` of means for z-scores (refused)")
		f.BoolVarP(&ignored, "old", "o", false, "ignored, as in trec_eval")
	})
	readQrels := func(a *app, paths []string) (*assess.Set, error) { return treceval.LoadQrels(a.ctx, paths[0], a.stdin) }
	a.addShowInput(cmd, &cli.OutputFlags{}, inputReader{listFirstArgument, readQrels})
	return cmd
}
