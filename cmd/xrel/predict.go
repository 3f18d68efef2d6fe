package main

import (
	"cmp"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/elements/learn"
	"github.com/xrel/xrel/elements/ltr"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/reports/tables"
)

func (a *app) predictCommand() *cobra.Command {
	var modelPath string
	var options ltr.PredictOptions
	var run runOutput
	var out cli.OutputFlags
	cmd := &cobra.Command{
		Use:   "predict --model FILE LETOR...",
		Short: "Score rows of features with a learned model",
		Long: `Score each row of LETOR files with a model of xrel train, or a text model of LightGBM.
Features are found by name where both have names, and otherwise by number. A model that
does not fit them is an error. To search with a model, see xrel search --rerank.`,
		Example: `  xrel predict --model model.json test.letor -o scores.csv
  xrel predict --model lightgbm.txt --trained-on file test.letor --run - | xrel eval nist.qrels -`,
		Args: cli.RequireArgs(1, "a LETOR file, such as xrel features writes"),
		RunE: func(_ *cobra.Command, args []string) error {
			if modelPath == "" {
				return cli.UsageErrorf("name the model with --model FILE; xrel train makes one")
			}
			inputs := append(ltr.ListInputs(args), modelPath)
			if err := cmp.Or(run.check(inputs), out.Check(inputs)); err != nil {
				return err
			}
			options.Stdin, options.BuildRun, out.IsSilent = a.stdin, run.path != "", run.path == input.Stdin
			result, err := ltr.Predict(a.ctx, modelPath, args, options)
			if err != nil {
				return err
			}
			if err := a.writeScoredRun(&run, result.Run); err != nil {
				return err
			}
			return a.emit(&out, tables.Predicted(result))
		},
	}
	cli.AddSection(cmd, "Model", func(f *pflag.FlagSet) {
		f.StringVar(&modelPath, "model", "", "the model's `FILE`")
		f.Var(cli.NewEnum(&options.TrainingInput, learn.FileInput, learn.ArrayInput), "trained-on", "the `INPUT` that LightGBM read: file (feature 1 is column 1) or array (column 0); needed when both fit the rows")
		addEncoding(f, &options.Encoding)
	})
	run.add(cmd)
	out.AddFlags(cmd, "scores")
	return cmd
}

// writeScoredRun writes run, unless it is nil.
func (a *app) writeScoredRun(flags *runOutput, run *ltr.Run) error {
	if run == nil {
		return nil
	}
	return flags.write(a, run.Kind, cmp.Or(flags.name, run.Name), "Thorough", run.WriteTopics)
}
