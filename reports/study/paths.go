package study

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/words"
)

// resolvePath returns a path of a study file, which is relative to directory, as a path from
// the working directory.
func resolvePath(directory, path string) string {
	path = filepath.FromSlash(path)
	if filepath.IsAbs(path) || directory == "." {
		return path
	}
	// filepath.Join would drop the trailing separator that asks for a report directory.
	return filepath.Clean(directory) + string(filepath.Separator) + path
}

// resolveIfFile resolves text if it names a file in the data directory, and returns it
// unchanged otherwise.
func (d *decoder) resolveIfFile(text string) string {
	if path := resolvePath(d.config.DataDirectory, text); input.CanReopen(path) {
		return path
	}
	return text
}

// expandPaths returns the files that an entry's paths and globs match. Each must match one.
// Hidden files are skipped and recorded, unless the glob asks for them with a leading dot.
func (d *decoder) expandPaths(e entry) ([]string, error) { return d.expandGlobs(e, false) }

// expandGlobs is [decoder.expandPaths] with the choice to keep the hidden files that match an extension.
func (d *decoder) expandGlobs(e entry, keepsHidden bool) (paths []string, err error) {
	patterns, err := e.getTexts()
	if err != nil {
		return nil, err
	}
	for _, pattern := range patterns {
		matches := findMatches(d.config.DataDirectory, pattern)
		// A glob such as "*.xml" says which hidden files are documents, and "*" does not.
		if !input.IsHidden(filepath.Base(pattern)) && !(keepsHidden && filepath.Ext(pattern) != "") {
			matches = d.skipHidden(matches)
		}
		if len(matches) == 0 {
			return nil, e.errorf("no file matches %s in the directory %s%s", words.Quote(pattern), d.config.DataDirectory, describePathSyntax(pattern))
		}
		paths = append(paths, matches...)
	}
	return paths, nil
}

func (d *decoder) skipHidden(paths []string) (visible []string) {
	for _, path := range paths {
		if input.IsHidden(filepath.Base(path)) {
			d.config.hiddenMatches = append(d.config.hiddenMatches, path)
		} else {
			visible = append(visible, path)
		}
	}
	return visible
}

var globEscaper = strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]")

// findMatches returns the path that pattern names in directory, or else the data files that
// it matches as a glob.
func findMatches(directory, pattern string) []string {
	if pattern == "" {
		return nil
	}
	path := resolvePath(directory, pattern)
	if _, err := os.Stat(path); err == nil {
		return []string{path}
	}
	matches, _ := filepath.Glob(resolvePath(globEscaper.Replace(directory), pattern)) // a malformed glob matches nothing
	matches = slices.DeleteFunc(matches, func(path string) bool {
		return input.IsSystemFile(filepath.Base(path)) || input.IsDocumentation(path) || IsFile(path)
	})
	slices.SortFunc(matches, words.Compare)
	return matches
}

// describePathSyntax returns the rule of study files that pattern seems to break, or "".
func describePathSyntax(pattern string) string {
	switch {
	case strings.Contains(pattern, ","):
		return `: a list is written ["a", "b"]`
	case strings.Contains(pattern, "="):
		return `: to say whose a file is, write NAME = "FILE" under [assessors]`
	case strings.Contains(pattern, `\`), strings.HasPrefix(pattern, "~"):
		return ": write paths with /, and without ~"
	}
	return ""
}
