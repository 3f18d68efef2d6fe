package input

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"
	"pgregory.net/rapid"

	"github.com/xrel/xrel/internal/testenv"
)

func TestUTF8ReaderEqualsValidator(t *testing.T) {
	pieces := []string{"a", "\n", "é", "€", "𝄞", "\ufffd", "é", "€", "𝄞", "\xc3", "\xe2\x82", "\xf0\x9d\x84", "\x80", "\xed\xa0\x80"}
	testenv.Check(t, func(t *rapid.T) {
		text := "a" + strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		expected, expectedErr := io.ReadAll(transform.NewReader(strings.NewReader(text), encoding.UTF8Validator))
		file, _ := NewFile("file", iotest.OneByteReader(strings.NewReader(text)))
		defer file.Close()
		file.Head(rapid.IntRange(0, 20).Draw(t, "bufferedCount"))
		reader, buffer := &utf8Reader{file: file}, make([]byte, rapid.IntRange(1, 9).Draw(t, "bufferSize"))
		var actual bytes.Buffer
		_, err := io.CopyBuffer(struct{ io.Writer }{&actual}, reader, buffer)
		if actual.String() != string(expected) || err != expectedErr {
			t.Fatalf("got %q, %v; expected %q, %v", actual.String(), err, expected, expectedErr)
		}
	})
}

func TestLargeFileReadsAsStream(t *testing.T) {
	path := filepath.Join(t.TempDir(), "large.txt")
	for _, middle := range []string{"𝄞", "\xf0\x9d\x84", "\x80\x80\x80\x80\x80", "\x00"} {
		for shift := range 5 {
			text := strings.Repeat("abc\n", textBlockSize/4)[shift:] + middle + strings.Repeat("é\n", textBlockSize/2)
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			stream, _ := NewFile(path, strings.NewReader(text))
			expected, expectedErr := stream.Text("")
			actual, err := ReadText(path, "", nil)
			if actual != expected || (err == nil) != (middle == "𝄞") || err != nil && err.Error() != expectedErr.Error() {
				t.Errorf("%q at shift %d: got %d bytes, %v; expected %d, %v", middle, shift, len(actual), err, len(expected), expectedErr)
			}
		}
	}
}
