package study

import (
	"cmp"
	"context"
	"fmt"
	"runtime"

	"github.com/xrel/xrel/assess/formats"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/output"
	"github.com/xrel/xrel/internal/parallel"
	"github.com/xrel/xrel/reports/publish"
)

// Outcome is the result of one study file of a batch, or its error.
type Outcome struct {
	File   string
	Result *Result
	// Err names the file.
	Err error
}

// job is a study file of a batch that has been read.
type job struct {
	file   string
	config Config
	err    error
}

// WriteReports reads each of files with [ReadConfig], and writes the reports in parallel, as
// [WriteReport] does. A study that fails does not stop the others.
//
// It calls handle with each outcome, in the order of files and never concurrently, and the
// study counts as failed if that returns an error. A nil handle returns the outcome's Err. For
// one file, WriteReports returns that error, and for several a [BatchError].
//
// No study may write to an input or an output of another. If there are several studies and
// opts overrides the key outputs, each writes to a subdirectory that is named after its file.
func WriteReports(ctx context.Context, files []string, opts FileOptions, handle func(Outcome) error) error {
	if handle == nil {
		handle = func(outcome Outcome) error { return outcome.Err }
	}
	jobs, protected := readJobs(files, opts)
	runJob := func(j job) Outcome {
		if j.err != nil {
			return Outcome{File: j.file, Err: j.err}
		}
		result, err := writeReport(ctx, j.config, protected)
		if err != nil {
			return Outcome{File: j.file, Err: fmt.Errorf("%s: %w", j.file, err)}
		}
		return Outcome{File: j.file, Result: result}
	}
	startWorker := func() func(job) Outcome { return runJob }
	var errs []error
	// Neither the producer nor the consumer fails.
	_ = parallel.Ordered(runtime.GOMAXPROCS(0), parallel.Each(jobs), startWorker, func(outcome Outcome) error {
		if err := handle(outcome); err != nil {
			errs = append(errs, err)
		}
		return nil
	})
	if len(files) > 1 && errs != nil {
		return &BatchError{Errors: errs, StudyCount: len(files)}
	}
	return cmp.Or(errs...)
}

// readJobs reads every file before any report is written, and returns the inputs of them all.
func readJobs(files []string, opts FileOptions) (jobs []job, inputs inputSet) {
	inputs = inputSet{}
	directories, owners := formats.NewFileNames(), outputOwners{}
	for i, name := range input.DistinctNames(files, nil) {
		config, err := ReadConfig(files[i], opts)
		if err != nil {
			jobs = append(jobs, job{file: files[i], err: err})
			continue
		}
		inputs.add(config)
		if len(files) > 1 && opts.isOverridden("outputs") {
			config.Output.Paths = publish.PartPaths(config.Output.Paths, directories.Of(name))
		}
		jobs = append(jobs, job{files[i], config, owners.register(files[i], config.getOutput().Paths)})
	}
	return jobs, inputs
}

// outputOwners has the study file that writes each output, by [output.PathKey].
type outputOwners map[string]string

// register records file as the owner of paths. It fails if another file owns one of them.
func (o outputOwners) register(file string, paths []string) (err error) {
	for _, path := range paths {
		for _, target := range publish.Targets(path) {
			key := output.PathKey(target)
			o[key] = cmp.Or(o[key], file)
			if o[key] != file && err == nil {
				err = input.Errorf(file, 0, "%s is also an output of %s", target, o[key])
			}
		}
	}
	return err
}
