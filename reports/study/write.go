package study

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/xrel/xrel/assess/load"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/output"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/reports/publish"
)

// Result describes what was written for a study.
type Result struct {
	Title string
	// Report is nil for a split, whose reports are not kept in memory.
	Report *reports.Report
	// Output is [Config.Output] with the paths that were written.
	Output publish.Options
	// Warnings say what happened to the files of an earlier report. For a split they start with
	// the warnings of the judgments.
	Warnings []reports.Warning
}

// WriteReport builds the report of a study, and writes it to the paths of config.Output. With
// config.Split it writes a report for each topic or assessor, at [publish.PartPaths], and
// returns a [SplitError] if any of them fails. The files are written all or none.
//
// No output may replace an input, or lie in a directory of judgments or runs.
func WriteReport(ctx context.Context, config Config) (*Result, error) {
	protected := inputSet{}
	protected.add(config)
	return writeReport(ctx, config, protected)
}

func writeReport(ctx context.Context, config Config, protected inputSet) (*Result, error) {
	b, err := newBuilder(ctx, config)
	if err != nil {
		return nil, err
	}
	defer b.close()
	opts := b.getOutput()
	opts.Inputs = slices.Concat(opts.Inputs, b.inputPaths)
	if err := cmp.Or(b.checkOutput(opts), protected.checkOutputs(opts.Paths)); err != nil {
		return nil, err
	}
	if err := b.readInputs(ctx); err != nil {
		return nil, err
	}
	if b.Split != "" {
		return b.writeSplit(ctx, opts, protected)
	}
	report, err := b.buildWholeReport(ctx)
	if err != nil {
		return nil, err
	}
	committed, err := publish.WriteContext(ctx, report, opts)
	if err != nil {
		return nil, err
	}
	return &Result{Title: report.Title, Report: report, Output: opts, Warnings: committed.ListWarnings()}, nil
}

func (b *builder) checkOutput(opts publish.Options) error {
	if b.Split == "" {
		return opts.Check()
	}
	if opts.Format != "" || len(opts.Paths) == 0 {
		return ErrSplitWithoutFiles.Errorf("a split report can only be written to files")
	}
	return opts.Validate() // the paths of the parts are checked when they are known
}

// inputSet has the files and directories of judgments and runs, by their absolute paths.
type inputSet map[string]string

func (s inputSet) add(config Config) {
	for _, argument := range slices.Concat(config.Judgments, config.Runs) {
		_, path := load.SplitName(argument)
		s[getAbsolutePath(path)] = path
	}
}

func getAbsolutePath(path string) string {
	absolute, _ := filepath.Abs(path) // it fails only if the working directory was deleted
	return absolute
}

// checkOutputs fails if one of paths writes an input, or a file that the next run would read.
func (s inputSet) checkOutputs(paths []string) error {
	for _, path := range paths {
		for _, target := range publish.Targets(path) {
			if s[getAbsolutePath(target)] != "" {
				return fmt.Errorf("%s %w", target, output.ErrIsInput)
			}
			if directory := s.findDirectory(target); directory != "" && !input.IsDocumentation(target) {
				return ErrOutputInInputs.Errorf("the output %s lies in the input directory %s, and would be read as an input next time", path, directory)
			}
		}
	}
	return nil
}

// findDirectory returns the input that contains path, or "".
func (s inputSet) findDirectory(path string) string {
	for current := getAbsolutePath(path); current != filepath.Dir(current); {
		current = filepath.Dir(current)
		if s[current] != "" {
			return s[current]
		}
	}
	return ""
}
