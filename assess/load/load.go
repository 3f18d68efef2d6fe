// Package load reads judgments from files and folders, in any format that the
// formats package knows or from a study database, into one set.
package load

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/formats"
	"github.com/xrel/xrel/assess/store"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/words"
)

// Options says how to read the files, and what to make of their judgments.
type Options struct {
	Read  formats.Options
	Build assess.Options
	// ToItems converts the judgments to another kind of item, which needs Read.Documents.
	ToItems ItemKind
	// Mapping maps the grades, after any conversion.
	Mapping GradeMapping
	// Stdin is what the path "-" reads; os.Stdin if nil.
	Stdin io.Reader
}

// File is one file to read.
type File struct {
	Path  string
	Owner formats.Owner

	inFolder bool
}

// Judgments reads each of args: a file, a folder, "-" for standard input, or
// NAME=PATH to say whose judgments they are. A file that names no assessor takes
// its own name, with as many folders as tell it from the others.
func Judgments(args []string, opts Options) (*assess.Set, error) {
	return JudgmentsContext(context.Background(), args, opts)
}

// JudgmentsContext is [Judgments] with a context, which is checked before each file.
func JudgmentsContext(ctx context.Context, args []string, opts Options) (*assess.Set, error) {
	if opts.Build.OutOfScale != assess.RefuseOutOfScale && opts.Build.Scale == nil {
		return nil, ErrScaleRequired.Errorf("no scale is declared")
	}
	opts.Read.HasDuplicateRule = opts.Build.Duplicates != assess.RefuseDuplicates
	opts.Build.SureScale = opts.Build.SureScale && opts.Mapping.IsZero()
	files, warnings, err := listFiles(args)
	if err != nil {
		return nil, err
	}
	set, err := readFiles(ctx, files, warnings, opts)
	if err != nil {
		return nil, err
	}
	if set.Len() > 200_000 {
		runtime.GC() // the files' text is garbage now, and the analysis can reuse its memory
	}
	return convert(ctx, flagUnmarkedConsensus(set, files), opts)
}

// readFiles builds the set of files. warnings are those of listing them.
func readFiles(ctx context.Context, files []File, warnings []diag.Warning, opts Options) (*assess.Set, error) {
	if len(files) > 1 {
		opts.Read.Tasks = new(formats.TaskIndex)
	}
	var b assess.Builder
	for _, warning := range warnings {
		b.Warn(warning.Code, "%s", warning.Message)
	}
	var passed []string
	isReserved := false
	for i, f := range files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if !isReserved && b.Len() >= minSampleCount {
			reserveCapacity(&b, files[:i], files[i:])
			isReserved = true
		}
		err := read(ctx, &b, f, &opts, len(files) == 1)
		if f.inFolder && (errors.Is(err, formats.ErrNoJudgments) && isCompanion(f.Path) || errors.Is(err, formats.ErrReport)) {
			passed = append(passed, f.Path)
		} else if err != nil {
			return nil, err
		}
	}
	if len(passed) > 0 {
		b.Warn(diag.Excluded, "Files without judgments were skipped: %s.", words.List(passed))
	}
	if b.Len() == 0 && len(files) == 1 {
		return nil, input.Errorf(input.Name(files[0].Path), 0, "%w: it has no rows of data", formats.ErrNoJudgments)
	}
	set, err := b.Build(opts.Build)
	if err != nil {
		return nil, err
	}
	if name, exists := set.FindStudyAwaitingPeople(); exists {
		set.Warnings = append(set.Warnings, diag.Caveat.Warnf("No person has judged in %s yet: its grades are by models.", name))
	}
	return set, nil
}

func read(ctx context.Context, b *assess.Builder, f File, opts *Options, isOnly bool) error {
	if f.inFolder && isPassedOver(f.Path) {
		return formats.ErrNoJudgments
	}
	file, err := input.Open(f.Path, opts.Stdin)
	if err != nil {
		return err
	}
	defer file.Close()
	if file.HasPrefix(store.KeyMagic) {
		if isOnly {
			return input.Errorf(file.Name, 0, "%w: it is the key file of a study's links", formats.ErrNoJudgments)
		}
		return nil // a directory or a shell pattern includes it with its study
	}
	if !file.HasPrefix(store.Magic) {
		return formats.ReadContext(ctx, b, file.Name, file, f.Owner, opts.Read)
	} else if !input.CanReopen(f.Path) {
		return input.Errorf(file.Name, 0, "a study database cannot come through a pipe: name its file")
	}
	return readStudy(ctx, b, f, opts, isOnly)
}

// readStudy also makes the study's scale that of the set, unless another is declared.
func readStudy(ctx context.Context, b *assess.Builder, f File, opts *Options, isOnly bool) error {
	study, err := store.Open(ctx, f.Path)
	if err != nil {
		return err
	}
	defer study.Close()
	return study.View(ctx, func(tx *store.Tx) error {
		if opts.Read.Documents != nil {
			if err := tx.CheckAll(opts.Read.Documents); err != nil {
				return err
			}
		}
		if !f.Owner.Override {
			f.Owner.Name = ""
		}
		if tx.Changes() == 0 && isOnly {
			return input.Errorf(f.Path, 0, "%w: nothing in the study has been judged yet", formats.ErrNoJudgments)
		}
		opts.Build.Scale = cmp.Or(opts.Build.Scale, tx.Settings().Scale)
		return tx.AddTo(b, f.Owner.Name, opts.Read.KeepExtras)
	})
}

// isPassedOver recognises documentation, and the files that SQLite keeps beside an open study.
func isPassedOver(path string) bool {
	return input.IsDocumentation(path) || strings.HasSuffix(path, "-wal") || strings.HasSuffix(path, "-shm")
}

// isCompanion reports whether a file in a folder may well hold no judgments. A
// table that cannot be read is an error: it may be somebody's work.
func isCompanion(path string) bool { return isPassedOver(path) || input.Ext(path) == ".xml" }

// ListInputs returns the paths of the files that [Judgments] would open.
func ListInputs(args []string, opts Options) ([]string, error) {
	files, err := List(args)
	paths := opts.Mapping.ListFiles()
	for _, f := range files {
		paths = append(paths, f.Path)
	}
	return paths, err
}

// List returns the files that [Judgments] would read, with their assessors.
func List(args []string) ([]File, error) {
	files, _, err := listFiles(args)
	return files, err
}

// listFiles is [List], with warnings about what it skipped in directories.
func listFiles(args []string) (files []File, warnings []diag.Warning, err error) {
	var skipped input.Listing
	seen := map[File]bool{}
	for _, arg := range args {
		name, path := SplitName(arg)
		listing, err := input.ListFiles(path, nil)
		if err != nil {
			return nil, nil, err
		}
		skipped.Hidden, skipped.RepeatedLinks = append(skipped.Hidden, listing.Hidden...), append(skipped.RepeatedLinks, listing.RepeatedLinks...)
		for _, path := range listing.Files {
			owner := formats.Owner{Name: name, Override: name != ""}
			absolute, _ := filepath.Abs(path)
			if key := (File{Path: absolute, Owner: owner}); !seen[key] {
				seen[key] = true
				files = append(files, File{Path: path, Owner: owner, inFolder: listing.IsDirectory})
			}
		}
	}
	// A file that is given with a name is not read a second time as part of a directory.
	isNamed := map[string]bool{}
	for key := range seen {
		isNamed[key.Path] = isNamed[key.Path] || key.Owner.Override
	}
	files = slices.DeleteFunc(files, func(f File) bool {
		absolute, _ := filepath.Abs(f.Path)
		return f.inFolder && !f.Owner.Override && isNamed[absolute]
	})
	nameOwners(files)
	skipped.Hidden = slices.DeleteFunc(skipped.Hidden, func(path string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { _, named := SplitName(arg); return filepath.Clean(named) == path })
	})
	return files, skipped.ListWarnings(), nil
}

// nameOwners names the files that have no owner yet after themselves. The part files of a
// Parquet table share its name.
func nameOwners(files []File) {
	var unnamed []*File
	var paths []string
	for i, f := range files {
		if !f.Owner.Override {
			datasetPath, _ := input.FindDataset(f.Path)
			unnamed, paths = append(unnamed, &files[i]), append(paths, datasetPath)
		}
	}
	// INEX keeps a topic's files in a folder topic-N, which says nothing about whose they are.
	inTopicFolder := func(path string) bool {
		return input.Ext(path) == ".xml" && strings.HasPrefix(filepath.Base(filepath.Dir(path)), "topic-")
	}
	for i, name := range input.DistinctNames(paths, inTopicFolder) {
		unnamed[i].Owner.Name = name
	}
}

// SplitName reads NAME=PATH, unless the whole is the name of a file.
func SplitName(arg string) (name, path string) {
	if _, err := os.Stat(arg); err == nil {
		return "", arg
	}
	// The name may hold a "=" of its own.
	for i := 1; i < len(arg); i++ {
		if arg[i] != '=' {
			continue
		} else if _, err := os.Stat(arg[i+1:]); err == nil {
			return arg[:i], arg[i+1:]
		}
	}
	name, path, ok := strings.Cut(arg, "=")
	if !ok || name == "" || path == "" {
		return "", arg
	}
	return name, path
}
