package load

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/xrel/xrel/internal/input"
)

// PathGroup is the files and directories of one set of judgments.
type PathGroup struct {
	Name  string
	Paths []string
}

// GroupByName groups arguments of the form [NAME=]PATH by NAME, in order of first occurrence.
// The default NAME is the stem of PATH, with as many parent directories as make it distinct.
func GroupByName(args []string) (groups []PathGroup) {
	names, paths := make([]string, len(args)), make([]string, len(args))
	for i, arg := range args {
		name, path := SplitName(arg)
		names[i], paths[i] = name, filepath.Clean(path)
	}
	for i, defaultName := range input.DistinctNames(paths, nil) {
		name := cmp.Or(names[i], defaultName)
		index := slices.IndexFunc(groups, func(group PathGroup) bool { return group.Name == name })
		if index < 0 {
			index, groups = len(groups), append(groups, PathGroup{Name: name})
		}
		groups[index].Paths = append(groups[index].Paths, paths[i])
	}
	return groups
}
