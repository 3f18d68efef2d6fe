package tables

import (
	"iter"
	"slices"

	"github.com/xrel/xrel/assess/profile"
	"github.com/xrel/xrel/reports"
)

func (p profiler) buildGradesByRole(byTopic bool) *reports.Table {
	return p.buildRoleLayout("grades_by_role", "Judgments of each grade, with the roles side by side.", "grade", "count:n share:%", p.listGradeRows(byTopic))
}

func (p profiler) buildTagsByRole(byTopic bool) *reports.Table {
	return p.buildRoleLayout("tags_by_role", "Relevant elements by tag, with the roles side by side.", "tag", "count:n share:%", p.listTagRows(byTopic))
}

func (p profiler) buildOverlapByRole(byTopic bool) *reports.Table {
	return p.buildRoleLayout("overlap_by_role", "Set-based overlap by grade, with the roles side by side.", "grade", "elements:n overlap:%", p.listOverlapRows(byTopic))
}

// buildRoleLayout returns a table with a row for each topic and key, and the two valueColumns,
// a count and a share, for each role. The shares for all roles give the order of the keys.
func (p profiler) buildRoleLayout(name, caption, keyColumn, valueColumns string, shares iter.Seq[shareRow]) *reports.Table {
	roles, cols := profile.ListRoleKeys(p.Set()), columns("topic "+keyColumn)
	for _, role := range roles {
		for _, c := range columns(valueColumns) {
			c.Group, c.Repeated = role, true
			if c.Kind == reports.Share {
				c.Shade = reports.ByAmount
			}
			cols = append(cols, c)
		}
	}
	return &reports.Table{Name: name, Caption: caption, Columns: cols, Layout: true, Keys: 2, Rows: rows(func(emit emitter) {
		valuesByKey := map[[2]string][]cell{}
		for row := range shares {
			key := [2]string{row.Topic, row.key}
			if valuesByKey[key] == nil {
				valuesByKey[key] = slices.Repeat([]cell{integer(0), {}}, len(roles))
			}
			values := valuesByKey[key]
			if index := slices.Index(roles, row.Role); index >= 0 {
				values[2*index], values[2*index+1] = reports.NumIf(float64(row.count), !row.isUndefined), reports.Num(row.share)
				continue
			}
			if !emit(append([]cell{str(row.Topic), str(row.key)}, values...)...) {
				return
			}
		}
	})}
}
