// Package ids matches ids by Unicode canonical equivalence. An accented letter is one code
// point in NFC and several in NFD, and files from different systems use either form. Such
// ids match each other, but other tools compare bytes, so an id is never rewritten for output.
package ids

import (
	"iter"

	"golang.org/x/text/unicode/norm"
)

// Normalize returns the key that all equivalent spellings of id share: its NFC form.
func Normalize(id string) string { return norm.NFC.String(id) }

// HasVariants reports whether id has a character that normalization composes or decomposes.
func HasVariants(id string) bool {
	for i := range len(id) {
		if id[i] >= 0x80 {
			return !norm.NFC.IsNormalString(id[max(0, i-1):]) || !norm.NFD.IsNormalString(id[i:])
		}
	}
	return false
}

// ListForms returns id, followed by its NFC and NFD forms where they differ from it.
func ListForms(id string) []string {
	forms := []string{id}
	if !HasVariants(id) {
		return forms
	}
	composed, decomposed := norm.NFC.String(id), norm.NFD.String(id)
	if composed != id {
		forms = append(forms, composed)
	}
	if decomposed != id && decomposed != composed {
		forms = append(forms, decomposed)
	}
	return forms
}

// Resolver maps ids to the spellings of a known list. The zero Resolver knows no id.
type Resolver struct {
	firstByKey map[string]string
	known      map[string]bool
}

// NewResolver returns a Resolver of the known ids.
func NewResolver(known iter.Seq[string]) *Resolver {
	r := &Resolver{}
	for id := range known {
		r.Add(id)
	}
	return r
}

// Add makes a spelling known. It stores only ids that have variants.
func (r *Resolver) Add(id string) {
	if !HasVariants(id) {
		return
	}
	if r.known == nil {
		r.firstByKey, r.known = map[string]string{}, map[string]bool{}
	}
	r.known[id] = true
	if key := Normalize(id); r.firstByKey[key] == "" {
		r.firstByKey[key] = id
	}
}

// IsIdentity reports whether no known id has variants, so that callers can skip [Resolver.Resolve].
func (r *Resolver) IsIdentity() bool { return r.known == nil }

// Resolve returns id if it is known, else the first known equivalent spelling, else id.
func (r *Resolver) Resolve(id string) string {
	if r.IsIdentity() || r.known[id] {
		return id
	}
	if spelling, ok := r.firstByKey[Normalize(id)]; ok {
		return spelling
	}
	return id
}
