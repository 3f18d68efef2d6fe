package main

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/xrel/xrel/elements/text"
)

// playsCorpus is the entry of CORPORA that selects the generated corpus.
const playsCorpus = "plays"

// generatePlays writes about 150 MB of long, flat documents, and returns their directory.
// Each is a play in TEI with five acts, and an act has 150 to 450 sibling speeches.
func (l *lab) generatePlays() string {
	must(os.MkdirAll(l.path(playsCorpus), 0o777))
	generator := newPlayGenerator()
	for i := range 400 * l.size {
		l.generate(filepath.Join(playsCorpus, fmt.Sprintf("play%04d.xml", i)), generator.writePlay)
	}
	return l.path(playsCorpus)
}

// playGenerator draws words by Zipf's law. The most frequent are English stop words, and a
// tenth of a play's words come from its own subset of the vocabulary.
type playGenerator struct {
	random               *rand.Rand
	globalZipf, playZipf *rand.Zipf
	vocabulary           []string
	playOffset           int
}

func newPlayGenerator() *playGenerator {
	const vocabularySize, playVocabularySize = 200_000, 500
	random := rand.New(rand.NewPCG(21, 22))
	vocabulary := append([]string(nil), text.EnglishStopwords()...)
	for len(vocabulary) < vocabularySize {
		var word strings.Builder
		for range 2 + random.IntN(3) {
			word.WriteByte("bcdfghklmnprstvw"[random.IntN(16)])
			word.WriteByte("aeiou"[random.IntN(5)])
		}
		vocabulary = append(vocabulary, word.String()+[]string{"", "", "n", "s", "d"}[random.IntN(5)])
	}
	return &playGenerator{
		random: random, vocabulary: vocabulary,
		globalZipf: rand.NewZipf(random, 1.15, 2.7, vocabularySize-1), playZipf: rand.NewZipf(random, 1.1, 5, playVocabularySize-1),
	}
}

func (g *playGenerator) drawWord() string {
	if g.random.IntN(10) == 0 {
		return g.vocabulary[(g.playOffset+int(g.playZipf.Uint64()))%len(g.vocabulary)]
	}
	return g.vocabulary[g.globalZipf.Uint64()]
}

func (g *playGenerator) drawWords(count int) string {
	words := make([]string, count)
	for i := range words {
		words[i] = g.drawWord()
	}
	return strings.Join(words, " ")
}

func (g *playGenerator) writePlay(w *bufio.Writer) {
	g.playOffset = g.random.IntN(len(g.vocabulary))
	fmt.Fprintf(w, "<TEI><teiHeader><title>%s</title><author>author%d</author></teiHeader>\n<text><body>\n", g.drawWords(4), g.random.IntN(60))
	for act := range 5 {
		fmt.Fprintf(w, "<div type=\"act\" n=\"%d\"><head>%s</head>\n", act+1, g.drawWords(2))
		for range 150 + g.random.IntN(300) {
			g.writeSpeech(w)
		}
		w.WriteString("</div>\n")
	}
	w.WriteString("</body></text></TEI>\n")
}

func (g *playGenerator) writeSpeech(w *bufio.Writer) {
	if g.random.IntN(12) == 0 {
		fmt.Fprintf(w, "<stage>%s.</stage>\n", g.drawWords(3+g.random.IntN(8)))
	}
	speaker := g.vocabulary[(g.playOffset+g.random.IntN(12))%len(g.vocabulary)]
	fmt.Fprintf(w, "<sp who=\"#%s\"><speaker>%s</speaker>\n", speaker, strings.ToUpper(speaker))
	for range 1 + int(3*g.random.ExpFloat64()) {
		fmt.Fprintf(w, "  <l>%s,</l>\n", g.drawWords(5+g.random.IntN(5)))
	}
	w.WriteString("</sp>\n")
}
