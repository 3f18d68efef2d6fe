package docs

import "github.com/xrel/xrel/internal/swar"

// tagCache is a direct-mapped cache from short tags to their numbers in [Parser.Tags]. A hit
// needs no loop over the bytes of the tag.
type tagCache [1 << tagCacheBits]struct {
	key tagKey
	id  int32
}

const tagCacheBits = 8

// tagKey is the bytes of a tag, padded with zeros.
type tagKey struct{ head, tail uint64 }

// loadTagKey returns the bytes that text has before a > or a byte up to the space, and their number.
// That is 0 if they do not fit in a key, or text is short.
func loadTagKey(text string) (key tagKey, length int) {
	if len(text) < 2*swar.Width {
		return tagKey{}, 0
	}
	head, tail := swar.Load(text), swar.Load(text[swar.Width:])
	if match := swar.MatchByte(head, '>') | swar.MatchBelow(head, ' '+1); match != 0 {
		return tagKey{swar.KeepBefore(head, match), 0}, swar.FindFirst(match)
	}
	if match := swar.MatchByte(tail, '>') | swar.MatchBelow(tail, ' '+1); match != 0 {
		return tagKey{head, swar.KeepBefore(tail, match)}, swar.Width + swar.FindFirst(match)
	}
	return tagKey{}, 0
}

func (k tagKey) getIndex() uint64 {
	return (k.head ^ k.tail<<1) * 0x9e3779b97f4a7c15 >> (64 - tagCacheBits)
}
