package docs

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/xrel/xrel/internal/input"
)

// scan splits the decoded text of a file, and visits each piece with its line.
func (w *walker) scan(e entry, split bufio.SplitFunc, visit func(piece []byte, line int) error) error {
	decoded, err := e.Decoded(w.Encoding)
	if err != nil {
		return err
	}
	return w.scanDecoded(e, decoded, split, visit)
}

// scanDecoded is [walker.scan] for the text that decoded yields.
func (w *walker) scanDecoded(e entry, decoded io.Reader, split bufio.SplitFunc, visit func(piece []byte, line int) error) error {
	scanner := bufio.NewScanner(fullReader{decoded})
	scanner.Buffer(make([]byte, min(1<<20, max(e.Size, 4096)+1)), MaxBytes)
	line, next, pending := 1, 1, 0
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		n, piece, err := split(data, atEOF)
		line, next = next, next+bytes.Count(data[:n], []byte("\n"))
		if atEOF {
			pending = max(pending, next+bytes.Count(data[n:], []byte("\n")))
		}
		return n, piece, err
	})
	// After an error the scanner still hands out what it holds, cut short or not.
	for scanner.Scan() && scanner.Err() == nil {
		if err := errors.Join(w.ctx.Err(), visit(scanner.Bytes(), line)); err != nil {
			return err
		}
	}
	if err := scanner.Err(); errors.Is(err, bufio.ErrTooLong) {
		return input.Errorf(e.Name, next, "a record is larger than the limit of %d MiB, or is never closed", MaxBytes>>20)
	} else if err != nil {
		return e.ReadError(pending, err)
	}
	return nil
}

// fullReader fills every buffer, so that a large record is not searched from its
// start after each small read.
type fullReader struct{ io.Reader }

func (r fullReader) Read(b []byte) (int, error) { return input.Fill(r.Reader, b) }
