package study

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/agree"
	"github.com/xrel/xrel/assess/experiment"
	"github.com/xrel/xrel/assess/load"
	"github.com/xrel/xrel/elements/engine"
	"github.com/xrel/xrel/elements/runs"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/reports"
)

// builder makes the reports of one study. After readInputs, it is safe for concurrent use.
type builder struct {
	Config
	runSources []runs.Source
	// inputPaths are the existing files that the study reads, and the directories of its documents.
	inputPaths []string

	set *assess.Set
	// panels are the assessors of each set of judgments that scores the runs.
	panels    []experiment.Panel
	checksums map[string]string
	// estimates is set instead of panels if people judged only a sample of the pool.
	estimates *reports.Report
	// selectJudgedTexts makes the documents those that the input studies judged. It runs once.
	selectJudgedTexts func() error
	// documentsHandle closes the documents that the builder opened.
	documentsHandle engine.Handle
}

// newBuilder validates config and lists its inputs, but does not read them.
func newBuilder(ctx context.Context, config Config) (b *builder, err error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	b = &builder{Config: config}
	if len(b.Runs) > 0 {
		b.runSources, err = runs.ListSources(ctx, b.Runs)
		if err != nil {
			return nil, err
		}
	}
	judgmentPaths, err := load.ListInputs(b.Judgments, b.Load)
	if err != nil {
		return nil, err
	}
	if len(b.Runs) > 0 && slices.ContainsFunc(judgmentPaths, load.IsStudyFile) {
		b.Load.Read.KeepExtras = true // estimates use the models' probabilities, which are extra fields
	}
	b.selectJudgedTexts = sync.OnceValue(func() error { return load.SelectAllJudgedTexts(ctx, judgmentPaths, b.Load.Read.Documents) })
	candidates := slices.Concat(b.Versus, b.Documents.Paths, judgmentPaths, runs.ListPaths(b.runSources), []string{b.File})
	b.inputPaths = slices.DeleteFunc(candidates, func(path string) bool { return !b.isInput(path) })
	return b, nil
}

// isInput reports whether path is read. The name of a mapping may be that of an unrelated directory.
func (b *builder) isInput(path string) bool {
	info, err := os.Stat(path)
	return path == input.Stdin || err == nil && (!info.IsDir() || slices.Contains(b.Documents.Paths, path))
}

func (b *builder) close() {
	b.documentsHandle.Close()
}

// readInputs loads the documents and the judgments, and chooses the sets that score the runs.
func (b *builder) readInputs(ctx context.Context) (err error) {
	if err := b.openDocuments(ctx); err != nil {
		return err
	}
	b.set, err = b.loadJudgments(ctx)
	if err != nil {
		return err
	}
	b.set.Warnings = slices.Concat(b.set.Warnings, input.DescribeSkipped(b.Runs...))
	b.set = b.Agreement.MarkConsensus(b.set)
	if err := b.Verdict.CheckRoles(b.set); err != nil {
		return err
	}
	if b.Agreement.Reference != "" {
		if _, err := b.set.Select(b.Agreement.Reference); err != nil {
			return err
		}
	}
	if len(b.runSources) > 0 {
		if err := b.prepareScoring(ctx); err != nil {
			return err
		}
	}
	b.checksums, err = input.Checksums(b.inputPaths)
	return err
}

func (b *builder) openDocuments(ctx context.Context) (err error) {
	if b.Load.Read.Documents != nil {
		return nil
	}
	source := b.Documents
	source.Encoding = cmp.Or(source.Encoding, b.Load.Read.Encoding)
	b.Load.Read.Documents, b.documentsHandle, err = engine.OpenDocuments(ctx, source, nil)
	return err
}

// loadJudgments adds a warning for the hidden files that globs skipped.
func (b *builder) loadJudgments(ctx context.Context) (*assess.Set, error) {
	set, err := b.loadWithSplitReadings(ctx)
	if err != nil {
		return nil, err
	}
	set.Warnings = slices.Concat(b.documentsHandle.Warnings, set.Warnings, input.Listing{Hidden: b.hiddenMatches}.ListWarnings())
	return set, nil
}

func (b *builder) loadWithSplitReadings(ctx context.Context) (*assess.Set, error) {
	opts := b.Load
	opts.Build.SureScale = opts.Build.SureScale || b.includes(Agreement)
	set, err := load.JudgmentsContext(ctx, b.Judgments, opts)
	if err == nil || len(b.splitReadings) == 0 {
		return set, err
	}
	for _, apply := range b.splitReadings {
		apply(&opts)
	}
	set, splitErr := load.JudgmentsContext(ctx, b.Judgments, opts)
	if splitErr != nil {
		return nil, err
	}
	return set, nil
}

func (b *builder) prepareScoring(ctx context.Context) (err error) {
	b.Scoring.Documents = b.Load.Read.Documents
	b.Scoring.Tests.Seed = *cmp.Or(b.Agreement.Seed, new(uint64(agree.DefaultSeed)))
	b.Scoring.Read.Encoding, b.Scoring.Read.Stdin = b.Load.Read.Encoding, b.Load.Stdin
	if samplePaths := b.listSampledStudies(); len(samplePaths) > 0 {
		return b.prepareEstimates(ctx, samplePaths)
	}
	opts := experiment.PanelOptions{Selections: b.Sets, Reference: b.Agreement.Reference, Consensus: b.Scoring.Consensus}
	if b.Assessor != "" {
		opts.Selections = []Selection{{Name: b.Assessor, Patterns: []string{b.Assessor}}}
	}
	b.panels, err = experiment.ChoosePanels(b.set, opts)
	if err != nil {
		return err
	}
	hasPipe := slices.ContainsFunc(b.runSources, func(source runs.Source) bool { return !input.CanReopen(source.Path) })
	if b.Split == "" && len(b.Groups) == 0 && !hasPipe {
		return nil
	}
	return b.readRuns(ctx)
}

// readRuns keeps the runs in memory, so that they can be scored many times.
func (b *builder) readRuns(ctx context.Context) error {
	loaded, err := runs.ReadSources(ctx, b.runSources, b.Scoring.Read)
	if err != nil {
		return err
	}
	for i, run := range loaded {
		if len(selectTopics(run, b.set.Topics()).Topics) == 0 {
			return fmt.Errorf("%s has none of the judged topics, which are %s", run.File, words.List(b.set.Topics()))
		}
		b.runSources[i].Run = run
	}
	return nil
}

// describeInputs returns the inputs that no analysis lists, followed by analysisInputs, each
// with its checksum.
func (b *builder) describeInputs(analysisInputs []reports.Input) (inputs []reports.Input) {
	add := func(format string, paths ...string) {
		for _, path := range paths {
			if slices.Contains(b.inputPaths, path) {
				inputs = append(inputs, reports.Input{Name: path, Format: format})
			}
		}
	}
	add("study file", b.File)
	add("mapping of grades", slices.Concat(b.Load.Mapping.ListFiles(), b.Versus)...)
	add("documents", b.Documents.Paths...)
	inputs = append(inputs, analysisInputs...)
	for i, in := range inputs {
		inputs[i].Name, inputs[i].SHA256 = b.formatInputName(in.Name), b.checksums[in.Name]
	}
	return inputs
}

// formatInputName returns a name for the input at path that, with a study file, does not
// depend on the working directory.
func (b *builder) formatInputName(path string) string {
	if b.File == "" {
		return path
	}
	if path == b.File {
		return filepath.Base(path)
	}
	relative, err := filepath.Rel(b.DataDirectory, path)
	if err != nil {
		return path
	}
	return filepath.ToSlash(relative)
}
