package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/assess/experiment"
	"github.com/xrel/xrel/assess/judgedfeedback"
	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/elements/feedback"
	"github.com/xrel/xrel/elements/pipeline"
	"github.com/xrel/xrel/elements/search"
)

func addExpandFlag(f *pflag.FlagSet, expansion *feedback.Options) {
	f.Func("expand", "add the terms of each query's top results, by a `METHOD` with any parameters: 'rm3(docs=10,terms=10,weight=0.5,maxdf=0.1)', 'bo1(docs=3,terms=10)' or none", func(text string) (err error) {
		*expansion, err = feedback.ParseOptions(text)
		return err
	})
}

// feedbackFlags name the judgments that search expands its queries from.
type feedbackFlags struct {
	feedback.Judgments
	paths  []string
	reader scoringFlags
	// dependentFlags have no effect without --feedback.
	dependentFlags []*pflag.Flag
}

func (x *feedbackFlags) add(cmd *cobra.Command) {
	isIndependent := map[string]bool{"feedback": true, "encoding": true}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { isIndependent[flag.Name] = true })
	cli.AddSection(cmd, "Feedback from judgments", func(f *pflag.FlagSet) {
		f.StringArrayVar(&x.paths, "feedback", nil, "expand each topic from its relevant items in these `JUDGMENTS`, by --expand or rm3; may be repeated. Scoring the run on the same judgments is optimistic")
		f.IntVar(&x.Depth, "feedback-depth", 0, "use only the judgments of this `NUMBER` of top results, as if a user had judged those (default: all)")
		f.BoolVar(&x.Residual, "residual", false, "omit the results that overlap a judged item, or one of the --feedback-depth top results")
		x.reader.declareAssessors(f)
	})
	x.reader.judgmentFlags.add(cmd)
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if !isIndependent[flag.Name] {
			x.dependentFlags = append(x.dependentFlags, flag)
		}
	})
}

func (x *feedbackFlags) checkFlags() error {
	for _, flag := range x.dependentFlags {
		if flag.Changed && len(x.paths) == 0 {
			return cli.UsageErrorf("--%s needs --feedback", flag.Name)
		}
		if flag.Changed && flag.Name == "feedback-depth" && x.Depth < 1 {
			return cli.UsageErrorf("--feedback-depth must be positive")
		}
	}
	return nil
}

// read returns nil without --feedback. It adds the warnings of reading to the batch.
func (x *feedbackFlags) read(a *app, collection search.Collection, batch *pipeline.Batch) (*feedback.Judgments, error) {
	if len(x.paths) == 0 {
		return nil, nil
	}
	x.reader.Read.Documents = collection
	set, err := x.reader.readQrels(a, x.paths)
	if err != nil {
		return nil, err
	}
	qrels, err := experiment.NewQrels(a.ctx, set, x.reader.getScoringOptions(a, false))
	if err != nil {
		return nil, err
	}
	itemsByTopic, warnings, err := judgedfeedback.CollectItems(a.ctx, qrels, collection, batch.Queries)
	x.ItemsByTopic, batch.Warnings = itemsByTopic, append(batch.Warnings, warnings...)
	return &x.Judgments, err
}

func (x *feedbackFlags) listInputs() ([]string, error) {
	if len(x.paths) == 0 {
		return nil, nil
	}
	return x.reader.inputs(x.paths)
}
