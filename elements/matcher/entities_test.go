package matcher_test

import "testing"

// The expected values follow XML 1.0, sections 2.11, 3.3.3 and 4.5.
func TestNotesFollowXML(t *testing.T) {
	const notes = "<notes><note id='a\tb\r\nc&#9;d'><t>x\r\ny&#133;z</t>"
	for _, text := range []string{
		notes + "<u>24</u></note></notes>",
		`<!DOCTYPE notes [<!ENTITY e "&#60;u>24&#60;/u>">]>` + notes + "&e;</note></notes>",
	} {
		collection, err := readNotes(text)
		if err != nil {
			t.Fatal(err)
		}
		note := collection.Notes[0]
		if note.ID != "a b c\td" || len(note.Fields) != 2 || note.Fields[0].Value != "x\ny\u0085z" || note.Fields[1].Value != "24" {
			t.Errorf("%q: got %+v", text, note)
		}
	}
}
