package main

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/assess/campaign"
	"github.com/xrel/xrel/assess/campaign/record"
	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/internal/output"
	"github.com/xrel/xrel/reports/tables"
)

type importFlags struct {
	analysis
	study      studyFlags
	guidelines guidelinesFlags
	dryRun     bool
}

func (a *app) importCommand() *cobra.Command {
	var im importFlags
	cmd := &cobra.Command{
		Use:   "import --db FILE JUDGMENTS...",
		Short: "Add judgments to a study",
		Long: `Add judgments to a study, which is created if it does not exist. The import is atomic,
and repeating it changes nothing. The server may be running.

` + judgmentsHelp,
		Example: `  xrel import --db study.db returned/ann.xlsx --dry-run
  xrel import --db study.db nist.qrels --scale 0-3
  xrel import --db study.db corrections.csv --on-conflict overwrite
  xrel import --db study.db --topics topics.xml --scale five`,
		Args: cobra.ArbitraryArgs,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 && im.study.topicPath == "" && im.guidelines == (guidelinesFlags{}) {
				return cli.UsageErrorf("give the judgments to import, or --topics, --guidelines or --grade-descriptions")
			}
			return a.importJudgments(&im, args)
		},
	}
	cli.AddSection(cmd, "Study", func(f *pflag.FlagSet) {
		im.study.add(f, " (required)")
		im.study.addTopics(f)
		im.guidelines.add(f)
		im.study.addOnConflict(f, "a stored grade, comment or judged topic's text")
		f.BoolVar(&im.dryRun, "dry-run", false, "report the changes, but store nothing")
	})
	im.addDocuments(cmd)
	im.add(cmd, "summary", "conflicts")
	a.addShowInput(cmd, &im.out, inputReader{readSet: im.readInput})
	return cmd
}

func (a *app) importJudgments(im *importFlags, args []string) error {
	inputs, err := im.inputs(args)
	if err := cmp.Or(im.study.require(), err, output.CheckNotInput(im.study.path, inputs), im.out.Check(slices.Concat(inputs, im.guidelines.listPaths(), []string{im.study.path}))); err != nil {
		return err
	}
	opts := campaign.ImportOptions{OnConflict: im.study.onConflict, DryRun: im.dryRun}
	if opts.Topics, err = im.study.readTopics(a, im.Read.Encoding); err != nil {
		return err
	}
	if opts.Guidelines, err = im.guidelines.readUpdate(a, im.Read.Encoding); err != nil {
		return err
	}
	if im.Read.Documents, err = im.documents.open(a, im.Read.Encoding, nil); err != nil {
		return err
	}
	im.Stdin = a.stdin
	result, err := withCampaign(a, &im.study, campaign.Options{Create: true}, func(c *campaign.Campaign) (*record.ImportResult, error) {
		return c.ImportFiles(a.ctx, args, im.Options, opts)
	})
	if result == nil {
		return err
	}
	return cmp.Or(a.emit(&im.out, tables.Import(result)), err) // a refused import lists its conflicts
}
