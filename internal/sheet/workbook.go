package sheet

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/flate"

	"github.com/xrel/xrel/internal/input"
)

// Workbook is an open xlsx file. Its sheets are unpacked as they are read.
type Workbook struct {
	// Sheets are the visible sheets, in order.
	Sheets []*Sheet

	// HiddenSheets are the other sheets.
	HiddenSheets []*Sheet

	// IsOwn says that xrel created the workbook. It may have been edited since.
	IsOwn bool

	// needsCalculation says that the stored values of formulas are placeholders, or stale.
	needsCalculation bool

	parts  map[string]*zip.File // by path, in lower case
	shared []string
}

// IsWorkbook reports whether a file starts as an xlsx file does.
func IsWorkbook(in *input.File) bool { return in.HasPrefix("PK\x03\x04") }

// OpenWorkbook reads an xlsx file. Cells read as the values that
// are stored, not as the text that a number format would display.
func OpenWorkbook(in *input.File) (*Workbook, error) {
	data, err := in.Bytes()
	if err != nil {
		return nil, err
	}
	b := &Workbook{parts: map[string]*zip.File{}}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err == nil {
		archive.RegisterDecompressor(zip.Deflate, flate.NewReader)
		var size uint64 // the reader holds each part to the size that it states
		for _, f := range archive.File {
			b.parts[strings.ToLower(strings.ReplaceAll(f.Name, `\`, "/"))] = f
			if size += min(f.UncompressedSize64, input.MaxBytes+1); size > input.MaxBytes {
				return nil, input.Errorf(in.Name, 0, "unpacked, it is larger than the limit of %d GiB for one input: save its sheets as CSV", input.MaxBytes>>30)
			}
		}
		err = b.findSheets(in.Name)
	}
	if err != nil {
		return nil, input.Errorf(in.Name, 0, "not a readable xlsx workbook (if it is another kind, such as .ods, save it as .xlsx): %w", err)
	} else if len(b.Sheets) == 0 {
		return nil, input.Errorf(in.Name, 0, "not an xlsx workbook, or one with no visible sheet: save it as .xlsx or .csv")
	}
	return b, nil
}

// Close releases the workbook.
func (b *Workbook) Close() error {
	b.parts, b.shared = nil, nil
	return nil
}

func (b *Workbook) findSheets(name string) error {
	root, err := b.links("")
	main := root["officeDocument"]
	if err != nil || main == "" {
		return err
	}
	var index struct {
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			ID    string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
		Calculation struct {
			IsRequiredOnLoad bool  `xml:"fullCalcOnLoad,attr"`
			IsCompleted      *bool `xml:"calcCompleted,attr"`
		} `xml:"calcPr"`
	}
	var properties struct {
		Creator string `xml:"creator"`
	}
	b.IsOwn = b.decode(root["core-properties"], &properties) == nil && properties.Creator == "xrel"
	links, err := b.links(main)
	if err = cmp.Or(err, b.decode(main, &index)); err == nil && links["sharedStrings"] != "" {
		err = b.readShared(links["sharedStrings"])
	}
	calculation := index.Calculation
	b.needsCalculation = calculation.IsRequiredOnLoad || calculation.IsCompleted != nil && !*calculation.IsCompleted
	for _, s := range index.Sheets {
		if s.State == "" || s.State == "visible" {
			b.Sheets = append(b.Sheets, b.sheet(fmt.Sprintf("%s[%s]", name, s.Name), s.Name, links[s.ID]))
		} else {
			b.HiddenSheets = append(b.HiddenSheets, b.sheet(fmt.Sprintf("%s[%s]", name, s.Name), s.Name, links[s.ID]))
		}
	}
	return err
}

// links returns the parts that one refers to, by id and by the last word of their type.
func (b *Workbook) links(from string) (map[string]string, error) {
	var list struct {
		Links []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:"Type,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	dir, name := path.Split(from)
	err := b.decode(dir+"_rels/"+name+".rels", &list)
	links := map[string]string{}
	for _, link := range list.Links {
		target, fromRoot := strings.CutPrefix(link.Target, "/")
		if !fromRoot {
			target = path.Join(dir, target)
		}
		links[link.ID], links[path.Base(link.Type)] = target, target
	}
	return links, err
}

func (b *Workbook) open(part string) (io.ReadCloser, error) {
	if f := b.parts[strings.ToLower(part)]; f != nil {
		return f.Open()
	}
	return nil, fmt.Errorf("it lacks the part %s", part)
}

// decode reads one of the small parts.
func (b *Workbook) decode(part string, into any) error {
	r, err := b.open(part)
	if err != nil {
		return err
	}
	defer r.Close()
	return xml.NewDecoder(r).Decode(into)
}

// readShared reads the texts that cells refer to by number.
func (b *Workbook) readShared(part string) error {
	r, err := b.open(part)
	if err != nil {
		return err
	}
	defer r.Close()
	t := newTags(r)
	for t.next() {
		if !t.opens("si") {
			continue
		}
		var content cellContent
		if _, isEmpty := t.attributes(nil); !isEmpty {
			content = t.readContent("si")
		}
		b.shared = append(b.shared, content.text)
	}
	return t.Err()
}

// Continuation names the sheet that holds part n (from 2) of a table too long
// for one.
func Continuation(tab string, n int) string { return fmt.Sprintf("%s (%d)", tab, n) }
