package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/assess/experiment"
	"github.com/xrel/xrel/assess/training"
	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/elements/features"
	"github.com/xrel/xrel/elements/learn"
	"github.com/xrel/xrel/elements/pipeline"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/output"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/reports/tables"
)

type featureFlags struct {
	rankingFlags
	topics    topicFlags
	judgments scoringFlags
	letor     string
	format    learn.Format
	labels    training.Options
}

func (a *app) featuresCommand() *cobra.Command {
	x := &featureFlags{format: learn.LETOR}
	cmd := &cobra.Command{
		Use:   "features [JUDGMENTS...] --index DIR --topics FILE --letor FILE",
		Short: "Compute features of retrieved elements, for learning to rank",
		Long: `Retrieve each topic's top elements (with --task document, its top documents), and write a
row of features for each. The labels come from JUDGMENTS in any format, and are 0
without them. xrel train learns a model from the rows, for xrel search --rerank.

A feature file is TOML:

  features = ["default", "pl2(field=title)", "bm25(field=anchor,of=document)"]
  document-values = "pagerank.csv"

` + reports.Wrap("Features: "+strings.Join(features.Kinds(), ", ")+".", "", ""),
		Example: `  xrel features study.db --consensus majority --index idx --topics topics.xml --letor train.letor
  xrel features nist.qrels --index idx --topics topics.txt --task document --sample 200 --letor docs.letor
  xrel features nist.qrels --index idx --topics topics.txt --features own.toml --letor lgb.txt --letor-format lightgbm`,
		Args: cobra.ArbitraryArgs,
		RunE: func(_ *cobra.Command, args []string) error { return a.features(x, args) },
	}
	cli.AddSection(cmd, "Features", func(f *pflag.FlagSet) {
		f.StringVar(&x.letor, "letor", "", "write the rows to this `FILE`; \"-\" is standard output")
		f.Var(cli.NewEnum(&x.format, learn.Formats...), "letor-format", "the rows' `FORMAT`: letor, also for SVM-rank; or lightgbm, with FILE.query and FILE.names")
		x.addSampling(f, "the default set", "1000")
	})
	x.rankingFlags.add(cmd, "First pass", func(*pflag.FlagSet) {})
	x.topics.add(cmd)
	cli.AddSection(cmd, "Labels", func(f *pflag.FlagSet) {
		x.judgments.declareAssessors(f)
		f.BoolVar(&x.labels.OnlyJudged, "only-judged", false, "exclude the rows of unjudged documents, which otherwise have the label 0")
	})
	x.judgments.add(cmd, "summary", "features", "queries")
	a.addShowInput(cmd, &x.judgments.out, inputReader{readSet: x.judgments.readQrels})
	return cmd
}

func (x *featureFlags) checkFlags() error {
	switch {
	case x.topics.file == "":
		return cli.UsageErrorf("name the topics with --topics FILE")
	case x.format == learn.LightGBM && (x.letor == "" || x.letor == input.Stdin):
		return cli.UsageErrorf("--letor-format lightgbm writes three files, so it needs --letor FILE")
	}
	return cmp.Or(x.source.needsEmbedded("xrel features"), x.checkRanking())
}

func (a *app) features(x *featureFlags, judgments []string) error {
	if err := x.checkFlags(); err != nil {
		return err
	}
	x.Encoding, x.topics.Encoding = x.judgments.Read.Encoding, x.judgments.Read.Encoding
	collection, err := x.source.open(a)
	if err != nil {
		return err
	}
	batch, err := x.topics.read(a, collection.ListFields()...)
	if err != nil {
		return err
	}
	x.QueryKind = batch.GetQueryKind()
	extractor, err := pipeline.NewFeatureExtractor(a.ctx, collection, x.getOptions(a))
	if err != nil {
		return err
	}
	if err := x.checkOutputs(judgments, extractor.ListInputs()); err != nil {
		return err
	}
	if len(judgments) > 0 {
		x.judgments.Read.Documents = collection
		set, err := x.judgments.readQrels(a, judgments)
		if err != nil {
			return err
		}
		if x.labels.Qrels, err = experiment.NewQrels(a.ctx, set, x.judgments.getScoringOptions(a, false)); err != nil {
			return err
		}
	}
	var result *training.Result
	err = x.writeRows(a, extractor.Schema(), func(out *learn.Writer) (err error) {
		result, err = training.WriteRows(a.ctx, extractor, batch, out, x.labels)
		return err
	})
	if err != nil {
		return err
	}
	return a.emit(&x.judgments.out, tables.Features(result))
}

// checkOutputs refuses an output that is also an input.
func (x *featureFlags) checkOutputs(judgments, featureInputs []string) error {
	inputs, err := x.judgments.inputs(judgments)
	inputs = slices.Concat(inputs, featureInputs, []string{x.source.file(), x.topics.file})
	for _, path := range x.format.Paths(x.letor) {
		err = cmp.Or(err, output.Protect(path, inputs))
	}
	return cmp.Or(err, cli.CheckDistinctPath("--letor", x.letor, x.judgments.out.Paths), x.judgments.out.Check(inputs))
}

// writeRows calls produce with the writer of --letor, or with nil.
func (x *featureFlags) writeRows(a *app, schema learn.Schema, produce func(*learn.Writer) error) error {
	switch x.letor {
	case "":
		return produce(nil)
	case input.Stdin:
		x.judgments.out.IsSilent = true
		out := learn.NewWriter(a.stdout, schema)
		if err := produce(out); err != nil {
			return err
		}
		return out.Close()
	}
	err := learn.StageFile(a.stageFile, x.letor, x.format, schema, produce)
	if err == nil {
		a.announceOutputs(x.format.Paths(x.letor)...)
	}
	return err
}
