package assess

import "slices"

// Subset returns the judgments of the assessors that are chosen, as by [Set.Select].
func (s *Set) Subset(chosen []bool) *Set {
	var rows []Row
	for row, who := range s.rows.assessor {
		if int(who) < len(chosen) && chosen[who] {
			rows = append(rows, Row(row))
		}
	}
	return s.only(rows)
}

// OnItems returns all the judgments of some items.
func (s *Set) OnItems(items []ItemID) *Set {
	var rows []Row
	for _, id := range items {
		rows = append(rows, s.Rows(id)...)
	}
	slices.Sort(rows)
	return s.only(slices.Compact(rows))
}

// OnTopics returns the judgments of the topics that patterns pick, as in a [Filter].
func (s *Set) OnTopics(patterns []string) (*Set, error) {
	picked, err := match("topic", s.topics, patterns)
	if err != nil {
		return nil, err
	}
	var items []ItemID
	for topic := range picked {
		if picked[topic] {
			items = append(items, s.Items(topic)...)
		}
	}
	return s.OnItems(items), nil
}

// ItemsByAssessor returns the items that each of [Set.Assessors] has a judgment of.
func (s *Set) ItemsByAssessor() [][]ItemID {
	items := make([][]ItemID, len(s.assessors))
	for row, who := range s.rows.assessor {
		items[who] = append(items[who], s.rows.item[row])
	}
	return items
}

// only returns a set of some rows, which are in ascending order.
func (s *Set) only(rows []Row) *Set {
	sub, all := *s, s.rows
	sub.Warnings, sub.items, sub.extras.columns = slices.Clone(s.Warnings), nil, nil
	sub.rows = columns{
		gather(all.item, rows), gather(all.assessor, rows), gather(all.grade, rows), gather(all.origin, rows),
		gather(all.details, rows), gather(all.verbatim, rows), gather(all.position, rows), all.starts,
	}
	for _, column := range s.extras.columns {
		sub.extras.columns = append(sub.extras.columns, gather(column, rows))
	}
	numbers := make([]ItemID, len(s.items)) // from 1
	for row, id := range sub.rows.item {
		if numbers[id] == 0 {
			sub.items = append(sub.items, s.items[id])
			numbers[id] = ItemID(len(sub.items))
		}
		sub.rows.item[row] = numbers[id] - 1
	}
	sub.indexRows()
	sub.renumber()
	return &sub
}

// gather returns a column's values at rows. A column may end before the last row.
func gather[T any](column []T, rows []Row) []T {
	within, _ := slices.BinarySearch(rows, Row(len(column)))
	values := make([]T, within)
	for i, row := range rows[:within] {
		values[i] = column[row]
	}
	return values
}
