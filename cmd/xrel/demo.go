package main

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/cmd/xrel/internal/sample"
)

func (a *app) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo [DIR]",
		Short: "Write a made-up sample study and its reports",
		Long: `Write a small study to DIR (default: xrel-demo) with its report, an index, runs and a
campaign to judge. DIR/model-judge validates a model's labels, and estimates scores
from a judged sample. All articles, topics and grades are generated. A second run does
not change the campaign, index, runs or agreement.xlsx.`,
		Example: "  xrel demo",
		Args:    cobra.MaximumNArgs(1),
		RunE:    func(_ *cobra.Command, args []string) error { return a.demo(append(args, "xrel-demo")[0]) },
	}
}

func (a *app) demo(dir string) (err error) {
	in := func(name string) string { return filepath.Join(dir, filepath.FromSlash(name)) }
	if err := sample.Write(dir); err != nil {
		return err
	}
	var findings string
	for _, args := range sample.ListCommandLines(dir) {
		if findings, err = a.runDemoCommand(args); err != nil {
			return err
		}
	}
	modelFindings, err := sample.RunModelJudge(a.ctx, dir, a.runDemoCommand)
	if err != nil {
		return err
	}
	const titleAndFindingCount = 4
	_, err = fmt.Fprintf(a.stdout, `%s

%sOpen %s, or the workbook beside it.

A made-up model labelled the runs' pool, and made-up assessors graded a random sample of it:
%s
To judge in the browser, run this and open its link:
  xrel serve --db %s --index %s
Or go on in %s:
%s`, sample.Disclaimer, sample.TruncateFindings(findings, titleAndFindingCount), in("study-report/report.html"), modelFindings, in("study.db"), in("idx"), dir, sample.NextSteps)
	return err
}

// runDemoCommand runs a command line, and returns its standard output.
func (a *app) runDemoCommand(args []string) (string, error) {
	var stdout strings.Builder
	step := &app{ctx: a.ctx, stdout: &stdout, stderr: io.Discard, console: cli.Console{Stderr: io.Discard}}
	defer step.close()
	err := step.buildRootCommand(args).ExecuteContext(a.ctx)
	return stdout.String(), err
}
