package formats

import (
	"slices"
	"strings"

	"github.com/xrel/xrel/assess"
	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/words"
)

// ErrUnknownJSON is the code for nested JSON of no known format. If there is a checked way to
// read it, the error is a [*schema.AmbiguityError] instead.
const ErrUnknownJSON diag.Code = "unknown-json"

// maxCheckedReadings is the most mappings that are tried before nested JSON is refused.
const maxCheckedReadings = 4

// nestedSchema has the fields that a nested key's name can propose.
var nestedSchema = schema.Schema{Fields: []schema.Field{schema.Topic, schema.Document, schema.Path, schema.Assessor, schema.Role, schema.Grade, schema.Exhaustivity, schema.Specificity}}

// mapsNestedPath reports whether one of the user's columns is below the top level, or is an array.
func (rd *reader) mapsNestedPath(paths []*jsonPath) bool {
	return slices.ContainsFunc(rd.opts.Columns, func(c Column) bool {
		path := findPath(paths, c.Header)
		return path != nil && c.Field != Ignore && (!path.isTopLevel() || path.isArray && !path.isObject)
	})
}

// isFlatTable reports whether the top-level keys are the columns of a table. They are if they
// or the user name its columns, or if all that is nested is metadata or lists of plain values.
func (rd *reader) isFlatTable(paths []*jsonPath) bool {
	hasField := func(fields ...schema.Field) bool {
		return slices.ContainsFunc(paths, func(path *jsonPath) bool {
			match, ok := nestedSchema.MatchHeader(path.key)
			return ok && path.isTopLevel() && !path.isObject && slices.Contains(fields, match.Field)
		})
	}
	if rd.opts.Layout != "" || hasField(schema.Grade, schema.Exhaustivity) && hasField(schema.Document, schema.Path) {
		return true
	}
	if slices.ContainsFunc(rd.opts.Columns, func(c Column) bool {
		path := findPath(paths, c.Header)
		return (c.Field == Grade || c.Field == Assessor || c.Field == Offset) && path != nil && !path.isObject
	}) {
		return true
	}
	return !slices.ContainsFunc(paths, func(path *jsonPath) bool {
		if path.isTopLevel() {
			return false
		}
		top := path.listSteps()[0]
		isIgnored := slices.ContainsFunc(rd.opts.Columns, func(c Column) bool { return c.Field == Ignore && strings.EqualFold(c.Header, top.key) })
		isMetadata := findCell([]string{"meta", "metadata"}, top.key) >= 0 && !proposesField(path, schema.Grade)
		return !isIgnored && !isMetadata
	})
}

// getProposedHeader returns the name under which a path proposes a field: doc_id for docs.id.
func getProposedHeader(path *jsonPath) string {
	if path.isTopLevel() || findCell([]string{"id", "name"}, path.key) < 0 {
		return path.key
	}
	parent := strings.TrimSuffix(strings.Replace(path.parent.key, "ies", "y", 1), "s")
	if header := parent + "_" + path.key; nestedSchema.IsKnownHeader(header) {
		return header
	}
	if match, ok := nestedSchema.MatchHeader(parent); ok && match.Field == schema.Assessor {
		return parent
	}
	return path.String()
}

func proposesField(path *jsonPath, field schema.Field) bool {
	match, ok := nestedSchema.MatchHeader(getProposedHeader(path))
	return ok && path.isScalar && match.Field == field
}

// readMappedJSON reads the paths that the user mapped. Other paths beside them or above them
// are columns too if their names propose a field.
func (rd *reader) readMappedJSON(p *probe, paths []*jsonPath) error {
	var columns, ignored, arrays []*jsonPath
	var header []string
	var mappedFields []string
	for _, c := range rd.opts.Columns {
		path := findPath(paths, c.Header)
		switch {
		case path == nil && strings.Contains(c.Header, ".") || path != nil && path.isObject && c.Field != Ignore:
			return ErrUnknownJSON.Errorf("%w", input.Errorf(p.name, 0, "there is no plain value at %s (the keys are %s)", words.Quote(c.Header), listLeafNames(paths)))
		case path == nil:
		case c.Field == Ignore:
			ignored = append(ignored, path)
		default:
			columns, header, mappedFields = append(columns, path), append(header, c.Header), append(mappedFields, c.Field.String())
			if own := path.listArrays(); len(own) > len(arrays) || len(own) == len(arrays) && c.Field == Grade {
				arrays = own
			}
		}
	}
	for _, path := range paths {
		name := getProposedHeader(path)
		match, ok := nestedSchema.MatchHeader(name)
		isReachable := !slices.ContainsFunc(path.listArrays(), func(array *jsonPath) bool { return !slices.Contains(arrays, array) })
		isIgnored := slices.ContainsFunc(path.listSteps(), func(step *jsonPath) bool { return slices.Contains(ignored, step) })
		// Assessors that are listed as columns hold the grades themselves.
		isTaken := slices.Contains(mappedFields, match.Field.String()) || match.Field == schema.Grade && rd.countColumns(Assessor) > 1
		if ok && path.isScalar && !path.isObject && isReachable && !isIgnored && !isTaken && !slices.Contains(columns, path) {
			columns, header = append(columns, path), append(header, name)
		}
	}
	rows := newFlattener(columns, arrays)
	if err := rd.readObjects(rows.newSheet(p), header); err != nil {
		return err
	}
	if rows.emptyCount > 0 {
		rd.b.Warn(diag.Excluded, "Excluded from %s: %s without an element at %s.", p.name, words.Count(rows.emptyCount, "object"), words.Quote(arrays[len(arrays)-1].String()))
	}
	return nil
}

func (rd *reader) countColumns(field Field) (count int) {
	for _, column := range rd.opts.Columns {
		if column.Field == field {
			count++
		}
	}
	return count
}

func listLeafNames(paths []*jsonPath) string {
	var names []string
	for _, path := range paths {
		if len(path.children) == 0 {
			names = append(names, path.String())
		}
	}
	const maxNames = 40
	if len(names) > maxNames {
		names = append(names[:maxNames], "…")
	}
	return strings.Join(names, ", ")
}

// refuseNestedJSON returns the error for unknown nested JSON, with the mappings that can read it.
func (rd *reader) refuseNestedJSON(p *probe, paths []*jsonPath) error {
	reason := "the JSON is nested, and of no known format (its keys are " + listLeafNames(paths) + ")"
	var readings []schema.Reading
	checkedCount := 0
	for _, path := range paths {
		if path.isTopLevel() || !proposesField(path, schema.Grade) || checkedCount == maxCheckedReadings {
			continue
		}
		checkedCount++
		trial := &reader{b: new(assess.Builder), owner: rd.owner, opts: rd.opts}
		trial.opts.Columns = append(slices.Clip(rd.opts.Columns), Column{Field: Grade, Header: path.String()})
		if trial.readMappedJSON(p, paths) != nil {
			continue
		}
		if _, err := trial.b.Build(assess.Options{}); err == nil {
			readings = append(readings, newReading(words.Quote(path.String())+" is the grade", rd.opts.Columns, Grade, path.String()))
		}
	}
	located := &input.Error{File: p.name, Line: p.getFirstRecord().Line(), Err: ErrUnknownJSON.Errorf("%s", reason)}
	if len(readings) > 0 {
		located.Err = &schema.AmbiguityError{Schema: itemSchema.Name, Reason: reason, Readings: readings}
	}
	return located
}
