package docs

// This file expands entities by textual substitution, in which a character reference in an
// entity value never becomes markup. TREC's SGML is read this way. For XML it gives the
// legacy text (see legacy.go), whose hashes studies hold, so its results must not change.

import (
	"path"
	"strings"

	"github.com/xrel/xrel/internal/lazyregexp"
	"github.com/xrel/xrel/internal/xmlnorm"
)

// entities maps the names that DTDs declare to their text.
type entities map[string]entity

type entity struct {
	text     string
	external bool
}

var (
	declaration = lazyregexp.New(`(?s)<!--.*?-->|<!ENTITY\s+(%\s+)?(\S+)\s+(SYSTEM\s*|PUBLIC\s*(?:"[^"]*"|'[^']*')\s*)?("[^"]*"|'[^']*')`)
	doctypeFile = lazyregexp.New(`^<!DOCTYPE\s+\S+\s+(?:SYSTEM|PUBLIC\s*(?:"[^"]*"|'[^']*'))\s*("[^"]*"|'[^']*')`)
	numeric     = lazyregexp.New(`&#x?[0-9a-fA-F]+;`)
)

// declare adds the entities that a DTD declares, and returns the files that it
// draws on. The first declaration of a name counts.
func (e entities) declare(dtd string) (files []string) {
	for _, m := range declaration.FindAllStringSubmatch(dtd, -1) {
		if m[2] == "" {
			continue
		}
		name, isParameter, external, value := m[2], m[1] != "", m[3] != "", m[4][1:len(m[4])-1]
		if _, declared := e[name]; isParameter && external {
			files = append(files, value)
		} else if !isParameter && !declared && predefined[name] == "" {
			e[name] = entity{numeric.ReplaceAllStringFunc(value, firstReading), external}
		}
	}
	return files
}

// firstReading expands &#38;, which XML reads twice in an entity's value.
func firstReading(reference string) string {
	if text, _ := builtinEntity(reference[1 : len(reference)-1]); text == "&" {
		return text
	}
	return reference
}

// entitiesOf returns what the DTD files behind a DOCTYPE declare. from is the
// document's own path in the collection.
func (d *dtdFiles) entitiesOf(doctype, from string) entities {
	names := entities{}.declare(doctype)
	if m := doctypeFile.FindStringSubmatch(doctype); m != nil {
		names = append(names, m[1][1:len(m[1])-1])
	}
	for i, name := range names {
		names[i] = path.Join(path.Dir(from), name)
	}
	key := strings.Join(names, "\n")
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.cache[key] != nil {
		return d.cache[key]
	}
	all, seen := entities{}, map[string]bool{}
	for i := 0; i < len(names); i++ {
		if !seen[names[i]] && isDTD(names[i]) {
			seen[names[i]] = true
			for _, name := range all.declare(d.read(names[i])) {
				names = append(names, path.Join(path.Dir(names[i]), name))
			}
		}
	}
	if d.cache == nil {
		d.cache = map[string]entities{}
	}
	d.cache[key] = all
	return all
}

// expansion writes markup out with the declared entities in place.
type expansion struct {
	own, shared entities
	out         []byte
	// budget counts down bytes and references, so that empty entities cost too.
	budget int
	// at is the place in the document of the reference being expanded.
	at int
}

func expand(markup string, own, shared entities) (string, error) {
	x := &expansion{own: own, shared: shared, budget: min(MaxBytes, xmlnorm.MaxGrowth*len(markup)+1<<20)}
	x.out = make([]byte, 0, len(markup)+len(markup)/8)
	err := x.write(markup, 0)
	return string(x.out), err
}

func (x *expansion) write(text string, depth int) error {
	for at := 0; at < len(text); {
		if depth == 0 {
			x.at = at
		}
		n := 1
		switch rest := text[at:]; {
		case x.budget < 0 || depth > xmlnorm.MaxDepth:
			return faultf(x.at, "%v", xmlnorm.ErrLimit)
		case rest[0] == '&':
			name := xmlnorm.ParseReference(rest)
			e, ok := x.own[name]
			if !ok {
				e, ok = x.shared[name]
			}
			if ok && e.external {
				return faultf(x.at, "&%s; is an external entity, which xrel does not read: put its text in the document", name)
			} else if ok {
				x.budget, at = x.budget-1, at+len(name)+2
				if err := x.write(quotable(e.text), depth+1); err != nil {
					return err
				}
				continue
			}
		case strings.HasPrefix(rest, "<!"), strings.HasPrefix(rest, "<?"):
			if n = xmlnorm.MeasureNonElement(rest); n < 0 {
				n = len(rest)
			}
		default:
			n = measureLiteralRun(rest[:min(len(rest), x.budget+1)])
		}
		x.out, x.budget, at = append(x.out, text[at:at+n]...), x.budget-n, at+n
	}
	return nil
}

var quotes = strings.NewReplacer(`"`, "&quot;", "'", "&apos;")

// quotable makes plain text safe inside an attribute's value.
func quotable(text string) string {
	if strings.Contains(text, "<") {
		return text
	}
	return quotes.Replace(text)
}

// measureLiteralRun returns the offset of the next "&", "<!" or "<?" after the first byte of text.
func measureLiteralRun(text string) int {
	for offset := 1; offset < len(text); offset++ {
		c := text[offset]
		if c == '&' || c == '<' && offset+1 < len(text) && (text[offset+1] == '!' || text[offset+1] == '?') {
			return offset
		}
	}
	return len(text)
}

// substituteEntities returns the markup of s after textual substitution, given that the
// parser has just parsed it.
func (p *Parser) substituteEntities(s *Source, subset *internalSubset) (string, error) {
	var shared entities
	for _, name := range p.Unknown {
		if _, ok := subset.substitutions[name]; !ok && s.dtds != nil {
			shared = s.dtds.entitiesOf(subset.doctype, s.path)
			break
		}
	}
	if len(subset.substitutions)+len(shared) == 0 {
		return s.markup.Text, nil
	}
	return expand(s.markup.Text, subset.substitutions, shared)
}
