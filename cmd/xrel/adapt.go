package main

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/assess/adapt"
	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/elements/clicks"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/output"
	"github.com/xrel/xrel/reports/tables"
)

func (a *app) adaptCommand() *cobra.Command {
	s := &adaptFlags{}
	cmd := &cobra.Command{
		Use:   "adapt --index DIR [CLICKS...]",
		Short: "Learn term weights from click logs",
		Long: `Learn term weights for xrel lattice from click logs. A clicked result is preferred to
the results that were skipped. CLICKS is a study, or a table with one row per displayed
result and the columns search, query, rank, document, path and clicks.

Each run learns the weights from the start, so give all logs every time. A missing
earlier log is an error. Without a log, adapt shows the stored weights.`,
		Example: `  xrel adapt --index idx study.db
  xrel adapt --index idx clicks.csv --labels judged.csv --dry-run
  xrel adapt --index idx -o weights.xlsx
  xrel adapt --index idx --reset`,
		Args: cobra.ArbitraryArgs,
		RunE: func(_ *cobra.Command, args []string) error { return a.adaptWeights(s, args) },
	}
	cli.AddSection(cmd, "Learning", func(f *pflag.FlagSet) {
		s.source.add(f)
		s.weights.add(f)
		s.study.add(f, " whose click log is read")
		f.Float64Var(&s.Cost, "cost", clicks.DefaultCost, "the SVM's cost: a higher `NUMBER` fits single clicks more closely")
		f.StringVar(&s.LabelsPath, "labels", "", "compare the clicks with the column label of the log in `FILE`")
		f.BoolVar(&s.IsDryRun, "dry-run", false, "show the weights, but store nothing")
		f.BoolVar(&s.Replace, "replace", false, "discard the weights learned from logs that are not given now")
		f.BoolVar(&s.reset, "reset", false, "delete all learned weights")
		f.Func("columns", "map a log's columns, by header or position, with a `LIST` such as query=Terms,clicks=4", func(text string) error {
			columns, err := clicks.ParseColumns(text)
			s.Columns = append(s.Columns, columns...)
			return err
		})
		addEncoding(f, &s.Encoding)
	})
	s.out.AddFlags(cmd, "weights", "summary", "agreement")
	return cmd
}

type adaptFlags struct {
	adapt.Options
	source  collectionFlags
	weights weightsFlag
	study   studyFlags
	reset   bool
	out     cli.OutputFlags
}

func (s *adaptFlags) check(args []string, weightsPath string) error {
	switch {
	case weightsPath == "" && !s.IsDryRun:
		return cli.UsageErrorf("an index on a cluster has no directory for the weights: name their file with --weights FILE")
	case s.reset && (len(args) > 0 || s.IsDryRun), s.LabelsPath != "" && len(args) == 0:
		return cli.UsageErrorf("--reset cannot be used with a log or --dry-run, and --labels needs a log")
	case s.Cost == 0: // the library would take it as the default
		return cli.UsageErrorf("--cost must be above 0")
	}
	logs, err := adapt.ListLogs(args)
	if err := cmp.Or(s.Validate(), err); err != nil {
		return err
	}
	return s.out.Check(append(logs, s.LabelsPath, s.source.file(), weightsPath))
}

func (a *app) adaptWeights(s *adaptFlags, args []string) error {
	if s.study.path != "" {
		args = append(args, s.study.path)
	}
	path := s.weights.path(&s.source)
	if err := s.check(args, path); err != nil {
		return err
	}
	collection, err := s.source.open(a)
	if err != nil {
		return err
	}
	if s.reset {
		return a.resetWeights(s, path)
	}
	// Loading the stored weights first keeps any other file from being replaced.
	s.Previous, err = clicks.Load(a.ctx, path)
	if err != nil {
		return err
	}
	if len(args) == 0 {
		return a.emit(&s.out, tables.Weights(&clicks.Adaptation{Weights: s.Previous}))
	}
	s.Stdin = a.stdin
	result, err := adapt.LearnWeights(a.ctx, collection, args, s.Options)
	if err != nil {
		return err
	}
	if !s.IsDryRun {
		if err := a.getOutputs().Transaction().WriteFileOfKind(path, output.IndexWeights, result.Weights.Write); err != nil {
			return err
		}
		a.announceOutputs(path)
	}
	return a.emit(&s.out, tables.Weights(result))
}

func (a *app) resetWeights(s *adaptFlags, path string) error {
	// An unknown table must fail before the weights are removed.
	if _, err := s.out.SelectTables(tables.Weights(&clicks.Adaptation{Weights: &clicks.Weights{}})); err != nil {
		return err
	}
	result, err := adapt.ResetWeights(a.ctx, path, s.weights.file == "")
	if err != nil {
		return err
	}
	return a.emit(&s.out, tables.Weights(result))
}

// weightsFlag names the file of what was learned from clicks.
type weightsFlag struct{ file string }

func (w *weightsFlag) add(f *pflag.FlagSet) {
	f.StringVar(&w.file, "weights", "", "the `FILE` of the term weights that xrel adapt learns (default: "+clicks.FileName+" in the index's directory)")
}

// path is "" for an index on a cluster, unless the flag is given.
func (w *weightsFlag) path(source *collectionFlags) string {
	if w.file != "" || source.engine != "" {
		return w.file
	}
	return filepath.Join(source.name, clicks.FileName)
}

// load reads the weights. The index's own need not exist, but a file that is named must.
func (w *weightsFlag) load(a *app, source *collectionFlags) (*clicks.Weights, error) {
	if _, err := os.Stat(w.file); w.file != "" && err != nil {
		return nil, input.Wrap(w.file, err)
	}
	return clicks.Load(a.ctx, w.path(source))
}
