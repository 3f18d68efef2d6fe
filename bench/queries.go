package main

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/text"
)

// drawQueries draws queryCount queries of each kind from the text, evenly over the documents.
// A short one is three consecutive words without the stop words, and a long one any eight.
func drawQueries(ix *index.Index, queryCount int) (short, long []string) {
	random, isStopword := rand.New(rand.NewPCG(3, 4)), map[string]bool{}
	for _, word := range text.EnglishStopwords() {
		isStopword[word] = true
	}
	eachDocument(ix, func(number int, _ *elements.Document, textOf func(int) string) {
		targetCount := (number + 1) * queryCount / ix.Documents
		if len(short) >= targetCount {
			return
		}
		words := slices.DeleteFunc(strings.Fields(strings.ToLower(textOf(0))), func(word string) bool {
			return strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") != ""
		})
		content := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return isStopword[word] })
		for len(content) >= 8 && len(short) < targetCount {
			short = append(short, strings.Join(content[random.IntN(len(content)-2):][:3], " "))
			long = append(long, strings.Join(words[random.IntN(len(words)-7):][:8], " "))
		}
	})
	return short, long
}

// analyzeLine returns the terms of a line, separated by spaces.
func analyzeLine(ix *index.Index, line string) string {
	var terms []string
	for start, end := range text.Words(line) {
		term, _ := ix.Analyzer.Term(line[start:end])
		terms = append(terms, term)
	}
	return strings.Join(terms, " ")
}
