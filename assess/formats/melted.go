package formats

import (
	"fmt"
	"slices"

	"github.com/xrel/xrel/internal/schema"
	"github.com/xrel/xrel/internal/words"
)

// listMeltedReadings returns the readings of a long table whose assessor and grade columns have
// unknown headers, as pandas' melt and tidyr's pivot_longer write. In such a table the items
// repeat, and the assessor column distinguishes their rows. isWide says that the columns are
// also consistent with a wide table, so that only a column called value can be the grade.
func (t *table) listMeltedReadings(isWide bool) (readings []schema.Reading) {
	const maxUnboundColumns = 12
	unbound, source := t.ListUnbound(t.width), t.getSchemaTable()
	if len(unbound) > maxUnboundColumns {
		return nil
	}
	gradeColumns := t.listCandidates()
	if index := slices.IndexFunc(unbound, func(column int) bool { return words.Key(t.getHeader(column)) == "value" }); index >= 0 {
		gradeColumns = unbound[index : index+1]
	} else if isWide || !t.hasItem() {
		return nil
	}
	documentColumns := []int{-1}
	if !t.hasItem() {
		documentColumns = subtract(unbound, gradeColumns)
	}
	for _, document := range documentColumns {
		itemColumns := append(t.listItemColumns(), document)
		if source.IsKey(itemColumns) {
			continue
		}
		for _, assessor := range unbound {
			// Both tools write the id columns first.
			p := t.getProfile(assessor)
			if assessor <= document || p.filled < len(t.sample) || 2*len(p.counts) > p.filled || !source.IsKey(append(slices.Clip(itemColumns), assessor)) {
				continue
			}
			for _, grade := range subtract(gradeColumns, []int{assessor}) {
				readings = append(readings, t.newMeltedReading(document, assessor, grade))
			}
		}
	}
	return readings
}

// newMeltedReading returns the reading with these column indices. document is -1 if it is already bound.
func (t *table) newMeltedReading(document, assessor, grade int) schema.Reading {
	source := t.getSchemaTable()
	description := fmt.Sprintf("%s is the assessor and %s the grade", words.Quote(t.getName(assessor)), words.Quote(t.getName(grade)))
	columns := []Column{source.NameColumn(Assessor, assessor), source.NameColumn(Grade, grade)}
	if document >= 0 {
		description = words.Quote(t.getName(document)) + " is the document, " + description
		columns = slices.Insert(columns, 0, source.NameColumn(Document, document))
	}
	return t.newReading(description, "", columns...)
}
