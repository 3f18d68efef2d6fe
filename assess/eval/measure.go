// Package eval scores runs against judgments: of documents, of elements, and of
// highlighted passages.
//
// A run and the judgments are joined once for each topic, and every measure reads
// that join: a [Ranking] of grades, the elements with their nesting, or the passages
// with their characters. Each measure has a file, with its source. [Register] adds a
// measure of your own.
package eval

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/xrel/xrel/internal/lazyregexp"
	"github.com/xrel/xrel/internal/spec"
	"github.com/xrel/xrel/internal/words"
)

// Family says what a measure is made for.
type Family string

// The families. Those for documents also score elements and passages as plain items.
const (
	ForDocuments Family = "documents"
	ForElements  Family = "elements"
	ForPassages  Family = "passages"
)

// Definition describes a measure.
type Definition struct {
	// Name is the measure's own, and Spelling shows it with its parameters.
	Name, Spelling      string
	Family              Family
	Description, Source string

	aliases []string
	// isRegistered marks a measure from [Register], and isUnbounded one that may leave the range 0 to 1.
	isRegistered, isUnbounded bool
	// build reads the parameters that are the measure's own.
	build func(*spec.Spec, *Measure)
}

func (d *Definition) hasName(name string) bool {
	return strings.EqualFold(d.Name, name) || slices.Contains(d.aliases, strings.ToLower(name))
}

var (
	definitions      []*Definition
	definitionsMutex sync.RWMutex
)

// findDefinition returns nil if no measure has the name.
func findDefinition(name string) *Definition {
	definitionsMutex.RLock()
	defer definitionsMutex.RUnlock()
	for _, d := range definitions {
		if d.hasName(name) {
			return d
		}
	}
	return nil
}

// define adds a measure, which is named as its spelling starts.
func define(family Family, spelling, description, source string, build func(*spec.Spec, *Measure), aliases ...string) *Definition {
	name := spelling[:strings.IndexAny(spelling+"(", "([@")]
	d := &Definition{Name: name, Spelling: spelling, Family: family, Description: description, Source: source, aliases: aliases, build: build}
	definitions = append(definitions, d)
	return d
}

// Definitions lists the measures, by family and then by name.
func Definitions() []Definition {
	definitionsMutex.RLock()
	defer definitionsMutex.RUnlock()
	all := make([]Definition, len(definitions))
	for i, d := range definitions {
		all[i] = *d
	}
	return slices.SortedFunc(slices.Values(all), func(a, b Definition) int {
		return strings.Compare(string(a.Family)+strings.ToLower(a.Name), string(b.Family)+strings.ToLower(b.Name))
	})
}

// Measure is a measure with its parameters. Make one with [ParseMeasure].
type Measure struct {
	// Name is as it was typed.
	Name   string
	Family Family

	definition *Definition
	cutoff     int // 0 for none
	relevance  relevance
	// needsEntryPoints marks the one measure that takes a run of entry points.
	needsEntryPoints bool
	// countsHighlights marks the measures for documents that divide by the number of
	// relevant items. Against highlights, each highlight is one such item.
	countsHighlights bool
	// ignoresRelevance marks the measures that only ask whether a result has a grade.
	ignoresRelevance bool
	// isResidual marks a measure of what is unknown: lower is better, and an empty ranking scores 1.
	isResidual bool
	// variant states the definition where trec_eval or ir_measures has another under the same name.
	variant string
	// onHighlights replaces onRanking for results that are matched with highlights. It may be nil.
	onHighlights func(*highlightJoin, []Worth) float64
	// weightedSum is set if the measure is a sum of gains times weights of ranks, and
	// dividesByIdeal if that sum is then divided by the ideal ranking's. See [Additive].
	weightedSum    func(*Ranking) float64
	dividesByIdeal bool
	// One of these is set.
	onRanking  func(*Ranking) float64
	onElements func(*elementRanking) (float64, error)
	onPassages func(*passageRanking) (float64, error)
}

// Definition describes the measure.
func (m Measure) Definition() Definition { return *m.definition }

// IsNormalized reports whether every value of the measure is from 0 to 1.
func (m Measure) IsNormalized() bool { return !m.definition.isUnbounded }

// IsLowerBetter reports whether a run with a lower value is the better one.
func (m Measure) IsLowerBetter() bool { return m.isResidual }

// trecNames turns trec_eval's spellings into ours.
var trecNames = []struct {
	pattern *lazyregexp.Regexp
	ours    string
}{
	{lazyregexp.New(`^(P|recall|success)[._](\d+)$`), "$1@$2"},
	{lazyregexp.New(`^(ndcg|map)_cut[._](\d+)$`), "$1@$2"},
	{lazyregexp.New(`^iprec_at_recall[._]([\d.]+)$`), "IPrec@$1"},
	{lazyregexp.New(`^set_(P|recall)$`), "$1"},
	{lazyregexp.New(`^(iP|gP)\[([\d.]+)\]$`), "$1@$2"},
}

func translateTRECName(text string) string {
	for _, name := range trecNames {
		text = name.pattern.ReplaceAllString(text, name.ours)
	}
	return text
}

var cutoffList = lazyregexp.New(`^([A-Za-z_]+[.@])(\d+(?:,\d+)+)$`)

// ParseMeasures is [ParseMeasure] for text that may list several, with spaces or commas
// between, and may give one several cut-offs, as in P.5,10.
func ParseMeasures(text string) (measures []Measure, err error) {
	var names []string
	if m := cutoffList.FindStringSubmatch(text); m != nil {
		for cutoff := range strings.SplitSeq(m[2], ",") {
			names = append(names, m[1]+cutoff)
		}
	} else if names = lazyregexp.New(`(?:[^\s,(]|\([^)]*\)?)+`).FindAllString(text, -1); names == nil {
		names = []string{text}
	}
	for _, name := range names {
		m, err := ParseMeasure(name)
		if err != nil {
			return nil, err
		}
		measures = append(measures, m)
	}
	return measures, nil
}

// ParseMeasure reads a measure such as AP, nDCG@10 or AP(rel=2), in any letter case,
// or one of trec_eval's names.
func ParseMeasure(text string) (Measure, error) {
	s, err := spec.Parse(translateTRECName(text))
	if err != nil {
		return Measure{}, err
	}
	definition := findDefinition(s.Name)
	if definition == nil {
		return Measure{}, ErrUnknownMeasure.Errorf("unknown measure %s", words.Quote(text))
	}
	m := Measure{Name: text, Family: definition.Family, definition: definition}
	if m.Family != ForPassages {
		m.relevance = parseRelevance(s, m.Family)
	}
	definition.build(s, &m)
	if s.At != "" {
		s.Failf("there is no cut-off")
	}
	if m.relevance.isJudgedOnly || m.relevance.budget > 0 {
		m.weightedSum = nil // a result's weight no longer follows from its rank in the run
	}
	return m, s.Err()
}

// rank takes the cut-off as a rank; 0 if there is none.
func (m *Measure) rank(s *spec.Spec) int {
	if s.At != "" {
		k, err := strconv.ParseUint(s.At, 10, 31)
		if m.cutoff, s.At = int(k), ""; err != nil || k == 0 {
			s.Failf("the cut-off must be a rank from 1 to 2 billion")
		}
	}
	return m.cutoff
}

// neededRank is rank for a measure that means nothing without one.
func (m *Measure) neededRank(s *spec.Spec) int {
	if s.At == "" && m.relevance.budget == 0 {
		s.Failf("give a cut-off, as in %s@10", s.Name)
	}
	return m.rank(s)
}

// recallLevel takes the cut-off as a level of recall.
func recallLevel(s *spec.Spec) float64 {
	level, err := strconv.ParseFloat(s.At, 64)
	if s.At = ""; err != nil || !(level >= 0 && level <= 1) {
		s.Failf("give a level of recall from 0 to 1, as in %s@0.1", s.Name)
	}
	return level
}

// ratio is 0 where there is nothing to divide by, as for a topic with nothing relevant.
func ratio[T int | float64](part, whole T) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}
