package docs

import (
	"archive/tar"
	"archive/zip"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/input"
)

// Collection says where documents are, and how to tell them apart.
type Collection struct {
	// Paths are files, folders, and tar or zip archives; "-" is standard input.
	Paths []string
	// Record is the tag of the documents, where a file holds many.
	Record string
	// ID is an XPath to each document's id. Without it a file's document is called
	// after the file, and a record after its <DOCNO>, <id> or id attribute.
	ID string
	// PathIDs calls a file's document after its path in the folder or archive.
	PathIDs bool
	// Format overrides the detection of the files that Paths name. In a directory or an
	// archive, it selects the files that are read.
	Format Format
	// Columns map the columns of tables and the keys of JSON Lines; see [ParseColumns].
	Columns []Column
	// Encoding is that of text with no BOM and no XML declaration; UTF-8 if empty.
	Encoding string
	Stdin    io.Reader
	// Progress, if set, is told how many of the files' bytes have been read.
	Progress func(done, total int64)
}

// HasReadOptions reports whether c has options that apply to files, and not to an index.
func (c Collection) HasReadOptions() bool {
	return c.Record != "" || c.ID != "" || c.PathIDs || c.Format != "" || len(c.Columns) > 0
}

// walker goes through a collection.
type walker struct {
	Collection
	ctx         context.Context
	visit       func(*Source) error
	idPath      *XPath
	passed      []string
	done, total int64
	selection   selection
	// excludedFields names the columns and fields that are in no document.
	excludedFields []string
	// titleRows locates the rows that were skipped above a header.
	titleRows []string
	// unmatchedColumns names those of Columns that a file lacks.
	unmatchedColumns []string
	// assumedHeaders names the files whose first row is a header by its values only.
	assumedHeaders []string
	repeats        repeatFilter
	// skipped has the hidden files and the repeated links.
	skipped input.Listing
}

// entry is a file in a folder or an archive, or one that the user named.
type entry struct {
	*input.File
	path  string // with slashes, from the top of its folder or archive
	named bool
	dtds  *dtdFiles
	// diskPath is "" for standard input and for the members of an archive.
	diskPath string
}

// Walk calls visit with each document's source, in the order of the collection,
// and returns notes on what it passed over. A fault in one document is left for
// [Parser.Read] to report.
func (c Collection) Walk(ctx context.Context, visit func(*Source) error) (notes []diag.Warning, err error) {
	w := &walker{Collection: c, ctx: ctx, visit: visit}
	if c.ID != "" {
		if w.idPath, err = CompileXPath(c.ID); err != nil {
			return nil, err
		}
	}
	lists, isFolder := make([][]string, len(c.Paths)), make([]bool, len(c.Paths))
	for i, top := range c.Paths {
		if lists[i], isFolder[i], err = w.listFiles(top); err != nil {
			return nil, err
		}
		for k := 0; c.Progress != nil && k < len(lists[i]); k++ {
			if info, err := os.Stat(lists[i][k]); err == nil {
				w.total += info.Size()
			}
		}
	}
	for i, top := range c.Paths {
		if !isFolder[i] {
			top = filepath.Dir(top)
		}
		dtds := &dtdFiles{read: func(name string) string { return readWithin(top, name) }}
		err := w.walkSelected(c.Paths[i], isFolder[i], func() error {
			for _, name := range lists[i] {
				relative, _ := filepath.Rel(top, name)
				if err := w.diskFile(name, entry{path: filepath.ToSlash(relative), named: !isFolder[i], dtds: dtds}); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return append(w.listWarnings(), w.skipped.ListWarnings()...), nil
}

// readWithin reads a DTD, unless its name or a link leads out of the folder.
func readWithin(folder, name string) string {
	f, err := os.OpenInRoot(folder, filepath.FromSlash(name))
	if err != nil {
		return ""
	}
	defer f.Close()
	return readDTD(name, f)
}

func readDTD(name string, r io.Reader) string {
	file, err := input.NewFile(name, r)
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := file.Text("") // the entities of a DTD that cannot be read are noted as unknown
	return text
}

// meter reports the progress through one file on disk.
type meter struct {
	*os.File
	w *walker
}

func (m meter) Read(b []byte) (int, error) {
	n, err := m.File.Read(b)
	m.w.advance(int64(n))
	return n, err
}

func (w *walker) advance(n int64) {
	if w.done += n; w.Progress != nil {
		w.Progress(min(w.done, w.total), w.total)
	}
}

func (w *walker) diskFile(name string, e entry) (err error) {
	if name == input.Stdin {
		e.File, err = input.Open(name, w.Stdin)
	} else if raw, openErr := os.Open(name); openErr != nil {
		return input.Wrap(name, openErr)
	} else {
		defer raw.Close()
		e.File, err = input.NewFile(name, meter{raw, w})
		e.diskPath = name
	}
	if err != nil {
		return err
	}
	defer e.Close()
	switch head := e.Head(262); {
	case e.HasPrefix("PK\x03\x04") && name != input.Stdin && (e.named || input.Ext(name) == ".zip"):
		return w.zipFile(name)
	case len(head) == 262 && string(head[257:]) == "ustar":
		return w.tarFile(e.File)
	}
	return w.file(e)
}

// member reads a file of an archive.
func (w *walker) member(archive, name string, r io.Reader, dtds *dtdFiles) error {
	name = strings.TrimPrefix(path.Clean(name), "/")
	if w.skipHiddenMember(archive, name) {
		return nil
	}
	file, err := input.NewFile(archive+"/"+name, r)
	if err != nil {
		return err
	}
	defer file.Close()
	return w.file(entry{File: file, path: name, dtds: dtds})
}

// eachMember visits the regular files of a tar archive.
func eachMember(file *input.File, visit func(name string, r io.Reader) error) error {
	archive := tar.NewReader(file)
	for {
		header, err := archive.Next()
		if err == io.EOF {
			// Reading to the end makes the compression verify its checksum.
			if _, err = io.Copy(io.Discard, file); err == nil {
				return nil
			}
		}
		if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return input.Errorf(file.Name, 0, "the archive is damaged or cut short: %w", err)
		}
		if header.Typeflag == tar.TypeReg {
			if err := visit(header.Name, sizedReader{archive, header.FileInfo()}); err != nil {
				return err
			}
		}
	}
}

// sizedReader tells the input package how much there is to read.
type sizedReader struct {
	io.Reader
	info fs.FileInfo
}

func (r sizedReader) Stat() (fs.FileInfo, error) { return r.info, nil }

func (w *walker) tarFile(file *input.File) error {
	// A DTD may come after the documents that need it, so finding one takes a pass
	// of its own. Few collections need that.
	all := sync.OnceValue(func() map[string]string {
		texts := map[string]string{}
		if again, err := input.Open(file.Name, nil); err == nil {
			defer again.Close()
			// Damage is reported by the pass over the documents.
			_ = eachMember(again, func(name string, r io.Reader) error {
				if isDTD(name) {
					texts[path.Clean(name)] = readDTD(name, r)
				}
				return nil
			})
		}
		return texts
	})
	dtds := &dtdFiles{read: func(name string) string { return all()[name] }}
	return eachMember(file, func(name string, r io.Reader) error { return w.member(file.Name, name, r, dtds) })
}

func (w *walker) zipFile(name string) error {
	archive, err := zip.OpenReader(name)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return input.Errorf(name, 0, "the archive is damaged or cut short: %w", err)
	}
	defer archive.Close()
	texts := map[string]string{}
	dtds := &dtdFiles{read: func(name string) string { return texts[name] }}
	for _, wantDTDs := range []bool{true, false} {
		for _, f := range archive.File {
			if isDTD(f.Name) != wantDTDs || !f.Mode().IsRegular() {
				continue
			}
			r, err := f.Open()
			if err != nil {
				return input.Wrap(name+"/"+f.Name, err)
			}
			if wantDTDs {
				texts[path.Clean(f.Name)] = readDTD(f.Name, r)
			} else {
				err = w.member(name, f.Name, sizedReader{r, f.FileInfo()}, dtds)
			}
			if r.Close(); err != nil {
				return err
			}
			w.advance(int64(f.CompressedSize64))
		}
	}
	return nil
}
