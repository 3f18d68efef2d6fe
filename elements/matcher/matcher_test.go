package matcher_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements/matcher"
	"github.com/xrel/xrel/elements/runs"
)

func Example() {
	notes, _ := matcher.ReadNotes(context.Background(), "-", matcher.ReadOptions{Stdin: strings.NewReader(`
		<note id="lido">   <temperature> 22-35 <location> 30, 40
		<note id="museum"> <location> 0, 75`)})
	stage := matcher.Stage{Mode: matcher.Proactive}
	stage.Set("formula", "location: 2 - d/100; temperature: 2 - gap/4")
	stage.Set("weights", "location 3")
	m, _ := matcher.New(notes, matcher.Options{Override: stage})
	result, _ := m.Match(&matcher.Context{Record: matcher.Record{ID: "now", Fields: []matcher.Field{
		{Name: "location", Value: "0, 0"}, {Name: "temperature", Value: "18"},
	}}})
	for _, match := range result.Matches {
		fmt.Printf("%s %.3f\n", match.Note.ID, match.Score)
	}
	// Output:
	// lido 1.375
	// museum 1.250
}

// answer matches all the contexts of a text.
func answer(t *testing.T, notes, contexts string, opts matcher.Options) (results []*matcher.Result) {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatalf("%v\n%.2000s\n%s", err, notes, contexts)
		}
	}
	collection, err := readNotes(notes)
	check(err)
	all, err := readContexts(strings.NewReader(contexts))
	check(err)
	m, err := matcher.New(collection, opts)
	check(err)
	for _, c := range all {
		result, err := m.Match(c)
		check(err)
		results = append(results, result)
	}
	return results
}

func scoresOf(r *matcher.Result) map[string]float64 {
	scores := map[string]float64{}
	for _, m := range r.Matches {
		scores[m.Note.ID] = m.Score
	}
	return scores
}

func sameScores(got, want map[string]float64) bool {
	for id, score := range want {
		if other, ok := got[id]; !ok || !(math.Abs(other-score) < 1e-9) {
			return false
		}
	}
	return len(got) == len(want)
}

// checkRanking holds that all scores are in range, and that a run has the same order.
func checkRanking(t *testing.T, r *matcher.Result) {
	t.Helper()
	run := r.Topic(runs.Documents).Results
	for i, m := range r.Matches {
		scores := []float64{m.Score}
		for _, f := range m.Fields {
			scores = append(scores, f.Score)
		}
		if !(slices.Min(scores) >= 0 && slices.Max(scores) <= 2) {
			t.Fatalf("note %s has the scores %v", m.Note.ID, scores)
		} else if i == 0 {
			continue
		}
		above := r.Matches[i-1]
		order := slices.Compare([]float64{above.Score, above.Unclamped}, []float64{m.Score, m.Unclamped})
		if order < 0 || order > 0 && !(run[i-1].Score > run[i].Score) {
			t.Fatalf("rank %d has %+v (%v in a run), and the next %+v (%v)", i, above, run[i-1].Score, m, run[i].Score)
		}
	}
}

// A study is random notes, a context and the settings of some stages.
type study struct {
	notes   []record
	context record
	stages  []stage
}

type record struct {
	score  float64
	fields []field
}

// field's weight is 0 for none.
type field struct {
	name                 string
	value, score, weight float64
}

type stage struct {
	proactive, geometric bool
	states               map[string]string
	weights              map[string]float64
	credit, threshold    float64
}

var fieldNames = []string{"e", "f", "g", "h"}

func randomStudy(random *rand.Rand, notes int) (s study) {
	sometimes := func(value, otherwise float64) float64 { return []float64{value, otherwise, otherwise}[random.IntN(3)] }
	randomRecord := func(full bool) record {
		r := record{score: sometimes(3*random.Float64(), 1)}
		for _, name := range fieldNames {
			if full || random.IntN(6) > 0 {
				r.fields = append(r.fields, field{name, 4 * random.Float64(), sometimes(2*random.Float64(), 1), sometimes(0.1+random.Float64(), 0)})
			}
		}
		return r
	}
	for i := range notes {
		s.notes = append(s.notes, randomRecord(i == 0))
	}
	s.context = randomRecord(false)
	for range 1 + random.IntN(3) {
		st := stage{random.IntN(2) == 0, random.IntN(2) == 0, map[string]string{}, map[string]float64{}, sometimes(0.1, 0), sometimes(0.7, 0)}
		for _, name := range fieldNames {
			st.states[name], st.weights[name] = []string{"active", "optional", "optional", ""}[random.IntN(4)], 0.1+3*random.Float64()
		}
		s.stages = append(s.stages, st)
	}
	return s
}

// match writes the study out, with its weights scaled and its fields in a random order.
func (s study) match(t *testing.T, random *rand.Rand, formula string, scale float64, k int) *matcher.Result {
	write := func(b *strings.Builder, r record) {
		fmt.Fprintf(b, "<note score=%v>", r.score)
		for _, i := range random.Perm(len(r.fields)) {
			f, weight := r.fields[i], ""
			if f.weight != 0 {
				weight = fmt.Sprint(" weight=", scale*f.weight)
			}
			fmt.Fprintf(b, "<%s score=%v%s> %v\n", f.name, f.score, weight, f.value)
		}
	}
	var notes, context strings.Builder
	for _, n := range s.notes {
		write(&notes, n)
	}
	for i, st := range s.stages {
		fmt.Fprintf(&context, `<notedefaults STAGE=%d ACTIVE="" CREDIT=%v THRESHOLD=%v MODE=%s COMBINE=%s`, i+1, st.credit, st.threshold,
			map[bool]string{true: "proactive", false: "interactive"}[st.proactive], map[bool]string{true: "geometric", false: "arithmetic"}[st.geometric])
		for _, at := range random.Perm(len(fieldNames)) {
			name := fieldNames[at]
			if fmt.Fprintf(&context, ` WEIGHTS="%s %v" FORMULA="%[1]s: %[3]s"`, name, scale*st.weights[name], formula); st.states[name] != "" {
				fmt.Fprintf(&context, " %s=%s", st.states[name], name)
			}
		}
		context.WriteString(">\n")
	}
	write(&context, s.context)
	return answer(t, notes.String(), context.String(), matcher.Options{K: k, Pipeline: matcher.Pipeline{Post: matcher.Postprocessor{Cutoff: -1}}})[0]
}

const lopsided = "x > y ? p + 2 - d : 2.5 - d"

// plainScore follows the rules for one note, with the formula lopsided.
func (s study) plainScore(note record) (score float64, kept bool) {
	clamp := func(x float64) float64 { return max(0, min(2, x)) }
	find := func(r record, name string) *field {
		if at := slices.IndexFunc(r.fields, func(f field) bool { return f.name == name }); at >= 0 {
			return &r.fields[at]
		}
		return nil
	}
	note.fields, score = slices.Clone(note.fields), clamp(note.score)
	for _, st := range s.stages {
		total, sum, product, matched := 0.0, 0.0, 1.0, 0.0
		for _, name := range fieldNames {
			own, given := find(note, name), find(s.context, name)
			query, target := given, own
			if st.proactive {
				query, target = own, given
			}
			if st.states[name] == "active" && query != nil && target == nil {
				return 0, false
			} else if st.states[name] == "" || query == nil || target == nil {
				continue
			}
			if d := math.Abs(query.value - target.value); query.value > target.value {
				own.score = clamp(own.score + 2 - d)
			} else {
				own.score = clamp(2.5 - d)
			}
			if own.score > 0 {
				matched++
			} else if st.states[name] == "active" {
				return 0, false
			}
			weight := st.weights[name]
			if given.weight != 0 {
				weight = given.weight
			} else if own.weight != 0 {
				weight = own.weight
			}
			total, sum, product = total+weight, sum+weight*own.score, product*math.Pow(own.score, weight)
		}
		if mean := sum / total; total > 0 {
			if st.geometric {
				mean = math.Pow(product, 1/total)
			}
			score = clamp(score * clamp(mean*(1+st.credit*max(0, matched-1))))
		}
		if score < st.threshold {
			return 0, false
		}
	}
	return score, true
}

func TestAgainstThePlainRules(t *testing.T) {
	random, kept := rand.New(rand.NewPCG(1, 1)), 0
	for round := range 200 {
		s, want := randomStudy(random, map[bool]int{true: 5000, false: 20}[round%100 == 0]), map[string]float64{}
		for i, note := range s.notes {
			if score, ok := s.plainScore(note); ok {
				want[fmt.Sprint(i+1)] = score
			}
		}
		all, best := s.match(t, random, lopsided, 1, 0), s.match(t, random, lopsided, 1, 3)
		if kept += len(want); !sameScores(scoresOf(all), want) {
			t.Fatalf("round %d: got %v, want %v", round, scoresOf(all), want)
		}
		checkRanking(t, all)
		if !slices.EqualFunc(best.Matches, all.Matches[:min(3, len(want))], func(a, b matcher.Match) bool { return a.Note.ID == b.Note.ID }) {
			t.Fatalf("round %d: the best 3 are not the first of all", round)
		}
	}
	if kept < 2000 {
		t.Errorf("only %d notes were kept", kept)
	}
}

func TestScoresStayInRange(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 200 {
		s := randomStudy(random, 20)
		for i := range s.stages {
			s.stages[i].geometric, s.stages[i].weights["e"] = false, -3*random.Float64()
		}
		checkRanking(t, s.match(t, random, "1 + 9*(x-y)^3", 1, 0))
	}
}

func TestAllAverageFieldsGiveOne(t *testing.T) {
	random, seen := rand.New(rand.NewPCG(3, 3)), 0
	for range 200 {
		s := randomStudy(random, 20)
		for i := range s.stages {
			s.stages[i].credit, s.stages[i].weights["e"] = 0, 5*random.NormFloat64()
		}
		for i := range s.notes {
			s.notes[i].score = 1
		}
		for _, m := range s.match(t, random, "1", 1, 0).Matches {
			if seen++; m.Score != 1 {
				t.Fatalf("the score is %v for %+v", m.Score, m.Fields)
			}
		}
	}
	if seen < 1000 {
		t.Errorf("only %d notes were kept", seen)
	}
}

func TestFieldOrderAndTheScaleOfWeightsChangeNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for range 100 {
		s := randomStudy(random, 20)
		want := s.match(t, random, lopsided, 1, 0)
		if !slices.EqualFunc(s.match(t, random, lopsided, 1, 0).Matches, want.Matches, func(a, b matcher.Match) bool { return a.Note.ID == b.Note.ID && a.Score == b.Score }) {
			t.Fatal("the order of the fields has changed a score")
		}
		for _, scale := range []float64{1e-300, 7.3, 5e307} {
			if got := scoresOf(s.match(t, random, lopsided, scale, 0)); !sameScores(got, scoresOf(want)) {
				t.Fatalf("weights times %v give %v, not %v", scale, got, scoresOf(want))
			}
		}
	}
}
