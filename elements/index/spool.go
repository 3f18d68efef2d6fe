package index

import (
	"bytes"
	"io"
	"iter"
	"os"
	"sync"
)

const spoolBlockSize = 128 << 10

var spoolBlocks = sync.Pool{New: func() any { return new([spoolBlockSize]byte) }}

// spool holds a section, or the runs, until it is needed: in memory, and in a temporary file
// beyond maxBlockCount blocks. It keeps its first error.
type spool struct {
	directory     string
	maxBlockCount int

	size int64
	err  error
	// file has the first fileSize bytes, and blocks the rest. It is nil until the first flush.
	file     *os.File
	fileSize int64
	blocks   []*[spoolBlockSize]byte
	// unused is the end of the last block.
	unused []byte
}

func (s *spool) write(data []byte) {
	for {
		count := copy(s.unused, data)
		s.unused, data, s.size = s.unused[count:], data[count:], s.size+int64(count)
		if len(data) == 0 {
			return
		}
		if len(s.blocks) >= s.maxBlockCount {
			s.flush()
		}
		block := spoolBlocks.Get().(*[spoolBlockSize]byte)
		s.blocks, s.unused = append(s.blocks, block), block[:]
	}
}

// flush moves all content to s.file.
func (s *spool) flush() error {
	if s.file == nil && s.err == nil {
		s.file, s.err = os.CreateTemp(s.directory, "")
	}
	for block := range s.listBlocks() {
		if s.err == nil {
			_, s.err = s.file.Write(block)
		}
	}
	s.releaseBlocks()
	s.fileSize = s.size
	return s.err
}

// listBlocks yields the used part of each block.
func (s *spool) listBlocks() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for i, block := range s.blocks {
			if !yield(block[:min(s.size-s.fileSize-int64(i)*spoolBlockSize, spoolBlockSize)]) {
				return
			}
		}
	}
}

func (s *spool) releaseBlocks() {
	for _, block := range s.blocks {
		spoolBlocks.Put(block)
	}
	s.blocks, s.unused = nil, nil
}

// newReader returns a reader of all content, which is valid until the spool changes.
func (s *spool) newReader() io.Reader {
	var parts []io.Reader
	if s.file != nil {
		parts = append(parts, io.NewSectionReader(s.file, 0, s.fileSize))
	}
	for block := range s.listBlocks() {
		parts = append(parts, bytes.NewReader(block))
	}
	return io.MultiReader(parts...)
}

// discard frees the memory and the file. s.size and s.err stay valid.
func (s *spool) discard() {
	s.releaseBlocks()
	if s.file == nil {
		return
	}
	s.file.Close()
	os.Remove(s.file.Name()) // if this fails, the file goes with its directory
	s.file = nil
}
