package learn

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/words"
)

// MaxFeatures is the highest number that a feature may have in a file.
const MaxFeatures = 10_000

// record is what a line says beside its values.
type record struct {
	line  int
	label float64
	topic string
	item  elements.Item
}

// batch is some lines of a file, parsed. Its topics and comments point into the text.
type batch struct {
	records    []record
	encoded    encodedRows
	valueCount int
	// comments are the lines that hold nothing else.
	comments []comment
	// lowest and highest are the ends of the features' numbers.
	lowest, highest int
	lines           int
	// err is a fault in the last of the lines.
	err error
	// seen has for each feature the last row that gave it, from 1.
	seen []int
}

type comment struct {
	line int
	text string
}

// parse reads lines of "label qid:ID number:value… # comment". The lines of a .names
// file have no label.
func (b *batch) parse(text string, labelled bool) {
	*b = batch{records: b.records[:0], encoded: b.encoded[:0], seen: b.seen, lowest: MaxFeatures, highest: -1}
	b.seen = append(b.seen[:0], make([]int, MaxFeatures+1)...)
	for line := range strings.Lines(text) {
		b.lines++
		line, note, _ := strings.Cut(line, "#")
		if line = strings.TrimSpace(line); line == "" {
			b.comments = append(b.comments, comment{b.lines, strings.TrimSpace(note)})
			continue
		}
		r := record{line: b.lines}
		if b.err = b.parseRow(&r, line, labelled); b.err != nil {
			return
		}
		r.parseComment(note)
		b.records, b.encoded = append(b.records, r), append(b.encoded, rowEndTag)
	}
	b.encoded = append(b.encoded, make([]byte, encodingPadding)...)
}

func (b *batch) parseRow(r *record, line string, labelled bool) (err error) {
	var word string
	if labelled {
		word, line = nextWord(line)
		if r.label, err = strconv.ParseFloat(word, 64); err != nil || !isFinite(r.label) {
			return fmt.Errorf(`the label %s is not a number: a LETOR line is like "2 qid:7 1:0.5 2:13"`, words.Quote(word))
		}
	}
	for row, nextNumber := len(b.records)+1, 1; line != ""; {
		number, at := 0, 0
		for ; at < len(line) && line[at]-'0' <= 9; at++ {
			number = min(10*number+int(line[at]-'0'), MaxFeatures+1)
		}
		if at == 0 || at == len(line) || line[at] != ':' {
			word, line = nextWord(line)
			if len(word) > len("qid:") && strings.EqualFold(word[:len("qid:")], "qid:") && r.topic == "" {
				r.topic = word[len("qid:"):]
				continue
			}
			return fmt.Errorf(`%s is not a feature's number and value: a LETOR line is like "2 qid:7 1:0.5 2:13"`, words.Quote(word))
		} else if number > MaxFeatures {
			word, _ = nextWord(line)
			return fmt.Errorf("%s: features may have numbers up to %s", words.Quote(word), words.Thousands(MaxFeatures))
		} else if b.seen[number] == row {
			return fmt.Errorf("feature %d comes twice", number)
		}
		if number != nextNumber {
			b.encoded = b.encoded.appendNumber(number)
		}
		var length int
		line = line[at+1:]
		b.encoded, length = b.encoded.appendDecimal(line)
		word, line = nextWordFrom(line, length)
		if length == 0 {
			value, err := strconv.ParseFloat(word, 64)
			if err != nil || math.IsInf(value, 0) {
				return fmt.Errorf("feature %d has the value %s: write a finite number with a decimal point, or nan for none", number, words.Quote(word))
			}
			b.encoded = b.encoded.appendFloat(value)
		}
		b.seen[number], b.lowest, b.highest = row, min(b.lowest, number), max(b.highest, number)
		b.valueCount, nextNumber = b.valueCount+1, number+1
	}
	return nil
}

// nextWord cuts the first word, and the blanks after it, from a text that starts with one.
func nextWord(text string) (word, rest string) { return nextWordFrom(text, 0) }

// nextWordFrom is [nextWord] for a word that is known to reach at least to end.
func nextWordFrom(text string, end int) (word, rest string) {
	for end < len(text) && text[end] > ' ' {
		end++
	}
	next := end
	for next < len(text) && text[next] <= ' ' {
		next++
	}
	return text[:end], text[next:]
}

// parseComment takes the item from "key = value" fields. A comment of one word, as
// RankLib's files have, is the document.
func (r *record) parseComment(text string) {
	if text = strings.TrimSpace(text); !strings.ContainsAny(text, "= \t") {
		r.item.Document = strings.Clone(text)
		return
	}
	for text != "" {
		var key, value string
		key, value, text = nextField(text)
		switch key = strings.ToLower(key[strings.LastIndexAny(key, " \t")+1:]); key {
		case "docid":
			r.item.Document = strings.Clone(value)
		case "topic":
			r.topic = value
		case "path":
			// Other programs' comments may hold the path of a file, which is no concern here.
			if path, err := elements.ParsePath(strings.Clone(value)); err == nil {
				r.item.Path = path
			}
		case "offset":
			r.item.Offset, _ = strconv.Atoi(value)
		case "length":
			r.item.Length, _ = strconv.Atoi(value)
		}
	}
}

// nextField cuts "key = value" from a text. The value is a word, or in quotes.
func nextField(text string) (key, value, rest string) {
	key, rest, _ = strings.Cut(text, "=")
	key, rest = strings.TrimSpace(key), strings.TrimSpace(rest)
	if strings.HasPrefix(rest, `"`) {
		if quoted, err := strconv.QuotedPrefix(rest); err == nil {
			value, _ = strconv.Unquote(quoted)
			return key, value, rest[len(quoted):]
		}
	}
	value, rest = nextWord(rest)
	return key, value, rest
}
