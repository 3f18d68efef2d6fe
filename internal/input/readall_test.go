package input

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestReadAllAcceptsExactlyTheLimit(t *testing.T) {
	for _, size := range []int{1, 511, 512, 513, 1024, 70_000} {
		text := strings.Repeat("0123456789", size)[:size]
		for _, expectedSize := range []int64{0, int64(size / 2), int64(size)} {
			if data, err := readAll(iotest.HalfReader(strings.NewReader(text)), expectedSize, size); err != nil || string(data) != text {
				t.Errorf("size %d, expectedSize %d: got %d bytes, %v", size, expectedSize, len(data), err)
			}
			if _, err := readAll(strings.NewReader(text), expectedSize, size-1); err != errTooLarge {
				t.Errorf("size %d, expectedSize %d: got %v past the limit", size, expectedSize, err)
			}
		}
	}
}

func TestReadAllReturnsTheBytesBeforeAnError(t *testing.T) {
	text := strings.Repeat("line\n", 1000)
	data, err := readAll(io.MultiReader(strings.NewReader(text), iotest.ErrReader(io.ErrUnexpectedEOF)), 0, MaxBytes)
	if err != io.ErrUnexpectedEOF || string(data) != text {
		t.Errorf("got %d bytes, %v", len(data), err)
	}
}
