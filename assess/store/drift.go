package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/parallel"
	"github.com/xrel/xrel/internal/words"
)

const driftCause = "its text has changed since it was judged, so highlights and grades may no longer fit"

func hashOf(doc *elements.Document) string { return hashText(doc.Text) }

func hashText(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

// selectJudgedText reports whether documents has a text with expectedHash for the document
// id. If that is its legacy text, documents returns the legacy text from then on.
func selectJudgedText(ctx context.Context, documents elements.Documents, id, expectedHash string) (bool, error) {
	matches := func(text string) bool { return hashText(text) == expectedHash }
	if selector, ok := documents.(elements.TextSelector); ok {
		return selector.SelectText(ctx, id, matches)
	}
	doc, err := documents.Document(ctx, id)
	return err == nil && matches(doc.Text), err
}

// Check fails if a document was judged with another text.
func (tx *Tx) Check(doc *elements.Document) error {
	return tx.checkHash(doc.ID, func() string { return hashOf(doc) })
}

// checkHash calls getHash only if a hash is stored.
func (tx *Tx) checkHash(documentID string, getHash func() string) error {
	var storedHash string
	if tx.row("SELECT hash FROM documents WHERE id = ?", documentID).into(&storedHash) && storedHash != getHash() {
		return ErrDrift.Errorf("the document %s: %s", documentID, driftCause)
	}
	return nil
}

// Pin is [Tx.Check] for a document that is being judged, whose text it remembers.
func (tx *Tx) Pin(doc *elements.Document) error {
	hash := hashOf(doc)
	tx.exec("INSERT OR IGNORE INTO documents VALUES (?, ?)", doc.ID, hash)
	return tx.checkHash(doc.ID, func() string { return hash })
}

// CheckAll is [Tx.Check] for every judged document that the collection has. Call it before
// reading any of them: it makes an [elements.TextSelector] return the text that was judged.
func (tx *Tx) CheckAll(documents elements.Documents) error {
	var ids, hashes []string
	var id, hash string
	for range tx.row("SELECT id, hash FROM documents").each(&id, &hash) {
		ids, hashes = append(ids, id), append(hashes, hash)
	}
	errs, changed := make([]error, len(ids)), make([]string, len(ids))
	parallel.For(len(ids), func(i int) {
		if found, err := selectJudgedText(tx.ctx, documents, ids[i], hashes[i]); err == nil && !found {
			changed[i] = ids[i]
		} else if !errors.Is(err, elements.ErrNotFound) {
			errs[i] = err
		}
	})
	if changed = slices.DeleteFunc(changed, func(id string) bool { return id == "" }); len(changed) > 0 {
		return ErrDrift.Errorf("%s: for %s (%s), %s", tx.path, words.Count(len(changed), "document"), words.List(changed), driftCause)
	}
	return cmp.Or(errs...)
}
