package text

import (
	"strings"
	"unicode/utf8"

	porter "github.com/blevesearch/go-porterstemmer"
)

// isPorterEnding reports, by the low five bits of a word's last two bytes, whether a rule of
// Porter's stemmer may apply.
var isPorterEnding = func() (table [32][32]bool) {
	for _, ending := range strings.Fields("ed ng ll al ul ci gi li ti er or ic nt on ou sm") {
		table[ending[0]%32][ending[1]%32] = true
	}
	for i := range table {
		table[i]['e'%32], table[i]['s'%32], table[i]['y'%32] = true, true, true
	}
	return table
}()

// stemPorter returns the stem of a lower-case word of at least two bytes. It allocates only if
// the stem is not a prefix of word.
func stemPorter(word string) string {
	if !isPorterEnding[word[len(word)-2]%32][word[len(word)-1]%32] && utf8.ValidString(word) {
		return word
	}
	var buffer [32]rune
	stem := buffer[:0]
	for _, r := range word {
		stem = append(stem, r)
	}
	stem = porter.StemWithoutLowerCasing(stem)
	for i, r := range stem {
		if r >= utf8.RuneSelf || r != rune(word[i]) {
			return string(stem)
		}
	}
	return word[:len(stem)]
}
