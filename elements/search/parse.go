package search

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/nexi"
	"github.com/xrel/xrel/elements/syntax"
	"github.com/xrel/xrel/elements/text"
	"github.com/xrel/xrel/internal/words"
)

// ParseQuery parses NEXI if queryText starts with //, and otherwise words and "phrases",
// each of the form [+|-][field:]operand[~slop][^weight]. It returns a [*syntax.UnsupportedError]
// for the syntax of another engine; [syntax.Literal] removes that. indexFields are the result of
// [Collection.ListFields]. Without them, an uncommon field name in a sentence is read as a word.
func ParseQuery(queryText string, analyzer *text.Analyzer, indexFields ...string) (Query, error) {
	steps, ambiguous, err := checkSyntax(queryText, indexFields)
	if err != nil {
		return Query{}, err
	}
	query := buildQuery(queryText, steps, analyzer, indexFields)
	query.Ambiguous = ambiguous
	return query, nil
}

// CheckQuery returns the ambiguous parts and the error of [ParseQuery], without an analyzer.
func CheckQuery(queryText string) (ambiguous []string, err error) {
	_, ambiguous, err = checkSyntax(queryText, nil)
	return ambiguous, err
}

// ParseClauses parses a keyword query. It accepts any text, and reads unsupported syntax as
// punctuation between words.
func ParseClauses(queryText string, analyzer *text.Analyzer) []Clause {
	return MergeClauses(parseSequence(syntax.Split(queryText, syntax.Typed), analyzer))
}

// Terms returns the terms that a query searches for. It accepts any text.
func Terms(queryText string, analyzer *text.Analyzer) []string {
	steps, err := nexi.Parse(queryText)
	if err != nil {
		steps = nil
	}
	return buildQuery(queryText, steps, analyzer, nil).ListTerms()
}

// checkSyntax returns no steps for a keyword query.
func checkSyntax(queryText string, indexFields []string) (steps []nexi.Step, ambiguous []string, err error) {
	if !nexi.Is(queryText) {
		ambiguous, err = syntax.Check(queryText, syntax.Typed, indexFields...)
		return nil, ambiguous, err
	}
	steps, err = nexi.Parse(queryText)
	if err != nil && !strings.Contains(queryText, "[") {
		return nil, nil, ErrNotNEXI.Errorf("%w", err)
	}
	if err != nil {
		return nil, nil, ErrInvalidQuery.Errorf("%w", err)
	}
	for _, about := range listAbouts(steps) {
		parts, err := syntax.Check(about.Terms, syntax.Keywords, indexFields...)
		if unsupported, ok := errors.AsType[*syntax.UnsupportedError](err); ok {
			unsupported.IsInNEXI = true
		}
		if err != nil {
			return nil, nil, fmt.Errorf("in the terms %s of about(): %w", words.Quote(about.Terms), err)
		}
		ambiguous = append(ambiguous, parts...)
	}
	return steps, ambiguous, nil
}

func buildQuery(queryText string, steps []nexi.Step, analyzer *text.Analyzer, indexFields []string) Query {
	if len(steps) == 0 {
		sequence := parseSequence(syntax.Split(queryText, syntax.Typed, indexFields...), analyzer)
		return Query{Text: queryText, Clauses: MergeClauses(sequence), Sequence: sequence}
	}
	query := Query{Text: queryText, Steps: steps, AboutClauses: map[*nexi.About][]Clause{}, AboutSequences: map[*nexi.About][]Clause{}}
	for _, about := range listAbouts(steps) {
		sequence := parseSequence(syntax.Split(about.Terms, syntax.Keywords, indexFields...), analyzer)
		query.AboutClauses[about], query.AboutSequences[about] = MergeClauses(sequence), sequence
	}
	return query
}

// parseSequence returns the clauses of tokens in order, with repetitions.
func parseSequence(tokens []syntax.Token, analyzer *text.Analyzer) []Clause {
	clauses := make([]Clause, 0, len(tokens))
	// All clauses share these two arrays.
	terms, gaps := make([]string, 0, len(tokens)), make([]index.Gap, 0, len(tokens))
	gap := index.Gap(0)
	appendClause := func(first int, token syntax.Token) {
		end := len(terms)
		clause := Clause{Terms: terms[first:end:end], Gaps: gaps[first:end:end], Presence: getPresence(token.Sign), Weight: cmp.Or(token.Weight, 1), Field: token.Field}
		if token.IsProximity && len(clause.Terms) > 1 {
			clause.Window = len(clause.Terms) + token.Slop
		}
		clauses = append(clauses, clause)
	}
	for _, token := range tokens {
		first, isOneClause := len(terms), token.IsPhrase || token.Sign != 0
		for word, kind := range token.Words() {
			term, isStop := word, kind == syntax.StopWord
			if kind == syntax.PlainWord {
				term, isStop = analyzer.Term(word)
			}
			if isStop {
				gap = min(gap+1, index.ManyStopwords)
				continue
			}
			terms, gaps, gap = append(terms, term), append(gaps, gap), 0
			if !isOneClause {
				appendClause(len(terms)-1, token)
			}
		}
		if isOneClause && len(terms) > first {
			appendClause(first, token)
		}
	}
	return clauses
}

func getPresence(sign byte) Presence {
	switch sign {
	case '+':
		return Required
	case '-':
		return Excluded
	}
	return Optional
}
