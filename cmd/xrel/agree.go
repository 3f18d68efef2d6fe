package main

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/agree"
	"github.com/xrel/xrel/assess/plan"
	"github.com/xrel/xrel/assess/verdict"
	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/reports/tables"
)

// agreeFlags are the options of an agreement study.
type agreeFlags struct {
	opts    agree.Options
	versus  []string
	verdict verdict.Options
}

// modelTables are the tables that need both models and people.
var modelTables = []string{"replacement", "replacement_by_person", "model_agreement", "model_vs_people", "model_tests",
	"model_bias", "model_confusion", "model_length_bias", "model_length_slope"}

func (a *app) agreeCommand() *cobra.Command {
	var n analysis
	var flags agreeFlags
	var halfWidth *float64
	cmd := &cobra.Command{
		Use:   "agree JUDGMENTS...",
		Short: "Measure how far assessors agree",
		Long: `Measure agreement between assessors: kappas, alphas and Gwet's coefficients with their
intervals, and tables by grade, pair, assessor and disputed item. Highlights are compared
character by character; with --docs, so are elements. Items with one judgment are
excluded, as are inferred, adjudicated and consensus grades.

Assessors with the role model are compared with the people. The alt-test decides whether
a model can replace a person. Other tables have its agreement with people, paired tests
between models, and its bias by grade. --docs adds the bias by text length, and
xrel report --runs the bias by run.

` + judgmentsHelp,
		Example: `  xrel agree judgments.csv -o agreement.xlsx
  xrel agree human.txt llm/ --reference human --table pairs
  xrel agree people/ llm.qrels --role model=llm --epsilon 0.15
  xrel agree assessments/ users.csv --to-scale five --bootstrap 1000
  xrel agree ratings.xlsx --scale none,partial,high --format json`,
		Args: needsJudgments,
		RunE: func(_ *cobra.Command, args []string) error {
			if err := flags.validate(); err != nil {
				return err
			}
			n.versus = flags.versus
			return n.run(a, args, func(set *assess.Set) (_ *reports.Report, err error) {
				if err := flags.checkRoles(set, n.out.GetOptions().Tables); err != nil {
					return nil, err
				}
				flags.opts.Documents = n.Read.Documents
				if flags.opts.Versus, err = n.ResolveMappings(set.Scale(), flags.versus); err != nil {
					return nil, err
				}
				study, err := agree.New(set, flags.opts)
				if err != nil {
					return nil, err
				}
				report, err := tables.Agreement(a.ctx, study)
				if err != nil {
					return nil, err
				}
				models, err := verdict.New(a.ctx, set, study, flags.verdict)
				if models != nil {
					tables.AddVerdict(report, models)
				}
				if err != nil || halfWidth == nil {
					return report, err
				}
				itemPlan, err := plan.PlanItems(study, *halfWidth)
				if err == nil {
					tables.AddItemPlan(report, itemPlan)
				}
				return report, err
			})
		},
	}
	cli.AddSection(cmd, "Study", func(f *pflag.FlagSet) {
		flags.declare(f)
		f.Var(cli.NewOptionalNumber(&halfWidth), "plan-half-width", "use the judgments as a pilot, and estimate the number of items for a 95% interval of plus or minus `WIDTH`")
	})
	n.addDocuments(cmd)
	n.add(cmd, append([]string{"coefficients", "reference", "scales", "differences", "levels", "levels_by_point", "distribution",
		"pairs", "cuts", "pair_matrix", "confusion", "confusion_matrix", "assessors", "disputes", "spans", "plan"}, modelTables...)...)
	a.addShowInput(cmd, &n.out, inputReader{readSet: n.read})
	return cmd
}

func (g *agreeFlags) declare(f *pflag.FlagSet) {
	opts := &g.opts
	f.StringVar(&opts.Reference, "reference", "", "compare the others with this assessor `NAME` or role (default: the role assessor, if there are users)")
	f.Var(cli.NewChoice(&opts.UnlistedZero, "zero", true), "unlisted", "with `zero`, treat an item that the reference did not list as not relevant")
	f.Func("include", "also count grades of these `ORIGINS`: inferred, adjudicated, consensus, models", opts.IncludeOrigins)
	f.BoolFunc("shared-only", "use only items with two or more judgments (default); --shared-only=false counts the others in the chance terms, as Gwet does", func(text string) error {
		isSharedOnly, err := strconv.ParseBool(text)
		opts.IncludeUnpaired = !isSharedOnly
		return err
	})
	f.IntVar(&opts.Bootstrap, "bootstrap", 0, "compute standard errors and intervals from `N` resamples")
	f.Var(cli.NewChoice(&opts.By, "item|topic", agree.ByItem, agree.ByTopic), "by", "the independent `UNIT` for standard errors: item or topic (default: topic if there are at least ten)")
	opts.Seed = f.Uint64("seed", agree.DefaultSeed, "the random `SEED`")
	f.StringArrayVar(&g.versus, "versus", nil, "add a `MAPPING`, written as for --to-scale or --map, to the table scales; may be repeated")
	f.IntVar(&opts.DisputeCount, "disputes", agree.DefaultDisputeCount, "list the `N` most disputed items")
	f.Func("epsilon", "the alt-test's allowance `E` for a model's lower cost: 0.2 against experts, 0.15 against trained people, 0.1 against crowd workers (default 0.1)", func(text string) (err error) {
		g.verdict.Epsilon, err = verdict.ParseEpsilon(text)
		return err
	})
}

// checkRoles returns an error if the flags or tableNames ask for a verdict that set cannot give.
func (g *agreeFlags) checkRoles(set *assess.Set, tableNames []string) error {
	if slices.ContainsFunc(tableNames, func(name string) bool { return slices.Contains(modelTables, name) }) {
		return verdict.RequireRoles(set)
	}
	return g.verdict.CheckRoles(set)
}

func (g *agreeFlags) validate() error {
	if g.opts.DisputeCount < 1 {
		return cli.UsageErrorf("--disputes takes a number from 1")
	}
	return cmp.Or(g.opts.Validate(), g.verdict.Validate())
}
