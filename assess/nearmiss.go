package assess

import (
	"strings"

	"github.com/xrel/xrel/internal/diag"
	"github.com/xrel/xrel/internal/words"
)

// noteNearMisses points out ids that were probably meant to be one. Ids are
// text, so they are never merged.
func (s *Set) noteNearMisses() {
	for _, ids := range []struct {
		kind  string
		names []string
	}{{"Topics", s.topics}, {"Assessors", s.assessorNames()}} {
		if note := NearMiss(ids.kind, ids.names); note != "" {
			s.warn(diag.Caveat, "%s", note)
		}
	}
	// Documents are many, so only compare each with its plainest form.
	for id := range int32(s.documents.Len()) {
		name := s.documents.At(id)
		if plain := plainID(name); plain != name {
			if _, ok := s.documents.Find(plain); ok {
				s.warn(diag.Caveat, "%s", nearMissNote("Documents", name, plain))
				return
			}
		}
	}
}

// NearMiss returns a note on the first two of the ids that differ only in
// letter case, leading zeros or an ending of .0 or .xml; or "" if none do. kind
// is their name in the plural, such as "Topics".
func NearMiss(kind string, ids []string) string {
	seen := make(map[string]string, len(ids))
	for _, id := range ids {
		key := strings.ToLower(plainID(id))
		if other, ok := seen[key]; ok && other != id {
			return nearMissNote(kind, other, id)
		}
		seen[key] = id
	}
	return ""
}

func plainID(id string) string {
	id = strings.TrimSuffix(strings.TrimSuffix(id, ".xml"), ".0")
	for len(id) > 1 && id[0] == '0' {
		id = id[1:]
	}
	return id
}

func nearMissNote(kind, a, b string) string {
	return kind + " " + words.Quote(a) + " and " + words.Quote(b) + " look alike but were kept apart: if they are one, spell them the same."
}
