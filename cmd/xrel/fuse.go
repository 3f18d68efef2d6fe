package main

import (
	"cmp"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/reports/tables"
)

func (a *app) fuseCommand() *cobra.Command {
	var opts runs.FuseOptions
	var read runs.Options
	var weights string
	var run runOutput
	var out cli.OutputFlags
	cmd := &cobra.Command{
		Use:   "fuse RUN... --run FILE",
		Short: "Merge runs into one",
		Long: `Merge runs by reciprocal rank fusion, CombSUM or CombMNZ. The last two first normalise each
ranking's scores to the range 0 to 1. The runs must all be of documents, of elements
or of passages. With --order rank, the negated ranks replace the scores.`,
		Example: `  xrel fuse bm25.run dense.run --run hybrid.run
  xrel fuse bm25.run dense.run --method combsum --weights 0.3,0.7 --run hybrid.run
  xrel fuse runs/ --method combmnz --depth 100 --run - | xrel eval nist.qrels -`,
		Args: cli.RequireArgs(1, "the runs to merge"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if run.path == "" {
				return cli.UsageErrorf("name the fused run's file with --run FILE, or use --run - for standard output")
			}
			if opts.Depth < 0 || !(*opts.K >= 0) {
				return cli.UsageErrorf("--depth and --k take a number from 0")
			}
			a.reportSkipped(args...)
			files, err := runs.ListSources(a.ctx, args)
			if err != nil {
				return err
			}
			if err := cmp.Or(run.check(runs.ListPaths(files)), out.Check(runs.ListPaths(files))); err != nil {
				return err
			}
			if cmd.Flags().Changed("weights") {
				if opts.Weights, err = runs.ParseWeights(weights, files); err != nil {
					return err
				}
			}
			read.Stdin, read.Ties, out.IsSilent = a.stdin, opts.Ties, run.path == input.Stdin
			all, err := runs.ReadSources(a.ctx, files, read)
			if err != nil {
				return err
			}
			fused, err := runs.Fuse(all, opts)
			if err != nil {
				return err
			}
			fused.Name = cmp.Or(run.name, fused.Name)
			if err := run.write(a, fused.Kind, fused.Name, "", fused.WriteTopics); err != nil {
				return err
			}
			return a.emit(&out, tables.Fused(all, opts.Weights, fused))
		},
	}
	cli.AddSection(cmd, "Fusion", func(f *pflag.FlagSet) {
		f.Var(cli.NewEnum(&opts.Method, runs.RRF, runs.CombSUM, runs.CombMNZ), "method", "the `METHOD`: rrf (default), combsum or combmnz")
		f.StringVar(&weights, "weights", "", "a `LIST` with a weight for each run, in their order (0.3,0.7) or by name (bm25=0.3,dense=0.7)")
		opts.K = f.Float64("k", runs.DefaultK, "the constant `K` that rrf adds to each rank")
		f.BoolVar(&opts.RawScores, "raw-scores", false, "sum the scores without normalising them")
		f.IntVar(&opts.Depth, "depth", 0, "keep `N` results per topic (default: all)")
		addOrderFlag(f, &read.Order)
		addRunColumnsFlags(f, &read.Columns)
		addTies(f, &opts.Ties)
		addEncoding(f, &read.Encoding)
	})
	run.add(cmd)
	out.AddFlags(cmd, "summary")
	return cmd
}
