package publish

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/output"
	"github.com/xrel/xrel/internal/parallel"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/reports"
)

// Batch writes several reports, all or none. The zero value is ready for use, and reports
// may be added concurrently. Call Commit or Close when done.
type Batch struct {
	transaction output.Transaction
	mutex       sync.Mutex
	// directories has the report directories by their [output.PathKey].
	directories map[string]*reportDirectory
	labels      []string
}

// Result says what a commit did with existing files in report directories.
type Result struct {
	// Removed has the files of earlier reports that the new one does not have.
	Removed []string
	// Kept has the files that look like a report's, and that xrel must not remove.
	Kept []string
	// BackupDirectories hold the replaced files of reports that had no manifest.
	BackupDirectories []string
	// Labels are those of [Batch.AddLabels].
	Labels []string
}

// ListWarnings describes the result. It is empty if no existing file was removed, kept or
// backed up.
func (r Result) ListWarnings() (warnings []reports.Warning) {
	if r.Removed != nil {
		warnings = append(warnings, diag.Status.Warnf("Removed %s of the earlier report: %s.", words.Count(len(r.Removed), "stale file"), words.List(r.Removed)))
	}
	if r.Kept != nil {
		warnings = append(warnings, diag.Status.Warnf("Not part of this report, and left as they were: %s.", words.List(r.Kept)))
	}
	for _, directory := range r.BackupDirectories {
		warnings = append(warnings, diag.Status.Warnf("The earlier report had no manifest, so its replaced files are kept in %s, which may be deleted.", directory+string(filepath.Separator)))
	}
	return warnings
}

// Transaction returns the transaction, for other outputs that belong to the batch.
func (b *Batch) Transaction() *output.Transaction { return &b.transaction }

// AddLabels records names of staged outputs, which the [Result] has once they are written.
func (b *Batch) AddLabels(labels ...string) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.labels = append(b.labels, labels...)
}

// AddReport stages the files that [Write] would write.
func (b *Batch) AddReport(ctx context.Context, r *reports.Report, opts Options) error {
	return b.AddPart(ctx, r, "", opts)
}

// AddPart stages one report of a split, at [PartPaths]. The parts of a directory
// together replace its earlier report.
func (b *Batch) AddPart(ctx context.Context, r *reports.Report, part string, opts Options) error {
	r, err := opts.prepareReport(r)
	if err != nil {
		return err
	}
	p, err := newPlan(r, part, opts.Paths)
	if err != nil {
		return err
	}
	for _, f := range slices.Concat(p.tables, p.figures) {
		if err := output.Protect(f.path, opts.Inputs); err != nil {
			return err
		}
	}
	// Rows are computed as they are written, and not by two writers at once. Figures
	// are plain data by now.
	errs := make([]error, 1+len(p.figures))
	parallel.For(len(errs), func(job int) {
		files := p.tables
		if job > 0 {
			// PNG files are last in the plan and take longest, so they start first.
			job = len(errs) - job
			files = p.figures[job-1 : job]
		}
		for i := 0; i < len(files) && errs[job] == nil; i++ {
			errs[job] = b.stageFile(ctx, files[i], part, opts.Inputs)
		}
	})
	return cmp.Or(errs...)
}

func (b *Batch) stageFile(ctx context.Context, f file, part string, inputs []string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if f.directory == "" {
		return b.transaction.WriteFile(f.path, f.write)
	}
	directory, err := b.openDirectory(f.directory, inputs)
	if err != nil {
		return err
	}
	name, err := filepath.Rel(filepath.Join(f.directory, part), f.path)
	if err != nil {
		return err
	}
	return directory.stageFile(part, name, f.write)
}

func (b *Batch) openDirectory(path string, inputs []string) (*reportDirectory, error) {
	key := output.PathKey(path)
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if directory := b.directories[key]; directory != nil {
		return directory, directory.openErr
	}
	if b.directories == nil {
		b.directories = map[string]*reportDirectory{}
	}
	directory := &reportDirectory{path: path, inputs: inputs, checksums: map[string]map[string]string{}}
	directory.tree, directory.openErr = b.transaction.OpenTree(path)
	b.directories[key] = directory
	return directory, directory.openErr
}

// Commit replaces the files. It returns a [ConflictError], and changes nothing, if a
// report directory has a file in the way that is not xrel's. A commit that has started is
// not canceled by ctx.
func (b *Batch) Commit(ctx context.Context) (Result, error) {
	defer b.Close()
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	result := Result{Labels: b.labels}
	for _, key := range slices.Sorted(maps.Keys(b.directories)) {
		if err := b.directories[key].prepareCommit(&result); err != nil {
			return Result{}, err
		}
	}
	if err := b.transaction.Commit(); err != nil {
		return Result{}, err
	}
	return result, nil
}

// Close discards what has not been committed.
func (b *Batch) Close() error {
	b.transaction.Rollback()
	return nil
}
