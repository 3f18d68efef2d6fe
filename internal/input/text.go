package input

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/lazyregexp"
)

// MaxBytes is the most that one input may hold once uncompressed, where it is
// read whole.
const MaxBytes = 1 << 30

var xmlDeclaration = lazyregexp.New(`^\s*<\?xml[^>]*?encoding\s*=\s*["']([^"']+)`)

// CheckEncoding reports whether [File.Text] knows an encoding by this name.
func CheckEncoding(name string) error {
	_, err := decoder(name)
	return err
}

func decoder(name string) (transform.Transformer, error) {
	enc, err := htmlindex.Get(name)
	switch {
	case name == "" || enc == unicode.UTF8:
		return encoding.UTF8Validator, nil
	case err != nil:
		return nil, fmt.Errorf("unknown encoding %q: try utf-8, utf-16le, iso-8859-1 or windows-1252", name)
	}
	return enc.NewDecoder(), nil
}

// Decoded returns the rest of the file as UTF-8. The encoding is that of the
// byte-order mark, else the XML declaration's, else the one named, else UTF-8.
// A declaration of UTF-8 is often there by habit, so the one named overrides it.
func (f *File) Decoded(encodingName string) (io.Reader, error) {
	fallback, err := selectDecoder(f.Head(200), encodingName)
	if err != nil {
		return nil, &Error{File: f.Name, Err: err}
	}
	// Only these bytes can start a byte-order mark.
	if fallback == encoding.UTF8Validator && !f.HasPrefix("\xef") && !f.HasPrefix("\xfe") && !f.HasPrefix("\xff") {
		return &utf8Reader{file: f}, nil
	}
	return transform.NewReader(f, unicode.BOMOverride(fallback)), nil
}

// isoEncodings maps a Windows code page to the ISO encoding whose labels HTML assigns to it.
// The two differ in bytes 0x80 to 0x9F, which are C1 controls in the ISO encoding.
var isoEncodings = map[encoding.Encoding]encoding.Encoding{
	charmap.Windows1252: charmap.ISO8859_1,
	charmap.Windows1254: charmap.ISO8859_9,
}

// nonISOLabel matches the other labels of those code pages: their own, and ASCII's.
var nonISOLabel = lazyregexp.New(`(?i)125\d|ascii|ansi`)

// selectDecoder returns the decoder for a file that starts with head. A declared ISO encoding
// is taken literally, as XML requires, unless encodingName is its Windows code page.
func selectDecoder(head []byte, encodingName string) (transform.Transformer, error) {
	match := xmlDeclaration.FindSubmatch(head)
	if match == nil || strings.HasPrefix(strings.ToLower(string(match[1])), "utf-") {
		return decoder(encodingName)
	}
	declaredName := string(match[1])
	declared, _ := htmlindex.Get(declaredName) // decoder reports an unknown name
	named, _ := htmlindex.Get(encodingName)
	isOverridden := named == declared && nonISOLabel.MatchString(encodingName)
	if iso, ok := isoEncodings[declared]; ok && !nonISOLabel.MatchString(declaredName) && !isOverridden {
		return iso.NewDecoder(), nil
	}
	return decoder(declaredName)
}

// Text reads all of [File.Decoded], up to [MaxBytes].
func (f *File) Text(encodingName string) (string, error) {
	if f.Size > MaxBytes {
		return "", f.tooLarge()
	}
	decoded, err := f.Decoded(encodingName)
	if err != nil {
		return "", err
	}
	if _, isUTF8 := decoded.(*utf8Reader); isUTF8 {
		if text, ok := f.readTextInParallel(); ok {
			return text, nil
		}
	}
	data, err := readAll(decoded, f.Size, MaxBytes)
	switch text := bulk.String(data); {
	case err == errTooLarge:
		return "", f.tooLarge()
	case err != nil:
		return "", f.ReadError(1+strings.Count(text, "\n"), err)
	case strings.Contains(text, "\x00"):
		return "", &Error{File: f.Name, Err: ErrNULBytes.Errorf("holds NUL bytes, so it is not text")}
	default:
		return text, nil
	}
}

// ReadText returns the [File.Text] of what [Open] finds at path.
func ReadText(path, encodingName string, stdin io.Reader) (string, error) {
	f, err := Open(path, stdin)
	if err != nil {
		return "", err
	}
	defer f.Close()
	return f.Text(encodingName)
}

// ReadError explains an error that reading [File.Decoded] gave at a line.
func (f *File) ReadError(line int, err error) error {
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		return &Error{File: f.Name, Line: line, Err: ErrNotUTF8.Errorf("not UTF-8")}
	}
	return Wrap(f.Name, err)
}

// Fill reads until buffer is full or r fails. Unlike io.ReadFull, it does not make the
// end of the input look like an input that was cut short.
func Fill(r io.Reader, buffer []byte) (n int, err error) {
	for n < len(buffer) && err == nil {
		var more int
		more, err = r.Read(buffer[n:])
		n += more
	}
	return n, err
}

// Bytes reads the rest of the file, up to [MaxBytes].
func (f *File) Bytes() ([]byte, error) {
	if f.Size > MaxBytes {
		return nil, f.tooLarge()
	}
	data, err := readAll(f, f.Size, MaxBytes)
	switch {
	case err == errTooLarge:
		return nil, f.tooLarge()
	case err != nil:
		return nil, Wrap(f.Name, err)
	}
	return data, nil
}

func (f *File) tooLarge() error {
	return Errorf(f.Name, 0, "larger than the limit of %d GiB for one input: split it into several files", MaxBytes>>30)
}
