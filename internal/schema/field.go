package schema

import (
	"strings"
	"sync"
	"unicode"

	"github.com/xrel/xrel/internal/words"
)

// Field is the role of a column.
type Field uint8

// The fields of all tables. A [Schema] selects those of one kind of table.
const (
	Topic Field = iota
	Document
	Path
	Offset
	Length
	// End is the offset after a passage's last code point. It is bound only without Length.
	End
	Assessor
	Role
	Grade
	Exhaustivity
	Specificity
	Coverage
	Origin
	Inferred
	TextLength
	EntryPoint
	Exhaustivity2005
	Rank
	Score
	Run
	// Query is the text of a query, where Topic is its id.
	Query
	// Text is the main text of a document.
	Text
	Title
	Search
	Session
	User
	Clicks
	OpenedFrom
	// Ignore marks a column that is not read, whatever its header.
	Ignore
	fieldCount
)

// definitions has each field's name and its header synonyms as [words.Key]s, in tiers from the
// most specific to the least. A column in an earlier tier wins: qid over query.
var definitions = [fieldCount]struct {
	name  string
	tiers []string
}{
	Topic: {"topic", []string{"topicid topicno topicnumber topicnum qid queryid queryno querynumber questionid", "topic", "query", "question", queryTextHeaders}},
	Document: {"document", []string{
		"documentid docid docno documentno documentnumber fileid itemid itemno unitid subjectid corpusid articleid " + passageHeaders,
		"document doc file filename item unit", "subject article object case sample task productid", "id", "passage url",
	}},
	Path:   {"path", []string{"path xpath elementpath", "element"}},
	Offset: {"offset", []string{"offset", "startoffset startchar charstart startindex spanstart beginoffset", "start begin"}},
	Length: {"length", []string{"length"}},
	End:    {"end", []string{"endoffset endchar charend endindex spanend", "end stop"}},
	Assessor: {"assessor", []string{
		"assessor assessorid assessorname judge judgeid judgename rater raterid ratername worker workerid annotator annotatorid coder coderid",
		"user userid participant reviewer observer labeler labeller", "model llm",
	}},
	Role: {"role", []string{"role"}},
	Grade: {"grade", []string{
		"grade", "label relevance rel relevancegrade relevancelabel relevancescore judgment judgement rating assessment relevant es",
		"score vote answer response",
	}},
	Exhaustivity:     {"exhaustivity", []string{"exhaustivity exhaustiveness exh", "e"}},
	Specificity:      {"specificity", []string{"specificity spec", "s"}},
	Coverage:         {"coverage", []string{"coverage"}},
	Origin:           {"origin", []string{"origin"}},
	Inferred:         {"inferred", []string{"inferred"}},
	TextLength:       {"text_length", []string{"textlength documentlength doclength"}},
	EntryPoint:       {"entry_point", []string{"entrypoint bestentrypoint bep"}},
	Exhaustivity2005: {"exhaustivity_2005", []string{"exhaustivity2005"}},
	Rank:             {"rank", []string{"rank", "position"}},
	Score:            {"score", []string{"score", "rsv sim similarity"}},
	Run:              {"run", []string{"run runid runname", "tag system", "name"}},
	Query:            {"query", []string{"query", "querytext", "q question questiontext"}},
	Text:             {"text", []string{"text", "contents", "content", "body", "passage", "document doc abstract"}},
	Title:            {"title", []string{"title"}},
	Search:           {"search", []string{"search", "searchid", "impression impressionid"}},
	Session:          {"session", []string{"visit visitid", "session sessionid"}},
	User:             {"user", []string{"user", "userid"}},
	Clicks:           {"clicks", []string{"click", "clicked isclicked"}},
	OpenedFrom:       {"opened_from", []string{"openedfrom"}},
	Ignore:           {"ignore", nil},
}

const (
	// passageHeaders name a part of a document, whose id another column may hold.
	passageHeaders = "passageid pid chunkid segmentid"
	// queryTextHeaders name the text of a query, which is the topic of a table without a topic id.
	queryTextHeaders = "querytext questiontext topictext querystring searchquery"
	// tierCount exceeds the number of tiers of every field.
	tierCount = 7
)

func (f Field) String() string { return definitions[min(f, Ignore)].name }

// Match is a field that a header proposes.
type Match struct {
	Field Field
	// Tier is 0 for the field's most specific synonyms, and greater for more general ones.
	Tier int
}

var getMatchesByKey = sync.OnceValue(func() map[string][]Match {
	matches := map[string][]Match{}
	for field, definition := range definitions {
		for tier, synonyms := range definition.tiers {
			for key := range strings.FieldsSeq(synonyms) {
				matches[key] = append(matches[key], Match{Field(field), tier})
			}
		}
	}
	return matches
})

// listMatches returns the fields of s that header proposes, in any letter case, singular or plural.
func (s Schema) listMatches(header string) []Match {
	const maxHeaderLength = 64
	if len(header) > maxHeaderLength {
		return nil
	}
	key := words.Key(header)
	if s.HasUniqueKey {
		switch key {
		case "id":
			return []Match{{s.Fields[0], 0}}
		case "number", "num":
			return []Match{{s.Fields[0], tierCount - 1}}
		}
	}
	for _, form := range [...]string{key, strings.TrimSuffix(key, "s"), strings.Replace(key, "ies", "y", 1)} {
		var matches []Match
		for _, match := range getMatchesByKey()[form] {
			// In a table of topics, the text is never the key.
			if s.HasUniqueKey && match.Field == Topic && definitions[Topic].tiers[match.Tier] == queryTextHeaders {
				continue
			}
			if s.hasField(match.Field) && (form == key || len(form) > 1) {
				matches = append(matches, match)
			}
		}
		if matches != nil {
			return matches
		}
	}
	return nil
}

// MatchHeader returns the field of s for which header is the most specific synonym.
func (s Schema) MatchHeader(header string) (best Match, ok bool) {
	for _, match := range s.listMatches(header) {
		if !ok || match.Tier < best.Tier {
			best, ok = match, true
		}
	}
	return best, ok
}

// IsKnownHeader reports whether header is a synonym of one of the fields of s.
func (s Schema) IsKnownHeader(header string) bool { return s.listMatches(header) != nil }

// SplitHeader returns the words of a header in lower case: "PageURL" and "page_url" have the same two.
func SplitHeader(header string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range header {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
