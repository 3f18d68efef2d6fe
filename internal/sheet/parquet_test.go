package sheet

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/xrel/xrel/internal/input"
)

// readParquetLines returns the header and the rows of a file, with "|" between cells.
func readParquetLines(name string, data []byte) ([]string, error) {
	file, err := input.NewFile(name, bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	s, header, err := Parquet(file)
	if err != nil {
		return nil, err
	}
	lines := []string{strings.Join(header, "|")}
	for row, err := range s.Rows {
		if err != nil {
			return nil, err
		}
		lines = append(lines, strings.Join(row.Cells, "|"))
	}
	return lines, nil
}

func readParquetFixture(t testing.TB, name string) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", "parquet", name+".parquet"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// The expected values are those in testdata/parquet/generate.py.
func TestParquetFixtures(t *testing.T) {
	tests := map[string][]string{
		"index-unnamed": {"|a", "d1|1", "d2|0"},
		"index-range":   {"doc|a", "10|1", "12|0"},
		"classlabel":    {"doc|label", "d1|relevant", "d2|irrelevant", "d3|"},
		"empty":         {"topic|doc|grade|seen"},
		"int96":         {"at", "2024-02-29T13:05:07.25"},
		"types": {
			"local|utc|date|time|decimal|uint64|uint32|half|float|binary|null",
			"2024-02-29T13:05:07.25|2024-02-29T13:05:07.25Z|2024-02-29|13:05:07.25|-1.5|18446744073709551615|4294967295|1.5|0.1|0xff00|",
			"|1969-12-31T23:59:59.5Z|||20|0|0|-3||text|",
		},
		"nested": {
			"meta.by|meta.at.day|meta.tags|matrix|spans|grades",
			`a|1|["x"]|[[1,null],[],null,[3]]|[{"start":0,"label":"a\"b","ids":[1,2]},null]|{"d1":1,"d2":null}`,
			`||||[{"start":2,"label":null,"ids":null}]|{}`,
			"||[]|[]||",
		},
	}
	for variant := range strings.FieldsSeq("none snappy gzip brotli zstd lz4 groups categorical delta fastparquet multiindex polars duckdb duckdb2") {
		tests["plain-"+variant] = []string{"topic|doc|grade|seen", "1|d1|2|true", "1|d2||false", "2|dé|0.5|false", "2||0|true"}
	}
	for name, expected := range tests {
		data := readParquetFixture(t, name)
		if file, _ := input.NewFile(name, bytes.NewReader(data)); !IsParquet(file) {
			t.Errorf("%s: IsParquet = false", name)
		}
		actual, err := readParquetLines(name, data)
		if diff := cmp.Diff(expected, actual); diff != "" || err != nil {
			t.Errorf("%s: error %v\n%s", name, err, diff)
		}
	}
}

func TestIsParquetRejectsText(t *testing.T) {
	for _, text := range []string{"PAR1 0 d1 1\n", "PAR1\td1\t1\n", "PARENT,grade\n", "PAR1"} {
		if file, _ := input.NewFile("a", strings.NewReader(text)); IsParquet(file) {
			t.Errorf("IsParquet(%q) = true", text)
		}
	}
}

func TestParquetVerbatim(t *testing.T) {
	file, err := input.Open("testdata/parquet/plain-snappy.parquet", nil)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	s, _, err := ParquetVerbatim(file)
	if err != nil {
		t.Fatal(err)
	}
	if rows, err := s.Head(2); err != nil || rows[1].Line != 2 || rows[1].Cells[1] != " d2 " {
		t.Errorf("rows = %v, error %v", rows, err)
	}
}

func TestParquetPartitions(t *testing.T) {
	lines, err := readParquetLines("set/by=a%20b/doc=x/part-0.parquet", readParquetFixture(t, "index-range"))
	if diff := cmp.Diff([]string{"doc|a|by", "10|1|a b", "12|0|a b"}, lines); diff != "" || err != nil {
		t.Errorf("error %v\n%s", err, diff)
	}
}

func TestParquetRowsSpanPagesAndBatches(t *testing.T) {
	type record struct {
		ID     int64   `parquet:"id"`
		Name   *string `parquet:"name,dict"`
		Values []int32 `parquet:"values,list"`
	}
	var buffer bytes.Buffer
	writer := parquet.NewGenericWriter[record](&buffer, parquet.PageBufferSize(700), parquet.MaxRowsPerRowGroup(7001))
	expected := []string{"id|name|values"}
	for index := range 20_000 {
		r, name := record{ID: int64(index), Values: []int32{1, 2, 3}[:index%4]}, ""
		if index%3 > 0 {
			name = fmt.Sprint("n", index%11)
			r.Name = &name
		}
		if _, err := writer.Write([]record{r}); err != nil {
			t.Fatal(err)
		}
		expected = append(expected, fmt.Sprintf("%d|%s|%s", index, name, strings.ReplaceAll(fmt.Sprint(r.Values), " ", ",")))
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	actual, err := readParquetLines("a", buffer.Bytes())
	if diff := cmp.Diff(expected, actual); diff != "" || err != nil {
		t.Errorf("error %v\n%.500s", err, diff)
	}
}

func TestParquetTruncatedFileIsError(t *testing.T) {
	data := readParquetFixture(t, "plain-snappy")
	for length := 4; length < len(data); length += 37 {
		if _, err := readParquetLines("a", data[:length]); err == nil || !strings.Contains(err.Error(), "damaged or incomplete") {
			t.Fatalf("length %d: error %v", length, err)
		}
	}
}

func TestParquetLimits(t *testing.T) {
	if _, err := readParquetLines("a", readParquetFixture(t, "bomb-dictionary")); err == nil || !strings.Contains(err.Error(), "1 GiB of decoded data") {
		t.Errorf("dictionary: error %v", err)
	}
	var scanner pageScanner
	if err := scanner.addPage(&format.PageHeader{UncompressedPageSize: 1 << 30}); err == nil || !strings.Contains(err.Error(), "512 MiB in a page") {
		t.Errorf("page: error %v", err)
	}
}

func FuzzParquet(f *testing.F) {
	for _, name := range []string{"plain-none", "plain-delta", "plain-duckdb", "plain-polars", "types", "nested"} {
		f.Add(readParquetFixture(f, name))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := readParquetLines("fuzz.parquet", data); err != nil && !strings.HasPrefix(err.Error(), "fuzz.parquet") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
