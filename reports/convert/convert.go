// Package convert writes judgments as a table, as TREC qrels or as INEX assessments. The
// files of one call appear all or none.
package convert

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/formats"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/group"
	"github.com/xrel/xrel/internal/output"
	"github.com/xrel/xrel/reports"
	"github.com/xrel/xrel/reports/publish"
)

// WriteJudgments writes set to each path and then to the writer of opts. Qrels make a file
// for each assessor, and INEX assessments one for each topic and assessor: several files
// need a path that is a new or empty directory.
//
// The long table has the further columns of a set that was read with [formats.Options.KeepExtras].
// The warnings include those of set, and list what each form cannot hold.
func WriteJudgments(ctx context.Context, set *assess.Set, opts Options) ([]reports.Warning, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	// In a joint table, an unmarked consensus could no longer be told from an assessor.
	if err := set.CheckConsensus(); err != nil {
		return nil, err
	}
	c := &conversion{Options: opts, set: set, warnings: slices.Clone(set.Warnings)}
	defer c.batch.Close()
	// Every output is prepared before the first is written, as a pipe cannot be rolled back.
	var stageFunctions []func() error
	for _, path := range opts.Output.Paths {
		stage, err := c.preparePath(ctx, path)
		if err != nil {
			return nil, err
		}
		stageFunctions = append(stageFunctions, stage)
	}
	writeStream, err := c.prepareStream(ctx)
	if err != nil {
		return nil, err
	}
	for _, stage := range stageFunctions {
		if err := stage(); err != nil {
			return nil, err
		}
	}
	result, err := c.batch.Commit(ctx)
	if err != nil {
		return nil, err
	}
	// The writer is last, so that a closed pipe loses no file.
	if err := writeStream(opts.Writer); err != nil {
		return nil, err
	}
	return slices.Concat(result.ListWarnings(), slices.Compact(c.warnings)), nil
}

// conversion is the state of one call of WriteJudgments.
type conversion struct {
	Options
	set      *assess.Set
	batch    publish.Batch
	warnings []reports.Warning
}

// selectTarget returns the form for path, and adds a warning if that form loses data.
func (c *conversion) selectTarget(path string) formats.Target {
	target := c.chooseTarget(path, c.set.Scale(), c.set.Parts().Highlights)
	if losses := formats.Losses(c.set, target); len(losses) > 0 {
		c.warnings = group.AppendNew(c.warnings, diag.Excluded.Warnf("The format %s cannot store, and omits: %s. The long table stores everything.", target, strings.Join(losses, "; ")))
	}
	return target
}

// preparePath returns the function that stages path.
func (c *conversion) preparePath(ctx context.Context, path string) (func() error, error) {
	target := c.selectTarget(path)
	if target.IsTable() {
		report, err := c.buildTable(c.set, target)
		tableOutput := c.Output
		tableOutput.Paths = []string{path}
		return func() error { return c.batch.AddReport(ctx, report, tableOutput) }, err
	}
	files, err := formats.Files(ctx, c.set, target, c.Documents)
	if err != nil {
		return nil, err
	}
	if isDirectory(path, len(files)) {
		return func() error { return stageDirectory(c.batch.Transaction(), path, files) }, nil
	}
	write, err := getSingleFile(files, target)
	return func() error { return c.batch.Transaction().WriteFile(path, write) }, err
}

// prepareStream returns the function that writes to Writer.
func (c *conversion) prepareStream(ctx context.Context) (func(io.Writer) error, error) {
	if c.Writer == nil {
		return func(io.Writer) error { return nil }, nil
	}
	target := c.selectTarget("")
	if target.IsTable() {
		report, err := c.buildTable(c.set, target)
		format := cmp.Or(c.Output.Format, c.DefaultFormat, reports.CSV)
		return func(w io.Writer) error { return publish.WriteFormat(w, report, format) }, err
	}
	files, err := formats.Files(ctx, c.set, target, c.Documents)
	if err != nil {
		return nil, err
	}
	return getSingleFile(files, target)
}

// getSingleFile returns the writer of the only element of files.
func getSingleFile(files []formats.File, target formats.Target) (func(io.Writer) error, error) {
	switch {
	case len(files) == 0:
		return nil, fmt.Errorf("there are no judgments that %s can hold", target)
	case len(files) == 1:
		return files[0].Write, nil
	case target.IsQrels():
		return nil, ErrSeveralQrelsFiles.Errorf("a file of qrels cannot hold more than one assessor, and there are %d", len(files)).Suggest(string(target))
	}
	return nil, ErrSeveralINEXFiles.Errorf("a file of INEX assessments cannot hold more than one topic and assessor, and these make %d", len(files)).Suggest(string(target))
}

// isDirectory reports whether path names a directory for fileCount files. A new path without
// an extension does so if there are several.
func isDirectory(path string, fileCount int) bool {
	_, err := os.Stat(path)
	return publish.IsFolder(path) || err != nil && getExtension(path) == "" && fileCount > 1
}

func stageDirectory(transaction *output.Transaction, path string, files []formats.File) error {
	return transaction.WriteDirectory(path, func(directory string) error {
		for _, file := range files {
			if err := output.File(filepath.Join(directory, filepath.FromSlash(file.Name)), file.Write); err != nil {
				return err
			}
		}
		return nil
	})
}
