package schema

import (
	"slices"
	"strconv"
	"strings"

	"github.com/xrel/xrel/internal/sheet"
	"github.com/xrel/xrel/internal/words"
)

// maxOffset exceeds the length of any document, and is below the Unix times since 2001.
const maxOffset = 1e9

// confirmCandidates returns those of the columns proposing match that their values support.
// It is the one rule for two candidate columns.
func (s Schema) confirmCandidates(table Table, match Match, candidates []int) []int {
	if len(table.Rows) == 0 {
		return candidates
	}
	isNumericField := slices.Contains([]Field{Offset, Length, End, Rank, Score}, match.Field)
	isNotNumeric := func(index int) bool { return isNumericField && !table.isNumeric(index) }
	// A column under the field's own name stays bound, so that its reader reports the invalid cell.
	if match.Tier > 0 {
		candidates = slices.DeleteFunc(candidates, isNotNumeric)
	}
	candidates = dropUnlessAll(candidates, isNotNumeric)
	candidates = dropUnlessAll(candidates, table.isEmpty)
	isKey := s.HasUniqueKey && match.Field == s.Fields[0]
	if isKey {
		candidates = dropUnlessAll(candidates, table.hasDuplicates)
	}
	if match.Field == Document {
		candidates = table.dropSecondaryIDs(candidates)
	}
	if isKey {
		candidates = dropUnlessAll(candidates, func(index int) bool { return words.Key(table.Header[index]) != "id" })
	} else if match.Field == Document || match.Field == Topic {
		candidates = dropUnlessAll(candidates, table.IsRowCounter)
	}
	// Copies of one column give one reading.
	return slices.CompactFunc(candidates, func(a, b int) bool {
		return len(table.Rows) < SampleRowCount/2 && !slices.ContainsFunc(table.Rows, func(row sheet.Row) bool { return row.Cell(a) != row.Cell(b) })
	})
}

// dropUnlessAll removes the contradicted candidates, unless none would remain.
func dropUnlessAll(candidates []int, isContradicted func(index int) bool) []int {
	if len(candidates) < 2 {
		return candidates
	}
	if remaining := slices.DeleteFunc(slices.Clone(candidates), isContradicted); len(remaining) > 0 {
		return remaining
	}
	return candidates
}

// dropSecondaryIDs removes a numeric docid beside docno, which in PyTerrier and Terrier is a
// position in the index, and the id of the document that contains a passage.
func (t Table) dropSecondaryIDs(candidates []int) []int {
	findByKey := func(keys string) int {
		for _, index := range candidates {
			if slices.Contains(strings.Fields(keys), words.Key(t.Header[index])) {
				return index
			}
		}
		return -1
	}
	if internalID := findByKey("docid"); internalID >= 0 && findByKey("docno") >= 0 && t.isNumeric(internalID) {
		candidates = dropUnlessAll(candidates, func(index int) bool { return index == internalID })
	}
	passageID := findByKey(passageHeaders)
	if passageID < 0 {
		return candidates
	}
	return dropUnlessAll(candidates, func(index int) bool { return index != passageID && t.Determines([]int{passageID}, index) })
}

// unbindIncompletePairs unbinds the headers that name a field only together with another.
func (s Schema) unbindIncompletePairs(table Table, binding, explicit *Binding) {
	unbindGeneral := func(field Field) {
		if !binding.Has(field) || explicit.Has(field) {
			return
		}
		if match, _ := s.MatchHeader(table.Header[binding.Index[field]]); match.Tier > 0 {
			binding.Index[field] = -1
		}
	}
	// Alone, E and S are initials.
	if !binding.Has(Exhaustivity, Specificity) {
		unbindGeneral(Exhaustivity)
		unbindGeneral(Specificity)
	}
	if explicit.Has(End) && !explicit.Has(Length) {
		binding.Index[Length] = -1
	}
	if binding.Has(Length) || !binding.Has(Offset) || !explicit.Has(End) && !table.holdsRanges(binding.Index[Offset], binding.Index[End]) {
		binding.Index[End] = -1
	}
	if !binding.Has(Length) && !binding.Has(End) {
		unbindGeneral(Offset)
	}
	// Alone, a length is that of the document.
	if !binding.Has(Offset) {
		binding.Index[Length] = -1
	}
}

// findRowCounterConflict reports a column called id that counts the rows, where another column of
// ids may be the document. Without such a column, the items are numbered.
func (s Schema) findRowCounterConflict(table Table, binding *Binding) *conflict {
	counter := binding.Index[Document]
	if s.HasUniqueKey || counter < 0 || words.Key(table.Header[counter]) != "id" || !table.IsRowCounter(counter) {
		return nil
	}
	var candidates []int
	for _, index := range binding.ListUnbound(len(table.Header)) {
		parts := SplitHeader(table.Header[index])
		isID := len(parts) > 1 && slices.Contains([]string{"id", "url", "uri", "key"}, parts[len(parts)-1])
		if isID && table.IsKey([]int{binding.Index[Topic], binding.Index[Assessor], index}) {
			candidates = append(candidates, index)
		}
	}
	if candidates == nil {
		return nil
	}
	return &conflict{Document, append(candidates, counter)}
}

// IsRowCounter reports whether the column holds two or more consecutive whole numbers, one in each row.
func (t Table) IsRowCounter(index int) bool {
	first := 0
	for i, row := range t.Rows {
		number, err := strconv.Atoi(strings.TrimSuffix(row.Cell(index), ".0"))
		if i == 0 {
			first = number
		}
		if err != nil || number != first+i {
			return false
		}
	}
	return len(t.Rows) > 1
}

// Determines reports whether rows that are equal in the columns keys are equal in the column index.
func (t Table) Determines(keys []int, index int) bool {
	valueByKey := make(map[string]string, len(t.Rows))
	for _, row := range t.Rows {
		key := JoinCells(row, keys)
		if value, isSeen := valueByKey[key]; isSeen && value != row.Cell(index) {
			return false
		}
		valueByKey[key] = row.Cell(index)
	}
	return true
}

// CountDistinct returns the number of different combinations of the columns' cells.
func (t Table) CountDistinct(indices []int) int {
	isSeen := make(map[string]bool, len(t.Rows))
	for _, row := range t.Rows {
		isSeen[JoinCells(row, indices)] = true
	}
	return len(isSeen)
}

// IsKey reports whether the columns identify a row, apart from a tenth of duplicates.
func (t Table) IsKey(indices []int) bool { return 10*t.CountDistinct(indices) >= 9*len(t.Rows) }

// JoinCells returns the cells of row at indices as one map key.
func JoinCells(row sheet.Row, indices []int) string {
	var key strings.Builder
	for _, index := range indices {
		key.WriteString(row.Cell(index))
		key.WriteByte(0)
	}
	return key.String()
}

func (t Table) hasDuplicates(index int) bool { return t.CountDistinct([]int{index}) < len(t.Rows) }

func (t Table) isEmpty(index int) bool {
	return !slices.ContainsFunc(t.Rows, func(row sheet.Row) bool { return row.Cell(index) != "" })
}

// isNumeric reports whether at least half of the column's values are numbers.
func (t Table) isNumeric(index int) bool {
	balance := 0
	for _, row := range t.Rows {
		if _, ok := parseNumber(row.Cell(index)); ok {
			balance++
		} else if !isAbsent(row.Cell(index)) {
			balance--
		}
	}
	return balance >= 0
}

// holdsRanges reports whether at least half of the rows with a start or an end have whole offsets
// in ascending order. The reader reports the others.
func (t Table) holdsRanges(startIndex, endIndex int) bool {
	balance := 0
	for _, row := range t.Rows {
		start, hasStart := parseNumber(row.Cell(startIndex))
		end, hasEnd := parseNumber(row.Cell(endIndex))
		if hasStart && hasEnd && 0 <= start && start <= end && end < maxOffset && start == float64(int(start)) && end == float64(int(end)) {
			balance++
		} else if !isAbsent(row.Cell(startIndex)) || !isAbsent(row.Cell(endIndex)) {
			balance--
		}
	}
	return balance >= 0
}

func isAbsent(cell string) bool { return cell == "" || cell == "NA" || cell == "null" || cell == "-" }

func parseNumber(cell string) (float64, bool) {
	number, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	return number, err == nil
}
