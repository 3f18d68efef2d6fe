package docs

import (
	"hash/maphash"

	"github.com/xrel/xrel/internal/input"
)

// repeatFilter finds records that equal an earlier one in id and content, as in a table that
// lists a passage once for each topic. The zero value is ready to use.
type repeatFilter struct {
	// hashes has a 128-bit hash of each record's markup, which includes its id.
	hashes map[[2]uint64]struct{}
	seeds  [2]maphash.Seed
	// count and firstLocation describe the repeats.
	count         int
	firstLocation string
}

func (f *repeatFilter) isRepeat(s *Source) bool {
	if f.hashes == nil {
		f.hashes, f.seeds = map[[2]uint64]struct{}{}, [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}
	}
	distinctCount := len(f.hashes)
	f.hashes[[2]uint64{maphash.String(f.seeds[0], s.markup.Text), maphash.String(f.seeds[1], s.markup.Text)}] = struct{}{}
	if len(f.hashes) > distinctCount {
		return false
	}
	if f.count++; f.count == 1 {
		f.firstLocation = input.Place(s.File, s.Line)
	}
	return true
}
