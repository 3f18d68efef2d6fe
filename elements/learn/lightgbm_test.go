package learn

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestLightGBMHeaderIsChecked(t *testing.T) {
	model := string(must(os.ReadFile("testdata/array.txt")))
	for _, test := range []struct{ old, new, expectedError string }{
		{"num_tree_per_iteration=1", "num_tree_per_iteration=2", "num_tree_per_iteration=2"},
		{"tree_sizes=", "tree_sizes=100 ", "lists 5 trees"},
		{"decision_type=", "decision_type=1", "decision_type"},
		{"end of trees", "end of trees\npandas_categorical:[[\"x\", \"y\"]]", "pandas categories"},
		{"end of trees", "end of trees\npandas_categorical:[[0, 1], [1, 0]]", "pandas categories"},
		{"end of trees", "end of trees\npandas_categorical:[[0, 1, 2]]", ""},
		{"end of trees", "end of trees\npandas_categorical:[]", ""},
	} {
		_, err := ReadModel(t.Context(), "-", strings.NewReader(strings.Replace(model, test.old, test.new, 1)))
		if (err == nil) != (test.expectedError == "") || !strings.Contains(fmt.Sprint(err), test.expectedError) {
			t.Errorf("%q: got %v, expected %q", test.new, err, test.expectedError)
		}
	}
}
