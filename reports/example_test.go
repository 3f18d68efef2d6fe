package reports_test

import (
	"os"
	"slices"

	"github.com/xrel/xrel/reports"
)

func ExampleReport_Write() {
	r := &reports.Report{Tables: []*reports.Table{{
		Name: "shares", Caption: "Relevant items.",
		Columns: []reports.Column{{Name: "assessor"}, {Name: "share", Kind: reports.Share}},
		Rows: slices.Values([][]reports.Cell{
			{reports.Str("=sum"), reports.Ratio(1, 8)},
			{reports.Str("idle"), reports.Ratio(0, 0)},
		}),
	}}}
	r.Write(os.Stdout, reports.CSV)
	r.Write(os.Stdout, reports.JSONL)
	r.Write(os.Stdout, reports.Terminal)
	// Output:
	// assessor,share
	// '=sum,0.125
	// idle,
	// {"assessor": "=sum", "share": 0.125}
	// {"assessor": "idle", "share": null}
	// shares: Relevant items.
	//   assessor   share
	//   ────────  ──────
	//   =sum      12.50%
	//   idle           –
}
