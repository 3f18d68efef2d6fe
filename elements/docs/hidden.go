package docs

import (
	"path"
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/input"
)

// isHiddenDocument reports whether a name that starts with a dot is that of a document, such as
// .NET.xml. A file that is one document is named after its title, which may start with anything.
func isHiddenDocument(name string) bool {
	extensions := slices.Concat(xmlExtensions, plainTextExtensions, []string{".html", ".htm", ".md", ".markdown", ".mdx"})
	return slices.Contains(extensions, input.Ext(strings.TrimPrefix(name, ".")))
}

// listFiles returns the files at top, and records what it skipped.
func (w *walker) listFiles(top string) (files []string, isDirectory bool, err error) {
	listing, err := input.ListFiles(top, isHiddenDocument)
	listing.Hidden = slices.DeleteFunc(listing.Hidden, func(hidden string) bool { return slices.Contains(w.Paths, hidden) })
	w.skipped.Hidden = append(w.skipped.Hidden, listing.Hidden...)
	w.skipped.RepeatedLinks = append(w.skipped.RepeatedLinks, listing.RepeatedLinks...)
	return listing.Files, listing.IsDirectory, err
}

// skipHiddenMember applies the rules of [input.ListFiles] to a member of an archive, and reports
// whether it is skipped.
func (w *walker) skipHiddenMember(archive, name string) bool {
	components := strings.Split(name, "/")
	if slices.ContainsFunc(components, input.IsSystemFile) {
		return true
	}
	index := slices.IndexFunc(components, input.IsHidden)
	if index < 0 || index == len(components)-1 && isHiddenDocument(components[index]) {
		return false
	}
	hidden := archive + "/" + path.Join(components[:index+1]...)
	if count := len(w.skipped.Hidden); count == 0 || w.skipped.Hidden[count-1] != hidden {
		w.skipped.Hidden = append(w.skipped.Hidden, hidden)
	}
	return true
}
