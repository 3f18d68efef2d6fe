package sheet

import (
	"encoding/json/jsontext"
	"errors"
	"strings"

	"github.com/parquet-go/parquet-go"
)

// parquetDecoder turns the values of a row group into cells.
type parquetDecoder struct {
	leaves    []leafReader // by column index
	normalize func(string) string
	// remainingBytes is what is left of the limit on decoded data. A dictionary can repeat a
	// long text in any number of rows, which no page header shows.
	remainingBytes int64
	// jsonText is the list or map that is being assembled.
	jsonText []byte
}

func (d *parquetDecoder) openLeaves(rowGroup parquet.RowGroup, root *parquet.Column) {
	d.closeLeaves()
	chunks := rowGroup.ColumnChunks()
	for leaf := range getLeaves(root) {
		d.leaves = append(d.leaves, leafReader{node: leaf, pages: chunks[leaf.Index()].Pages()})
	}
}

func (d *parquetDecoder) closeLeaves() {
	for index := range d.leaves {
		d.leaves[index].releasePage()
		d.leaves[index].pages.Close()
	}
	d.leaves = nil
}

func (d *parquetDecoder) checkLeavesConsumed() error {
	for index := range d.leaves {
		hasNext, err := d.leaves[index].hasNext()
		if err != nil {
			return err
		}
		if hasNext {
			return d.leaves[index].wrapError(errors.New("it has more values than the row group has rows"))
		}
	}
	return nil
}

// fillColumn stores the next cells of a column in every stride-th element of cells.
func (d *parquetDecoder) fillColumn(column parquetColumn, firstRow int64, cells []string, stride int) error {
	var leaf *leafReader
	if column.node != nil && column.node.Leaf() && !column.node.Repeated() {
		leaf = &d.leaves[column.node.Index()]
	}
	for index := 0; index < len(cells); index += stride {
		var text string
		switch {
		case leaf != nil:
			if leaf.remainingValues == 0 {
				if err := leaf.requireNext(); err != nil {
					return err
				}
			}
			if text = leaf.readValue(); column.classNames != nil {
				text = column.getClassName(text)
			}
		case column.node == nil:
			text = column.computeCell(firstRow + int64(index/stride))
		default:
			d.jsonText = d.jsonText[:0]
			if err := d.appendField(column.node); err != nil {
				return err
			}
			text = strings.TrimPrefix(string(d.jsonText), "null")
		}
		if d.remainingBytes -= int64(len(text) + parquetValueBytes); d.remainingBytes < 0 {
			return errDecodedSize
		}
		cells[index] = d.normalize(text)
	}
	return nil
}

// appendField appends the next value of a node as JSON, by its definition and repetition levels.
func (d *parquetDecoder) appendField(node *parquet.Column) error {
	if node.Repeated() {
		return d.appendRepeated(node, "[]", d.appendValue)
	}
	if isAbsent, err := d.skipIfAbsent(node); isAbsent || err != nil {
		d.jsonText = append(d.jsonText, "null"...)
		return err
	}
	return d.appendValue(node)
}

// appendValue appends one occurrence of a node that is present.
func (d *parquetDecoder) appendValue(node *parquet.Column) error {
	if int64(len(d.jsonText)) > min(d.remainingBytes, maxParquetPageBytes) {
		return errDecodedSize
	}
	switch {
	case node.Leaf():
		return d.appendLeaf(node, isJSONLiteral(node))
	case isList(node):
		return d.appendRepeated(node.Columns()[0], "[]", d.appendListElement)
	case isMap(node):
		return d.appendRepeated(node.Columns()[0], "{}", d.appendMapEntry)
	}
	d.jsonText = append(d.jsonText, '{')
	for index, field := range node.Columns() {
		if index > 0 {
			d.jsonText = append(d.jsonText, ',')
		}
		d.appendString(field.Name())
		d.jsonText = append(d.jsonText, ':')
		if err := d.appendField(field); err != nil {
			return err
		}
	}
	d.jsonText = append(d.jsonText, '}')
	return nil
}

func (d *parquetDecoder) appendLeaf(node *parquet.Column, isLiteral bool) error {
	leaf := &d.leaves[node.Index()]
	if err := leaf.requireNext(); err != nil {
		return err
	}
	switch text := leaf.readValue(); {
	case !isLiteral:
		d.appendString(text)
	case text == "" || strings.HasSuffix(text, "Inf"): // JSON has neither NaN nor infinity.
		d.jsonText = append(d.jsonText, "null"...)
	default:
		d.jsonText = append(d.jsonText, text...)
	}
	return nil
}

func (d *parquetDecoder) appendString(text string) {
	d.jsonText, _ = jsontext.AppendQuote(d.jsonText, text) // It replaces invalid UTF-8.
}

// appendListElement follows the format's rules for lists of two and of three levels.
func (d *parquetDecoder) appendListElement(node *parquet.Column) error {
	if len(node.Columns()) != 1 || node.Columns()[0].Repeated() || node.Name() == "array" || strings.HasSuffix(node.Name(), "_tuple") {
		return d.appendValue(node)
	}
	return d.appendField(node.Columns()[0])
}

func (d *parquetDecoder) appendMapEntry(node *parquet.Column) error {
	key, value := node.Columns()[0], node.Columns()[1]
	if !key.Leaf() {
		return errors.New("the key of a map is not a primitive value")
	}
	if err := d.appendLeaf(key, false); err != nil {
		return err
	}
	d.jsonText = append(d.jsonText, ':')
	return d.appendField(value)
}

// appendRepeated appends the occurrences of a repeated node between the two brackets.
func (d *parquetDecoder) appendRepeated(node *parquet.Column, brackets string, appendElement func(*parquet.Column) error) error {
	if isAbsent, err := d.skipIfAbsent(node); isAbsent || err != nil {
		d.jsonText = append(d.jsonText, brackets...)
		return err
	}
	leaf := d.getFirstLeaf(node)
	for separator := brackets[0]; ; separator = ',' {
		d.jsonText = append(d.jsonText, separator)
		if err := appendElement(node); err != nil {
			return err
		}
		hasNext, err := leaf.hasNext()
		if !hasNext || int(leaf.repetitionLevels[0]) < node.MaxRepetitionLevel() {
			d.jsonText = append(d.jsonText, brackets[1])
			return err
		}
	}
}

func (d *parquetDecoder) getFirstLeaf(node *parquet.Column) *leafReader {
	for !node.Leaf() {
		node = node.Columns()[0]
	}
	return &d.leaves[node.Index()]
}

// skipIfAbsent consumes a null or an empty list, for which each leaf below node has one value.
func (d *parquetDecoder) skipIfAbsent(node *parquet.Column) (isAbsent bool, err error) {
	firstLeaf := d.getFirstLeaf(node)
	if err := firstLeaf.requireNext(); err != nil || firstLeaf.getDefinitionLevel() >= node.MaxDefinitionLevel() {
		return false, err
	}
	for leafNode := range getLeaves(node) {
		leaf := &d.leaves[leafNode.Index()]
		if err := leaf.requireNext(); err != nil {
			return false, err
		}
		leaf.readValue()
	}
	return true, nil
}
