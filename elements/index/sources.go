package index

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/schema"
)

// findSourceIndex returns the file of the index that a path of a collection names, or "" if
// it names documents. targetDir is the directory that the new index is built in, if any.
func findSourceIndex(ctx context.Context, c docs.Collection, path, targetDir string) (indexFile string, err error) {
	if filepath.Base(path) == FileName && Exists(filepath.Dir(path)) {
		return path, nil
	}
	if !Exists(path) {
		return "", nil
	}
	indexFile = filepath.Join(path, FileName)
	documentFile, err := findDocumentFile(ctx, c, path)
	switch {
	case err != nil:
		return "", err
	case documentFile == "":
		return indexFile, nil
	case isSameFile(path, targetDir):
		return "", nil // the index is kept beside its documents
	}
	return "", fmt.Errorf("%s holds both an index and documents, such as %s: name %s to copy the index, or name the documents' files", path, documentFile, indexFile)
}

// findDocumentFile returns the first file in dir that holds a readable document, or "". Notes and
// results are often kept beside an index, so a table or a text file counts only if the index in
// dir has one of the first documents that c's options read from such files.
func findDocumentFile(ctx context.Context, c docs.Collection, dir string) (file string, err error) {
	const maxLookupCount = 1000
	errStop := errors.New("the search has ended")
	var parser docs.Parser
	var ids, files []string
	options := docs.Collection{Paths: []string{dir}, PathIDs: c.PathIDs, Format: c.Format, Columns: c.Columns, Encoding: c.Encoding}
	_, err = options.Walk(ctx, func(s *docs.Source) error {
		if !s.Format.IsPrimary() {
			if ids, files = append(ids, s.ID), append(files, s.File); len(ids) == maxLookupCount {
				return errStop
			}
			return nil
		}
		// Term weights are stored beside the index, as JSON.
		if _, err := parser.Read(s); err != nil && filepath.Ext(s.File) == ".json" {
			return nil
		}
		file = s.File
		return errStop
	})
	if file != "" {
		return file, nil
	}
	if len(ids) > 0 {
		return findIndexedFile(dir, ids, files), ctx.Err()
	}
	if _, isTableError := errors.AsType[*schema.AmbiguityError](err); isTableError || errors.Is(err, docs.ErrAmbiguousFormat) {
		return "", nil
	}
	return "", err
}

// findIndexedFile returns the file of the first of ids that the index in dir has, or "". If the
// index cannot be opened, it returns the first file, from which the index can be rebuilt.
func findIndexedFile(dir string, ids, files []string) string {
	ix, err := openStored(dir)
	if err != nil {
		return files[0]
	}
	defer ix.Close()
	for i, id := range ids {
		if _, err := ix.Find(id); err == nil {
			return files[i]
		}
	}
	return ""
}

func isSameFile(first, second string) bool {
	firstInfo, firstErr := os.Stat(first)
	secondInfo, secondErr := os.Stat(second)
	return firstErr == nil && secondErr == nil && os.SameFile(firstInfo, secondInfo)
}

// findSourceIndexes is [findSourceIndex] for each path of c.
func findSourceIndexes(ctx context.Context, c docs.Collection, targetDir string) (indexFiles []string, err error) {
	indexFiles = make([]string, len(c.Paths))
	for i, path := range c.Paths {
		if indexFiles[i], err = findSourceIndex(ctx, c, path, targetDir); err != nil {
			return nil, err
		}
	}
	return indexFiles, nil
}

// ReadSourceOptions returns the options that reproduce the first index among the paths of
// c, or nil if none is an index. targetDir is as for [Build], or "".
func ReadSourceOptions(ctx context.Context, c docs.Collection, targetDir string) (*BuildOptions, error) {
	indexFiles, err := findSourceIndexes(ctx, c, targetDir)
	first := slices.IndexFunc(indexFiles, func(file string) bool { return file != "" })
	if err != nil || first < 0 {
		return nil, err
	}
	ix, err := openStored(filepath.Dir(indexFiles[first]))
	if err != nil {
		return nil, err
	}
	defer ix.Close()
	return &BuildOptions{Settings: ix.Settings, SkipSurvey: len(indexFiles) == 1}, nil
}

// walkSources is [docs.Collection.Walk] for a collection whose paths may also be indexes.
func walkSources(ctx context.Context, c docs.Collection, targetDir string, visit func(*docs.Source) error) (notes []diag.Warning, err error) {
	indexFiles, err := findSourceIndexes(ctx, c, targetDir)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(indexFiles, func(file string) bool { return file != "" }) {
		return c.Walk(ctx, visit)
	}
	if !slices.Contains(indexFiles, "") && c.HasReadOptions() {
		return nil, ErrStoredIDs.Errorf("the documents of an index keep their ids")
	}
	single := c
	single.Progress = nil
	for i, indexFile := range indexFiles {
		var pathNotes []diag.Warning
		if indexFile == "" {
			single.Paths = c.Paths[i : i+1]
			pathNotes, err = single.Walk(ctx, visit)
		} else {
			err = walkIndex(ctx, indexFile, visit)
		}
		if err != nil {
			return nil, err
		}
		notes = append(notes, pathNotes...)
	}
	return notes, nil
}

// walkIndex visits the stored documents of an index, in order.
func walkIndex(ctx context.Context, indexFile string, visit func(*docs.Source) error) error {
	ix, err := openStored(filepath.Dir(indexFile))
	if err != nil {
		return err
	}
	defer ix.Close()
	var block storedBlock
	for doc := range ix.Documents {
		markup, markupErr := ix.readMarkup(doc, &block)
		id, idErr := ix.ID(doc)
		if err := cmp.Or(ctx.Err(), markupErr, idErr); err != nil {
			return err
		}
		markup.Text = strings.Clone(markup.Text) // block is reused
		if err := visit(docs.NewStoredSource(indexFile, id, markup)); err != nil {
			return err
		}
	}
	return nil
}
