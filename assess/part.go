package assess

import (
	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/intern"
)

// Part collects consecutive records of one source, so that several cores can read a file.
// The zero Part is ready for [Part.Reset].
type Part struct {
	builder Builder
	// pathIDs maps the part's paths to those of the builder that it is appended to, plus one.
	pathIDs []int32
}

// Reset empties p, and returns the builder on which to call [Builder.Add] for about
// recordCount records. An error of that builder may be located wrongly.
func (p *Part) Reset(recordCount int) *Builder {
	b, rows := &p.builder, &p.builder.set.rows
	// The paths are kept, because they are costly to parse and recur in every part.
	b.topics.Reset()
	b.assessors.Reset()
	b.labels.Reset()
	b.set.sources, b.set.assessors, b.roleRows, b.set.extras = append(b.set.sources[:0], Source{}), b.set.assessors[:0], b.roleRows[:0], extras{}
	*rows = columns{
		assessor: bulk.Room(rows.assessor[:0], recordCount), grade: bulk.Room(rows.grade[:0], recordCount), position: bulk.Room(rows.position[:0], recordCount),
		origin: rows.origin[:0], details: rows.details[:0], starts: append(rows.starts[:0], 0),
	}
	b.items.isDeferred = true
	b.items.filling.reset(recordCount)
	return b
}

// Append adds the records of p to the current source, as [Builder.Add] would. If one of them
// would be an error, it adds none and returns false. Each Part is for one Builder.
func (b *Builder) Append(p *Part) bool {
	part := &p.builder
	if b.Len()+part.Len() > MaxJudgments || b.hasRoleConflict(part) {
		return false
	}
	b.getCurrentSource().Judgments += part.Len()
	b.appendItems(p)
	rows, partRows, firstRow := &b.set.rows, &part.set.rows, b.Len()
	rows.assessor = appendMapped(rows.assessor, partRows.assessor, b.mergeAssessors(part))
	rows.grade = appendMapped(rows.grade, partRows.grade, mergeTable(&b.labels, &part.labels))
	rows.origin, rows.details = appendSparse(rows.origin, firstRow, partRows.origin), appendSparse(rows.details, firstRow, partRows.details)
	start, end, positions := rows.starts[len(rows.starts)-1], b.end, bulk.Room(rows.position, part.Len())
	for _, line := range partRows.position {
		positions, end = append(positions, start+line), max(end, start+line+1)
	}
	rows.position, b.end = positions, end
	for field, name := range part.set.extras.names {
		for row, value := range part.set.extras.columns[field] {
			b.set.extras.set(Row(firstRow+row), Field{name, value})
		}
	}
	return true
}

func (b *Builder) hasRoleConflict(part *Builder) bool {
	for partID, who := range part.set.assessors {
		if who.Role == "" {
			continue
		}
		id, isKnown := b.assessors.Find(part.assessors.At(int32(partID)))
		if isKnown && b.set.assessors[id].Role != "" && b.set.assessors[id].Role != who.Role {
			return true
		}
	}
	return false
}

// mergeAssessors returns b's id for each assessor of part. It precedes the appending of part's grades.
func (b *Builder) mergeAssessors(part *Builder) []int32 {
	ids := mergeTable(&b.assessors, &part.assessors)
	for partID, who := range part.set.assessors {
		id := ids[partID]
		if int(id) == len(b.set.assessors) {
			b.addAssessor(who.Name)
		}
		if who.Role != "" && b.set.assessors[id].Role == "" {
			b.set.assessors[id].Role, b.roleRows[id] = who.Role, Row(b.Len())+part.roleRows[partID]
		}
	}
	return ids
}

func (b *Builder) appendItems(p *Part) {
	part, queue := &p.builder, &p.builder.items.filling
	topicIDs := mergeTable(&b.topics, &part.topics)
	p.pathIDs = append(p.pathIDs, make([]int32, part.paths.Len()-len(p.pathIDs))...)
	for i := range queue.keys {
		key := &queue.keys[i]
		if p.pathIDs[key.path] == 0 {
			p.pathIDs[key.path] = b.internPath(part.set.paths[key.path]) + 1
		}
		key.topic, key.path = topicIDs[key.topic], p.pathIDs[key.path]-1
	}
	b.items.finish()
	b.items.number(queue)
}

// mergeTable adds the strings of source to target, and returns their ids there.
func mergeTable(target, source *intern.Table) []int32 {
	ids := make([]int32, source.Len())
	target.IDs(source.Strings(), ids)
	return ids
}

// appendMapped appends values[index] for each of indexes.
func appendMapped[T, Index, Value ~int32](column []T, indexes []Index, values []Value) []T {
	start := len(column)
	column = bulk.Room(column, len(indexes))[:start+len(indexes)]
	appended := column[start:]
	for i, index := range indexes {
		appended[i] = T(values[index])
	}
	return column
}

// appendSparse puts values at firstRow of a column that ends at its last non-zero value.
func appendSparse[T any](column []T, firstRow int, values []T) []T {
	if len(values) == 0 {
		return column
	}
	return append(append(column, make([]T, firstRow-len(column))...), values...)
}
