// Package text cuts text into words, and words into the terms that an index holds.
package text

import (
	"iter"
	"unicode"
	"unicode/utf8"
)

var isASCIIWord = func() (table [256]bool) {
	for c := range utf8.RuneSelf {
		table[c] = unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c))
	}
	return table
}()

// unspaced are the scripts that put no spaces between words. Each of their
// characters counts as a word, so a word of theirs is found as a phrase.
var unspaced = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar}

// NextWord returns the first word in text from byte at on: a run of letters and
// digits of any script, with their marks. If there is none, start is len(text).
func NextWord(text string, at int) (start, end int) {
	for ; at < len(text) && !isASCIIWord[text[at]]; at++ {
		if text[at] < utf8.RuneSelf {
			continue
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		if isWordRune(r) {
			if isUnspaced(r) {
				return at, wordEnd(text, at+size, false)
			}
			break
		}
		at += size - 1
	}
	for end = at; end < len(text) && isASCIIWord[text[end]]; {
		end++
	}
	if end < len(text) && text[end] >= utf8.RuneSelf {
		end = wordEnd(text, end, true)
	}
	return at, end
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

func isUnspaced(r rune) bool { return r >= 0xE00 && unicode.In(r, unspaced...) }

// wordEnd passes marks and invisible joiners and, if letters is set, those too.
func wordEnd(text string, at int, letters bool) int {
	for i, r := range text[at:] {
		if !(letters && isWordRune(r) && !isUnspaced(r)) && !unicode.IsMark(r) && !isJoiner(r) {
			return at + i
		}
	}
	return len(text)
}

// isJoiner recognises the soft hyphen and the zero-width joiners.
func isJoiner(r rune) bool { return r == '\u00ad' || r == '\u200c' || r == '\u200d' || r == '\u2060' }

// Words yields the bytes at which each word of text starts and ends.
func Words(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start, end := NextWord(text, 0); start < len(text) && yield(start, end); {
			start, end = NextWord(text, end)
		}
	}
}
