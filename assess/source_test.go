package assess

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestSourceDescription(t *testing.T) {
	var b Builder
	b.Source("a.csv", "CSV")
	b.SetLayout("long")
	b.AddColumns(SourceColumn{1, "id", "document"}, SourceColumn{2, "note", ColumnUnused})
	b.Exclude(0, "row", "no label")
	b.Source("b.json", "JSON")
	b.Exclude(2, "annotation", "cancelled")
	if err := b.Add(&Record{Document: "d1", Assessor: "a", Grade: "1"}); err != nil {
		t.Fatal(err)
	}
	expected := []Source{
		{Name: "a.csv", Format: "CSV", Layout: "long", Columns: []SourceColumn{{1, "id", "document"}, {2, "note", "unused"}}},
		{Name: "b.json", Format: "JSON", Judgments: 1, Exclusions: []Exclusion{{2, "annotation", "cancelled"}}},
	}
	if diff := cmp.Diff(expected, b.set.sources); diff != "" {
		t.Error(diff)
	}
	if warnings := b.set.Warnings; len(warnings) != 1 || warnings[0].String() != "b.json: 2 annotations were excluded: cancelled." {
		t.Errorf("warnings = %v", warnings)
	}
}
