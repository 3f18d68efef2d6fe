package clicks

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// Source is a log that weights were learned from.
type Source struct {
	Name     string `json:"name"`
	Searches int    `json:"searches"`
	// Hash is of the queries, so that the log is known under any name, and when it has grown.
	Hash string `json:"hash"`
}

// SourceOf describes a log.
func SourceOf(name string, log []Search) Source {
	hash := sha256.New()
	for _, s := range log {
		fmt.Fprintln(hash, strings.Fields(s.Query))
	}
	return Source{name, len(log), fmt.Sprintf("%x", hash.Sum(nil))}
}

// Missing returns the names of the weights' sources that none of the logs starts with.
func (w *Weights) Missing(logs [][]Search) (names []string) {
	for _, s := range w.Sources {
		if !slices.ContainsFunc(logs, func(log []Search) bool { return SourceOf(s.Name, log[:max(0, min(s.Searches, len(log)))]) == s }) {
			names = append(names, s.Name)
		}
	}
	return names
}
