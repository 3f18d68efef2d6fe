package xmlnorm

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// DTD holds the declarations that affect a document's text and attributes. A nil DTD
// declares nothing. The first declaration of a name is binding.
type DTD struct {
	entities, parameters map[string]entity
	// attributes has the attribute definitions of each element type.
	attributes map[string]*attributeList
	// externalPaths are the files that the DTD refers to and that were not read, in order.
	externalPaths []string
}

type entity struct {
	// text is the replacement text, or the path of an external entity.
	text       string
	isExternal bool
}

type attributeList struct {
	// isTokenized is true for each declared attribute whose type is not CDATA.
	isTokenized map[string]bool
	defaults    []attributeDefault
}

type attributeDefault struct{ name, literal string }

// Declares reports whether the DTD declares the general entity name.
func (d *DTD) Declares(name string) bool {
	_, ok := d.findEntity(name)
	return ok
}

// IsEmpty reports whether the DTD declares no general entity and no attribute.
func (d *DTD) IsEmpty() bool { return d == nil || len(d.entities)+len(d.attributes) == 0 }

func (d *DTD) findEntity(name string) (entity, bool) {
	if d == nil {
		return entity{}, false
	}
	e, ok := d.entities[name]
	return e, ok
}

// ParseDoctype returns the declarations in the internal subset of a document type
// declaration. It reads no file, and skips the declarations that it does not recognize.
func ParseDoctype(doctype string) (*DTD, error) {
	p := newDTDParser(len(doctype))
	_, rest := cutName(trimLeadingSpace(strings.TrimPrefix(NormalizeLineEnds(doctype), "<!DOCTYPE")))
	systemID, rest, hasExternalSubset := cutExternalID(trimLeadingSpace(rest))
	p.parseDeclarations(rest, ".", 0)
	if hasExternalSubset {
		p.externalPaths = append(p.externalPaths, systemID)
	}
	return p.DTD, p.err
}

// ExternalKey returns a cache key: DTDs with equal keys get equal results from
// [DTD.LoadExternal].
func (d *DTD) ExternalKey(directory string) string {
	var key strings.Builder
	for _, name := range d.externalPaths {
		key.WriteString(path.Join(directory, name) + "\x00")
	}
	for _, name := range slices.Sorted(maps.Keys(d.parameters)) {
		e := resolveEntity(d.parameters[name], directory)
		fmt.Fprintf(&key, "\x01%s %t %s", name, e.isExternal, e.text)
	}
	return key.String()
}

func resolveEntity(e entity, directory string) entity {
	if e.isExternal {
		e.text = path.Join(directory, e.text)
	}
	return e
}

// LoadExternal returns the declarations in the files that d refers to. directory is that
// of the document, with slashes. readFile returns "" for a file that is not available.
func (d *DTD) LoadExternal(directory string, readFile func(path string) string) (*DTD, error) {
	p := newDTDParser(0)
	p.readFile = readFile
	for name, e := range d.parameters {
		p.parameters[name] = resolveEntity(e, directory)
	}
	for _, name := range d.externalPaths {
		p.includeFile(path.Join(directory, name), 0)
	}
	return p.DTD, p.err
}

type dtdParser struct {
	*DTD
	// readFile is nil while an internal subset is parsed.
	readFile func(path string) string
	included map[string]bool
	// budget is the number of bytes that parameter entities may still expand to.
	budget int
	err    error
}

func newDTDParser(size int) *dtdParser {
	dtd := &DTD{entities: map[string]entity{}, parameters: map[string]entity{}, attributes: map[string]*attributeList{}}
	return &dtdParser{DTD: dtd, included: map[string]bool{}, budget: computeBudget(size)}
}

// chargeExpansion reports whether the expansion of e at depth is within the limits.
func (p *dtdParser) chargeExpansion(e entity, depth int) bool {
	p.budget -= len(e.text) + 1
	if p.budget < 0 || depth >= MaxDepth {
		p.err = ErrLimit
	}
	return p.err == nil
}

func (p *dtdParser) includeFile(name string, depth int) {
	if p.included[name] {
		return
	}
	p.included[name] = true
	if p.readFile == nil {
		p.externalPaths = append(p.externalPaths, name)
		return
	}
	text := NormalizeLineEnds(p.readFile(name))
	p.budget += MaxGrowth * len(text)
	p.parseDeclarations(text, path.Dir(name), depth)
}

// parseDeclarations parses a subset. directory is the base of its system identifiers.
func (p *dtdParser) parseDeclarations(text, directory string, depth int) {
	for p.err == nil {
		start := strings.IndexAny(text, "<%")
		if start < 0 {
			return
		}
		text = text[start:]
		switch {
		case text[0] == '%':
			p.includeParameter(ParseReference(text), directory, depth)
			text = text[1:]
		case strings.HasPrefix(text, "<!["):
			text = p.enterConditionalSection(text[len("<!["):])
		case strings.HasPrefix(text, "<!--"), strings.HasPrefix(text, "<?"):
			length := MeasureNonElement(text)
			if length < 0 {
				return
			}
			text = text[length:]
		case strings.HasPrefix(text, "<!ENTITY"):
			text = p.parseEntity(text[len("<!ENTITY"):], directory)
		case strings.HasPrefix(text, "<!ATTLIST"):
			text = p.parseAttributeList(text[len("<!ATTLIST"):])
		default:
			_, text, _ = strings.Cut(text, ">")
		}
	}
}

func (p *dtdParser) includeParameter(name, directory string, depth int) {
	e, ok := p.parameters[name]
	if !ok || !p.chargeExpansion(e, depth) {
		return
	}
	if e.isExternal {
		p.includeFile(e.text, depth+1)
		return
	}
	p.parseDeclarations(e.text, directory, depth+1)
}

// enterConditionalSection returns the text at which parsing continues: the content of an
// included section, or what follows an ignored one (XML 1.0, 3.4).
func (p *dtdParser) enterConditionalSection(text string) string {
	keyword, text, _ := strings.Cut(text, "[")
	if strings.TrimSpace(p.expandLiteral(keyword, 0)) != "IGNORE" {
		return text
	}
	for openCount := 1; openCount > 0 && text != ""; openCount-- {
		var ignored string
		ignored, text, _ = strings.Cut(text, "]]>")
		openCount += strings.Count(ignored, "<![")
	}
	return text
}

// cutExternalID splits text after the SYSTEM or PUBLIC identifier that it starts with.
func cutExternalID(text string) (systemID, rest string, ok bool) {
	keyword, rest := cutName(text)
	if keyword == "PUBLIC" {
		_, rest, _ = cutLiteral(trimLeadingSpace(rest))
	} else if keyword != "SYSTEM" {
		return "", text, false
	}
	return cutLiteral(trimLeadingSpace(rest))
}

func (p *dtdParser) parseEntity(text, directory string) (rest string) {
	text, isParameter := strings.CutPrefix(trimLeadingSpace(text), "%")
	name, text := cutName(trimLeadingSpace(text))
	systemID, rest, isExternal := cutExternalID(trimLeadingSpace(text))
	e := resolveEntity(entity{text: systemID, isExternal: isExternal}, directory)
	if !isExternal {
		literal, afterLiteral, ok := cutLiteral(rest)
		if !ok {
			return afterLiteral
		}
		e.text, rest = p.expandLiteral(literal, 0), trimLeadingSpace(afterLiteral)
		// DTD files that derive from SGML may have a comment here.
		if p.readFile == nil && !strings.HasPrefix(rest, ">") && !strings.HasPrefix(rest, "--") {
			p.err = cmp.Or(p.err, fmt.Errorf("the declaration of the entity %s is malformed: > must follow its quoted value", name))
		}
	}
	table := p.entities
	if isParameter {
		table = p.parameters
	}
	if _, isDeclared := table[name]; !isDeclared && name != "" && (isParameter || !IsPredefined(name)) {
		table[name] = e
	}
	return rest
}

// expandLiteral returns the replacement text of an entity value: character references and
// parameter entities are expanded, and general entities are not (XML 1.0, 4.5).
func (p *dtdParser) expandLiteral(literal string, depth int) string {
	var out strings.Builder
	for p.err == nil {
		start := strings.IndexAny(literal, "&%")
		if start < 0 {
			break
		}
		out.WriteString(literal[:start])
		literal = literal[start:]
		name := ParseReference(literal)
		character, isCharacter := DecodeCharacter(name)
		parameter, isParameter := p.parameters[name]
		switch {
		case literal[0] == '&' && isCharacter:
			out.WriteRune(character)
		case literal[0] == '%' && isParameter && !parameter.isExternal && p.chargeExpansion(parameter, depth):
			out.WriteString(p.expandLiteral(parameter.text, depth+1))
		default:
			out.WriteByte(literal[0])
			literal = literal[1:]
			continue
		}
		literal = literal[len(name)+2:]
	}
	return out.String() + literal
}

func (p *dtdParser) parseAttributeList(text string) (rest string) {
	element, text := cutName(trimLeadingSpace(text))
	for {
		var name, attributeType string
		name, text = cutName(trimLeadingSpace(text))
		if name == "" {
			_, rest, _ = strings.Cut(text, ">")
			return rest
		}
		attributeType, text = cutName(trimLeadingSpace(text))
		if text = trimLeadingSpace(text); strings.HasPrefix(text, "(") {
			_, text, _ = strings.Cut(text, ")")
		}
		if afterHash, hasKeyword := strings.CutPrefix(trimLeadingSpace(text), "#"); hasKeyword {
			_, text = cutName(afterHash)
		}
		literal, afterLiteral, hasDefault := cutLiteral(trimLeadingSpace(text))
		text = afterLiteral

		list := p.attributes[element]
		if list == nil {
			list = &attributeList{isTokenized: map[string]bool{}}
			p.attributes[element] = list
		}
		if _, isDeclared := list.isTokenized[name]; isDeclared {
			continue
		}
		list.isTokenized[name] = attributeType != "CDATA"
		if hasDefault {
			list.defaults = append(list.defaults, attributeDefault{name, literal})
		}
	}
}
