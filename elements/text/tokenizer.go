package text

import (
	"iter"
	"math/bits"

	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/swar"
)

// Token is an occurrence of a word.
type Token struct {
	// Start is the byte offset of the word in the text.
	Start uint32
	Word  WordID
}

// Tokenizer finds the same words as [Words] and the same terms as [Analyzer.Term], faster on
// much text. It is not safe for concurrent use.
//
// It first finds runs of ASCII letters, digits and non-ASCII bytes with bit masks. A short
// ASCII run is one word; [NextWord] splits the other runs.
type Tokenizer struct {
	vocabulary
	text string
	// runBits has a bit for each byte of text that is in a run, and breakBits for each byte that
	// cannot continue the run of the byte before it.
	runBits, breakBits []uint64

	starts, ends [runBufferSize]uint32
	keys         [runBufferSize]wordKey
	ids          [runBufferSize]WordID
	tokens       []Token
}

const (
	// blockLength is the number of bytes that one element of a bit mask covers.
	blockLength   = 64
	runBufferSize = 512
)

// NewTokenizer returns a tokenizer with an empty vocabulary.
func NewTokenizer(analyzer *Analyzer) *Tokenizer {
	return &Tokenizer{vocabulary: newVocabulary(analyzer)}
}

// Terms returns the terms of the words so far.
func (t *Tokenizer) Terms() TermList { return t.terms }

// CountWords returns the size of the vocabulary.
func (t *Tokenizer) CountWords() int { return len(t.entries) + len(t.otherIDs) }

// SetText starts a text of less than 4 GiB.
func (t *Tokenizer) SetText(text string) {
	blockCount := len(text)/blockLength + 1
	t.text = text
	t.runBits, t.breakBits = bulk.Room(t.runBits[:0], blockCount), bulk.Room(t.breakBits[:0], blockCount)[:blockCount]
	clear(t.breakBits)
	for ; len(text) >= blockLength; text = text[blockLength:] {
		t.runBits = append(t.runBits, matchRunBytes(text))
	}
	var padded [blockLength]byte
	copy(padded[:], text)
	t.runBits = append(t.runBits, matchRunBytes(bulk.String(padded[:])))
}

// matchRunBytes returns a bit for each of the first blockLength bytes of text that may be in a word.
func matchRunBytes(text string) (mask uint64) {
	text = text[:blockLength]
	for offset := 0; offset <= blockLength-swar.Width; offset += swar.Width {
		chunk := swar.Load(text[offset : offset+swar.Width])
		match := chunk&swar.HighBits | swar.MatchRange(chunk, '0', '9') | swar.MatchRange(chunk|0x20*swar.LowBits, 'a', 'z')
		mask = mask>>swar.Width | swar.PackBits(match)<<(blockLength-swar.Width)
	}
	return mask
}

// Exclude removes the bytes from start up to end from the text. No word continues across them,
// even if start equals end.
func (t *Tokenizer) Exclude(start, end uint32) {
	t.breakBits[end/blockLength] |= 1 << (end % blockLength)
	for offset := start; offset < end; offset++ {
		t.runBits[offset/blockLength] &^= 1 << (offset % blockLength)
	}
}

// Tokens yields the tokens of the text in order, some at a time. Each slice is valid until the next.
func (t *Tokenizer) Tokens() iter.Seq[[]Token] {
	return func(yield func([]Token) bool) {
		startCount, endCount, carry := 0, 0, uint64(0)
		for block, inRun := range t.runBits {
			afterRun := inRun<<1 | carry
			continues := inRun & afterRun &^ t.breakBits[block]
			startCount = storeOffsets(&t.starts, startCount, inRun&^continues, block)
			endCount = storeOffsets(&t.ends, endCount, afterRun&^continues, block)
			carry = inRun >> (blockLength - 1)
			if startCount < runBufferSize-blockLength && block < len(t.runBits)-1 {
				continue
			}
			if !yield(t.lookUpRuns(endCount)) {
				return
			}
			// One run may have started and not ended.
			startCount, endCount = copy(t.starts[:], t.starts[endCount:startCount]), 0
		}
	}
}

// storeOffsets stores the offset of each bit in the mask of a block, from offsets[count] on, and
// returns the new count. It stores four at a time, which mispredicts fewer branches, and so may
// overwrite three further elements.
func storeOffsets(offsets *[runBufferSize]uint32, count int, mask uint64, block int) int {
	base, newCount := uint32(block*blockLength), count+bits.OnesCount64(mask)
	for ; count < newCount; count += 4 {
		next := (*[4]uint32)(offsets[count:])
		next[0], mask = base+uint32(bits.OnesCount64((mask-1)&^mask)), mask&(mask-1)
		next[1], mask = base+uint32(bits.OnesCount64((mask-1)&^mask)), mask&(mask-1)
		next[2], mask = base+uint32(bits.OnesCount64((mask-1)&^mask)), mask&(mask-1)
		next[3], mask = base+uint32(bits.OnesCount64((mask-1)&^mask)), mask&(mask-1)
	}
	return newCount
}

// lookUpRuns returns the tokens of the first count runs in t.starts and t.ends.
func (t *Tokenizer) lookUpRuns(count int) []Token {
	text, starts, ends, keys, ids := t.text, t.starts[:count], t.ends[:count], t.keys[:count], t.ids[:count]
	for i, start := range starts {
		if offset := int(start); offset+keyLoadLength <= len(text) {
			keys[i] = loadKey(text[offset:offset+keyLoadLength], uint(ends[i]-start))
			continue
		}
		var padded [keyLoadLength]byte
		copy(padded[:], text[start:])
		keys[i] = loadKey(bulk.String(padded[:]), uint(ends[i]-start))
	}
	t.probeFirstSlots(keys, ids)
	tokens := t.tokens[:0]
	for i, id := range ids {
		if id != noWord {
			tokens = append(tokens, Token{starts[i], id})
		} else {
			tokens = t.appendRun(tokens, keys[i], int(starts[i]), int(ends[i]))
		}
	}
	t.tokens = tokens
	return tokens
}

// appendRun appends the tokens of the run from start up to end.
func (t *Tokenizer) appendRun(tokens []Token, key wordKey, start, end int) []Token {
	text := t.text[:end]
	if key.isValid() {
		return append(tokens, Token{uint32(start), t.lookUpKey(key, end-start)})
	}
	for start, end = NextWord(text, start); start < end; start, end = NextWord(text, end) {
		tokens = append(tokens, Token{uint32(start), t.lookUpWord(text[start:end])})
	}
	return tokens
}
