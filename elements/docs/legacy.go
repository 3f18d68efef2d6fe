package docs

// A study holds a hash of each judged document's text, and offsets and paths into it. Studies
// exist whose texts were read with textual entity substitution, and with Windows code pages
// in place of ISO-8859-1 and ISO-8859-9. That is a document's legacy text. This file derives
// it from the stored markup, so every index and every copy of one can return it.

import (
	"encoding/base64"
	"strings"
	"sync"

	"golang.org/x/text/encoding/charmap"

	"github.com/xrel/xrel/elements"
)

// Where entities give another legacy text, the stored markup ends with a processing
// instruction that holds the legacy markup in base64.
const legacyPrefix, legacySuffix = "<?xrel-legacy-markup ", "?>"

// parseWithLegacy parses normalized, with legacy appended unless it has the same text.
func (p *Parser) parseWithLegacy(normalized, legacy string) (*elements.Document, error) {
	// The tags of the legacy markup must not be numbered in p.Tags.
	if p.legacyParser == nil {
		p.legacyParser = new(Parser)
	}
	legacyDoc, legacyErr := p.legacyParser.Parse(Markup{Text: legacy})
	doc, err := p.Parse(Markup{Text: normalized})
	if err != nil || legacyErr != nil {
		return doc, err
	}
	// In normalized, a C1 control may come from a character reference, which no code page changed.
	if doc.Text == legacyDoc.Text && !containsC1Control(doc.Text) {
		return doc, nil
	}
	combined := normalized + legacyPrefix + base64.StdEncoding.EncodeToString([]byte(legacy)) + legacySuffix
	if len(combined) <= MaxBytes {
		p.Text = combined
	}
	return doc, nil
}

// extractLegacyMarkup returns the legacy markup at the end of stored, or else stored.
func extractLegacyMarkup(stored Markup) Markup {
	body, ok := strings.CutSuffix(stored.Text, legacySuffix)
	if !ok {
		return stored
	}
	_, encoded, ok := strings.CutLast(body, legacyPrefix)
	decoded, err := base64.StdEncoding.DecodeString(encoded)
	if !ok || err != nil {
		return stored
	}
	return Markup{Text: string(decoded), Lenient: stored.Lenient}
}

// readLegacyMarkup returns the legacy markup of a source that [Parser.Read] rejects.
func (p *Parser) readLegacyMarkup(s *Source) (legacy Markup, ok bool) {
	if s.err != nil || s.isHTML {
		return Markup{}, false
	}
	if _, err := p.Parse(s.markup); err != nil {
		return Markup{}, false
	}
	text, err := p.substituteEntities(s, p.parseSubset(s))
	return Markup{Text: text, Lenient: s.markup.Lenient}, err == nil
}

func isC1Control(r rune) bool { return 0x80 <= r && r <= 0x9f }

func containsC1Control(text string) bool {
	return strings.IndexByte(text, 0xc2) >= 0 && strings.ContainsFunc(text, isC1Control)
}

// listCodePageVariants returns text, and text with its C1 controls read in each code page.
func listCodePageVariants(text string) []string {
	variants := []string{text}
	if !containsC1Control(text) {
		return variants
	}
	for _, codePage := range []*charmap.Charmap{charmap.Windows1252, charmap.Windows1254} {
		variants = append(variants, strings.Map(func(r rune) rune {
			if isC1Control(r) {
				return codePage.DecodeByte(byte(r))
			}
			return r
		}, text))
	}
	return variants
}

// TextSelection records which text of each document a study has judged, for a collection
// that implements [elements.TextSelector]. The zero value is ready for concurrent use.
type TextSelection struct {
	// byID holds the selected legacy Markup, or the zero Markup for the current text.
	byID sync.Map
}

// FindLegacy returns the markup of the document id, if its legacy text was selected.
func (s *TextSelection) FindLegacy(id string) (legacy Markup, ok bool) {
	value, _ := s.byID.Load(id)
	legacy, _ = value.(Markup)
	return legacy, legacy.Text != ""
}

// Select selects the text of the document id that matches accepts, and reports whether there
// is one. current is the result of parsing stored. A selection is final.
func (s *TextSelection) Select(id string, current *elements.Document, stored Markup, matches func(text string) bool) bool {
	if matches(current.Text) {
		return s.storeSelection(id, Markup{})
	}
	return s.selectLegacy(id, extractLegacyMarkup(stored), matches)
}

func (s *TextSelection) selectLegacy(id string, legacy Markup, matches func(text string) bool) bool {
	var p Parser
	for _, legacy.Text = range listCodePageVariants(legacy.Text) {
		if doc, err := p.Parse(legacy); err == nil && matches(doc.Text) {
			return s.storeSelection(id, legacy)
		}
	}
	return false
}

// storeSelection reports false if another text of the document id is already selected.
func (s *TextSelection) storeSelection(id string, markup Markup) bool {
	selected, _ := s.byID.LoadOrStore(strings.Clone(id), markup)
	return selected == markup
}
