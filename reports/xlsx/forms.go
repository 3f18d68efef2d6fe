package xlsx

import (
	"io"
	"path/filepath"

	"github.com/xrel/xrel/assess/campaign/record"
	"github.com/xrel/xrel/assess/formats"
)

// WriteForms calls writeFile for each form, with a path in directory that is named after its assessor.
func WriteForms(directory string, forms []record.Form, writeFile func(path string, write func(io.Writer) error) error) error {
	fileNames := formats.NewFileNames()
	for _, form := range forms {
		path := filepath.Join(directory, fileNames.Of(form.Assessor)+".xlsx")
		if err := writeFile(path, func(w io.Writer) error { return WriteForm(w, form) }); err != nil {
			return err
		}
	}
	return nil
}
