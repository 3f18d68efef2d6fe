package search

import (
	"slices"
	"strconv"
	"strings"

	"github.com/xrel/xrel/elements/index"
	"github.com/xrel/xrel/elements/syntax"
	"github.com/xrel/xrel/elements/text"
	"github.com/xrel/xrel/internal/words"
)

// Presence says whether a result has to hold a clause.
type Presence uint8

const (
	// Optional clauses only add to the score.
	Optional Presence = iota
	// Required clauses are written with a plus sign.
	Required
	// Excluded clauses are written with a minus sign.
	Excluded
)

// MaxWeight is the upper limit of [Clause.Weight].
const MaxWeight = syntax.MaxWeight

// Clause is a word, a phrase or an unordered window of a query. A model scores it as one
// term, whose frequency in an element is the number of matches that lie wholly inside it.
type Clause struct {
	// Terms has one term, or those of a phrase or window, as the collection's analyzer returns them.
	Terms []string
	// Gaps has the number of stop words before each term. Only a phrase needs them.
	Gaps []index.Gap
	Presence
	// Weight is the query term frequency in the model's formula, so a weight of 2 equals
	// writing the clause twice. It must be positive, unless the clause is Excluded.
	Weight float64
	// Field, unless it is "", names the field that must hold the first and last word of a match.
	Field string
	// Window, unless it is 0, is the maximum length of a match in indexed words. A match is then
	// a range of one document that has all Terms in any order, and contains no shorter such range.
	Window int
}

// NewClause returns an optional clause of one term, or of a phrase without stop words.
func NewClause(weight float64, terms ...string) Clause {
	return Clause{Terms: terms, Gaps: make([]index.Gap, len(terms)), Weight: weight}
}

func (c Clause) isPhrase() bool { return len(c.Terms) > 1 && c.Window == 0 }

// String returns the clause in query syntax, with its terms as they are.
func (c Clause) String() string { return c.Format(nil) }

// Format returns text that [ParseQuery] reads as the clause. A term that analyzer would change
// or remove is written as =term=; if analyzer is nil, none is. indexFields are as for ParseQuery.
func (c Clause) Format(analyzer *text.Analyzer, indexFields ...string) string {
	var parts []string
	for i, term := range c.Terms {
		if i > 0 && i < len(c.Gaps) && c.isPhrase() {
			parts = append(parts, slices.Repeat([]string{syntax.StopWordPlaceholder}, int(c.Gaps[i]))...)
		}
		if analyzer != nil && !isAnalysisIdempotent(term, analyzer) {
			term = syntax.FormatVerbatimTerm(term)
		}
		parts = append(parts, term)
	}
	token := syntax.Token{
		Text: strings.Join(parts, " "), Sign: [...]byte{0, '+', '-'}[c.Presence], IsPhrase: len(parts) > 1,
		Field: c.Field, IsProximity: c.Window > 0, Slop: c.Window - len(c.Terms), Weight: c.Weight,
	}
	if analyzer == nil {
		indexFields = []string{c.Field}
	}
	return token.Format(indexFields...)
}

// FormatClauses returns a keyword query that [ParseQuery] reads as clauses; see [Clause.Format].
func FormatClauses(clauses []Clause, analyzer *text.Analyzer, indexFields ...string) string {
	parts := make([]string, len(clauses))
	for i, clause := range clauses {
		parts[i] = clause.Format(analyzer, indexFields...)
	}
	return strings.Join(parts, " ")
}

// isAnalysisIdempotent reports whether term is one word, which analyzer maps to itself.
func isAnalysisIdempotent(term string, analyzer *text.Analyzer) bool {
	start, end := text.NextWord(term, 0)
	analyzed, isStop := analyzer.Term(term)
	return start == 0 && end == len(term) && analyzed == term && !isStop && syntax.Literal(term) == term
}

// FormatUnweighted is [Clause.String] without the weight.
func (c Clause) FormatUnweighted() string {
	c.Weight = 1
	return c.String()
}

// FindField returns the index of c.Field in indexFields, or an [ErrUnknownFieldTerm] that lists
// them. If no name is equal, letter case is ignored.
func (c Clause) FindField(indexFields []string) (int, error) {
	field := slices.Index(indexFields, c.Field)
	if field < 0 {
		field = slices.IndexFunc(indexFields, func(name string) bool { return strings.EqualFold(name, c.Field) })
	}
	if field >= 0 {
		return field, nil
	}
	if strings.EqualFold(c.Field, index.AnchorField) {
		return 0, ErrAnchorFieldTerm.Errorf("the field anchor holds the text of incoming links, which a field term cannot search")
	}
	return 0, ErrUnknownFieldTerm.Errorf("the query has a field term, and the index has no field %s: its fields are %s; a backslash before the colon makes it text",
		words.Quote(c.Field), strings.Join(indexFields, ", "))
}

func (c Clause) validate() error {
	switch {
	case c.Presence > Excluded:
		return ErrInvalidClause.Errorf("the clause %q has the unknown presence %d", c.Terms, c.Presence)
	case len(c.Terms) == 0 || slices.Contains(c.Terms, ""):
		return ErrInvalidClause.Errorf("the clause %q has no terms, or an empty one", c.Terms)
	case c.isPhrase() && len(c.Gaps) != len(c.Terms):
		return ErrInvalidClause.Errorf("the phrase %s has %d terms and %d gaps", c, len(c.Terms), len(c.Gaps))
	case c.Window != 0 && (len(c.Terms) < 2 || c.Window < len(c.Terms) || c.Window > len(c.Terms)+syntax.MaxSlop):
		return ErrInvalidClause.Errorf("the clause %q has a window of %d words: it needs two or more terms, and from 0 to %d other words", c.Terms, c.Window, syntax.MaxSlop)
	case c.Presence != Excluded && !(c.Weight > 0 && c.Weight <= MaxWeight):
		return ErrInvalidClause.Errorf("the weight of the clause %s is %g, and must be above 0 and at most %g", c.FormatUnweighted(), c.Weight, float64(MaxWeight))
	}
	return nil
}

// getMatchKey returns a key that is equal for clauses with the same matches.
func (c Clause) getMatchKey() string {
	if len(c.Terms) == 1 && c.Field == "" {
		return c.Terms[0]
	}
	terms := c.Terms
	if c.Window > 0 {
		terms = slices.Sorted(slices.Values(terms))
	}
	key := strconv.AppendInt([]byte("\x00"+c.Field+":"), int64(c.Window), 10)
	for i, term := range terms {
		if i > 0 && i < len(c.Gaps) && c.isPhrase() {
			key = append(key, 0, byte(c.Gaps[i]))
		}
		key = append(append(key, 0), term...)
	}
	return string(key)
}

// MergeClauses returns the distinct clauses in order of first occurrence, each with the sum of
// its weights. An engine scores repeated clauses separately.
func MergeClauses(clauses []Clause) []Clause {
	type clauseKey struct {
		matchKey string
		presence Presence
	}
	merged, indexByKey := make([]Clause, 0, len(clauses)), map[clauseKey]int{}
	for _, clause := range clauses {
		key := clauseKey{clause.getMatchKey(), clause.Presence}
		if i, ok := indexByKey[key]; ok {
			merged[i].Weight += clause.Weight
			continue
		}
		indexByKey[key] = len(merged)
		merged = append(merged, clause)
	}
	return merged
}
