package learn

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/output"
	"github.com/xrel/xrel/internal/words"
)

// Format is a way to write rows. No one file suits both programs: SVM-rank needs qid:,
// and LightGBM refuses that, and comments too.
type Format string

const (
	// LETOR is one file, for SVM-rank, RankLib, XGBoost and scikit-learn:
	//
	//	# xrel features 1
	//	# feature 1 = bm25
	//	# definitions = "…"
	//	2 qid:7 1:11.5 # docid = 12 path = /article[1]
	//
	// SVM-rank needs qids that are rising numbers. A topic whose id is not one gets the
	// next number, and "topic = ID" in its comments.
	LETOR Format = "letor"
	// LightGBM is FILE with labels and values, FILE.query with each topic's number of
	// rows, and FILE.names with the rest of what LETOR holds.
	LightGBM Format = "lightgbm"
)

// Formats lists the formats.
var Formats = []Format{LETOR, LightGBM}

const (
	headerMark    = "xrel features"
	headerVersion = 1
	queryExt      = ".query"
	namesExt      = ".names"
)

// Paths returns the files that [WriteFile] makes for a path.
func (f Format) Paths(path string) []string {
	if f == LightGBM {
		return []string{path, path + queryExt, path + namesExt}
	}
	return []string{path}
}

// Writer writes rows. Values keep their full precision.
type Writer struct {
	schema Schema
	// names is the same as rows, and counts nil, in a LETOR file.
	rows, names, counts *bufio.Writer
	topic               string
	qid, inTopic        int
	qidText             string
	line                []byte
}

// NewWriter starts a file in the [LETOR] format. The schema must have names.
func NewWriter(out io.Writer, schema Schema) *Writer {
	rows := bufio.NewWriterSize(out, 64<<10)
	return (&Writer{schema: schema, rows: rows, names: rows}).start()
}

// WriteFile writes the rows that produce gives, whole or not at all. An error of
// produce is returned as it is.
func WriteFile(path string, format Format, schema Schema, produce func(*Writer) error) error {
	return output.RunTransaction(func(t *output.Transaction) error { return StageFile(t.WriteFile, path, format, schema, produce) })
}

// StageFile is [WriteFile] for a caller that commits the files itself. It calls stage
// for each of the format's files.
func StageFile(stage func(path string, write func(io.Writer) error) error, path string, format Format, schema Schema, produce func(*Writer) error) error {
	var produceErr error
	fill := func(w *Writer) error {
		if produceErr = produce(w); produceErr != nil {
			return produceErr
		}
		return w.Close()
	}
	err := stage(path, func(rows io.Writer) error {
		if format != LightGBM {
			return fill(NewWriter(rows, schema))
		}
		return stage(path+queryExt, func(counts io.Writer) error {
			return stage(path+namesExt, func(names io.Writer) error {
				w := &Writer{schema: schema, rows: bufio.NewWriterSize(rows, 64<<10), names: bufio.NewWriter(names), counts: bufio.NewWriter(counts)}
				return fill(w.start())
			})
		})
	})
	return cmp.Or(produceErr, err)
}

func (w *Writer) start() *Writer {
	fmt.Fprintf(w.names, "# %s %d\n", headerMark, headerVersion)
	for i, name := range w.schema.Names {
		fmt.Fprintf(w.names, "#%s\n", appendField(nil, "feature "+strconv.Itoa(i+1), name))
	}
	// A line each, as SVM-rank sizes its buffer by the longest line.
	for line := range strings.Lines(w.schema.Definitions) {
		fmt.Fprintf(w.names, "# definitions = %q\n", line)
	}
	return w
}

// Write adds a row, with a value for each name. A topic's rows must come together.
func (w *Writer) Write(topic string, item elements.Item, label float64, values []float64) error {
	if len(values) != len(w.schema.Names) {
		return fmt.Errorf("a row has %s for %s", words.Count(len(values), "value"), words.Count(len(w.schema.Names), "feature"))
	} else if !isFinite(label) {
		return fmt.Errorf("topic %s, %s: the label is %v", topic, item, label)
	}
	if w.inTopic == 0 || topic != w.topic {
		w.endTopic()
		number, _ := strconv.ParseInt(topic, 10, 31)
		w.topic, w.qid = topic, max(w.qid+1, int(number))
		w.qidText = strconv.Itoa(w.qid)
	}
	w.inTopic++
	b := appendNumber(w.line[:0], label)
	if w.counts == nil {
		b = append(append(b, " qid:"...), w.qidText...)
	}
	for i, v := range values {
		if !isFinite(v) {
			return fmt.Errorf("topic %s, %s: the feature %s is %v", topic, item, w.schema.Names[i], v)
		}
		b = appendNumber(append(strconv.AppendInt(append(b, ' '), int64(i+1), 10), ':'), v)
	}
	if w.counts != nil {
		w.rows.Write(append(b, '\n'))
		b = append(append(b[:0], "qid:"...), w.qidText...)
	}
	b = appendField(append(b, " #"...), "docid", item.Document)
	if item.Path != "" {
		b = appendField(b, "path", string(item.Path))
	} else if item.IsPassage() {
		b = fmt.Appendf(b, " offset = %d length = %d", item.Offset, item.Length)
	}
	if topic != w.qidText {
		b = appendField(b, "topic", topic)
	}
	w.line = append(b, '\n')
	_, err := w.names.Write(w.line)
	return err
}

func (w *Writer) endTopic() {
	if w.counts != nil && w.inTopic > 0 {
		fmt.Fprintln(w.counts, w.inTopic)
	}
	w.inTopic = 0
}

// Close ends the rows. It does not close the underlying writer.
func (w *Writer) Close() error {
	w.endTopic()
	err := cmp.Or(w.schema.checkNames(), w.rows.Flush(), w.names.Flush())
	if w.counts != nil {
		err = cmp.Or(err, w.counts.Flush())
	}
	return err
}

func appendNumber(b []byte, v float64) []byte {
	if whole := int32(v); float64(whole) == v {
		return strconv.AppendInt(b, int64(whole), 10)
	}
	return strconv.AppendFloat(b, v, 'g', -1, 64)
}

// appendField appends " key = value", in quotes unless the value is one plain word.
func appendField(b []byte, key, value string) []byte {
	b = append(append(append(b, ' '), key...), " = "...)
	if value == "" || strings.ContainsFunc(value, func(r rune) bool { return r == ' ' || r == '"' || !unicode.IsPrint(r) }) {
		return strconv.AppendQuote(b, value)
	}
	return append(b, value...)
}
