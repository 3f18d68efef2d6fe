// Package input opens files, folders and standard input, undoes their
// compression and turns their bytes into text.
package input

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// File is an open input that reads as its uncompressed bytes.
type File struct {
	*bufio.Reader
	// Name is what messages call the file.
	Name string
	// Size is the number of bytes to come, or 0 where that is unknown.
	Size int64

	closers []io.Closer
	// regularFile is nil unless the input is an uncompressed regular file that was opened by path.
	regularFile *os.File
}

// Open opens path, or stdin if path is [Stdin]. It recognises gzip, bzip2, xz
// and zstd by their first bytes.
func Open(path string, stdin io.Reader) (*File, error) {
	if path == Stdin {
		if stdin == nil {
			stdin = os.Stdin
		}
		return NewFile(Name(path), stdin)
	}
	raw, err := os.Open(path)
	if err != nil {
		return nil, Wrap(path, err)
	}
	f, err := NewFile(path, raw)
	if err != nil {
		raw.Close()
		return nil, err
	}
	f.closers = append(f.closers, raw)
	if f.Size > 0 {
		f.regularFile = raw
	}
	return f, nil
}

// Name returns what messages call the input at path.
func Name(path string) string {
	if path == Stdin {
		return "stdin"
	}
	return path
}

// NewFile is [Open] for a stream that is already open. Given a *File, it returns
// a second handle on it, which leaves the closing to the first.
func NewFile(name string, r io.Reader) (*File, error) {
	var size int64
	switch r := r.(type) {
	case *File:
		return &File{Name: name, Size: r.Size, Reader: r.Reader, regularFile: r.regularFile}, nil
	case interface{ Stat() (fs.FileInfo, error) }:
		if info, err := r.Stat(); err == nil && info.Mode().IsRegular() {
			size = info.Size()
		}
	case interface{ Len() int }:
		size = int64(r.Len())
	}
	f := &File{Name: name, Size: size}
	f.readFrom(r)
	var plain io.Reader
	var err error
	switch {
	case f.HasPrefix("\x1f\x8b"):
		plain, err = gzip.NewReader(f.Reader)
	case f.HasPrefix("BZh") && bytes.Contains(f.Head(10), []byte("1AY&SY")):
		plain = bzip2.NewReader(f.Reader)
	case f.HasPrefix("\xfd7zXZ\x00"):
		plain, err = xz.NewReader(f.Reader)
	case f.HasPrefix("\x28\xb5\x2f\xfd"):
		var decoder *zstd.Decoder
		if decoder, err = zstd.NewReader(f.Reader); err == nil {
			plain = decoder
			f.closers = append(f.closers, decoder.IOReadCloser())
		}
	default:
		return f, nil
	}
	if err != nil {
		return nil, Errorf(name, 0, "cannot decompress: %w", err)
	}
	f.Size = 0
	f.readFrom(plain)
	return f, nil
}

// buffers are reused, since collections have millions of files.
var buffers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, 64<<10) }}

type pooledBuffer struct{ *bufio.Reader }

func (b pooledBuffer) Close() error {
	b.Reset(nil)
	buffers.Put(b.Reader)
	return nil
}

// readFrom makes r the source of the file's bytes.
func (f *File) readFrom(r io.Reader) {
	f.Reader = buffers.Get().(*bufio.Reader)
	f.Reset(r)
	f.closers = append(f.closers, pooledBuffer{f.Reader})
}

// Head returns up to n of the next bytes without consuming them.
func (f *File) Head(n int) []byte {
	head, _ := f.Peek(n) // a read error comes again at the first Read
	return head
}

// ReaderAt gives random access to a file of which nothing has been read yet, until it is
// closed. A pipe or a compressed file is read into memory, up to [MaxBytes].
func (f *File) ReaderAt() (*io.SectionReader, error) {
	if f.regularFile != nil {
		return io.NewSectionReader(f.regularFile, 0, f.Size), nil
	}
	data, err := f.Bytes()
	if err != nil {
		return nil, err
	}
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), nil
}

// CanReopen reports whether opening path again gives the same bytes, as it does not
// for a pipe.
func CanReopen(path string) bool {
	info, err := os.Stat(path)
	return path != Stdin && err == nil && info.Mode().IsRegular()
}

// HasPrefix reports whether the unread bytes start with magic.
func (f *File) HasPrefix(magic string) bool { return string(f.Head(len(magic))) == magic }

// Close releases the file. It leaves standard input open.
func (f *File) Close() error {
	var errs []error
	for _, c := range slices.Backward(f.closers) {
		errs = append(errs, c.Close())
	}
	f.closers = nil
	return errors.Join(errs...)
}

// Wrap places an error of the operating system in the file name, without
// saying the name twice.
func Wrap(name string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return &Error{File: name, Err: err}
}
