package main

import (
	"cmp"
	"errors"
	"fmt"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/elements/engine"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/reports/study"
)

// reportFlags describe one study. A study file has a key for each flag.
type reportFlags struct {
	compareFlags
	agree  agreeFlags
	config study.Config
}

func (a *app) reportCommand() *cobra.Command {
	var flags reportFlags
	cmd := &cobra.Command{
		Use:   "report (STUDY.toml... | JUDGMENTS...)",
		Short: "Write a study's complete report: findings, tables, figures and method",
		Long: `Write the complete report of a study: an HTML page, a workbook, LaTeX, Markdown, CSV tables
and figures. The default directory is STUDY-report, or xrel-report without a study file.
The new report replaces the directory's earlier one. A file that xrel did not write, or
that you edited, is never replaced or deleted.

A study file lists the inputs, and takes the flags below as keys. A flag overrides its
key. Several studies run in parallel, and a failure of one does not stop the others.

  judgments = ["assessments", "users/*.csv"]
  runs = "runs"
  measures = ["AP", "P@10"]
  consensus = "majority"

  [groups]
  Background = ["B1", "B2"]`,
		Example: `  xrel report judgments.csv
  xrel report study.toml
  xrel report studies/*.toml --split topic
  xrel report nist.qrels llm/ --reference nist --runs runs/ -o report.html -o 'figures/{name}.pdf'`,
		Args: cli.RequireArgs(1, "a study file, or files of judgments (xrel demo makes both)"),
		RunE: func(cmd *cobra.Command, args []string) error { return a.writeReports(&flags, cmd.Flags(), args) },
	}
	flags.declare(cmd)
	a.addShowInput(cmd, &flags.out, flags.getInputReader(cmd.Flags()))
	return cmd
}

func (r *reportFlags) declare(cmd *cobra.Command) {
	cli.AddSection(cmd, "Report", func(f *pflag.FlagSet) {
		f.StringVar(&r.config.Title, "title", "", "the report's `TITLE`")
		f.Func("analyses", "run only these `ANALYSES`: profile, agree, eval, compare, check (default: all that the inputs allow)", r.addAnalyses)
		f.Func("group", "define a group of topics to compare with the others, as `NAME=GLOBS`; may be repeated", addSelection(&r.config.Groups))
		f.Var(cli.NewEnum(&r.config.Split, study.ByTopic, study.ByAssessor), "split", "write a report for each `UNIT`, in a directory of its name: topic or assessor")
		f.StringVar(&r.config.DataDirectory, "data", "", "the `DIR` that a study file's inputs are in (default: the file's own)")
	})
	cli.AddSection(cmd, "Agreement", r.agree.declare)
	cli.AddSection(cmd, "Runs", func(f *pflag.FlagSet) {
		f.StringArrayVar(&r.config.Runs, "runs", nil, "the `PATH` of a run or a directory of them; may be repeated")
		f.Func("set", "a set of judgments to score the runs with, as `NAME=PEOPLE` (names, roles or globs); may be repeated", addSelection(&r.config.Sets))
		r.scoringFlags.declare(f)
		r.declareTests(f)
		r.declareAssessors(f)
	})
	r.addDocuments(cmd)
	r.add(cmd)
}

func (r *reportFlags) addAnalyses(text string) error {
	var names []string
	err := cli.NewList(&names).Set(strings.ToLower(text))
	for _, name := range names {
		r.config.Analyses = append(r.config.Analyses, study.Analysis(name))
	}
	return err
}

func addSelection(selections *[]study.Selection) func(string) error {
	return func(text string) error {
		name, patterns, _ := strings.Cut(text, "=")
		selection := study.Selection{Name: strings.TrimSpace(name)}
		if (cli.NewList(&selection.Patterns)).Set(patterns) != nil || selection.Name == "" || selection.Patterns == nil {
			return errors.New("write NAME=GLOB, or several globs with commas")
		}
		*selections = append(*selections, selection)
		return nil
	}
}

// getConfig adds the flags that report shares with other commands to r.config.
func (r *reportFlags) getConfig(a *app) study.Config {
	config := r.config
	config.Load, config.Output = r.Options, r.out.GetOptions()
	config.Agreement, config.Versus, config.Verdict = r.agree.opts, r.agree.versus, r.agree.verdict
	config.Scoring, config.Assessor, config.Load.Stdin = r.scoring, r.assessor, a.stdin
	config.Documents = engine.DocumentSource{Collection: r.documents.Collection, ClusterURLs: r.documents.cluster.engine}
	return config
}

func (a *app) writeReports(r *reportFlags, flags *pflag.FlagSet, args []string) error {
	if err := cmp.Or(r.agree.validate(), r.checkTests()); err != nil {
		return err
	}
	config, hasFile := r.getConfig(a), slices.ContainsFunc(args, study.IsFile)
	switch {
	case !hasFile && config.DataDirectory != "":
		return cli.UsageErrorf("--data requires a study file")
	case !hasFile:
		config.Judgments = args
		result, err := study.WriteReport(a.ctx, config)
		return a.printOutcome(study.Outcome{Result: result, Err: err})
	case slices.ContainsFunc(args, func(arg string) bool { return !study.IsFile(arg) }):
		return cli.UsageErrorf("give either study files or judgments")
	case len(args) > 1 && r.out.Format != "":
		return cli.UsageErrorf("--format prints one report: give one study, or use -o")
	}
	opts := study.FileOptions{Base: config}
	flags.Visit(func(flag *pflag.Flag) { opts.Overridden = append(opts.Overridden, flag.Name) })
	if len(args) > 1 {
		signal.Ignore(syscall.SIGPIPE) // a closed pipe must not stop the studies that are being written
	}
	return study.WriteReports(a.ctx, args, opts, func(outcome study.Outcome) error {
		err := a.console.Hints.WrapStudyFileError(a.printOutcome(outcome))
		if err != nil && len(args) > 1 {
			a.console.PrintError(err)
		}
		return err
	})
}

// printOutcome prints what was written for a study, or returns its error.
func (a *app) printOutcome(outcome study.Outcome) error {
	if splitErr, ok := errors.AsType[*study.SplitError](outcome.Err); ok {
		for _, err := range splitErr.Errors {
			a.console.PrintError(err)
		}
	}
	if outcome.Err != nil {
		return outcome.Err
	}
	result := outcome.Result
	if result.Report == nil {
		a.console.PrintWarnings(result.Warnings, result.Output.Paths)
		return nil
	}
	if outcome.File != "" && result.Output.Format == "" && result.Output.Tables == nil {
		fmt.Fprintln(a.stdout, reports.Wrap(result.Title, "", ""))
		defer fmt.Fprintln(a.stdout)
	}
	a.console.PrintWarnings(result.Warnings, nil)
	return a.printReport(result.Output, result.Report, false)
}
