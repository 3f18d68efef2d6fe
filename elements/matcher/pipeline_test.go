package matcher_test

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xrel/xrel/elements/matcher"
)

func pipelineOf(t *testing.T, text string) matcher.Options {
	t.Helper()
	p, err := matcher.ReadPipeline(context.Background(), "-", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return matcher.Options{Pipeline: *p}
}

func tourist(t *testing.T, name string) string {
	text, err := os.ReadFile(filepath.Join("..", "..", "docs", "examples", "tourist", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// The example of the manual, worked out by hand.
func TestTouristPipeline(t *testing.T) {
	results := answer(t, tourist(t, "notes.sgml"), tourist(t, "walk.xml"), pipelineOf(t, tourist(t, "pipeline.toml")))
	// Without stop words the six bodies have 4, 4, 3, 7, 2 and 3 words. The idf cancels.
	bm25 := func(tf, length float64) float64 { return tf / (tf + 1.2*(0.25+0.75*length/(23.0/6))) }
	body := func(tf, length float64) float64 { return 0.6 * 2 * bm25(tf, length) / bm25(2, 4) }
	near := func(east, north float64) float64 { return 2 - math.Hypot(east, north)/500 }
	for i, want := range []map[string]float64{{
		// At 0, 0 and, a minute ahead, 10:00. The mill is too far, the market over, the lido has no architecture.
		"cathedral": (near(400, 0) + 2) / 2 * body(2, 4),
		"guildhall": (2 + 2 - 30.0/60) / 2 * body(1, 4),
		"terrace":   (near(200, 300) + 2 + 0.5*(2-4.0/4)) / 2.5 * body(1, 3),
	}, {
		// At 200, 0 and 10:01, with the location weighing 2. The cathedral is lifted, and held to 2.
		// The mill has (2*0.2 + 2-59/60)/3 = 0.47, which is below the threshold.
		"cathedral": min(2, 1.1*min(2, (2*near(200, 0)+2)/3*body(2, 4))),
		"guildhall": (2*near(200, 0) + 2 - 29.0/60) / 3 * body(1, 4),
		"terrace":   (2*near(0, 300) + 2 + 0.5*1) / 3.5 * body(1, 3),
	}} {
		if got := scoresOf(results[i]); !sameScores(got, want) {
			t.Errorf("context %d: got %v, want %v", i+1, got, want)
		}
	}
	walking := results[1]
	if got, want := walking.Matches[0].Unclamped, 1.1*(2*1.6+2)/3*1.2; math.Abs(got-want) > 1e-9 {
		t.Errorf("the cathedral's unclamped score is %v, want %v", got, want)
	}
	if got, want := walking.Stages[0], (matcher.StageCount{Stage: 1, Mode: matcher.Proactive, Notes: 6, Missed: 1, Below: 1}); got != want {
		t.Errorf("the first stage counts %+v, want %+v", got, want)
	}
	lists := ""
	for _, list := range append(results[0].Lists, walking.Lists...) {
		lists += list.Name + ": " + list.Entries[0].Note.ID + " " + list.Entries[1].Note.ID + ". "
	}
	if want := "very near: guildhall terrace. timely: cathedral terrace. very near: cathedral guildhall. timely: cathedral terrace. "; lists != want {
		t.Errorf("the lists are %s", lists)
	}
}

func TestTooManyScoresAreRefused(t *testing.T) {
	var notes matcher.Collection
	var c matcher.Context
	for i := range 12_000 {
		f := matcher.Field{Name: fmt.Sprint("f", i), Value: "1"}
		notes.Notes, c.Fields = append(notes.Notes, matcher.Note{Record: matcher.Record{ID: f.Name, Fields: []matcher.Field{f}}}), append(c.Fields, f)
	}
	m, err := matcher.New(&notes, matcher.Options{})
	if err == nil {
		_, err = m.Match(&c)
	}
	if err == nil || !strings.Contains(err.Error(), "12,000 notes with 12,000 fields to match are more than the limit") {
		t.Errorf("got %v", err)
	}
}

func FuzzPipeline(f *testing.F) {
	tourist, err := os.ReadFile("../../docs/examples/tourist/pipeline.toml")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(tourist))
	f.Add("types.location = 'geo'\nweights.time = -1\n[[stage]]\nnumber = 2\nactivate = 0.5\n[preprocessor]\npromote = ['body']")
	f.Fuzz(func(t *testing.T, text string) {
		p, err := matcher.ReadPipeline(context.Background(), "-", strings.NewReader(text))
		if err != nil {
			return
		}
		record := matcher.Record{ID: "a", Fields: []matcher.Field{{Name: "location", Value: "3, 4"}, {Name: "time", Value: "10:00"}, {Name: "temperature", Value: "20"}, {Name: "body", Value: "architecture"}}}
		m, err := matcher.New(&matcher.Collection{Notes: []matcher.Note{{Record: record}}}, matcher.Options{Pipeline: *p})
		if err != nil {
			return
		}
		if r, err := m.Match(&matcher.Context{Record: record}); err == nil && r.Total > 0 && !(r.Matches[0].Score >= matcher.NoMatch && r.Matches[0].Score <= matcher.Perfect) {
			t.Errorf("the score is %v", r.Matches[0].Score)
		}
	})
}

func TestRules(t *testing.T) {
	type scores = map[string]float64
	for _, c := range []struct {
		name, notes, contexts, pipeline string
		want                            scores // for the last context
	}{
		{"the ends and the middle of a range", "<note><t>0-9", "<note><t>5", `formulas.t = "t1l + t1u/10 + t1/100 + d + gap"`, scores{"1": 0.9 + 0.045 + 0.5}},
		{"c and n keep their sides", "<note><t>1", "<note><t>3", "mode = 'proactive'\nformulas.t = 'x + y/10 + c1/100 + n1/1000'", scores{"1": 1.331}},
		{"three dimensions", "<note><at>1,2,2", "<note><at>0,0,0", `formulas.at = "d/10 + t3/100"`, scores{"1": 0.32}},
		{"a declared globe", "<note><at>0,1", "<note><at>0,0", "types.at = 'geo'\nformulas.at = 'd/1e5'", scores{"1": 6_371_008.8 * math.Pi / 180 / 1e5}},
		{"past midnight", "<note><t>00:10<note><t>23:00<note><t>22:00-02:00", "<note><t>23:50", `formulas.t = "1 + (t1-q1)/100"`, scores{"1": 1.2, "2": 0.5, "3": 1.1}},
		{"zones, and hours against a date", "<note><t>2026-05-01T09:30Z<note><t>10:10<note><t>2026-05-01 10:20", "<note><t>2026-05-01T10:00+01:00",
			`formulas.t = "d/100 + (q1 == 600 ? 1 : 0)"`, scores{"1": 1.3, "2": 1.1, "3": 1.2}},
		{"dates are whole days apart", "<note><t>2026-05-01<note><t>2026-05-02<note><t>2026-05-04..2026-05-09<note><t>2026-05-01/2026-05-02", "<note><t>2026-05-02",
			`formulas.t = "2 - gap/1440/2"`, scores{"1": 1.5, "2": 2, "3": 1, "4": 2}},
		{"a time within a date", "<note><t>2026-05-02<note><t>2026-05-03", "<note><t>2026-05-02T23:00", "", scores{"1": 2, "2": 1}},
		{"paragraphs stay in an open field", "<note><body>tea<p>arch<t>0<note><body><ul><li>tea<li>arch</ul><t>0", "<note><body>arch<t>0", "", scores{"1": 2, "2": 2}},
		{"but an open p may be a field", "<note><about><p>1 < 2 arch</p><t>0<p>1", "<note><about>arch<t>0<p>0", "", scores{"1": 5.0 / 3}},
		{"the better of two fields", "<note><t>9<t>1", "<note><t>0", "", scores{"1": 1}},
		{"stop words match whole", "<note><lit>no<note><lit>On", "<note><lit>on", "", scores{"2": 2}},
		{"only excluded words", "<note><b>modern<note><b>old", "<note><b>-modern", "", scores{"2": 1}},
		{"a language model", "<note><b>arch arch<note><b>arch gate<note><b>gate", "<note><b>arches", `model = "jm"`, scores{"1": 2, "2": 1}},
		{"a negative weight", "<note><t>0<u>0<note><t>0<u>9", "<note><t>0<u>0", "weights = {t = 3, u = -1}\nformulas = {t = '1', u = '2-d'}", scores{"1": 0.5, "2": 1.5}},
		{"misses count", "<note><t>0<u>9", "<note><t>0<u>0", "optional = ['t', 'u']\nformulas.u = '2-d'", scores{"1": 1}},
		{"or are ignored", "<note><t>0<u>9", "<note><t>0<u>0", "optional = ['t', 'u']\nformulas.u = '2-d'\nmisses = 'ignore'", scores{"1": 2}},
		{"previous scores", "<note score=0.5><t>0", "<note><t>0", "[[stage]]\nprevious = 'replace'\n[[stage]]\nprevious = 'mean'\nformulas.t = 'p/2'", scores{"1": 1.5}},
		{"activation", "<note><t>0<u>1<note><t>1<u>0", "<note><t>0<u>0", "[[stage]]\nprevious = 'replace'\n[[stage]]\nactivate = 1.5\nformulas = {t = '0.5', u = '0.8'}", scores{"1": 0.75, "2": 1.2}},
		{"scores start afresh", "<note><t>0", "<note><t>0<note><t>0", "formulas.t = 'p*1.2'", scores{"1": 1.2}},
		{"a cut-off is strict, and a threshold is not", "<note><t>0.1<u>0.2<note><t>0.1<u>0.3", "<note><t>0<u>0",
			"threshold = 0.2\nformulas = {t = 'y', u = 'y'}\n[postprocessor]\ncutoff = 0.15", scores{"2": 0.2}},
		{"defaults last, and a context's own do not", "<note><t>0", `<notedefaults FORMULA="t: 0.5"><note FORMULA="t: 2"><t>0<note><t>0`, "", scores{"1": 0.5}},
		{"speed over the history", "<note><t>0", "<note><t>0<m>0<note><t>5<m>1<note><t>8<m>4",
			"active = ['t']\nformulas.t = 'x/10'\n[preprocessor]\nclock = 'm'\nhistory = 3\nahead = 2\nextrapolate = ['t']", scores{"1": 1.2}},
		{"a clock that goes back", "<note><at>0, 0", "<note><at>0,0<t>9:00<note><at>5,0<t>8:00", "formulas.at = 'd/10'\n[preprocessor]\nclock = 't'\nahead = 1", scores{"1": 0.5}},
		{"across the date line", "<note><at>0N 178W", "<note><at>0N 178E<note><at>0N 180E", "[preprocessor]\nahead = 1", scores{"1": 2}},
		{"steady fields keep their weight", "<note><t>0<u>0", "<note><t>0<u>0<note><t>1<u>1", "formulas = {t = '2', u = '1'}\n[preprocessor]\nraise = 3\nsteady.t = 1", scores{"1": 1.25}},
		{"promotion", "<note><t>0<u>0", "<note><t>0<u>0<note><t>0<u>1", "mode = 'proactive'\nactive = ['t']\n[preprocessor]\npromote = ['u']", scores{"1": 1.5}},
		{"a field of change", "<note><at-change>5<note><at-change>0-1", "<note><at>0,0<note><at>3,4", "", scores{"1": 2, "2": 0.4}},
		{"a lift", "<note><at>3, 0<note><at>3,3<note><at>-3,0<note><at>9,0", "<note><at>0,0<note><at>1,0",
			"formulas.at = '1'\n[postprocessor.lift]\nfield = 'at'\nfactor = 1.5\nwithin = 5", scores{"1": 1.5, "2": 1, "3": 1, "4": 1}},
		{"a lift in time", "<note><t>9:30-11:00<note><t>10:20-18:00", "<note><t>10:00", "formulas.t = '1'\npostprocessor.lift = {field = 't', factor = 1.5, within = 30}", scores{"1": 1, "2": 1.5}},
	} {
		t.Run(c.name, func(t *testing.T) {
			results := answer(t, c.notes, c.contexts, pipelineOf(t, c.pipeline))
			if got := scoresOf(results[len(results)-1]); !sameScores(got, c.want) {
				t.Errorf("got %v, want %v", got, c.want)
			}
		})
	}
}
