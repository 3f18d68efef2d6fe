package index

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/xrel/xrel/internal/testenv"
)

func TestFramesRoundTrip(t *testing.T) {
	var codec frameCodec
	testenv.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		expected, frames := []byte("prefix"), []byte(nil)
		for range rapid.IntRange(1, 2).Draw(t, "blockCount") {
			markup := make([]byte, rapid.SampledFrom([]int{1, 11, 40, 300, 5000, maxFrameInput, maxFrameInput + 1}).Draw(t, "size"))
			alphabetSize := rapid.SampledFrom([]int{1, 2, 30, 256}).Draw(t, "alphabetSize")
			for i := range markup {
				markup[i] = byte(random.IntN(alphabetSize))
			}
			expected, frames = append(expected, markup...), codec.appendCompressed(frames, markup)
		}
		if actual, err := appendDecompressed([]byte("prefix"), frames); err != nil || !bytes.Equal(actual, expected) {
			t.Fatalf("got %d bytes and the error %v, expected %d bytes", len(actual), err, len(expected))
		}
	})
}

func FuzzFrames(f *testing.F) {
	f.Add(new(frameCodec).appendCompressed(nil, []byte("<a>text</a>")))
	f.Add(new(frameCodec).appendCompressed(nil, []byte("<p>she sees these eels; he seeks these seeds; she sheds sheets; we see sleek sheep eat sweets</p>")))
	f.Add(bytes.Repeat([]byte{0xff}, 20))
	f.Fuzz(func(t *testing.T, data []byte) {
		if !bytes.HasPrefix(data, []byte(zstdMagic)) {
			appendDecompressed(nil, data) // must neither panic nor loop
		}
		if actual, err := appendDecompressed(nil, new(frameCodec).appendCompressed(nil, data)); err != nil || !bytes.Equal(actual, data) {
			t.Fatalf("got %q and the error %v", actual, err)
		}
	})
}
