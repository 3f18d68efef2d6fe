// Package index builds and reads xrel's index: one file that holds a collection's
// terms with their positions, its element trees, and its documents.
//
// Each word that is not a stop word has a position, counted through the whole
// collection, and an element is an interval of positions. So nesting costs no
// space, and any set of elements can be ranked (see [Units]). Postings for the
// default units are stored as well, for speed.
package index

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/text"
	"github.com/xrel/xrel/internal/diag"
)

// FileName is the name of the index in its folder.
const FileName = "index.xrel"

// Summary describes an index.
type Summary struct {
	Documents, Elements int
	// Tokens counts the words that were indexed, and Terms the different ones.
	Tokens, Terms int
	// Units counts the elements that a search ranks by default, and UnitTokens sums
	// their lengths.
	Units, UnitTokens int
	// SourceBytes is the size of the documents' markup.
	SourceBytes int64
}

// Tag describes the elements with one tag.
type Tag struct {
	Name            string
	Elements, Units int
}

// Field names the text that lies in some tags.
type Field struct {
	Name string
	Tags []string
}

// Settings are the choices that an index remembers.
type Settings struct {
	Analysis text.Analysis
	// Layout holds the user's choices when building, and all tags afterwards.
	Layout docs.Layout
	// UnitTags are the tags of the default units. If there are none, the units are
	// the roots and the blocks that have MinWords indexed words or a twentieth of
	// their document's, with one unit for blocks around the same words.
	UnitTags []string
	MinWords int
	// Fields are for BM25F and PL2F. A word is in the field of the nearest element
	// around it that has one, else in [BodyField].
	Fields []Field
}

// BodyField is the field of the text that is in no other.
const BodyField = "body"

// DefaultSettings returns the settings for English documents, with the usual tags of titles as a field.
func DefaultSettings() Settings {
	return Settings{
		Analysis: text.English(), MinWords: 10,
		Layout: docs.Layout{Skip: []string{"DOCNO", "DOCHDR", "DOCOLDNO", "docno"}},
		Fields: []Field{{"title", []string{"title", "TITLE", "atl", "st", "article-title", "HEAD", "HEADLINE", "headline", "h1", "h2", "h3"}}},
	}
}

// manifest is the table of contents of the file.
type manifest struct {
	Summary
	Settings
	Tags     []Tag
	Sections map[string]section
}

// Index is an open index. It is safe for concurrent use. What its methods return
// may point into the file, and is valid until Close.
type Index struct {
	Summary
	Settings
	// Tags are in the order in which the collection first uses them.
	Tags []Tag
	// Analyzer turns a query's words into terms.
	Analyzer *text.Analyzer
	// Warnings report an upgrade that [Open] made.
	Warnings []diag.Warning

	*file
	sections     map[string]section
	dictionaries [partitions]dictionary
	defaultUnits func() (*Units, error)
	stepPrefixes func() [][]byte
	docStarts    func() ([]uint32, error)
	recent       [251]atomic.Pointer[storedBlock]
	listsRead    atomic.Int64
	selection    docs.TextSelection
	// See [Index.verifyLocations].
	locatedCount         atomic.Int64
	areLocationsVerified atomic.Bool
}

// Exists reports whether a folder holds an index.
func Exists(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, FileName))
	return err == nil
}

// Open opens the index in a folder. It reads little: each part of the file is
// verified against its checksum when it is first used.
//
// An index of an older format is first upgraded from its stored documents, and replaced. If it
// cannot be replaced, a temporary copy is upgraded. [Index.Warnings] reports either.
func Open(dir string) (*Index, error) { return OpenContext(context.Background(), dir) }

// OpenContext is [Open] with a context, which cancels an upgrade.
func OpenContext(ctx context.Context, dir string) (*Index, error) {
	ix, err := openStored(dir)
	if err != nil || ix.version == formatVersion {
		return ix, err
	}
	if err := cmp.Or(ix.Verify(), ix.Close()); err != nil {
		return nil, err
	}
	return openUpgraded(ctx, dir)
}

// openStored opens an index of any supported format, and does not upgrade it. All formats have the
// same settings and the same sections stored, documents, ids and id-order. So in an older
// format only ID, Find and readMarkup are valid.
func openStored(dir string) (*Index, error) {
	f, contents, err := openFile(filepath.Join(dir, FileName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNoIndex.Errorf("%s holds no index", dir).Suggest(dir)
	} else if err != nil {
		return nil, err
	}
	var m manifest
	if err := json.Unmarshal(contents, &m); err != nil {
		f.Close()
		return nil, f.damaged()
	}
	ix := &Index{Summary: m.Summary, Settings: m.Settings, Tags: m.Tags, file: f, sections: m.Sections}
	if ix.Analyzer, err = text.NewAnalyzer(m.Analysis); err != nil {
		f.Close()
		return nil, err
	}
	for p := range ix.dictionaries {
		ix.dictionaries[p] = dictionary{m.Sections[partName(termsSection, p)], m.Sections[partName(termBlocksSection, p)], m.Sections[partName(listsSection, p)], m.Sections[partName(termKeysSection, p)]}
	}
	ix.defaultUnits = sync.OnceValues(ix.loadUnits)
	ix.stepPrefixes = sync.OnceValue(ix.formatStepPrefixes)
	ix.docStarts = sync.OnceValues(func() ([]uint32, error) { return columnOf[uint32](ix, docStartsSection) })
	return ix, nil
}

// Size returns the size of the index in bytes.
func (ix *Index) Size() int64 { return int64(len(ix.data)) }
