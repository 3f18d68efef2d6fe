package main

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/elements/ltr"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/output"
	"github.com/xrel/xrel/reports/tables"
)

type trainFlags struct {
	model, folds string
	options      ltr.TrainOptions
	run          runOutput
	out          cli.OutputFlags
}

func (a *app) trainCommand() *cobra.Command {
	var t trainFlags
	cmd := &cobra.Command{
		Use:   "train LETOR... [--model FILE] [--folds N]",
		Short: "Learn a ranking model from features",
		Long: `Learn to rank from LETOR files, such as xrel features writes. Topics come from qid:, or
from FILE.query. --model saves the model. --folds measures it on held-out
topics. The learners, with their default settings:

  lambdamart(trees=100,leaves=31,rate=0.1,minleaf=20,bins=255,l2=0,patience=30)
      Boosted trees that optimise the measure. With --validate or --folds it keeps the best
      number of trees, and stops after "patience" trees without a gain; 0 keeps all.
  svm(c=1)
      A weight for each feature. A lower c keeps the weights smaller.`,
		Example: `  xrel train sample.letor --model model.json
  xrel train sample.letor --learner lambdamart --folds 5 --run heldout.run
  xrel train train.txt --validate vali.txt --learner 'lambdamart(trees=1000)' --model model.json`,
		Args: cli.RequireArgs(1, "a LETOR file, such as xrel features writes"),
		RunE: func(_ *cobra.Command, args []string) error { return a.train(&t, args) },
	}
	cli.AddSection(cmd, "Learning", func(f *pflag.FlagSet) {
		f.StringVar(&t.model, "model", "", "write the model to this `FILE`")
		f.StringVar(&t.options.Learner, "learner", "", "the `LEARNER`: lambdamart or svm, with any settings (default: svm, or lambdamart from 1,000 topics)")
		f.StringVarP(&t.options.Measure, "measure", "m", ltr.DefaultMeasure, "the `MEASURE`: nDCG@K, nDCG(gain=exp)@K or ERR@K")
		f.StringArrayVar(&t.options.ValidationPaths, "validate", nil, "validate on the topics in `FILE`, and stop adding trees when the measure no longer improves; may be repeated")
		f.StringVar(&t.folds, "folds", "", "cross-validate by topic in `N` folds, or with \"files\" in a fold for each file; --run gets the held-out scores")
		addEncoding(f, &t.options.Encoding)
	})
	cli.AddCompletions(cmd, "learner", "lambdamart", "svm")
	t.run.add(cmd)
	t.out.AddFlags(cmd, "summary", "folds", "topics", "importance", "progress")
	return cmd
}

func (t *trainFlags) check(paths []string) error {
	t.options.FoldCount, _ = strconv.Atoi(t.folds)
	t.options.FoldsByFile = strings.EqualFold(t.folds, "files")
	t.options.SkipFinalModel, t.options.BuildRun = t.model == "", t.run.path != ""
	switch {
	case t.model == "" && t.folds == "":
		return cli.UsageErrorf("name the model's file with --model FILE, or cross-validate with --folds 5")
	case t.model == input.Stdin:
		return cli.UsageErrorf("--model needs the name of a file")
	case t.folds != "" && !t.options.FoldsByFile && t.options.FoldCount < 2:
		return cli.UsageErrorf(`--folds takes a number from 2, or "files"`)
	}
	inputs := ltr.ListInputs(slices.Concat(paths, t.options.ValidationPaths))
	return cmp.Or(cli.CheckDistinctPath("--model", t.model, append([]string{t.run.path}, t.out.Paths...)), output.Protect(t.model, inputs), t.run.check(inputs), t.out.Check(inputs))
}

func (a *app) train(t *trainFlags, paths []string) error {
	if err := t.check(paths); err != nil {
		return err
	}
	t.options.Stdin, t.out.IsSilent = a.stdin, t.run.path == input.Stdin
	result, err := ltr.Train(a.ctx, paths, t.options)
	if err != nil {
		return err
	}
	report := tables.Training(result)
	if _, err := t.out.SelectTables(report); err != nil {
		return err
	}
	if t.model != "" {
		if err := a.stageFile(t.model, result.Training.Model.Write); err != nil {
			return err
		}
		a.announceOutputs(t.model)
	}
	if err := a.writeScoredRun(&t.run, result.Run); err != nil {
		return err
	}
	return a.emit(&t.out, report)
}
