package formats

import (
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/jsontree"
	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
)

// maxPaths is the most distinct key paths that are collected from nested JSON.
const maxPaths = 2000

// jsonPath is a sequence of keys from the top of a record. Arrays add nothing to a path.
type jsonPath struct {
	parent *jsonPath
	key    string
	// isArray, isObject and isScalar say what occurs at the path, or in an array at the path.
	isArray, isObject, isScalar bool
	children                    map[string]*jsonPath
}

// collectPaths returns the paths in records in order of first occurrence, up to maxPaths.
func collectPaths(records []jsontree.Value) (paths []*jsonPath) {
	var visit func(path *jsonPath, value jsontree.Value)
	visit = func(path *jsonPath, value jsontree.Value) {
		path.isArray, path.isObject, path.isScalar = path.isArray || value.IsArray(), path.isObject || value.IsObject(), path.isScalar || value.IsScalar()
		for element := range value.Elements() {
			visit(path, element)
		}
		for key, member := range value.Members() {
			child := path.children[key]
			if child == nil && len(paths) == maxPaths {
				continue
			}
			if child == nil {
				child = &jsonPath{parent: path, key: key}
				if path.children == nil {
					path.children = map[string]*jsonPath{}
				}
				path.children[key], paths = child, append(paths, child)
			}
			visit(child, member)
		}
	}
	root := &jsonPath{}
	for _, record := range records {
		visit(root, record)
	}
	return paths
}

// listSteps returns the path's ancestors from the top, without the root, and the path itself.
func (p *jsonPath) listSteps() (steps []*jsonPath) {
	for ; p.parent != nil; p = p.parent {
		steps = append(steps, p)
	}
	slices.Reverse(steps)
	return steps
}

func (p *jsonPath) String() string {
	var keys []string
	for _, step := range p.listSteps() {
		keys = append(keys, step.key)
	}
	return strings.Join(keys, ".")
}

func (p *jsonPath) isTopLevel() bool { return p.parent.parent == nil }

// listArrays returns the steps of the path that are arrays.
func (p *jsonPath) listArrays() []*jsonPath {
	return slices.DeleteFunc(p.listSteps(), func(step *jsonPath) bool { return !step.isArray })
}

// findPath returns the path that header spells, preferably in the same letter case, or nil.
func findPath(paths []*jsonPath, header string) (found *jsonPath) {
	for _, path := range paths {
		name := path.String()
		if name == header {
			return path
		}
		if found == nil && strings.EqualFold(name, header) {
			found = path
		}
	}
	return found
}

// flattener turns records into rows, one for each element of the innermost of some nested arrays.
type flattener struct {
	// arrays are the nested arrays, from the outermost. There may be none.
	arrays []*jsonPath
	// levels has the columns under the record itself, and then those under each of arrays.
	levels [][]flatColumn
	// arraySteps leads from an element of one level to the array of the next.
	arraySteps [][]*jsonPath
	width      int
	// emptyCount counts the arrays without elements in the last pass.
	emptyCount int
}

type flatColumn struct {
	index int
	steps []*jsonPath
}

func newFlattener(columns, arrays []*jsonPath) *flattener {
	f := &flattener{arrays: arrays, levels: make([][]flatColumn, len(arrays)+1), width: len(columns)}
	// getRelativeSteps returns the innermost of outer that contains path, and the steps from there.
	getRelativeSteps := func(path *jsonPath, outer []*jsonPath) (int, []*jsonPath) {
		steps := path.listSteps()
		for level, array := range slices.Backward(outer) {
			if index := slices.Index(steps, array); index >= 0 {
				return level + 1, steps[index+1:]
			}
		}
		return 0, steps
	}
	for index, column := range columns {
		level, steps := getRelativeSteps(column, arrays)
		f.levels[level] = append(f.levels[level], flatColumn{index, steps})
	}
	for level, array := range arrays {
		_, steps := getRelativeSteps(array, arrays[:level])
		f.arraySteps = append(f.arraySteps, steps)
	}
	return f
}

// newSheet returns the rows of p's records.
func (f *flattener) newSheet(p *probe) *sheet.Sheet {
	return &sheet.Sheet{Name: p.name, Rows: func(yield func(sheet.Row, error) bool) {
		f.emptyCount = 0
		cells := make([]string, f.width)
		for record, err := range p.readRecords() {
			if err != nil {
				yield(sheet.Row{}, err)
				return
			}
			if !f.yieldRows(record, 0, cells, yield) {
				return
			}
		}
	}}
}

// yieldRows yields the rows under value, an element of the level, and reports whether to continue.
func (f *flattener) yieldRows(value jsontree.Value, level int, cells []string, yield func(sheet.Row, error) bool) bool {
	for _, column := range f.levels[level] {
		cell, err := getSingleValue(value, column.steps)
		if err != nil {
			yield(sheet.Row{}, err)
			return false
		}
		cells[column.index] = cell.TrimmedText()
	}
	if level == len(f.arrays) {
		row := sheet.Row{Line: value.Line(), Cells: cells}
		return row.Filled() == 0 || yield(row, nil)
	}
	for _, step := range f.arraySteps[level] {
		value = value.Get(step.key)
	}
	if !value.IsArray() && !value.IsNull() {
		return f.yieldRows(value, level+1, cells, yield)
	}
	if value.Len() == 0 {
		f.emptyCount++
	}
	for element := range value.Elements() {
		if element.IsArray() {
			yield(sheet.Row{}, element.Errorf("%s is an array of arrays, whose elements have no keys", words.Quote(f.arrays[level].String())))
			return false
		}
		if !f.yieldRows(element, level+1, cells, yield) {
			return false
		}
	}
	return true
}

// getSingleValue follows steps from value, through arrays of at most one element.
func getSingleValue(value jsontree.Value, steps []*jsonPath) (jsontree.Value, error) {
	for _, step := range steps {
		value = value.Get(step.key)
		if !value.IsArray() {
			continue
		}
		if count := value.Len(); count > 1 {
			return value, value.Errorf("%s has %d elements, and is not one of the arrays that contain the grade", words.Quote(step.String()), count)
		}
		value = value.At(0)
	}
	return value, nil
}
