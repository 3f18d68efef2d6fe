package topics

import (
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/sheet"
)

// format declares a format of topic files. Input is *input.File or the file's text.
type format[Input any] struct {
	name   string
	detect func(Input) bool
	read   func(*reader, Input) ([]Topic, error)
	// hasColumns says that [Options.Columns] apply.
	hasColumns bool
}

// The formats, in the order of detection. Text without a signature is a table or numbered lines.
var (
	binaryFormats = []format[*input.File]{
		{"workbook", sheet.IsWorkbook, (*reader).readWorkbook, true},
		{"Parquet", sheet.IsParquet, (*reader).readParquet, true},
	}
	textFormats = []format[string]{
		{"JSON", detectJSON, (*reader).readJSON, true},
		{"SMART", detectSMART, (*reader).readSMART, false},
		{"TREC", detectTREC, (*reader).readTREC, false},
		{"CACM", detectCACM, (*reader).readCACM, false},
		{"NTCIR", detectNTCIR, (*reader).readNTCIR, false},
		{"XML", detectXML, (*reader).readXML, false},
	}
)

// readDetected reads source in the first of formats that detects it. isDetected is false if none does.
func readDetected[Input any](r *reader, formats []format[Input], source Input) (topics []Topic, isDetected bool, err error) {
	for _, f := range formats {
		if !f.detect(source) {
			continue
		}
		if len(r.Columns) > 0 && !f.hasColumns {
			return nil, true, input.Errorf(r.name, 0, "columns were mapped, but %s topics have none", f.name)
		}
		topics, err = f.read(r, source)
		return topics, true, err
	}
	return nil, false, nil
}
