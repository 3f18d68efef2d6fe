package runs

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/words"
)

// Source is a run in a file or in memory.
type Source struct {
	// Name identifies the run in results. The default is the stem of Path, or else Run's name.
	Name string
	// Path is the run's file, or "-" for standard input. It is read only if Run is nil.
	Path string
	Run  *Run
	// PartPaths are the further part files of a Parquet table whose first part is at Path.
	PartPaths []string
}

// GetOptions returns opts for reading Path together with PartPaths.
func (s Source) GetOptions(opts Options) Options {
	opts.partPaths = s.PartPaths
	return opts
}

// GetName returns Name or its default.
func (s Source) GetName() string {
	switch {
	case s.Name != "":
		return s.Name
	case s.Path == "" && s.Run != nil:
		return s.Run.Name
	}
	return input.Stem(s.Path)
}

// ListSources returns a source for each file in paths and in the directories among them. The
// names are the files' stems, with as many parent directories as make them distinct. The part
// files of a Parquet table are one source; see [input.FindDataset].
func ListSources(ctx context.Context, paths []string) ([]Source, error) {
	var runPaths []string
	for _, path := range paths {
		files, isDirectory, err := input.Files(path)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		for _, file := range files {
			if !isDirectory || !input.IsDocumentation(file) {
				runPaths = append(runPaths, filepath.Clean(file))
			}
		}
	}
	if len(runPaths) == 0 {
		return nil, fmt.Errorf("there are no runs in %s", words.List(paths))
	}
	sources, datasetPaths := groupParts(runPaths)
	for i, name := range input.DistinctNames(datasetPaths, nil) {
		sources[i].Name = name
	}
	return sources, nil
}

// groupParts returns unnamed sources, and the path that names each.
func groupParts(paths []string) (sources []Source, datasetPaths []string) {
	indexByDataset := map[string]int{}
	for _, path := range paths {
		datasetPath, _ := input.FindDataset(path)
		if index, ok := indexByDataset[datasetPath]; ok {
			sources[index].PartPaths = append(sources[index].PartPaths, path)
			continue
		}
		if datasetPath != path {
			indexByDataset[datasetPath] = len(sources)
		}
		sources, datasetPaths = append(sources, Source{Path: path}), append(datasetPaths, datasetPath)
	}
	return sources, datasetPaths
}

// ListPaths returns the Path and the PartPaths of each source that has them.
func ListPaths(sources []Source) (paths []string) {
	for _, source := range sources {
		if source.Path != "" {
			paths = append(append(paths, source.Path), source.PartPaths...)
		}
	}
	return paths
}

// ReadSources returns the run of each source, under the source's name.
func ReadSources(ctx context.Context, sources []Source, opts Options) ([]*Run, error) {
	all := make([]*Run, len(sources))
	for i, source := range sources {
		run := source.Run
		if run == nil {
			var err error
			if run, err = Read(ctx, source.Path, source.GetOptions(opts)); err != nil {
				return nil, err
			}
		}
		all[i] = &Run{Info: run.Info, Topics: run.Topics}
		all[i].Name = source.GetName()
	}
	return all, nil
}
