package docs

import (
	"slices"
	"strings"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/xmlnorm"
)

// maxListedEntities limits the entity names that are collected for one document.
const maxListedEntities = 1000

// inspectAttributeValue records whether [elements.Element.Attrs], which only unescapes, could
// return another value for literal than XML 1.0 specifies.
func (p *Parser) inspectAttributeValue(literal string) {
	for offset, c := range []byte(literal) {
		if c == '\t' || c == '\n' || c == '\r' {
			p.needsNormalization = true
		}
		if c != '&' {
			continue
		}
		name := xmlnorm.ParseReference(literal[offset:])
		if character, ok := xmlnorm.DecodeCharacter(name); ok {
			p.needsNormalization = p.needsNormalization || isC1Control(character)
			continue
		}
		_, isBuiltin := builtinEntity(name)
		if name != "" && !isBuiltin && len(p.attributeEntities) < maxListedEntities && !slices.Contains(p.attributeEntities, name) {
			p.attributeEntities = append(p.attributeEntities, name)
		}
	}
}

// internalSubset is a parsed document type declaration.
type internalSubset struct {
	doctype string
	// dtd and err are the result of parsing it as XML.
	dtd *xmlnorm.DTD
	err error
	// substitutions are its entities for textual substitution.
	substitutions entities
}

// parseSubset parses the DOCTYPE of s, which the parser has just parsed. Consecutive
// documents usually have the same one, so the last result is cached.
func (p *Parser) parseSubset(s *Source) *internalSubset {
	doctype := p.doctype + s.doctype
	if p.subset != nil && p.subset.doctype == doctype {
		return p.subset
	}
	subset := &internalSubset{doctype: strings.Clone(doctype), substitutions: entities{}}
	subset.dtd, subset.err = xmlnorm.ParseDoctype(subset.doctype)
	subset.substitutions.declare(subset.doctype)
	p.subset = subset
	return subset
}

// parseSource converts s to the markup that is stored, and parses that.
func (p *Parser) parseSource(s *Source) (*elements.Document, error) {
	if s.isHTML {
		markup, err := htmlToXML(s.markup.Text)
		if err != nil {
			return nil, err
		}
		return p.Parse(Markup{Text: markup})
	}
	doc, err := p.Parse(s.markup)
	if err != nil || s.isNormalized {
		return doc, err
	}
	hasDeclarations := strings.Contains(p.doctype, "[") || strings.Contains(s.doctype, "[")
	if !hasDeclarations && !p.needsNormalization && len(p.Unknown)+len(p.attributeEntities) == 0 {
		return doc, nil
	}
	subset := p.parseSubset(s)
	if !s.markup.Lenient {
		return p.parseNormalized(s, subset)
	}
	substituted, err := p.substituteEntities(s, subset)
	if err != nil || substituted == s.markup.Text {
		return doc, err
	}
	return p.Parse(Markup{Text: substituted, Lenient: true})
}

// parseNormalized applies XML 1.0's rules to s, which the parser has just parsed without them.
func (p *Parser) parseNormalized(s *Source, subset *internalSubset) (*elements.Document, error) {
	if subset.err != nil {
		return nil, subset.err
	}
	// DTD files are opened only for a name that nothing else declares.
	var external *xmlnorm.DTD
	var err error
	isUndeclared := func(name string) bool { return !subset.dtd.Declares(name) }
	if s.dtds != nil && (slices.ContainsFunc(p.Unknown, isUndeclared) || slices.ContainsFunc(p.attributeEntities, isUndeclared)) {
		if external, err = s.dtds.loadExternalSubset(subset.dtd, s.path); err != nil {
			return nil, err
		}
	}
	legacy, legacyErr := p.substituteEntities(s, subset)
	declaresNothing := subset.dtd.IsEmpty() && external.IsEmpty()
	if declaresNothing && legacy == s.markup.Text && !p.needsNormalization {
		return &p.doc, nil
	}
	normalized, err := xmlnorm.Normalize(s.markup.Text, subset.dtd, external)
	if err != nil {
		return nil, err
	}
	if legacyErr != nil || legacy == normalized || declaresNothing && legacy == s.markup.Text {
		return p.Parse(Markup{Text: normalized})
	}
	return p.parseWithLegacy(normalized, legacy)
}
