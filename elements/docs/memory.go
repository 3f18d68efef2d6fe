package docs

import (
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/ids"
	"github.com/xrel/xrel/internal/input"
)

// Memory holds some documents of a collection. It is an [elements.Documents].
type Memory struct {
	byID      map[string]*Source
	selection TextSelection
}

// MaxHeld is the most markup, in bytes, that [Collection.Load] holds.
const MaxHeld = 2 << 30

// ShortID returns the id that a file's document has by default, given one that may
// have folders and an extension, such as INEX's xx/1999/x1001.
func ShortID(id string) string {
	name := path.Base(id)
	if extension := path.Ext(name); extension == ".xml" || hasTextExtension(extension) {
		return strings.TrimSuffix(name, extension)
	}
	return name
}

// ListCandidateIDs returns the ids under which a collection may have a document, in order of
// preference: id and then its [ShortID], each in its Unicode forms.
func ListCandidateIDs(id string) []string {
	candidates := ids.ListForms(id)
	if short := ShortID(id); short != id {
		return append(candidates, ids.ListForms(short)...)
	}
	return candidates
}

// Load reads the documents with the given ids (see [ListCandidateIDs]) into memory; all
// documents if ids is nil. Those named after their file are parsed only when asked for.
func (c Collection) Load(ctx context.Context, ids []string) (*Memory, error) {
	isRequested, m := map[string]bool{}, &Memory{byID: map[string]*Source{}}
	for _, id := range ids {
		for _, candidate := range ListCandidateIDs(id) {
			isRequested[candidate] = true
		}
	}
	var p Parser
	size := 0
	_, err := c.Walk(ctx, func(s *Source) error {
		held := *s
		if s.Inside {
			id, err := p.readID(s)
			if err != nil {
				return err
			}
			held.ID = strings.Clone(id)
		}
		if earlier, ok := m.byID[held.ID]; ok {
			return DuplicateError(held.ID, input.Place(earlier.File, earlier.Line), input.Place(s.File, s.Line))
		} else if ids == nil || isRequested[held.ID] {
			m.byID[held.ID], size = &held, size+s.Size()
		}
		if size > MaxHeld {
			return ErrMemoryLimit.Errorf("the documents are over the limit of %d GiB that is held in memory", MaxHeld>>30)
		}
		return nil
	})
	return m, err
}

// DuplicateError says that the documents at two places have one id.
func DuplicateError(id, first, second string) error {
	return ErrDuplicateID.Errorf("%s: the document has the id %q, as has %s", second, id, first)
}

// readID returns the id of a record. A record that has only a legacy text has an id too.
func (p *Parser) readID(s *Source) (string, error) {
	doc, err := p.Read(s)
	if err == nil {
		return doc.ID, nil
	}
	legacy, ok := p.readLegacyMarkup(s)
	if !ok {
		return "", err
	}
	doc, parseErr := p.Parse(legacy)
	if parseErr != nil {
		return "", err
	}
	id, idErr := s.identify(doc)
	if idErr != nil {
		return "", err
	}
	return id, nil
}

func (m *Memory) findSource(id string) (*Source, error) {
	for _, candidate := range ListCandidateIDs(id) {
		if source, ok := m.byID[candidate]; ok {
			return source, nil
		}
	}
	return nil, fmt.Errorf("%w: %s", elements.ErrNotFound, id)
}

// Document implements [elements.Documents].
func (m *Memory) Document(_ context.Context, id string) (*elements.Document, error) {
	source, err := m.findSource(id)
	if err != nil {
		return nil, err
	}
	if legacy, ok := m.selection.FindLegacy(source.ID); ok {
		source = NewStoredSource(source.File, id, legacy)
	}
	doc, err := new(Parser).Read(source)
	if err == nil {
		doc.ID = id
	}
	return doc, err
}

// SelectText implements [elements.TextSelector].
func (m *Memory) SelectText(_ context.Context, id string, matches func(text string) bool) (bool, error) {
	source, err := m.findSource(id)
	if err != nil {
		return false, err
	}
	var p Parser
	doc, err := p.Read(source)
	if err == nil {
		return m.selection.Select(source.ID, doc, p.Markup, matches), nil
	}
	if legacy, ok := p.readLegacyMarkup(source); ok && m.selection.selectLegacy(source.ID, legacy, matches) {
		return true, nil
	}
	return false, err
}
