package learn

import (
	"context"
	"errors"
	"io/fs"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/words"
)

// Companions returns the files beside path that [Read] may open with it.
func Companions(path string) []string {
	return []string{companion(path, queryExt), companion(path, namesExt)}
}

// IsCompanion reports whether a path is that of such a file, and not of rows.
func IsCompanion(path string) bool {
	return strings.HasSuffix(path, queryExt) || strings.HasSuffix(path, namesExt)
}

// companion finds x.query for x.gz too.
func companion(path, ext string) string {
	if _, err := os.Stat(path + ext); err != nil {
		return input.Uncompressed(path) + ext
	}
	return path + ext
}

// readCompanions finds the topics of a file without qid:, whose rows were the last read.
func (r *reader) readCompanions(ctx context.Context, path string, file *File) error {
	counts, err := readCounts(companion(path, queryExt), *file)
	if errors.Is(err, fs.ErrNotExist) {
		if r.opts.TopicsOptional {
			return r.addTopic("", file.Rows)
		}
		return input.Errorf(file.Name, 0, "names no topics: put qid:ID after each label, or each topic's number of rows in FILE.query")
	} else if err != nil {
		return err
	}
	start := r.data.Len() - file.Rows
	ids, err := r.readNames(ctx, companion(path, namesExt), *file)
	if err != nil {
		return err
	}
	file.Counted = ids == nil
	for _, count := range counts {
		id := strconv.Itoa(r.topics.Len() + 1)
		if ids != nil {
			id = ids[len(r.topicOf)-start]
		}
		if err := r.addTopic(id, count); err != nil {
			return &input.Error{File: file.Name, Err: err}
		}
	}
	return nil
}

func readCounts(path string, of File) (counts []int, err error) {
	if _, err := os.Stat(path); err != nil {
		return nil, err
	}
	text, err := input.ReadText(path, "", nil)
	if err != nil {
		return nil, err
	}
	sum, number := 0, 0
	for line := range strings.Lines(text) {
		number++
		for word := range strings.FieldsSeq(line) {
			// NumPy's savetxt writes 8 as 8.000e+00.
			count, err := strconv.ParseFloat(word, 64)
			if err != nil || count < 0 || count > MaxRows || count != math.Trunc(count) {
				return nil, input.Errorf(path, number, "%s is not a topic's number of rows", words.Quote(word))
			} else if count > 0 {
				counts, sum = append(counts, int(count)), sum+int(count)
			}
		}
	}
	if sum != of.Rows {
		return nil, input.Errorf(path, 0, "counts %s, and %s has %s", words.Count(sum, "row"), of.Name, words.Thousands(of.Rows))
	}
	return counts, nil
}

// readNames gives the last rows their items, and returns each one's topic, or nil if
// xrel wrote no such file.
func (r *reader) readNames(ctx context.Context, path string, of File) (ids []string, err error) {
	if _, err := os.Stat(path); err != nil {
		return nil, nil
	}
	f, err := input.Open(path, nil)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if !strings.Contains(string(f.Head(100)), headerMark) {
		return nil, nil
	}
	start, id := r.data.Len()-of.Rows, ""
	err = r.scan(ctx, f, false, func(b *batch, _ int) error {
		r.addItems(start+len(ids), b.records)
		for _, row := range b.records {
			if row.topic != id {
				id = strings.Clone(row.topic)
			}
			ids = append(ids, id)
		}
		return nil
	})
	if err == nil && len(ids) != of.Rows {
		err = input.Errorf(f.Name, 0, "names %s, and %s has %s: write both again, or remove this one", words.Count(len(ids), "row"), of.Name, words.Thousands(of.Rows))
	}
	return ids, err
}
