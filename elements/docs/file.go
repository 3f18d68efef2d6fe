package docs

import (
	"fmt"
	"path"
	"strings"

	"github.com/xrel/xrel/internal/input"
)

const (
	indexExtension = ".xrel"
	// headSize is the number of bytes in which most signatures are sought.
	headSize = 4096
)

// probe is a file whose format is being detected or read.
type probe struct {
	entry
	extension string
	// head is the start of the file, as [probe.peekText] returns it.
	head     string
	firstTag string
	// source has the fields that the file's documents share.
	source Source

	// text and textErr cache the result of readText.
	text      string
	textErr   error
	isTextSet bool
}

// peekText returns up to size bytes from the start of the file, without leading white space
// and byte-order mark. It drops NULs, so that UTF-16 reads as ASCII.
func (p *probe) peekText(size int) string {
	if p.isTextSet {
		return p.text[:min(size, len(p.text))]
	}
	// U+FFFD matches the bytes of UTF-16's byte-order mark.
	return strings.TrimLeft(strings.ReplaceAll(string(p.Head(size)), "\x00", ""), "\ufeff\ufffd \t\r\n")
}

// readText returns the text of a file that is one document.
func (p *probe) readText(encoding string) (string, error) {
	if p.Size > MaxBytes {
		return "", &input.Error{File: p.Name, Err: ErrUnsplitRecords.Errorf("the document is larger than the limit of %d MiB", MaxBytes>>20)}
	}
	if !p.isTextSet {
		p.text, p.textErr = p.Text(encoding)
		p.isTextSet = true
	}
	return p.text, p.textErr
}

// visitFile visits p.source as a copy, so that the probe is not retained with it.
func (w *walker) visitFile(p *probe) error {
	source := p.source
	return w.visit(&source)
}

// file visits the documents of one file.
func (w *walker) file(e entry) error {
	if err := w.ctx.Err(); err != nil || isDTD(e.path) {
		return err
	}
	p := &probe{entry: e, extension: input.Ext(e.path)}
	// An index starts with its compressed documents, so its content would pass for one of them.
	if p.extension == indexExtension {
		if e.named {
			return input.Errorf(e.Name, 0, "is an index: name the directory that holds it, under the name index%s", indexExtension)
		}
		w.passed = append(w.passed, e.Name)
		return nil
	}
	p.head = p.peekText(headSize)
	p.firstTag = firstTag(p.head)
	name, err := w.selectFormat(p)
	if err != nil {
		return err
	}
	if name == "" {
		w.passed = append(w.passed, e.Name)
		return nil
	}
	format := findDeclaration(name)
	if format == nil {
		return fmt.Errorf("there is no document format %q", name)
	}
	id := input.Stem(e.path)
	if w.PathIDs {
		id = path.Join(path.Dir(e.path), id)
	}
	p.source = Source{File: e.Name, Line: 1, ID: id, Inside: w.idPath != nil, Format: name, path: e.path, dtds: e.dtds, idPath: w.idPath}
	return format.read(w, p)
}
