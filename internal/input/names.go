package input

import (
	"path/filepath"
	"slices"
	"strings"
)

// DistinctNames names files after their stems, with as many folders as tell them
// apart, and with their extensions where nothing else does. mute, which may be nil,
// says whether a file's own folder is to be left out of account.
func DistinctNames(paths []string, mute func(path string) bool) []string {
	names, byStem := make([]string, len(paths)), map[string][]int{}
	for i, path := range paths {
		byStem[Stem(path)] = append(byStem[Stem(path)], i)
	}
	for stem, clash := range byStem {
		folders := make([][]string, len(clash))
		filesIn := map[string]map[string]bool{} // by folder
		for k, i := range clash {
			absolute, _ := filepath.Abs(paths[i])
			if folders[k] = strings.Split(filepath.ToSlash(filepath.Dir(absolute)), "/"); mute != nil && mute(absolute) {
				folders[k] = folders[k][:len(folders[k])-1]
			}
			dir := filepath.Join(folders[k]...)
			if filesIn[dir] == nil {
				filesIn[dir] = map[string]bool{}
			}
			filesIn[dir][filepath.Base(paths[i])] = true
		}
		depth := 0
		for countTails(folders, depth) < len(filesIn) {
			depth++
		}
		for k, i := range clash {
			name := stem
			if len(filesIn[filepath.Join(folders[k]...)]) > 1 {
				name = filepath.Base(paths[i])
			}
			names[i] = strings.Join(append(tail(folders[k], depth), name), "/")
		}
	}
	return names
}

func tail(folders []string, depth int) []string {
	return slices.Clone(folders[max(0, len(folders)-depth):])
}

// countTails returns how many paths the last depth folders tell apart.
func countTails(paths [][]string, depth int) int {
	tails := map[string]bool{}
	for _, folders := range paths {
		tails[filepath.Join(tail(folders, depth)...)] = true
	}
	return len(tails)
}

// IsDocumentation recognises by name what lies beside data in a folder.
func IsDocumentation(path string) bool {
	return slices.Contains([]string{".md", ".dtd", ".xsd", ".pdf", ".html", ".png", ".toml"}, Ext(path)) ||
		slices.Contains([]string{"readme", "license", "licence"}, strings.ToLower(Stem(path)))
}
