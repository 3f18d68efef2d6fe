package clicks_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/clicks"
	"github.com/xrel/xrel/internal/schema"
)

func TestReadResolvesColumns(t *testing.T) {
	expected := []clicks.Search{{Query: "rye", Results: []clicks.Result{{Item: elements.Item{Document: "a"}}, {Item: elements.Item{Document: "b"}, Clicked: true}}}}
	for _, test := range []struct{ content, columns string }{
		{content: "Log of March\nQueries;Doc ID;Clicked\nrye;a;no\nrye;b;yes\n"},
		{content: "id,task,query,url,score,clicks\n1,t1,rye,a,2.5,0\n2,t1,rye,b,1.5,1\n"},
		{content: ",query,docid,docno,clicks\n0,rye,17,a,0\n1,rye,4,b,1\n"},
		{content: "Terms,Page,Hits\nrye,a,0\nrye,b,1\n", columns: "query=Terms,document=page,clicks=3"},
		{content: "rye,a,0\nrye,b,1\n", columns: "query=01,document=02,clicks=03"},
		{content: "rye,a,0\nrye,b,1\n", columns: "query=1,document=2,clicks=3"},
		{content: `{"terms":"rye","doc":"a","clicked":false}` + "\n" + `{"terms":"rye","doc":"b","clicked":true}`, columns: "query=terms"},
	} {
		var columns []clicks.Column
		if test.columns != "" {
			var err error
			if columns, err = clicks.ParseColumns(test.columns); err != nil {
				t.Fatal(err)
			}
		}
		actual, err := clicks.Read(t.Context(), strings.NewReader(test.content), "", columns...)
		if err != nil || !cmp.Equal(expected, actual) {
			t.Errorf("%q: got %v, %v", test.content, actual, err)
		}
	}
}

func TestReadRefusesTwoDocumentColumns(t *testing.T) {
	_, err := clicks.Read(t.Context(), strings.NewReader("query,doc_id,item_id,clicks\nrye,a,x,0\nrye,b,y,1\n"), "")
	if ambiguity, ok := errors.AsType[*schema.AmbiguityError](err); !ok || len(ambiguity.Readings) != 2 {
		t.Errorf("got %v, expected two readings", err)
	}
}
