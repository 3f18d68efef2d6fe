package hints

import "github.com/xrel/xrel/assess/formats"

// getExportArea has the hints for nested JSON.
func getExportArea() area {
	return area{isJudgmentReader: true, hints: []hint{
		{cause: formats.ErrUnknownJSON, text: "map the fields to keys, as in --columns document=a,assessor=b.c,grade=b.d"},
	}}
}
