package index

import (
	"math/bits"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/text"
	"github.com/xrel/xrel/internal/bulk"
)

// wordStarts is the set of byte offsets in a text at which indexed words start.
type wordStarts struct {
	blocks []wordStartBlock
}

// wordStartBlock covers 64 bytes of text.
type wordStartBlock struct {
	bits uint64
	// position is that of the first word from the start of the block on.
	position uint32
}

func (s *wordStarts) reset(textLength int) {
	blockCount := textLength/64 + 1
	s.blocks = bulk.Room(s.blocks[:0], blockCount)[:blockCount]
	clear(s.blocks)
}

// numberFrom gives the words consecutive positions.
func (s *wordStarts) numberFrom(position uint32) {
	for i := range s.blocks {
		s.blocks[i].position = position
		position += uint32(bits.OnesCount64(s.blocks[i].bits))
	}
}

// getPosition returns the position of the first word that starts at or after offset.
func (s *wordStarts) getPosition(offset int32) uint32 {
	block := &s.blocks[uint32(offset)/64]
	return block.position + uint32(bits.OnesCount64(block.bits&(1<<(uint32(offset)%64)-1)))
}

// tokenize appends the indexed words in w.pieces of content to w.tokens, and sets w.wordStarts.
func (w *worker) tokenize(content string) {
	w.tokenizer.SetText(content)
	end := uint32(0)
	for _, piece := range w.pieces {
		w.tokenizer.Exclude(end, uint32(piece.Start))
		end = uint32(piece.End)
	}
	w.tokenizer.Exclude(end, uint32(len(content)))

	w.wordStarts.reset(len(content))
	first, stopwordCount := len(w.tokens), uint32(0)
	for tokens := range w.tokenizer.Tokens() {
		stopwordCount = w.appendTokens(tokens, stopwordCount)
	}
	w.wordStarts.numberFrom(uint32(first))

	for _, piece := range w.pieces {
		if position := w.wordStarts.getPosition(piece.Start); piece.AfterBlock && int(position) < len(w.tokens) {
			w.tokens[position] |= uint32(BlockEdge)
		}
	}
}

// appendTokens appends the tokens that are not stop words. stopwordCount is the number of stop
// words directly before them, and it returns the same for the next call.
func (w *worker) appendTokens(tokens []text.Token, stopwordCount uint32) uint32 {
	count, blocks := len(w.tokens), w.wordStarts.blocks
	out := bulk.Room(w.tokens, len(tokens))[:count+len(tokens)]
	// Stop words cannot be predicted, so each token is stored, and then kept or overwritten.
	for _, token := range tokens {
		isIndexed := uint32(text.Stopword-token.Word) >> 31
		out[count] = uint32(token.Word)<<2 | min(stopwordCount, uint32(ManyStopwords))
		blocks[token.Start/64].bits |= uint64(isIndexed) << (token.Start % 64)
		count, stopwordCount = count+int(isIndexed), (stopwordCount+1)&(isIndexed-1)
	}
	w.tokens = out[:count]
	return stopwordCount
}

// markTags sets w.spans to each element's positions, and appends its tags to w.marks. A word
// belongs to the elements in which it starts.
func (w *worker) markTags(doc *elements.Document) {
	all, tagIDs := doc.Elements, w.parser.TagIDs
	w.spans, w.depths = bulk.Room(w.spans[:0], len(all))[:len(all)], bulk.Room(w.depths[:0], len(all)+1)[:len(all)+1]
	w.marks = bulk.Room(w.marks, 2*len(all))[:len(w.marks)+2*len(all)]
	marks, spans, depths := w.marks[len(w.marks)-2*len(all):], w.spans, w.depths
	depths[0] = 0
	for i := range all {
		e := &all[i]
		// Every earlier element has two tags before this one, but for the ancestors.
		ancestorCount := depths[e.Parent+1]
		depths[i+1] = ancestorCount + 1
		s := span{w.wordStarts.getPosition(e.Start), w.wordStarts.getPosition(e.End)}
		spans[i] = s
		marks[2*int32(i)-ancestorCount] = mark{tagIDs[i], s.start, uint32(e.Offset)}
		marks[2*e.Next-ancestorCount-1] = mark{-1, s.end, uint32(e.Offset + e.Length)}
	}
}
