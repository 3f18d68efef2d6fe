package input

import (
	"bytes"
	"errors"
	"io"

	"github.com/xrel/xrel/internal/bulk"
)

const maxReadBlockSize = 8 << 20

var errTooLarge = errors.New("the input exceeds maxBytes")

// readAll reads r to its end, or returns errTooLarge after more than maxBytes. expectedSize is 0 if
// unknown. With any other error it returns the bytes that precede it. The blocks are joined last,
// so a refusal needs only maxBytes of memory.
func readAll(r io.Reader, expectedSize int64, maxBytes int) ([]byte, error) {
	var blocks [][]byte
	var err error
	totalSize := 0
	for blockSize := int(expectedSize) + bytes.MinRead; err == nil; blockSize = min(totalSize, maxReadBlockSize) {
		block := bulk.MakeResident[byte](min(blockSize, maxBytes+1-totalSize))
		var count int
		count, err = Fill(r, block)
		if totalSize += count; totalSize > maxBytes {
			return nil, errTooLarge
		}
		blocks = append(blocks, block[:count])
	}
	if err == io.EOF {
		err = nil
	}
	if len(blocks) == 1 {
		return blocks[0], err
	}
	data := bulk.Make[byte](0, totalSize)
	for _, block := range blocks {
		data = append(data, block...)
	}
	return data, err
}
