package main

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/campaign"
	"github.com/xrel/xrel/assess/formats"
	"github.com/xrel/xrel/assess/load"
	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/cmd/xrel/internal/hints"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/internal/output"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/reports/tables"
	"github.com/xrel/xrel/reports/xlsx"
	"github.com/xrel/xrel/scales"
)

type poolFlags struct {
	campaign.PoolOptions
	study                       studyFlags
	guidelines                  guidelinesFlags
	predictionPaths             []string
	previousPath                string
	judgedPaths                 []string
	order                       runs.Order
	runColumns                  []runs.Column
	source                      collectionFlags
	workbookDirectory, encoding string
	out                         cli.OutputFlags
}

func (a *app) poolCommand() *cobra.Command {
	var p poolFlags
	cmd := &cobra.Command{
		Use:   "pool RUN... (--depth N | --budget N | --total-budget N)",
		Short: "Pool the results of runs, and assign them to assessors",
		Long: `Pool the top results of runs, and assign them to assessors in an order that hides their
ranks. --db stores the pool in a study, for xrel serve. Without --assessors the pool is
stored unassigned.

Pooling again adds to the study, and excludes the items that it has judged. A higher
--assessors-per-document or --twice then adds assessors. Without runs, the study's
stored pool is used.

With --sample, people get only a random sample of the pool, for xrel estimate. -o FILE
or --db keeps its design. Sampling a study again adds a batch.`,
		Example: `  xrel pool runs/ --depth 10 --format csv
  xrel pool runs/ --depth 20 --db study.db --topics topics.xml --scale five --assessors ann,ben --twice 0.2
  xrel pool runs/ --budget 50 --db study.db --assessors cy --index idx --workbooks forms/
  xrel pool runs/ --depth 10 --sample 500 --predictions llm.qrels -o sample.csv
  xrel pool --db study.db --assessors u1,u2,u3 --role user --assessors-per-document 3
  xrel pool --db study.db --gold known.qrels --guidelines guidelines.txt`,
		Args: func(cmd *cobra.Command, args []string) error {
			if p.UseStoredPool = len(args) == 0 && p.study.path != ""; p.UseStoredPool {
				return nil
			}
			return cli.RequireArgs(1, "the runs to pool")(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			for _, name := range []string{"assessors-per-document", "gold-share", "gold-count", "sample"} {
				if flag := cmd.Flag(name); flag.Changed && flag.Value.String() == "0" {
					return cli.UsageErrorf("--%s must be positive", name)
				}
			}
			return a.runPool(&p, args)
		},
	}
	cli.AddSection(cmd, "Pool", func(f *pflag.FlagSet) {
		f.IntVar(&p.Depth, "depth", 0, "pool the top `N` results of each run per topic")
		f.IntVar(&p.Budget, "budget", 0, "pool the `N` best-ranked items per topic")
		f.IntVar(&p.TotalBudget, "total-budget", 0, "pool the `N` best-ranked items over all topics")
		f.BoolVar(&p.WholeDocuments, "documents", false, "pool whole documents, also from runs of elements")
		f.StringArrayVar(&p.judgedPaths, "judged", nil, "exclude the items that these `JUDGMENTS` grade; may be repeated")
		f.Var(cli.NewList(&p.Assessors), "assessors", "assign the pool to the assessors with these `NAMES`")
		f.IntVar(&p.AssessorsPerDocument, "assessors-per-document", 1, "assign each document to `N` people of the role")
		f.StringVar(&p.Role, "role", "", "the `ROLE` of --assessors, such as user or expert (default: their own, or assessor)")
		f.Float64Var(&p.SecondAssessorShare, "twice", 0, "the `SHARE` of documents, from 0 to 1, that get one additional assessor")
		p.Seed = f.Uint64("seed", campaign.DefaultSeed, "the random `SEED` for the order and the sample")
		addOrderFlag(f, &p.order)
		addRunColumnsFlags(f, &p.runColumns)
		addTies(f, &p.Ties)
		addEncoding(f, &p.encoding)
	})
	cli.AddSection(cmd, "Sample", func(f *pflag.FlagSet) {
		f.IntVar(&p.Sample.Size, "sample", 0, "sample `N` items for people to judge, weighted by their influence on the scores")
		addEstimationFlags(f, &p.Sample.Measures, &p.predictionPaths, "nDCG at the depth")
		f.StringVar(&p.previousPath, "previous", "", "add a batch to the sample in this `FILE`")
	})
	cli.AddSection(cmd, "Judging", func(f *pflag.FlagSet) {
		p.study.add(f, " to add the pool to; it is created if it does not exist")
		p.study.addTopics(f)
		p.study.addOnConflict(f, "a judged topic's text")
		f.Func("scale", "the `SCALE` to judge on: es, five, binary, 0-3, or a list such as low,mid,high (default: the study's, or five for elements and 0-3 for documents)", func(spec string) (err error) {
			p.Scale, err = scales.Parse(spec)
			return err
		})
		f.BoolVar(&p.Highlights, "highlights", false, "judge by highlighting passages and setting a best entry point")
		f.StringVar(&p.source.name, "index", "", "the index directory `DIR`; pool checks that it has every item")
		p.source.addEngine(f, "--index")
		f.StringVar(&p.workbookDirectory, "workbooks", "", "write a workbook for each assessor into the new directory `DIR`; requires --index")
	})
	cli.AddSection(cmd, "Quality control", func(f *pflag.FlagSet) {
		p.guidelines.add(f)
		f.StringArrayVar(&p.Gold.Paths, "gold", nil, "`JUDGMENTS` with known grades, whose items are mixed into every queue; may be repeated")
		f.Float64Var(&p.Gold.Share, "gold-share", 0, "the gold documents in a queue, as a `SHARE` of its other documents (default: the study's, or 0.1)")
		f.IntVar(&p.Gold.Count, "gold-count", 0, "put `N` gold documents in each queue, instead of a share")
	})
	p.out.AddFlags(cmd, "pool", "assessors")
	listJudged := func([]string) []load.PathGroup { return load.GroupByName(p.judgedPaths) }
	a.addShowInput(cmd, &p.out, inputReader{listJudged, p.readJudged})
	return cmd
}

func (a *app) runPool(p *poolFlags, args []string) error {
	p.Forms, p.OnConflict = p.workbookDirectory != "", p.study.onConflict
	if p.Sample.Size > 0 && p.study.path == "" && p.out.IsOverview() {
		p.out.Format = cli.ChooseDataFormat(a.stdout, p.out.Format) // Redirected output must hold the whole design.
	}
	allRuns, err := a.readPoolInputs(p, args)
	if err != nil {
		return err
	}
	var collection search.Collection
	if p.source != (collectionFlags{}) {
		if collection, err = p.source.open(a); err != nil {
			return err
		}
	}
	var report *reports.Report
	// The outputs are staged inside the study's transaction, so that a failure changes neither.
	p.BeforeCommit = func(result *campaign.PoolResult) error {
		warnings := append(result.Warnings, hints.DescribePoolNextStep(result, p.study.path, p.source.String())...)
		if report = tables.Pool(result.Tasks, warnings); result.Sample != nil {
			report = tables.Sample(result.Sample, result.Tasks, append(warnings, hints.DescribeSampleNextStep(p.study.path, !p.out.IsOverview())))
		}
		return cmp.Or(a.stageTables(&p.out, report), xlsx.WriteForms(p.workbookDirectory, result.Forms, a.stageFile))
	}
	var result *campaign.PoolResult
	if p.study.path == "" {
		result, err = campaign.BuildPool(a.ctx, collection, allRuns, p.PoolOptions)
	} else {
		result, err = withCampaign(a, &p.study, campaign.Options{Collection: collection, Create: true}, func(c *campaign.Campaign) (*campaign.PoolResult, error) {
			return c.AddPool(a.ctx, allRuns, p.PoolOptions)
		})
	}
	if err != nil {
		return err
	}
	if err := a.commitOutputs(); err != nil {
		return err
	}
	if len(result.Forms) > 0 {
		a.console.PrintWarnings(nil, []string{words.Count(len(result.Forms), "workbook") + " in " + p.workbookDirectory})
	}
	return a.emit(&p.out, report)
}

func (p *poolFlags) readJudged(a *app, paths []string) (*assess.Set, error) {
	return load.JudgmentsContext(a.ctx, paths, p.getLoadOptions(a))
}

func (p *poolFlags) getLoadOptions(a *app) load.Options {
	return load.Options{Read: formats.Options{Encoding: p.encoding}, Stdin: a.stdin}
}

// readPoolInputs checks the flags, reads the topics and judgments into p, and returns the runs.
func (a *app) readPoolInputs(p *poolFlags, args []string) ([]*runs.Run, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	a.reportSkipped(args...)
	var sources []runs.Source
	var err error
	if !p.UseStoredPool {
		sources, err = runs.ListSources(a.ctx, args)
	}
	predictionFiles, listErr := load.ListInputs(p.predictionPaths, p.getLoadOptions(a))
	if err := cmp.Or(err, listErr, p.out.Check(slices.Concat(runs.ListPaths(sources), predictionFiles, p.judgedPaths, p.Gold.Paths, p.guidelines.listPaths(), []string{p.study.path, p.study.topicPath, p.previousPath})), output.CheckNewDirectory(p.workbookDirectory)); err != nil {
		return nil, err
	}
	if p.Topics, err = p.study.readTopics(a, p.encoding); err != nil {
		return nil, err
	}
	if p.Guidelines, err = p.guidelines.readUpdate(a, p.encoding); err != nil {
		return nil, err
	}
	p.Gold.Load = p.getLoadOptions(a)
	if p.Sample.Predictions, err = load.ReadPredictions(a.ctx, p.predictionPaths, p.getLoadOptions(a)); err != nil {
		return nil, err
	}
	if p.previousPath != "" {
		if p.Sample.Previous, err = load.ReadSample(a.ctx, p.previousPath, p.getLoadOptions(a)); err != nil {
			return nil, err
		}
	}
	for _, path := range p.judgedPaths {
		set, err := p.readJudged(a, []string{path})
		if err != nil {
			return nil, err
		}
		p.Judged = append(p.Judged, set)
	}
	if p.UseStoredPool {
		return nil, nil
	}
	return runs.ReadSources(a.ctx, sources, runs.Options{Encoding: p.encoding, Stdin: a.stdin, Columns: p.runColumns, Order: p.order, Ties: p.Ties, Trim: p.TrimTopic})
}
