package tables

import (
	"github.com/xrel/xrel/assess/campaign/record"
	"github.com/xrel/xrel/reports"
)

// TopicHistory returns the table "topics" of a study.
func TopicHistory(versions []record.TopicVersion) *reports.Report {
	return &reports.Report{Title: "Topics", Tables: []*reports.Table{{
		Name: "topics", Caption: "Every text that each topic has had. The last one is current.", Columns: columns("time topic title description narrative"),
		Rows: rows(func(emit emitter) {
			for _, v := range versions {
				emit(str(v.Time), str(v.ID), str(v.Title), str(v.Description), str(v.Narrative))
			}
		}),
	}}}
}
