package input

import (
	"bytes"
	"io"
	"sync/atomic"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/parallel"
)

// utf8Reader is [encoding.UTF8Validator] without its copies: it validates in the caller's buffer.
type utf8Reader struct {
	file *File
	// validCount is the number of unread bytes that end a rune which has been validated.
	validCount int
	err        error
}

func (r *utf8Reader) Read(buffer []byte) (int, error) {
	if r.err != nil {
		return 0, r.err
	}
	count, err := r.file.Read(buffer)
	start := min(r.validCount, count)
	r.validCount -= start
	end := start + countValidBytes(buffer[start:count])
	if end == count {
		return count, err
	}
	// The first invalid rune may only be incomplete.
	var sequence [utf8.UTFMax]byte
	length := copy(sequence[:], buffer[end:count])
	for err == nil && !utf8.FullRune(sequence[:length]) {
		var following []byte
		following, err = r.file.Peek(r.validCount + 1)
		if err == nil {
			sequence[length] = following[r.validCount]
			length, r.validCount = length+1, r.validCount+1
		}
	}
	if _, size := utf8.DecodeRune(sequence[:length]); size > 1 {
		return count, nil
	}
	if r.err = err; err == nil || err == io.EOF || utf8.FullRune(sequence[:length]) {
		r.err = encoding.ErrInvalidUTF8
	}
	return end, r.err
}

// countValidBytes returns the length of the longest prefix of data that is valid UTF-8.
func countValidBytes(data []byte) int {
	count := findRuneStart(data, len(data)-1)
	if !utf8.Valid(data[:count]) {
		count = 0
	}
	for count < len(data) {
		r, size := utf8.DecodeRune(data[count:])
		if r == utf8.RuneError && size == 1 {
			break
		}
		count += size
	}
	return count
}

// findRuneStart returns the offset of the rune that includes data[offset], if that rune is valid.
func findRuneStart(data []byte, offset int) int {
	start := max(offset, 0)
	for start > 0 && offset-start < utf8.UTFMax-1 && !utf8.RuneStart(data[start]) {
		start--
	}
	return start
}

// textBlockSize is the size of a huge page, so that no two cores wait for one page fault.
const textBlockSize = 2 << 20

// readTextInParallel reads a large regular file, of which nothing has been consumed, on all cores.
// ok is false for any other file, and for one that is not valid text of f.Size bytes. Nothing is
// consumed then, so the sequential reader can locate the error.
func (f *File) readTextInParallel() (text string, ok bool) {
	if f.regularFile == nil || f.Size < 2*textBlockSize {
		return "", false
	}
	if offset, err := f.regularFile.Seek(0, io.SeekCurrent); err != nil || offset != int64(f.Buffered()) {
		return "", false
	}
	data := bulk.Make[byte](int(f.Size), int(f.Size))
	var hasFailed atomic.Bool
	forEachBlock := func(isValid func(start, end int) bool) {
		parallel.ForRanges(len(data), textBlockSize, func(start, end int) {
			if !hasFailed.Load() && !isValid(start, end) {
				hasFailed.Store(true)
			}
		})
	}
	forEachBlock(func(start, end int) bool {
		count, _ := f.regularFile.ReadAt(data[start:end], int64(start))
		return count == end-start
	})
	forEachBlock(func(start, end int) bool {
		if end < len(data) {
			end = findRuneStart(data, end)
		}
		block := data[findRuneStart(data, start):end]
		return utf8.Valid(block) && bytes.IndexByte(block, 0) < 0
	})
	if extraCount, _ := f.regularFile.ReadAt(make([]byte, 1), f.Size); hasFailed.Load() || extraCount > 0 {
		return "", false
	}
	f.Reset(bytes.NewReader(nil))
	return bulk.String(data), true
}
