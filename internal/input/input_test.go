package input

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

func TestReadTextDecodes(t *testing.T) {
	const declaration = `<?xml version="1.0" encoding="ISO-8859-1"?>`
	for _, test := range []struct{ name, content, encoding, expected string }{
		{"UTF-8 with a byte-order mark", "\xef\xbb\xbfZo\u00eb", "", "Zo\u00eb"},
		{"UTF-16LE with a byte-order mark", "\xff\xfeZ\x00\xeb\x00", "", "Z\u00eb"},
		{"UTF-16BE with a byte-order mark", "\xfe\xff\x00Z\x00\xeb", "", "Z\u00eb"},
		{"named encoding", "5\x80", "windows-1252", "5\u20ac"},
		{"XML declaration", declaration + "<a>\xeb\x85</a>", "", declaration + "<a>\u00eb\u0085</a>"},
	} {
		if actual, err := ReadText(Stdin, test.encoding, strings.NewReader(test.content)); err != nil || actual != test.expected {
			t.Errorf("%s: %+q, %v; expected %+q", test.name, actual, err, test.expected)
		}
	}
}

func TestReadTextLocatesInvalidBytes(t *testing.T) {
	_, err := ReadText(Stdin, "", strings.NewReader("a\nb\nZo\xeb\n"))
	if located, ok := errors.AsType[*Error](err); !ok || located.Line != 3 || !errors.Is(err, ErrNotUTF8) {
		t.Errorf("error %v, expected ErrNotUTF8 on line 3", err)
	}
	if _, err := ReadText(Stdin, "", strings.NewReader("a\x00b\x00")); !errors.Is(err, ErrNULBytes) {
		t.Errorf("error %v, expected ErrNULBytes", err)
	}
}

func TestCompressedInputIsCompleteOrAnError(t *testing.T) {
	expected := strings.Repeat("1 0 document 1\n", 1000)
	for name, newWriter := range map[string]func(io.Writer) (io.WriteCloser, error){
		"gzip": func(w io.Writer) (io.WriteCloser, error) { return gzip.NewWriter(w), nil },
		"xz":   func(w io.Writer) (io.WriteCloser, error) { return xz.NewWriter(w) },
		"zstd": func(w io.Writer) (io.WriteCloser, error) { return zstd.NewWriter(w) },
	} {
		var compressed bytes.Buffer
		w, err := newWriter(&compressed)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := io.WriteString(w, expected); errors.Join(err, w.Close()) != nil {
			t.Fatalf("%s: cannot compress", name)
		}
		if actual, err := ReadText(Stdin, "", bytes.NewReader(compressed.Bytes())); err != nil || actual != expected {
			t.Errorf("%s: %d bytes, %v; expected %d bytes", name, len(actual), err, len(expected))
		}
		if _, err := ReadText(Stdin, "", bytes.NewReader(compressed.Bytes()[:compressed.Len()/2])); err == nil {
			t.Errorf("%s: truncated input gave no error", name)
		}
	}
}

func TestFilesAreInNaturalOrderWithoutHiddenOnes(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"run10", "run2", ".DS_Store", "~$lock.xlsx"} {
		if err := os.WriteFile(name, []byte("abc"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	files, isDirectory, err := Files(".")
	if err != nil || !isDirectory || !slices.Equal(files, []string{"run2", "run10"}) {
		t.Errorf("Files returned %v, %v, %v", files, isDirectory, err)
	}
	// The digest of "abc" in FIPS 180-2.
	checksums, err := Checksums([]string{"run2"})
	if err != nil || checksums["run2"] != "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad" {
		t.Errorf("Checksums returned %v, %v", checksums, err)
	}
}

func TestDistinctNamesAddOnlyWhatTellsFilesApart(t *testing.T) {
	paths := []string{"d/a.txt.gz", "d/x/b.txt", "d/y/b.txt", "d/c.csv", "d/c.tsv"}
	for i := range paths {
		paths[i] = filepath.FromSlash(paths[i])
	}
	if actual, expected := DistinctNames(paths, nil), []string{"a", "x/b", "y/b", "c.csv", "c.tsv"}; !slices.Equal(actual, expected) {
		t.Errorf("names %v, expected %v", actual, expected)
	}
}
