package treceval

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/xrel/xrel/assess/eval"
	"github.com/xrel/xrel/internal/words"
)

// kind says how a line is printed, and summed up over topics.
type kind uint8

const (
	mean kind = iota
	count
	relevantCount
	// These are printed only for all topics together.
	geometricMean
	topicCount
	runName
	// This is printed only for each topic.
	gradeString
)

// line is a line of output for each topic.
type line struct {
	name   string
	kind   kind
	value  func(*topic) float64
	length int // of a gradeString
}

// measure makes its lines from its parameters.
type measure struct {
	name  string
	lines func(e *Evaluator, p *parameters) []line
}

// parameters is the text after a measure's dot. It keeps its first fault.
type parameters struct {
	name, text string
	err        error
}

// label is the name of a measure that has one line whatever its parameters.
func (p *parameters) label() string { return strings.TrimSuffix(p.name+"_"+p.text, "_") }

func (p *parameters) fail(want string) {
	p.err = cmp.Or(p.err, fmt.Errorf("measure %s.%s: the parameters must be %s", p.name, p.text, want))
}

func (p *parameters) numbers(defaults string) (numbers []float64) {
	for text := range strings.SplitSeq(cmp.Or(p.text, defaults), ",") {
		value, err := strconv.ParseFloat(text, 64)
		if err != nil || !(math.Abs(value) < 1e15) {
			p.fail("numbers, as in " + defaults)
			value = 1
		}
		numbers = append(numbers, value)
	}
	return numbers
}

// pairs reads grade=gain, and returns the value of p= apart.
func (p *parameters) pairs() (gains map[float64]float64, persistence float64) {
	gains, persistence = map[float64]float64{}, 0.9
	for pair := range strings.FieldsFuncSeq(p.text, func(r rune) bool { return r == ',' }) {
		key, text, _ := strings.Cut(pair, "=")
		grade, badGrade := strconv.ParseFloat(key, 64)
		value, badValue := strconv.ParseFloat(text, 64)
		if key == "p" && badValue == nil {
			persistence = value
		} else if gains[grade] = value; badGrade != nil || badValue != nil {
			p.fail("pairs such as 1=3,2=9")
		}
	}
	return gains, persistence
}

func plain(name string, k kind, value func(*topic) float64) measure {
	return measure{name, func(*Evaluator, *parameters) []line { return []line{{name: name, kind: k, value: value}} }}
}

func counting(name string, k kind, value func(*topic) int) measure {
	return plain(name, k, func(t *topic) float64 { return float64(value(t)) })
}

const usualCutoffs, tenths = "5,10,15,20,30,100,200,500,1000", "0,.1,.2,.3,.4,.5,.6,.7,.8,.9,1"

// atRanks has a line for each cut-off.
func atRanks(name, defaults string, value func(t *topic, k int) float64) measure {
	return measure{name, func(_ *Evaluator, p *parameters) (lines []line) {
		for _, cutoff := range slices.Sorted(slices.Values(p.numbers(defaults))) {
			k := int(cutoff)
			lines = append(lines, line{name: fmt.Sprintf("%s_%d", name, k), value: func(t *topic) float64 { return value(t, k) }})
			if n := len(lines); k < 1 || n > 1 && lines[n-2].name == lines[n-1].name {
				p.fail("different ranks from 1")
			}
		}
		return lines
	}}
}

// atShares has a line for each share of the relevant documents.
func atShares(name, defaults string, value func(t *topic, share float64) float64) measure {
	return measure{name, func(_ *Evaluator, p *parameters) (lines []line) {
		for _, share := range slices.Sorted(slices.Values(p.numbers(defaults))) {
			lines = append(lines, line{name: fmt.Sprintf("%s_%.2f", name, share), value: func(t *topic) float64 { return value(t, share) }})
		}
		return lines
	}}
}

// withGains lets its parameters give the grades other gains.
func withGains(name string, value func(r *eval.Ranking, persistence float64) float64) measure {
	return measure{name, func(e *Evaluator, p *parameters) []line {
		gains, persistence := p.pairs()
		worths := e.weigh(gains)
		return []line{{name: p.label(), value: func(t *topic) float64 {
			t.spare.Weigh(t.join, worths)
			return value(&t.spare, persistence)
		}}}
	}}
}

// allTREC has the measures in the order in which trec_eval prints them.
var allTREC = []measure{
	plain("runid", runName, nil),
	counting("num_q", topicCount, func(*topic) int { return 1 }),
	counting("num_ret", count, func(t *topic) int { return t.Retrieved }),
	counting("num_rel", relevantCount, func(t *topic) int { return t.Relevant }),
	counting("num_rel_ret", count, func(t *topic) int { return t.Found(0) }),
	plain("map", mean, func(t *topic) float64 { return t.AP(0) }),
	plain("gm_map", geometricMean, func(t *topic) float64 { return t.AP(0) }),
	plain("Rprec", mean, (*topic).RPrecision),
	plain("bpref", mean, (*topic).Bpref),
	plain("recip_rank", mean, func(t *topic) float64 { return t.ReciprocalRank(0) }),
	atShares("iprec_at_recall", tenths, (*topic).roundedPrecision),
	atRanks("P", usualCutoffs, (*topic).Precision),
	{"relstring", func(_ *Evaluator, p *parameters) []line {
		return []line{{name: p.label(), kind: gradeString, length: int(p.numbers("10")[0])}}
	}},
	atRanks("recall", usualCutoffs, (*topic).Recall),
	plain("infAP", mean, (*topic).InferredAP),
	plain("gm_bpref", geometricMean, (*topic).Bpref),
	atShares("Rprec_mult", ".2,.4,.6,.8,1,1.2,1.4,1.6,1.8,2", (*topic).precisionAtMultiple),
	{"utility", func(e *Evaluator, p *parameters) []line {
		weights := p.numbers("1,-1,0,0")
		if len(weights) != 4 {
			p.fail("four numbers, as in 1,-1,0,0")
		}
		return []line{{name: p.label(), value: func(t *topic) float64 { return t.utility(weights, e.CollectionSize) }}}
	}},
	{"11pt_avg", func(_ *Evaluator, p *parameters) []line {
		levels := p.numbers(tenths)
		return []line{{name: p.label(), value: func(t *topic) (sum float64) {
			for _, level := range slices.Backward(levels) {
				sum += t.roundedPrecision(level)
			}
			return sum / float64(len(levels))
		}}}
	}},
	plain("binG", mean, (*topic).binaryG),
	withGains("G", normalisedGain),
	withGains("ndcg", func(r *eval.Ranking, _ float64) float64 { return r.NDCG(0) }),
	withGains("ndcg_rel", ndcgAtRelevant),
	withGains("Rndcg", ndcgAtLevels),
	atRanks("ndcg_cut", usualCutoffs, (*topic).NDCG),
	atRanks("map_cut", usualCutoffs, (*topic).AP),
	atRanks("relative_P", usualCutoffs, func(t *topic, k int) float64 { return over(t.Found(k), min(k, t.Relevant)) }),
	atRanks("success", "1,5,10", (*topic).Success),
	plain("set_P", mean, func(t *topic) float64 { return t.Precision(0) }),
	plain("set_relative_P", mean, func(t *topic) float64 { return over(t.Found(0), min(t.Retrieved, t.Relevant)) }),
	plain("set_recall", mean, func(t *topic) float64 { return t.Recall(0) }),
	plain("set_map", mean, func(t *topic) float64 { return over(t.Found(0)*t.Found(0), t.Retrieved*t.Relevant) }),
	{"set_F", func(_ *Evaluator, p *parameters) []line {
		weight := p.numbers("1")[0]
		return []line{{name: p.label(), value: func(t *topic) float64 {
			return over((weight+1)*t.Precision(0)*t.Recall(0), weight*t.Precision(0)+t.Recall(0))
		}}}
	}},
	counting("num_nonrel_judged_ret", count, func(t *topic) int { return t.Judged(0) - t.Found(0) }),
	withGains("rbp", rankBiased),
	withGains("rbp_resid", residual),
	atRanks("unj", "5,10,20", func(t *topic, k int) float64 { return over(t.Depth(k)-t.Judged(k), k) }),
}

var nicknames = map[string]string{
	"official": "runid num_q num_ret num_rel num_rel_ret map gm_map Rprec bpref recip_rank iprec_at_recall P",
	"set":      "runid num_q num_ret num_rel num_rel_ret utility set_P set_recall set_relative_P set_map set_F",
}

// Measures lists the names that [Options.Measures] takes.
func Measures() []string {
	names := []string{"official", "set", "all_trec"}
	for _, m := range allTREC {
		names = append(names, m.name)
	}
	return names
}

func (e *Evaluator) parseMeasures() (lines []line, err error) {
	given := map[string]string{} // each measure's parameters; the first count
	for _, text := range slices.Concat(e.Measures, []string{"official"}[min(1, len(e.Measures)):]) {
		name, text, _ := strings.Cut(text, ".")
		names := strings.Fields(cmp.Or(nicknames[name], name))
		switch {
		case name == "all_trec":
			names = Measures()
		case strings.Contains(name, "prefs") || strings.HasSuffix(name, "jg"):
			return nil, fmt.Errorf("measure %s: the measures for preferences and judgment groups are not supported", name)
		case !slices.Contains(Measures(), name):
			return nil, fmt.Errorf("unknown measure %s: use one of %s", words.Quote(name), strings.Join(Measures(), ", "))
		}
		for _, each := range names {
			given[each] = cmp.Or(given[each], map[string]string{name: text}[each])
		}
	}
	for _, m := range allTREC {
		if text, ok := given[m.name]; ok {
			p := &parameters{name: m.name, text: text}
			lines, err = append(lines, m.lines(e, p)...), cmp.Or(err, p.err)
		}
	}
	return lines, err
}
