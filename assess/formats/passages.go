package formats

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/assess/highlights"
	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
	"github.com/xrel/xrel/overlap"
)

// passageLayout is the qrels of INEX 2008 to 2010: topic, Q0, document, highlighted
// length, document length, and for a relevant document its best entry point and its
// passages as offset:length.
const passageLayout Layout = "passages"

func hasPassages(row sheet.Row) bool {
	offset, _, ok := strings.Cut(row.Cell(6), ":")
	return ok && isGradeLike(offset)
}

func isPassageLine(row sheet.Row) bool {
	return hasPassages(row) || row.Cell(3) == "0" && (extent(row) == 5 || extent(row) == 6 && row.Cells[5] == "-1")
}

// isPassageQrels lets a few lines be faulty, so that reading can name them.
func isPassageQrels(rows []sheet.Row) bool {
	return 2*len(slices.DeleteFunc(slices.Clone(rows), isPassageLine)) <= len(rows)
}

func (t *table) readPassageQrels(fallback string) error {
	t.startTestCollection(t.sheet.Name, "INEX passage qrels")
	t.width = 1 << 30
	return t.each(func(row sheet.Row) error {
		r := assess.Record{Topic: row.Cell(0), Document: row.Cell(2), Assessor: t.assessor("", false, fallback), Origin: getOriginOfName(row.Cell(1)), Line: row.Line}
		passages, err := parsePassageLine(&r, row)
		if err != nil {
			return &input.Error{File: t.sheet.Name, Line: row.Line, Err: err}
		}
		return t.addHighlights(r, passages, len(passages) > 0)
	})
}

// addHighlights adds the judgment of a document, and then its passages.
func (rd *reader) addHighlights(r assess.Record, passages []overlap.Interval, isRelevant bool) error {
	r.Grade = map[bool]string{false: "0", true: "1"}[isRelevant]
	err := rd.b.Add(&r)
	r.Details = assess.Details{}
	for i := 0; i < len(passages) && err == nil; i++ {
		r.Offset, r.Length = passages[i].Start, passages[i].Len()
		err = rd.b.Add(&r)
	}
	return err
}

func parsePassageLine(r *assess.Record, row sheet.Row) (passages []overlap.Interval, err error) {
	if !isPassageLine(row) {
		return nil, errors.New("a line of passage qrels has topic, Q0, document, highlighted length, document length and then, if that is relevant, an entry point and offset:length passages")
	}
	stated, err1 := wholeNumber("highlighted length", row.Cells[3])
	r.Characters, err = wholeNumber("document length", row.Cells[4])
	if r.HasEntryPoint = extent(row) > 5 && row.Cells[5] != "-1"; r.HasEntryPoint && err == nil {
		r.EntryPoint, err = wholeNumber("entry point", row.Cells[5])
	}
	sum := 0
	for _, cell := range row.Cells[min(6, extent(row)):extent(row)] {
		offsetText, lengthText, _ := strings.Cut(cell, ":")
		offset, badOffset := wholeNumber("offset", offsetText)
		length, badLength := wholeNumber("length", lengthText)
		if badOffset != nil || badLength != nil {
			return nil, fmt.Errorf("%s is not a passage such as 200:10", words.Quote(cell))
		} else if length > 0 {
			passages, sum = append(passages, overlap.Interval{Start: offset, End: offset + length}), sum+length
		}
	}
	var merged overlap.Set
	for _, p := range passages {
		merged.Add(p)
	}
	if err = cmp.Or(err1, err); err == nil && stated != sum && stated != merged.Len() {
		err = fmt.Errorf("the passages hold %d characters, and the fourth field says %d: is the line cut short?", merged.Len(), stated)
	}
	return passages, err
}

// passageQrelsFiles returns a file of passage qrels for each assessor.
func passageQrelsFiles(ctx context.Context, set *assess.Set, documents elements.Documents) ([]File, error) {
	all, err := highlights.Of(ctx, set, documents)
	if err != nil {
		return nil, err
	}
	for _, m := range all {
		if m.Characters == 0 && documents == nil {
			return nil, fmt.Errorf("passage qrels hold the length of each document, and that of %s is not known: %w", m.Document, elements.ErrNoDocuments)
		} else if err := checkQrelsIDs(set.Topics()[m.Topic], m.Document); err != nil {
			return nil, err
		}
	}
	names := NewFileNames()
	var files []File
	for who, a := range set.Assessors() {
		files = append(files, File{Name: names.Of(a.Name) + ".qrels", Write: func(out io.Writer) error {
			w := bufio.NewWriter(out)
			for _, m := range slices.DeleteFunc(slices.Clone(all), func(m highlights.Marked) bool { return m.Assessor != who }) {
				iteration := "Q0"
				if m.Consensus {
					iteration = assess.ConsensusName
				}
				fmt.Fprintf(w, "%s %s %s %d %d", set.Topics()[m.Topic], iteration, m.Document, m.Spans.Len(), m.Characters)
				if len(m.Spans) > 0 {
					w.WriteString(" " + map[bool]string{false: "-1", true: strconv.Itoa(m.EntryPoint)}[m.HasEntryPoint])
				}
				for _, span := range m.Spans {
					fmt.Fprintf(w, " %d:%d", span.Start, span.Len())
				}
				w.WriteByte('\n')
			}
			return w.Flush()
		}})
	}
	return files, nil
}

func checkQrelsIDs(topic, document string) error {
	if topic == "" {
		return errors.New("qrels cannot hold judgments without a topic: add a topic column, or write a table")
	} else if strings.ContainsFunc(topic+document, func(r rune) bool { return r <= ' ' }) || topic[0] == '#' {
		return fmt.Errorf("qrels cannot hold an id with a space in it or a topic that starts with #, as in %s and %s: write a table", words.Quote(topic), words.Quote(document))
	}
	return nil
}
