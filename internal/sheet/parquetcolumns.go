package sheet

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/xrel/xrel/internal/input"
)

// parquetColumn is a column of the table that a Parquet file is read as.
type parquetColumn struct {
	name string
	// node is a leaf, a list or a map of the schema. If it is nil, computeCell gives the cells.
	node        *parquet.Column
	computeCell func(rowIndex int64) string
	// classNames, if not nil, are the cells that the stored integers stand for.
	classNames []string
}

func listParquetColumns(file *parquet.File, path string) []parquetColumn {
	columns := movePandasIndexFirst(flattenStruct(nil, file.Root()), file)
	addClassNames(columns, file)
	_, partitions := input.FindDataset(path)
	for _, partition := range partitions {
		if findParquetColumn(columns, partition.Key) < 0 {
			columns = append(columns, parquetColumn{name: partition.Key, computeCell: func(int64) string { return partition.Value }})
		}
	}
	return columns
}

func findParquetColumn(columns []parquetColumn, name string) int {
	return slices.IndexFunc(columns, func(column parquetColumn) bool { return column.name == name })
}

// flattenStruct appends the fields of parent, and those of the structs in it, to columns.
func flattenStruct(columns []parquetColumn, parent *parquet.Column) []parquetColumn {
	for _, node := range parent.Columns() {
		if node.Leaf() || node.Repeated() || isList(node) || isMap(node) {
			columns = append(columns, parquetColumn{name: strings.Join(node.Path(), "."), node: node})
		} else {
			columns = flattenStruct(columns, node)
		}
	}
	return columns
}

func getLogicalType(node *parquet.Column) format.LogicalTypeValue {
	if logicalType := node.Type().LogicalType(); logicalType != nil {
		return logicalType.Value
	}
	return nil
}

func wrapsRepeatedNode(node *parquet.Column) bool {
	return len(node.Columns()) == 1 && node.Columns()[0].Repeated()
}

func isList(node *parquet.Column) bool {
	_, isAnnotated := getLogicalType(node).(*format.ListType)
	return isAnnotated && wrapsRepeatedNode(node)
}

func isMap(node *parquet.Column) bool {
	_, isAnnotated := getLogicalType(node).(*format.MapType)
	return isAnnotated && wrapsRepeatedNode(node) && len(node.Columns()[0].Columns()) == 2
}

// movePandasIndexFirst follows the "pandas" metadata, which lists each level of the index as the
// name of a column or as a range that is not stored. A range without a name is only row numbers.
func movePandasIndexFirst(columns []parquetColumn, file *parquet.File) []parquetColumn {
	var metadata struct {
		IndexColumns []any `json:"index_columns"`
	}
	text, _ := file.Lookup("pandas")
	_ = json.Unmarshal([]byte(text), &metadata) // Without the metadata, the columns keep their order.
	var indexColumns []parquetColumn
	for _, level := range metadata.IndexColumns[:min(len(metadata.IndexColumns), maxParquetDepth)] {
		switch level := level.(type) {
		case string:
			if index := findParquetColumn(columns, level); index >= 0 {
				indexColumns = append(indexColumns, columns[index])
				columns = slices.Delete(columns, index, index+1)
			}
		case map[string]any:
			if column, ok := makeRangeColumn(level, file.NumRows()); ok && findParquetColumn(columns, column.name) < 0 {
				indexColumns = append(indexColumns, column)
			}
		}
	}
	var unnamed, named []parquetColumn
	for _, column := range slices.Concat(indexColumns, columns) {
		if strings.HasPrefix(column.name, "__index_level_") {
			column.name = ""
			unnamed = append(unnamed, column)
		} else {
			named = append(named, column)
		}
	}
	return append(unnamed, named...)
}

// addClassNames follows the "huggingface" metadata. A ClassLabel is stored as an index into its
// names, which need not be in the order of the grades.
func addClassNames(columns []parquetColumn, file *parquet.File) {
	var metadata struct {
		Info struct {
			Features map[string]jsontext.Value `json:"features"`
		} `json:"info"`
	}
	text, _ := file.Lookup("huggingface")
	_ = json.Unmarshal([]byte(text), &metadata) // Without the metadata, there are no features.
	for index, column := range columns {
		var feature struct {
			Type  string   `json:"_type"`
			Names []string `json:"names"`
		}
		if err := json.Unmarshal(metadata.Info.Features[column.name], &feature); err == nil && feature.Type == "ClassLabel" {
			columns[index].classNames = feature.Names
		}
	}
}

// getClassName returns the name that a stored index stands for. A negative index means no label.
func (c parquetColumn) getClassName(text string) string {
	index, err := strconv.Atoi(text)
	switch {
	case err != nil || index >= len(c.classNames):
		return text
	case index < 0:
		return ""
	}
	return c.classNames[index]
}

// makeRangeColumn returns the column of a named range. A range of another length than rowCount
// describes the table before it was filtered or partitioned.
func makeRangeColumn(level map[string]any, rowCount int64) (column parquetColumn, ok bool) {
	name, _ := level["name"].(string)
	start, _ := level["start"].(float64)
	stop, _ := level["stop"].(float64)
	step, _ := level["step"].(float64)
	excess := (stop-start)/step - float64(rowCount)
	if name == "" || !(excess > -1 && excess <= 0) {
		return column, false
	}
	computeCell := func(rowIndex int64) string { return strconv.FormatInt(int64(start)+rowIndex*int64(step), 10) }
	return parquetColumn{name: name, computeCell: computeCell}, true
}
