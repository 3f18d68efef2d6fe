package index

import (
	"bytes"
	"errors"
	"slices"
	"sync"

	"github.com/klauspost/compress/huff0"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"

	"github.com/xrel/xrel/internal/bulk"
)

// Markup is stored as a sequence of frames. A frame is three varints and a payload: its kind, the
// size of the payload, and the size of a Snappy block. The payload is that block, or its Huffman
// code in huff0's format with four streams. That compresses twice as fast as zstd's fastest level,
// to a size that is a fifth larger.
//
// Format 2 has zstd frames, whose first byte is no kind.
const (
	snappyFrame = iota
	huffmanFrame

	zstdMagic = "\x28\xb5\x2f\xfd"
	// maxFrameInput keeps the Snappy block of a frame within [huff0.BlockSizeMax].
	maxFrameInput = 192 << 10
)

var errInvalidFrame = errors.New("a frame of stored markup is invalid")

// frameCodec compresses or decompresses frames. Its zero value is ready to use.
type frameCodec struct {
	huffman huff0.Scratch
	block   []byte
}

// appendCompressed appends the frames of markup.
func (c *frameCodec) appendCompressed(frames, markup []byte) []byte {
	c.huffman.Reuse = huff0.ReusePolicyNone
	for part := range slices.Chunk(markup, maxFrameInput) {
		c.block = s2.EncodeSnappy(c.block[:cap(c.block)], part)
		kind := huffmanFrame
		payload, _, err := huff0.Compress4X(c.block, &c.huffman)
		if err != nil { // the block is too short, or incompressible
			kind, payload = snappyFrame, c.block
		}
		frames = appendVarints(frames, kind, len(payload), len(c.block))
		frames = append(bulk.Room(frames, len(payload)), payload...)
	}
	return frames
}

var (
	decoders    = sync.Pool{New: func() any { return new(frameCodec) }}
	zstdDecoder = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0)) // only a bad option fails
		return decoder
	})
)

// decoderSlack is the spare capacity with which the decoders are quicker.
const decoderSlack = 64

// appendDecompressed appends the content of frames to markup.
func appendDecompressed(markup, frames []byte) (_ []byte, err error) {
	if bytes.HasPrefix(frames, []byte(zstdMagic)) {
		return zstdDecoder().DecodeAll(frames, markup)
	}
	c := decoders.Get().(*frameCodec)
	defer decoders.Put(c)
	for rest := varints(frames); len(rest) > 0 && err == nil; {
		kind, payloadSize, blockSize := rest.next(), rest.next(), rest.next()
		if kind > huffmanFrame || payloadSize > uint64(len(rest)) || blockSize > huff0.BlockSizeMax {
			return nil, errInvalidFrame
		}
		block := []byte(rest[:payloadSize])
		if rest = rest[payloadSize:]; kind == huffmanFrame {
			if block, err = c.decodeHuffman(block, int(blockSize)); err != nil {
				return nil, err
			}
		}
		markup, err = appendSnappyContent(markup, block)
	}
	return markup, err
}

// decodeHuffman returns the blockSize bytes that payload encodes, in c.block.
func (c *frameCodec) decodeHuffman(payload []byte, blockSize int) ([]byte, error) {
	table, streams, err := huff0.ReadTable(payload, &c.huffman)
	if err != nil {
		return nil, err
	}
	c.block = bulk.Room(c.block[:0], blockSize)
	return table.Decoder().Decompress4X(c.block[:0:blockSize], streams)
}

func appendSnappyContent(markup, block []byte) ([]byte, error) {
	size, err := s2.DecodedLen(block)
	if err != nil || size > maxFrameInput {
		return nil, errInvalidFrame
	}
	markup = bulk.Room(markup, size)[:len(markup)+size]
	_, err = s2.Decode(markup[len(markup)-size:], block)
	return markup, err
}
