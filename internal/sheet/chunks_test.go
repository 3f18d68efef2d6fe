package sheet

import (
	"fmt"
	"iter"
	"slices"
	"testing"
)

func appendRows(lines *[]string, rows iter.Seq2[Row, error]) error {
	for row, err := range rows {
		if err != nil {
			return err
		}
		*lines = append(*lines, fmt.Sprintf("%d %q", row.Line, row.Cells))
	}
	return nil
}

// readInChunks returns the rows of text as JSON and as a delimited table, and the error of each.
func readInChunks(text string, delimiter Delimiter, chunkSize int) (lines []string) {
	defer func(size int) { ChunkSize = size }(ChunkSize)
	ChunkSize = chunkSize
	reader := ChunkReader[[]string]{
		Parse: func(chunkLines *[]string, rows iter.Seq2[Row, error], _ int) error {
			*chunkLines = nil
			return appendRows(chunkLines, rows)
		},
		Merge: func(chunkLines *[]string) bool {
			lines = append(lines, *chunkLines...)
			return true
		},
		Read: func(rows iter.Seq2[Row, error]) error { return appendRows(&lines, rows) },
	}
	objects, header, jsonErr := JSON("file", text, "judgments")
	if jsonErr == nil {
		jsonErr = ReadChunks(objects, reader)
	}
	tableErr := ReadChunks(Delimited("file", text, delimiter), reader)
	return append(lines, fmt.Sprint(header, jsonErr, tableErr))
}

func FuzzChunks(f *testing.F) {
	for _, text := range []string{
		"a,b\r\n\"1\r\n2,3\n\",\"\"\"\"\r\n\n5\" disk,\"\n\"\n6,\"open\n7,8\n",
		"a\tb\n\"1\t2\n3\t4\n\"x\ny\"\t5\n\"6\t7\n",
		"\"a\" \"b\"\n\"1\" \"x\ny\" NA\n\"2\" \"z\" 3\n",
		"{\"a\": 1}\n{\"B\": \"x\", \"A\": 2}\n\n[{\"c\": null}]\n{\"a\": 3, \"A\": 4}\n",
		"{\"a\": 1}\n{\"a\":\n{\"b\": 2}\n}\n{\"a\": 3}\n",
	} {
		for index := range uint8(12) {
			f.Add(text, index, index/4)
		}
	}
	f.Fuzz(func(t *testing.T, text string, delimiterIndex, chunkSize uint8) {
		delimiter := []Delimiter{0, ',', '\t', Spaces}[delimiterIndex%4]
		expected := readInChunks(text, delimiter, len(text)+1)
		if actual := readInChunks(text, delimiter, int(chunkSize%16)+1); !slices.Equal(actual, expected) {
			t.Fatalf("got %q, expected %q", actual, expected)
		}
	})
}
