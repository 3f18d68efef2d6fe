package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/elements/lattice"
	"github.com/xrel/xrel/elements/lattice/contexts"
	"github.com/xrel/xrel/elements/pipeline"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/reports/hasse"
	"github.com/xrel/xrel/reports/tables"
)

type latticeFlags struct {
	lattice.LoadOptions
	source                      collectionFlags
	weights                     weightsFlag
	request                     search.Request
	query                       contexts.Options
	noEdges, noWeights, literal bool
	out                         cli.OutputFlags
}

func (a *app) latticeCommand() *cobra.Command {
	l := &latticeFlags{}
	cmd := &cobra.Command{
		Use:   "lattice (FILE | --index DIR QUERY)",
		Short: "Show the contexts of a query's results, or a table's concepts, as a lattice",
		Long: `Build a concept lattice. With --index, it groups a query's top results by the nouns and
collocations near the query's words, as adapted to clicks by xrel adapt. Otherwise
FILE is a formal context: a .cxt file, or a table with a row for each object, a column
for each attribute, and an X where the object has the attribute.`,
		Example: `  xrel lattice --index idx parking
  xrel lattice --index idx parking -o parking.svg -o parking.dot
  xrel lattice horses.csv -o horses.svg
  xrel lattice mushroom.cxt --min-support 20% --table concepts -o concepts.csv`,
		Args: cli.RequireArgs(1, "a file with a context, or --index DIR and a query"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if l.MaxConcepts < 0 || l.noEdges && (slices.ContainsFunc(l.out.Paths, isDiagramPath) || l.source.name != "") {
				return cli.UsageErrorf("--max-concepts takes a number from 1, and --no-edges cannot be used with a figure or --index")
			}
			if l.source.name != "" || l.source.engine != "" {
				return a.showQueryLattice(l, strings.Join(args, " "))
			}
			return a.showFileLattice(l, cmd.Flags(), args)
		},
	}
	cli.AddSection(cmd, "Lattice", func(f *pflag.FlagSet) {
		f.Func("min-support", "keep the concepts with at least this `NUMBER` of objects, or share such as 10% (default: all; 4% for a query)", l.SetSupport)
		f.IntVar(&l.MaxConcepts, "max-concepts", 0, fmt.Sprintf("refuse a file with more than `N` concepts (default %s); cut a query's lattice to N (default %d)", words.Thousands(lattice.DefaultMaxConcepts), contexts.DefaultConcepts))
		f.BoolVar(&l.noEdges, "no-edges", false, "compute a file's concepts without their order, which is faster")
		addEncoding(f, &l.Encoding)
	})
	cli.AddSection(cmd, "Query", func(f *pflag.FlagSet) {
		l.source.add(f)
		f.Lookup("index").Usage = "the `DIR` of the index to search"
		f.IntVarP(&l.request.K, "results", "k", contexts.DefaultResults, "the `NUMBER` of results")
		f.IntVar(&l.query.Terms, "terms", contexts.DefaultTerms, "the maximum `NUMBER` of terms, up to 100")
		f.Float64Var(&l.query.Threshold, "threshold", contexts.DefaultThreshold, "drop a result's terms below this `WEIGHT`")
		addSearchOptions(f, &l.request.Options, func(*pflag.FlagSet) {})
		addLiteralFlag(f, &l.literal)
		l.weights.add(f)
		f.BoolVar(&l.noWeights, "no-weights", false, "ignore the term weights learned from clicks")
	})
	l.out.AddFlags(cmd, "summary", "concepts", "edges", "tree", "results", "terms")
	l.out.ExportFormats = hasse.DOTFormats
	files := cmd.Flags().Lookup("output")
	files.Usage = strings.Replace(files.Usage, ".png", ".png .dot", 1)
	return cmd
}

func isDiagramPath(path string) bool {
	return slices.Contains([]string{".svg", ".pdf", ".png", ".dot", ".gv"}, extension(path))
}

func (a *app) showFileLattice(l *latticeFlags, flags *pflag.FlagSet, args []string) error {
	for name := range strings.FieldsSeq("results terms threshold model task units weights no-weights literal") {
		if flags.Changed(name) {
			return cli.UsageErrorf("--%s is for the lattice of a query: give --index DIR", name)
		}
	}
	if _, err := os.Stat(args[0]); len(args) > 1 || err != nil && args[0] != input.Stdin && input.Ext(args[0]) == "" {
		return cli.UsageErrorf("give one file with a context, or --index DIR to search for %s", words.Quote(strings.Join(args, " ")))
	}
	if err := l.out.Check(args); err != nil {
		return err
	}
	l.Stdin = a.stdin
	result, err := lattice.Load(a.ctx, args[0], l.LoadOptions)
	if err != nil {
		return err
	}
	return a.emit(&l.out, tables.Lattice(result, !l.noEdges))
}

func (a *app) showQueryLattice(l *latticeFlags, query string) error {
	// The library would take 0 as the default.
	if l.request.K == 0 || l.query.Terms == 0 || l.query.Threshold == 0 {
		return cli.UsageErrorf("-k, --terms and --threshold must be above 0")
	}
	if strings.TrimSpace(query) == "" {
		return cli.UsageErrorf("give a query")
	}
	if err := l.out.Check([]string{l.source.file(), l.weights.path(&l.source)}); err != nil {
		return err
	}
	typed := pipeline.Query{Text: query, Literal: l.literal}
	query = typed.GetSearchText()
	warnings, err := typed.CheckSyntax()
	if err != nil {
		return err
	}
	collection, err := l.source.open(a)
	if err != nil {
		return err
	}
	if !l.noWeights {
		weights, err := l.weights.load(a, &l.source)
		if err != nil {
			return err
		}
		l.query.Learned = weights.Model(collection.Analyzer())
	}
	l.request.Query, l.query.Concepts, l.query.MinSupport, l.query.MinShare = query, l.MaxConcepts, l.MinSupport, l.MinShare
	result, err := contexts.Build(a.ctx, collection, l.request, l.query)
	if err != nil {
		return err
	}
	report := tables.QueryLattice(result)
	report.Warnings = append(report.Warnings, warnings...)
	return a.emit(&l.out, report)
}
