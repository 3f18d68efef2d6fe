package text

import (
	"slices"
	"strings"
	"testing"

	porter "github.com/blevesearch/go-porterstemmer"
	"pgregory.net/rapid"

	"github.com/xrel/xrel/internal/testenv"
)

type termAt struct {
	start int
	term  string // "" for a stop word
}

// checkTokenizer compares the tokenizer with [Words] on each range between the excluded ones.
// bounds ascends, and has the start and the end of each excluded range.
func checkTokenizer(t interface{ Fatalf(string, ...any) }, tokenizer *Tokenizer, content string, bounds []int) {
	var expected, actual []termAt
	tokenizer.SetText(content)
	for i := 0; i < len(bounds); i += 2 {
		tokenizer.Exclude(uint32(bounds[i]), uint32(bounds[i+1]))
	}
	for included := range slices.Chunk(slices.Concat([]int{0}, bounds, []int{len(content)}), 2) {
		piece := content[included[0]:included[1]]
		for start, end := range Words(piece) {
			term, isStop := tokenizer.analyzer.Term(piece[start:end])
			if isStop {
				term = ""
			}
			expected = append(expected, termAt{included[0] + start, term})
		}
	}
	for tokens := range tokenizer.Tokens() {
		terms := tokenizer.Terms()
		for _, token := range tokens {
			actual = append(actual, termAt{int(token.Start), terms.At(token.Word)})
		}
	}
	if !slices.Equal(actual, expected) {
		t.Fatalf("%q without %v: got %v, expected %v", content, bounds, actual, expected)
	}
}

func newEnglishTokenizer(t testing.TB) *Tokenizer {
	analyzer, err := NewAnalyzer(English())
	if err != nil {
		t.Fatal(err)
	}
	return NewTokenizer(analyzer)
}

func TestTokenizerEqualsWords(t *testing.T) {
	tokenizer := newEnglishTokenizer(t)
	fragment := rapid.OneOf(
		rapid.SampledFrom([]string{" ", " ", "\n", "The", "of", "é", "e\u0301", "\u00ad", "漢字", "—", "\xff", "/", ":", "@", "[", "`", "{", "\x10", "ﬁ"}),
		rapid.StringMatching(`[azAZ09]{1,14}`), rapid.StringMatching(`[a-z]{1,5}(ing|ies|s| )`))
	testenv.Check(t, func(t *rapid.T) {
		content := strings.Repeat(strings.Join(rapid.SliceOfN(fragment, 0, 60).Draw(t, "fragments"), ""), rapid.SampledFrom([]int{1, 2, 100}).Draw(t, "repeatCount"))
		bounds := slices.Sorted(slices.Values(rapid.SliceOfN(rapid.IntRange(0, len(content)), 0, 8).Draw(t, "bounds")))
		checkTokenizer(t, tokenizer, content, bounds[:len(bounds)&^1])
	})
}

func TestTokenizerHandlesDenseRuns(t *testing.T) {
	// Every byte is a run of its own, which is the most that a block can add to the buffers.
	const length = 2000
	for skippedCount := range blockLength {
		var bounds []int
		for offset := skippedCount; offset < length; offset++ {
			bounds = append(bounds, offset, offset)
		}
		checkTokenizer(t, newEnglishTokenizer(t), strings.Repeat("x", length), bounds)
	}
}

func FuzzTokenizer(f *testing.F) {
	f.Add("The naïve RUNNERS of 漢字, internationalization", uint(5))
	tokenizer := newEnglishTokenizer(f)
	f.Fuzz(func(t *testing.T, content string, seed uint) {
		offset := int(seed % uint(len(content)+1))
		checkTokenizer(t, tokenizer, content, []int{offset, offset})
	})
}

func TestStemPorterEqualsLibrary(t *testing.T) {
	suffixes := strings.Fields(`sses ies s eed ed ing y ational tional enci anci izer bli alli entli eli ousli ization ation ator alism
		iveness fulness ousness aliti iviti biliti logi icate ative alize iciti ical ful ness al ance ence er ic able ible ant ement
		ment ent sion tion ou ism ate iti ous ive ize e ll`)
	for first := 'a'; first <= 'z'; first++ {
		for second := 'a'; second <= 'z'; second++ {
			suffixes = append(suffixes, string([]rune{first, second}))
		}
	}
	for _, stem := range []string{"t", "hop", "hopp", "general", "débat", "1990"} {
		for _, suffix := range suffixes {
			if actual, expected := stemPorter(stem+suffix), porter.StemString(stem+suffix); actual != expected {
				t.Errorf("%s: got %s, expected %s", stem+suffix, actual, expected)
			}
		}
	}
}
