package clicks

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/lattice/terms"
	"github.com/xrel/xrel/elements/text"
)

var english, _ = text.NewAnalyzer(text.English())

// shown makes a search with a letter for each result, a capital if it was clicked.
func shown(visit, query, letters string) Search {
	s := Search{Visit: visit, Query: query}
	for _, letter := range strings.Split(letters, "") {
		s.Results = append(s.Results, Result{Item: elements.Item{Document: strings.ToLower(letter)}, Clicked: letter < "a"})
	}
	return s
}

func preferencesOf(t *testing.T, log []Search) []Preference {
	all, err := Preferences(log, english)
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestPreferences(t *testing.T) {
	onward := shown("", "fees", "aBc")
	onward.Results[1].Opened = []elements.Item{{Document: "z"}}
	for want, log := range map[string][]Search{
		"0:b>a 0:b>c 0:d>a 0:d>c 0:d>e": {shown("", "fees", "aBcDef")},
		"":                              {shown("", "fees", "abc"), shown("", "costs", "AB")},
		"0:b>a 0:z>a 0:b>c 0:z>c":       {onward},
		// A query without clicks is mended by the next, but not by another visit's.
		"0:x>a 0:x>b": {shown("1", "accomodation", "abc"), shown("2", "fees", "Y"), shown("1", "accommodation", "X")},
		// A refinement speaks for the first query, and a new need does not.
		"0:a>b 0:x>b": {shown("1", "parking", "Abc"), shown("1", "parking +permit", "X"), shown("1", "fees", "Y")},
	} {
		var got []string
		for _, p := range preferencesOf(t, log) {
			got = append(got, fmt.Sprintf("%d:%s>%s", p.Search, p.Better, p.Worse))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

// With n equal pairs, x² + nC(1 − 2x)² is least at 2x = 4nC/(1 + 4nC), for any length of query.
func TestScoresAreTheSVMs(t *testing.T) {
	for _, query := range []string{"fees", `tuition fees "first year"`} {
		log := []Search{shown("", query, "aB"), shown("", query, "aB"), shown("", query, "aB")}
		weights, err := Learn(log, preferencesOf(t, log), english, 0.25)
		if err != nil {
			t.Fatal(err)
		}
		for document, want := range map[string]float64{"a": -0.75, "b": 0.75, "c": 0} {
			if got := weights.Model(english).Score(elements.Item{Document: document, Path: "/a[1]"}, terms.OfQuery(query, english)); math.Abs(got-want) > 1e-5 {
				t.Errorf("%s scores %v for %s, not %v", document, got, query, want)
			}
		}
	}
}

func TestTooManyPreferences(t *testing.T) {
	// Each search has 500 × 500.
	log := slices.Repeat([]Search{shown("", "fees", strings.Repeat("a", 500)+strings.Repeat("B", 500))}, 21)
	if _, err := Preferences(log, english); err == nil || !strings.Contains(err.Error(), "limit of 5,000,000") {
		t.Errorf("got %v", err)
	}
}

func TestUsersWhoseVisitsHaveOneNumberStayApart(t *testing.T) {
	log, err := parse("log", "user,session,query,document,clicks\nu1,1,parking,a,0\nu2,1,fees,x,1\n")
	if got := preferencesOf(t, log); err != nil || len(got) > 0 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestALogWithTheNewestSearchFirst(t *testing.T) {
	log, err := parse("log", "visit,search,query,document,clicks\n1,10,accommodation,x,1\n1,9,accomodation,a,0\n")
	if diff := cmp.Diff([]Search{shown("1", "accomodation", "a"), shown("1", "accommodation", "X")}, log); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestOneSearchersWordIsNotShownToOthers(t *testing.T) {
	added := func(query string, users ...string) (labels []string) {
		var log []Search
		for i, user := range users {
			log = append(log, shown(fmt.Sprint(i), "clinic asthma", "aB"))
			log[i].User = user
		}
		weights, _ := Learn(log, preferencesOf(t, log), english, DefaultCost)
		all, _ := weights.Model(english).Adapt(elements.Item{Document: "b"}, terms.OfQuery(query, english), nil)
		for _, term := range all {
			labels = append(labels, term.Label)
		}
		return labels
	}
	got := fmt.Sprint(added("clinic", "u1", "u1"), added("asthma", "u1"), added("clinic", "u1", "u2"), added("clinic", "", ""))
	if want := "[clinic] [asthma] [asthma clinic] [clinic]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestCompare(t *testing.T) {
	log, labelled := []Search{shown("", "fees", "abCd")}, shown("", "fees", "abcde")
	for i, label := range []float64{2, 0, 1, 1, 0} {
		labelled.Results[i].Label, labelled.Results[i].IsLabelled = label, true
	}
	preferences := preferencesOf(t, log)
	weights, _ := Learn(log, preferences, english, DefaultCost)
	// The scores put c first, then e, then a, b and d alike. The labels order ab ac ad ae cb ce db de.
	want := []Agreement{{"skipped_above", 2, 1, 1}, {"skipped_next", 0, 0, 0}, {"opened", 0, 0, 0}, {"earlier_query", 0, 0, 0}, {"preferences", 2, 1, 1}, {"learned", 5, 2, 4}, {"all", 8, 4, 6}}
	if diff := cmp.Diff(want, weights.Model(english).Compare(log, preferences, []Search{labelled}, english)); diff != "" {
		t.Error(diff)
	}
}

var sameLogs = []string{
	"search,query,rank,document,clicks\n1,fees,2,b,3\n2,fees,1,a,1\n1,fees,1,a,0\n2,fees,2,b,0\n",
	"Our log\n\nQuery;Position;URL;Clicked\nfees;1;a;no\nfees;2;b;Yes\n\nfees;1;a;TRUE\nfees;2;b;\n",
	"query\tdoc_id\tclick\nfees\ta\t0\nfees\tb\t1\nfees\ta\t1\nfees\tb\t0\n",
	"\tfees\t[a, b]\t[1, 1]\t[0, 1]\r\n\tfees\t['a', 'b']\t[1, 1]\t[1, 0]\r\n",
	`[{"query":"fees","document":"a","clicks":0},{"query":"fees","document":"b","clicks":1},{"query":"fees","document":"a","clicks":true},{"query":"fees","document":"b","clicks":0}]`,
}

func TestFormsOfALog(t *testing.T) {
	for _, text := range sameLogs {
		got, err := parse("log", text)
		if diff := cmp.Diff([]Search{shown("", "fees", "aB"), shown("", "fees", "Ab")}, got); err != nil || diff != "" {
			t.Errorf("%q: %v\n%s", text, err, diff)
		}
	}
}

func TestBadLogs(t *testing.T) {
	for text, want := range map[string]string{
		"query,document\nfees,a\n":                                     "log:1: a log of clicks needs a header",
		"query,document,clicks\nfees,a,0\n,b,1\n":                      "log:3: the row needs a query",
		"search,query,rank,document,clicks\n1,q,1,a,0\n1,q,1,b,1\n":    "log:3: the search for \"q\" has two results of rank 1",
		"query,rank,document,clicks,opened_from\nq,1,a,0,\nq,,b,1,2\n": "log:3: the search showed no result of rank 2",
		"1\tq\t[a, b]\t[1, 1]\t[0]\n":                                  "log:1: the lists have 2 and 1 entries",
	} {
		if _, err := parse("log", text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range sameLogs {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		log, _ := parse("log", text)
		if _, err := Learn(log, preferencesOf(t, log), english, DefaultCost); err != nil {
			t.Error(err)
		}
	})
}
