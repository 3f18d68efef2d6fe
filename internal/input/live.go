package input

import (
	"bufio"
	"bytes"
	"io"
)

// Live is [File.Decoded] for a stream whose writer waits for an answer. It looks for an
// XML declaration only in what has arrived.
func (f *File) Live(encodingName string) (io.Reader, error) {
	arrived := bytes.Clone(f.Head(max(1, f.Buffered())))
	if bytes.HasPrefix(arrived, []byte("<?xml")) {
		for !bytes.Contains(arrived, []byte(">")) && len(f.Head(len(arrived)+1)) > len(arrived) {
			arrived = bytes.Clone(f.Head(f.Buffered()))
		}
	}
	// Decoded picks the decoder from a head that ends here, and then reads the stream.
	head := &File{Name: f.Name, Reader: bufio.NewReader(bytes.NewReader(arrived))}
	decoded, err := head.Decoded(encodingName)
	head.Reader = f.Reader
	return decoded, err
}
