package runs

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/swar"
)

// lineTemplate is the text around the document, rank and score of a line with six fields. It is
// the same on nearly every line of a topic, and a line that has it needs no splitting.
type lineTemplate struct {
	// prefix has the topic and Q0, and suffix the run's name and the newline.
	prefix, suffix literal
}

// literal is a string that is compared many times.
type literal struct {
	text string
	// words has the first 16 bytes of text, and masks the bits that they occupy.
	words, masks [2]uint64
}

func newLiteral(text string) (l literal) {
	l.text = text
	for i := range min(len(text), 2*swar.Width) {
		l.words[i/swar.Width] |= uint64(text[i]) << (i % swar.Width * 8)
		l.masks[i/swar.Width] |= 0xff << (i % swar.Width * 8)
	}
	return l
}

// matchesHead reports whether head is the start of l, or starts with l.
func (l *literal) matchesHead(head *[2 * swar.Width]byte) bool {
	return (binary.LittleEndian.Uint64(head[:])^l.words[0])&l.masks[0]|(binary.LittleEndian.Uint64(head[swar.Width:])^l.words[1])&l.masks[1] == 0
}

// matchesTail reports whether text, whose head matches l, starts with l.
func (l *literal) matchesTail(text string) bool {
	return len(l.text) <= 2*swar.Width || strings.HasPrefix(text, l.text)
}

// setTemplate takes the template from the line that was last split, which includes its newline.
func (p *lineParser) setTemplate(line string) {
	if p.hasTemplate = len(p.fields) == 6 && line[len(line)-1] == '\n'; !p.hasTemplate {
		return
	}
	prefix, suffix := line[:bulk.Offset(line, p.fields[2])], line[bulk.Offset(line, p.fields[4])+len(p.fields[4]):]
	p.template = lineTemplate{newLiteral(prefix), newLiteral(suffix)}
}

// lineWindow is text that starts with a line. Its fixed size removes the bounds checks.
type lineWindow [256]byte

// maxDocumentEnd leaves enough of a [lineWindow] for the rank, the score and the suffix.
const maxDocumentEnd = 160

// addByTemplate adds the lines of text that fit the template, from the one at start, up to
// maxCount. It returns their number, and the start of the next line, which may be valid or not.
func (p *lineParser) addByTemplate(text string, start, firstLine, maxCount int) (count, next int) {
	if !p.hasTemplate {
		return 0, start
	}
	prefix, suffix := &p.template.prefix, &p.template.suffix
	for ; count < maxCount && len(text)-start >= len(lineWindow{}); count++ {
		line := text[start:][:len(lineWindow{})]
		window := (*lineWindow)(bulk.Bytes(line))
		if !prefix.matchesHead((*[16]byte)(window[:])) || !prefix.matchesTail(line) {
			break
		}
		documentStart := uint(len(prefix.text))
		documentEnd := window.findFieldEnd(documentStart)
		if documentEnd > maxDocumentEnd || documentEnd <= documentStart || !isSeparator(window[documentEnd]) {
			break
		}
		rank, rankLength := (*numberWindow)(window[documentEnd+1:]).scanDigits(0, 0)
		scoreStart := documentEnd + rankLength + 2
		if rankLength == 0 || rankLength > maxExactDigits || !isSeparator(window[uint8(scoreStart-1)]) {
			break
		}
		score, scoreLength := (*numberWindow)(window[scoreStart:]).scanDecimal()
		if scoreLength == 0 || window[uint8(scoreStart+scoreLength)] > ' ' {
			score, scoreLength = window.scanFloat(scoreStart)
		}
		scoreEnd := scoreStart + scoreLength
		if scoreLength == 0 || !suffix.matchesHead((*[16]byte)(window[scoreEnd:])) || !suffix.matchesTail(line[scoreEnd:]) {
			break
		}
		r := p.appendResult()
		r.Document, r.Score, r.Line = line[documentStart:documentEnd], score, firstLine+count
		if p.order != ByScore {
			p.columns = append(p.columns, rankedScore{float64(rank), score})
		}
		start += int(scoreEnd) + len(suffix.text)
	}
	return count, start
}

// findFieldEnd returns the offset of the first byte from start on that is not visible ASCII, or
// an offset from 232 on if there is none before that.
func (w *lineWindow) findFieldEnd(start uint) (end uint) {
	for end = start; end < 232; end += swar.Width {
		chunk := binary.LittleEndian.Uint64(w[end:])
		if match := (chunk - '!'*swar.LowBits | chunk) & swar.HighBits; match != 0 {
			return end + uint(swar.FindFirst(match))
		}
	}
	return end
}

// scanFloat reads a field that has a number in any notation, and returns its length, or 0.
func (w *lineWindow) scanFloat(start uint) (value float64, length uint) {
	field := w[start:w.findFieldEnd(start)]
	value, err := strconv.ParseFloat(bulk.String(field), 64)
	if err != nil || math.IsNaN(value) {
		return 0, 0
	}
	return value, uint(len(field))
}

func isSeparator(b byte) bool { return b == ' ' || b == '\t' }
