package swar_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/xrel/xrel/internal/swar"
	"github.com/xrel/xrel/internal/testenv"
)

func TestMatchesEqualByteLoops(t *testing.T) {
	testenv.Check(t, func(t *rapid.T) {
		low := rapid.ByteRange(0, 127).Draw(t, "low")
		high := rapid.ByteRange(low, 127).Draw(t, "high")
		nearBounds := rapid.SampledFrom([]byte{low - 1, low, low + 1, low | 0x80, high, high + 1, 0xff})
		data := rapid.SliceOfN(rapid.OneOf(rapid.Byte(), nearBounds), swar.Width, swar.Width).Draw(t, "data")
		chunk := swar.Load(string(data))
		if actual, expected := swar.FindFirst(swar.MatchByte(chunk, low)), slices.Index(append(data, low), low); actual != expected {
			t.Errorf("MatchByte: got index %d, expected %d", actual, expected)
		}
		expectedIndex := slices.IndexFunc(append(data, 0), func(c byte) bool { return c <= low })
		if actual := swar.FindFirst(swar.MatchBelow(chunk, low+1)); actual != expectedIndex {
			t.Errorf("MatchBelow: got index %d, expected %d", actual, expectedIndex)
		}
		if expectedIndex < swar.Width && swar.KeepBefore(chunk, swar.MatchBelow(chunk, low+1)) != chunk%(1<<(8*expectedIndex)) {
			t.Errorf("KeepBefore does not keep exactly %d bytes", expectedIndex)
		}
		var expectedBits uint64
		for i, c := range data {
			if low <= c && c <= high {
				expectedBits |= 1 << i
			}
		}
		if actual := swar.PackBits(swar.MatchRange(chunk, low, high)); actual != expectedBits {
			t.Errorf("MatchRange: got %08b, expected %08b", actual, expectedBits)
		}
	})
}
