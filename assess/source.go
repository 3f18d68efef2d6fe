package assess

import (
	"slices"
	"strings"

	"github.com/xrel/xrel/internal/group"
)

// Source is a file, or a sheet of one, that judgments came from, and how it was read.
type Source struct {
	Name string
	// Format says how it was read, such as "TREC qrels".
	Format string
	// Judgments counts what it held, before filters and duplicates.
	Judgments int
	// Layout is the shape of a table, such as "long". It is empty for other formats.
	Layout string
	// Columns lists the columns of a table, or the keys of another format, with their roles.
	Columns []SourceColumn
	// Exclusions lists the parts of the source that the reader did not turn into judgments.
	Exclusions []Exclusion
	// RelevanceRule is what the source's format defines about relevant grades.
	RelevanceRule RelevanceRule
	// ModelJudges are those of a study.
	ModelJudges []ModelJudge
	// SampledPoolSize is the size of a study's pool if people judge only a sample of it, and otherwise 0.
	SampledPoolSize int
	// IsAwaitingPeople is set for a study that has people or a sample, but no judgment by a person yet.
	IsAwaitingPeople bool
}

// RelevanceRule says which grades a format defines as relevant.
type RelevanceRule uint8

const (
	// RelevanceUndefined is the rule of a general table, where the lowest grade may be 1.
	RelevanceUndefined RelevanceRule = iota
	// RelevantAboveZero is the rule of qrels, which may list only the relevant documents.
	RelevantAboveZero
)

// SourceColumn is a column or a key of a source.
type SourceColumn struct {
	// Number is the column's position from 1, or 0 in a format without positions.
	Number int
	// Name is the header or the key, such as "annotations.result". It may be empty.
	Name string
	// Role is the field that the column holds, such as "topic", "grade" or [ColumnUnused].
	Role string
}

// The roles of columns that hold no single field of a judgment.
const (
	// ColumnUnused is the role of a column that was not read.
	ColumnUnused = "unused"
	// ColumnAssessorGrades is the role of a column that holds the grades of the assessor that it names.
	ColumnAssessorGrades = "grades of one assessor"
	// ColumnItemGrades is the role of a column that holds the grades of the item that it names.
	ColumnItemGrades = "grades of one item"
)

// Exclusion counts the parts of a source that were excluded for one reason.
type Exclusion struct {
	Count int
	// Unit is a singular noun, such as "annotation" or "row".
	Unit string
	// Reason is a phrase, such as "cancelled by the annotator".
	Reason string
}

// getCurrentSource returns the source that the last call of [Builder.Source] started.
func (b *Builder) getCurrentSource() *Source {
	if len(b.set.sources) == 0 {
		b.Source("judgments", "records")
	}
	return &b.set.sources[len(b.set.sources)-1]
}

// SetLayout records the layout of the current source.
func (b *Builder) SetLayout(layout string) { b.getCurrentSource().Layout = layout }

// SetFormat replaces the format of the current source.
func (b *Builder) SetFormat(format string) { b.getCurrentSource().Format = format }

// SetRelevanceRule records the relevance rule of the current source.
func (b *Builder) SetRelevanceRule(rule RelevanceRule) { b.getCurrentSource().RelevanceRule = rule }

// SetSampledPoolSize sets [Source.SampledPoolSize] of the current source.
func (b *Builder) SetSampledPoolSize(size int) { b.getCurrentSource().SampledPoolSize = size }

// SetAwaitingPeople sets [Source.IsAwaitingPeople] of the current source.
func (b *Builder) SetAwaitingPeople(isAwaiting bool) {
	b.getCurrentSource().IsAwaitingPeople = isAwaiting
}

// FindStudyAwaitingPeople returns the name of an input with [Source.IsAwaitingPeople], if s has
// models and no other assessors except adjudicators.
func (s *Set) FindStudyAwaitingPeople() (name string, exists bool) {
	inputs := s.Inputs()
	sourceIndex := slices.IndexFunc(inputs, func(source Source) bool { return source.IsAwaitingPeople })
	if sourceIndex < 0 || !slices.Contains(s.Roles(), RoleModel) {
		return "", false
	}
	for index, isAdjudicator := range s.Adjudicators() {
		if !isAdjudicator && s.assessors[index].Role != RoleModel {
			return "", false
		}
	}
	return inputs[sourceIndex].Name, true
}

// AddColumns records columns of the current source.
func (b *Builder) AddColumns(columns ...SourceColumn) {
	source := b.getCurrentSource()
	for _, column := range columns {
		column.Name = strings.Clone(column.Name) // a substring would keep the file's text in memory
		source.Columns = append(source.Columns, column)
	}
}

// Exclude records that count units of the current source were excluded, and adds the
// warning "FILE: 3 annotations were excluded: REASON." It does nothing if count is 0.
// Call it once for each reason, with the total.
func (b *Builder) Exclude(count int, unit, reason string) {
	if count == 0 {
		return
	}
	source := b.getCurrentSource()
	exclusion := Exclusion{Count: count, Unit: unit, Reason: reason}
	source.Exclusions = append(source.Exclusions, exclusion)
	b.set.Warnings = group.AppendNew(b.set.Warnings, exclusion.BuildWarning(source.Name))
}
