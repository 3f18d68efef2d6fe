package jsontree_test

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/xrel/xrel/internal/jsontree"
)

func TestRecords(t *testing.T) {
	for text, expected := range map[string]string{
		"{\"id\":12345678901234567890}\n\n{\"id\":1.50}":  "1:12345678901234567890 3:1.50",
		"[\n{\"id\":\"a\\n\"},\n{\"\\u0069d\":true}]\n[]": "2:a\n 3:true",
		`{"x":{"id":1},"id":null}`:                        "1:",
		"{\"id\":1}\n{\"id\" 2}":                          "1:1 f:2: malformed JSON",
		"[{\"id\":1},\n":                                  "1:1 f:2: malformed JSON",
		strings.Repeat("[", 300):                          "f:1: the JSON is nested deeper",
	} {
		var parts []string
		for record, err := range jsontree.Records("f", text) {
			if err != nil {
				parts = append(parts, err.Error())
				continue
			}
			parts = append(parts, fmt.Sprintf("%d:%s", record.Line(), record.Get("id").Text()))
		}
		if actual := strings.Join(parts, " "); !strings.HasPrefix(actual, expected) {
			t.Errorf("%q: got %q, expected %q", text, actual, expected)
		}
	}
}

func convertValue(v jsontree.Value) any {
	switch {
	case v.IsObject():
		members := map[string]any{}
		for key := range v.Members() {
			members[key] = convertValue(v.Get(key))
		}
		return members
	case v.IsArray():
		elements := []any{}
		for i := range v.Len() {
			elements = append(elements, convertValue(v.At(i)))
		}
		return elements
	case v.IsString():
		return v.Text()
	}
	var scalar any
	json.Unmarshal([]byte(v.Raw()), &scalar)
	return scalar
}

// The records of an array equal what the standard library decodes.
func FuzzRecords(f *testing.F) {
	f.Add(`{"a":[1,{"b":"\u00e9"}],"c":null}, [true], "x"`)
	f.Add(`{"a":1,}`)
	f.Add(`{"a"`)
	f.Fuzz(func(t *testing.T, content string) {
		text := "[" + content + "]"
		records, err := jsontree.ReadHead("f", text, len(text))
		var expected []any
		if json.Unmarshal([]byte(text), &expected) != nil || strings.Count(text, "[")+strings.Count(text, "{") > jsontree.MaxDepth {
			return
		}
		if err != nil || len(records) != len(expected) {
			t.Fatalf("got %d records and %v, expected %d", len(records), err, len(expected))
		}
		for i, record := range records {
			if !jsontext.Value(record.Raw()).IsValid() || !reflect.DeepEqual(convertValue(record), expected[i]) {
				t.Errorf("record %d is %s, expected %v", i, record.Raw(), expected[i])
			}
		}
	})
}
