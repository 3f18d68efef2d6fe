package docs

import (
	"bytes"
	"cmp"

	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/smart"
)

// smartTags has the tags of SMART's fields by marker. Any other marker is its own tag.
var smartTags = ['Z' + 1]string{'W': "text", 'T': "title", 'A': "author", 'B': "source", 'K': "keywords", 'C': "categories", 'N': "entry"}

func (*walker) detectSMART(p *probe) bool { return smart.HasSignature(p.head) }

func (w *walker) readSMART(p *probe) error {
	split := func(data []byte, atEOF bool) (int, []byte, error) {
		length := smart.MeasureRecord(bulk.String(data), atEOF)
		if length <= 0 {
			return 0, nil, nil
		}
		return length, data[:length], nil
	}
	return w.scan(p.entry, split, func(text []byte, line int) error {
		if len(bytes.TrimSpace(text)) == 0 {
			return nil
		}
		record, ok := smart.ParseRecord(bulk.String(text))
		if !ok {
			return w.visitMalformed(p.source, line, smart.ErrNoID)
		}
		var mainFields, otherFields []field
		for _, f := range record.Fields {
			switch f.Marker {
			case 'W':
				mainFields = append(mainFields, field{smartTags[f.Marker], f.Text})
			case 'X':
				w.recordExcludedField("the citation numbers in .X")
			default:
				otherFields = append(otherFields, field{cmp.Or(smartTags[f.Marker], string(f.Marker)), f.Text})
			}
		}
		return w.visitRecord(p.source, line, record.ID, append(mainFields, otherFields...))
	})
}
