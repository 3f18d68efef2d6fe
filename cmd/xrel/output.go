package main

import (
	"io"
	"path/filepath"
	"strings"

	"github.com/xrel/xrel/cmd/xrel/internal/cli"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/reports/publish"
)

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// getOutputs returns the command's staged files, which are discarded unless they are committed.
func (a *app) getOutputs() *publish.Batch {
	if a.outputs == nil {
		a.outputs = &publish.Batch{}
		a.opened = append(a.opened, a.outputs)
	}
	return a.outputs
}

// stageFile stages a file that is not a report.
func (a *app) stageFile(path string, write func(io.Writer) error) error {
	return a.getOutputs().Transaction().WriteFile(path, write)
}

// stageTables stages the files of -o ahead of emit. A command that changes a study calls
// it inside its transaction, so that an output that cannot be written changes nothing.
func (a *app) stageTables(o *cli.OutputFlags, r *reports.Report) error {
	o.IsStaged = true
	return a.getOutputs().AddReport(a.ctx, r, o.GetOptions())
}

// announceOutputs makes commitOutputs say that paths were written.
func (a *app) announceOutputs(paths ...string) { a.getOutputs().AddLabels(paths...) }

// commitOutputs writes the staged files.
func (a *app) commitOutputs() error {
	outputs := a.outputs
	if outputs == nil {
		return nil
	}
	a.outputs = nil
	result, err := outputs.Commit(a.ctx)
	if err != nil {
		return err
	}
	a.console.PrintWarnings(result.ListWarnings(), result.Labels)
	return nil
}

// emit commits a report's files and the command's other staged outputs, and then prints the
// report. The files come first, so that a closed pipe loses none of them.
func (a *app) emit(o *cli.OutputFlags, r *reports.Report) error {
	if !o.IsStaged {
		if err := a.getOutputs().AddReport(a.ctx, r, o.GetOptions()); err != nil {
			return err
		}
	}
	if err := a.commitOutputs(); err != nil {
		return err
	}
	return a.printReport(o.GetOptions(), r, o.IsSilent)
}

// printReport writes a report to standard output, and its warnings and paths to standard error.
func (a *app) printReport(opts publish.Options, r *reports.Report, isSilent bool) error {
	r, err := opts.SelectTables(r)
	if err == nil && !isSilent {
		err = opts.Print(a.stdout, r)
	}
	if err != nil {
		return err
	}
	a.console.PrintWarnings(r.ListWarnings(), opts.DescribePaths())
	return nil
}

// reportSkipped names the hidden files and repeated links in directories of runs, topics or logs.
func (a *app) reportSkipped(paths ...string) {
	a.console.PrintWarnings(input.DescribeSkipped(paths...), nil)
}
