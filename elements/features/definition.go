// Package features describes the elements that a search finds by numbers, for learning
// to rank, and ranks them again by a model that was learned from those.
package features

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/xrel/xrel/elements/feedback"
	"github.com/xrel/xrel/elements/learn"
	"github.com/xrel/xrel/elements/search"
	"github.com/xrel/xrel/internal/tomlfile"
)

// Version is that of the format of feature files, which models carry too.
const Version = 1

// DefaultSize is the size of a sample, unless its definition has another.
const DefaultSize = 1000

// Definition is the content of a feature file. The zero Definition is the default
// features of BM25's best [DefaultSize] elements.
type Definition struct {
	Version int `toml:"version"`
	// Features are spelled as models are; [Kinds] lists them.
	Features []string `toml:"features,multiline"`
	// These name tables of numbers, with a row for each document, topic or word.
	DocumentValues string `toml:"document-values,omitempty"`
	TopicValues    string `toml:"topic-values,omitempty"`
	Lexicon        string `toml:"lexicon,omitempty"`
	// Encoding is that of the tables, if they are not UTF-8 and have no BOM.
	Encoding string   `toml:"encoding,omitempty"`
	Sample   Sampling `toml:"sample"`

	file *tomlfile.File
}

// Sampling says how the first pass finds the sample; see [search.Options].
type Sampling struct {
	Size   int      `toml:"size"`
	Model  string   `toml:"model,omitempty"`
	Fields []string `toml:"fields,omitempty"`
	// Documents samples whole documents, in place of Units.
	Documents      bool     `toml:"documents,omitempty"`
	Units          []string `toml:"units,omitempty"`
	DocumentWeight float64  `toml:"document-weight,omitempty"`
	Aggressiveness float64  `toml:"aggressiveness,omitempty"`
	Selective      string   `toml:"selective,omitempty"`
	// Proximity is read by [search.ParseProximity].
	Proximity string `toml:"proximity,omitempty"`
	// Vague reads the structure of a NEXI query as a hint.
	Vague bool `toml:"vague,omitempty"`
	// Queries is the kind of the queries that the rows come from.
	Queries QueryKind `toml:"queries,omitempty"`
	// Expand is the expansion of queries, as for [feedback.ParseOptions]. The caller applies it.
	Expand string `toml:"expand,omitempty"`
}

// ReadFile lays a feature file over d. The tables that it names are found from its folder.
func (d *Definition) ReadFile(path string, stdin io.Reader) (err error) {
	before := d.Tables()
	if d.file, err = tomlfile.Read(path, stdin, d); err != nil {
		return err
	}
	for i, table := range []*string{&d.DocumentValues, &d.TopicValues, &d.Lexicon} {
		if *table != before[i] && *table != "" && !filepath.IsAbs(*table) {
			if *table, err = filepath.Abs(filepath.Join(filepath.Dir(path), *table)); err != nil {
				return err
			}
		}
	}
	if d.Version > Version {
		return d.fault("version", newer(d.Version))
	}
	return nil
}

func newer(version int) error {
	return fmt.Errorf("the features have version %d, and this xrel reads version %d: use a newer xrel", version, Version)
}

// Tables returns the paths of the document values, the topic values and the lexicon.
func (d *Definition) Tables() []string { return []string{d.DocumentValues, d.TopicValues, d.Lexicon} }

// DefinitionOf returns the definition that a model carries. A model that xrel's features
// did not train has none, and gives the zero Definition.
func DefinitionOf(m *learn.Model) (d Definition, err error) {
	if err = toml.NewDecoder(strings.NewReader(m.Definitions)).DisallowUnknownFields().Decode(&d); d.Version > Version {
		return d, newer(d.Version)
	} else if err != nil {
		return d, fmt.Errorf("the model's definitions of its features are damaged: %w", err)
	}
	return d, nil
}

// fault places an error at a key of the feature file, if that has it.
func (d *Definition) fault(key string, err error) error {
	if err == nil || d.file == nil || d.file.Line(key) == 0 {
		return err
	}
	return d.file.Errorf(key, "%w", err)
}

// buildSampleOptions sets the defaults of d.Sample, and returns the options of its first pass.
func (d *Definition) buildSampleOptions() (opts search.Options, err error) {
	s := &d.Sample
	s.Size, s.Model = cmp.Or(s.Size, DefaultSize), cmp.Or(s.Model, opts.Model.String())
	opts = search.Options{Task: search.Thorough, K: s.Size, Units: s.Units, Fields: s.Fields, DocumentWeight: s.DocumentWeight, Aggressiveness: s.Aggressiveness, Vague: s.Vague}
	if s.Documents {
		opts.Task = search.WholeDocuments
	}
	if opts.Model, err = search.ParseModel(s.Model); err != nil {
		return opts, d.fault("sample.model", err)
	}
	if s.Expand, err = normalizeExpansion(s.Expand); err != nil {
		return opts, d.fault("sample.expand", err)
	}
	if s.Selective != "" {
		opts.Selective, err = search.ParseSelective(s.Selective)
	}
	return opts, d.fault("sample.selective", err)
}

// normalizeExpansion returns the canonical text of an expansion, which is "" for none.
func normalizeExpansion(text string) (string, error) {
	expansion, err := feedback.ParseOptions(cmp.Or(text, string(feedback.None)))
	if !expansion.IsEnabled() {
		return "", err
	}
	return expansion.String(), nil
}
