package syntax

import (
	"slices"
	"strings"
)

// minSentenceWords is the least number of unsigned words in a sentence.
const minSentenceWords = 3

var (
	// sentenceOpeners start a question or a request. "Will" and "may" are also names.
	sentenceOpeners = strings.Fields("what what's whats how why when where who whom whose which is are was were does do did can could should would explain describe define")
	// linkingWords are followed by a word of the same clause.
	linkingWords = strings.Fields("the an of in on at to by for from with without between than as is are was were")
	// functionWords are evidence of natural language.
	functionWords = slices.Concat(linkingWords, strings.Fields("about be do does did has have that which but"))
)

func isFunctionWord(word string) bool { return slices.Contains(functionWords, strings.ToLower(word)) }

// expectsOperand reports whether a minus after token is part of the text, as in
// "ending in -ing" and "y = -x".
func expectsOperand(token string) bool {
	return slices.Contains(linkingWords, strings.ToLower(token)) || strings.HasSuffix(token, "=") || token == "+" || token == "*" || token == "/"
}

// isSentence reports whether spans are a question, or a statement with final punctuation.
func isSentence(spans []span, hasFunctionWord bool) bool {
	wordCount, hasQuestionMark, lastToken := 0, false, ""
	for _, s := range spans {
		if !s.IsPhrase {
			hasQuestionMark = hasQuestionMark || strings.ContainsRune("?？؟", getLastRune(s.Text))
		}
		if !s.IsPhrase && !strings.HasPrefix(s.Text, "+") {
			lastToken = s.Text
		}
		if !hasSign(s.Text) && !isOperatorWord(s.Text) && hasWord(s.Text) {
			wordCount++
		}
	}
	if wordCount < minSentenceWords-1 {
		return false
	}
	first := spans[0].Text
	hasOpener := !spans[0].IsPhrase && slices.Contains(sentenceOpeners, strings.ToLower(first)) && first != "WHO" && !isOperatorWord(spans[1].Text)
	if wordCount < minSentenceWords {
		return hasOpener && hasFunctionWord
	}
	return hasQuestionMark || hasOpener || hasFunctionWord && strings.ContainsRune(".!", getLastRune(lastToken))
}
