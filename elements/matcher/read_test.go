package matcher_test

import (
	"bytes"
	"context"
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/xrel/xrel/elements/matcher"
)

func readNotes(text string) (*matcher.Collection, error) {
	return matcher.ReadNotes(context.Background(), "-", matcher.ReadOptions{Stdin: strings.NewReader(text)})
}

func readContexts(from io.Reader) (all []*matcher.Context, err error) {
	r, _ := matcher.Open(context.Background(), "-", matcher.ReadOptions{Stdin: from})
	defer r.Close()
	for {
		c, err := r.Next(context.Background())
		if err == io.EOF {
			return all, nil
		} else if err != nil {
			return all, err
		}
		all = append(all, c)
	}
}

func spell(r matcher.Record) string {
	text := "[" + r.ID
	for _, f := range r.Fields {
		if text += " " + f.Name; f.Stage > 0 {
			text += fmt.Sprint("@", f.Stage)
		}
		text += "=" + strings.Join(strings.Fields(f.Value), " ")
	}
	return text + "]"
}

var sameNotes = []string{
	`<notes><note id="a"><t>24</t><body>fish &amp; chips &lt; £5</body></note><note id="b"><t>3</t></note></notes>`,
	"<note id=a>\n<t> 24\n<body> fish & chips < £5\n<note id=b>\n<t> 3\n",
	"\ufeff<NOTES>\r\n<NOTE ID = 'a'><T>24<Body>fish &#38; <b>ch</b>ips<br>< &pound;5</NOTE><!-- <note> --><Note><id>b<t>3</Note></NOTES>",
	`<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE n [<!ELEMENT n ANY>]><n><x:note id="a"><t value="24"/><e/><body><p>fish</p><p><![CDATA[& chips <]]> ` + "\xa3" + `5</p></body></x:note><note id="b"><t>3</t><e> </e></note></n>`,
}

func TestFormsOfTheSameNotes(t *testing.T) {
	const want = "[a t=24 body=fish & chips < £5][b t=3]"
	for _, text := range sameNotes {
		c, err := matcher.ReadNotes(context.Background(), "-", matcher.ReadOptions{Stdin: iotest.OneByteReader(strings.NewReader(text))})
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := spell(c.Notes[0].Record) + spell(c.Notes[1].Record); got != want || c.Warnings != nil {
			t.Errorf("%s reads as %s %v", text, got, c.Warnings)
		}
	}
}

var stagedContexts = map[string]string{
	`<note><t>1<note><t>2`: "[1 t=1][2 t=2]",
	`<note STAGE="1"><t>1<notedefaults STAGE="5" FORMULA="u: x<y ? 0 : 2"><note STAGE="5"><u>2<note STAGE="1"><t>3`: "[1 t@1=1 u@5=2][2 t@1=3]",
	`<context id="c"><note stage=1><t>1</note><note stage=2><u>2</note></context><note stage=3><t>3</note>`:         "[c t@1=1 u@2=2][2 t@3=3]",
	`<contexts><context><t>1</t><u stage="2">2</u></context><context/></contexts>`:                                  "[1 t=1 u@2=2][2]",
	`<context><at lat="1" lon="2"/><to><lon>2</lon><lat>1</lat></to><t min="0" max="9"/></context>`:                 "[1 at=geo:1, 2 to=geo:1, 2 t=0..9]",
}

func TestWhereContextsEnd(t *testing.T) {
	for text, want := range stagedContexts {
		all, err := readContexts(strings.NewReader(text))
		got := ""
		for _, c := range all {
			got += spell(c.Record)
		}
		if err != nil || got != want {
			t.Errorf("%s reads as %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestFaultsInNotes(t *testing.T) {
	for text, want := range map[string]string{
		"<notes>\n<note><t>1</t></note>\n<note><t>2":     "stdin:3: the file ends before the <note> of line 3 is closed",
		"<notes>\n<note><t>1</t></note>\n":               "stdin:3: the file ends before the <notes> of line 1 is closed",
		"<note>\n<t>1</tt></note>":                       "stdin:2: </tt> closes nothing",
		"<note>\n\n hello":                               `stdin:3: the text "hello" stands in no field`,
		"<note id=\"a>\n<t>1":                            "stdin:1: the tag",
		"<note>\n<t weight=\"1,5\">1":                    `stdin:2: the weight "1,5" is not a finite number`,
		"<note score=NaN>":                               `stdin:1: the score "NaN" is not a finite number`,
		"<notedefaults WIEGHTS=\"t 2\">":                 "stdin:1: WIEGHTS: no such setting",
		"\n<notedefaults FORMULA=\"t: 2 +\">":            "stdin:2: FORMULA: the formula for t, column 4",
		"<places><place><t>1</t></place></places>":       "stdin: holds no <note>",
		"<note>\n<t>caf\xe9":                             "stdin:2: not UTF-8",
		"<note><t>" + strings.Repeat("words ", 3<<20):    "stdin:1: a tag or text runs past the limit",
		"<!DOCTYPE n [<!ENTITY a \"&a;\">]><note><t>&a;": "stdin:1: entities expand past the limit",
		strings.Repeat("<a>", 1000) + "<note><t>1</t>x":  "stdin:1: 100 tags are open",
	} {
		if _, err := readNotes(text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}

// FuzzMatch reads a text as notes and as contexts, and matches the one against the other.
func FuzzMatch(f *testing.F) {
	for _, text := range sameNotes {
		f.Add(text)
	}
	for text := range stagedContexts {
		f.Add(text)
	}
	f.Add(`<notedefaults WEIGHTS="t -2; u 1" COMBINE=geometric MODE=proactive ACTIVATE=1 FORMULA="t: p*d"><note score=2><t score=1.5>9:00-10:00<u weight=3>1N 2E<note><u>2N 3E`)
	f.Fuzz(func(t *testing.T, text string) {
		contexts, _ := readContexts(iotest.HalfReader(strings.NewReader(text)))
		notes, err := readNotes(text)
		if err != nil {
			notes, _ = readNotes(sameNotes[0])
		}
		pipeline := matcher.Pipeline{Pre: matcher.Preprocessor{Ahead: 1, Raise: new(2.0)}}
		m, err := matcher.New(notes, matcher.Options{Pipeline: pipeline})
		for i := 0; err == nil && i < len(contexts); i++ {
			if result, err := m.Match(contexts[i]); err == nil {
				checkRanking(t, result)
				var written bytes.Buffer
				w := matcher.NewXMLWriter(&written)
				w.Add(result)
				w.Close()
				if err := xml.Unmarshal(written.Bytes(), new(struct{})); err != nil {
					t.Fatalf("%v in\n%s", err, &written)
				}
			}
		}
	})
}
