package study

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/tomlfile"
	"github.com/xrel/xrel/internal/words"
)

// FileVersion is the version of the study file format.
const FileVersion = 1

// FileOptions has the settings that come from outside a study file.
type FileOptions struct {
	// Base has the value of each setting that the file does not have.
	Base Config
	// Overridden names the keys for which Base is used even if the file has them.
	Overridden []string
}

func (o FileOptions) isOverridden(key string) bool {
	return slices.ContainsFunc(o.Overridden, func(other string) bool { return canonicalizeKey(other) == key })
}

// IsFile reports whether path has the extension of a study file.
func IsFile(path string) bool { return strings.EqualFold(filepath.Ext(path), ".toml") }

// decoder fills a Config from the entries of a study file.
type decoder struct {
	config *Config
	keys   map[string]decodeFunc
	// directory is that of the study file.
	directory string
}

// ReadConfig reads the study file at path. Input paths and globs are resolved from
// opts.Base.DataDirectory, and output paths from the file's directory, which is also the
// default DataDirectory. An error in a key has the file's name and the key's line.
func ReadConfig(path string, opts FileOptions) (Config, error) {
	var table map[string]any
	file, err := tomlfile.Read(path, nil, &table)
	if err != nil {
		return Config{}, err
	}
	config := opts.Base
	d := &decoder{config: &config, directory: filepath.Dir(path)}
	d.keys = d.bindKeys()
	config.File, config.DataDirectory = path, cmp.Or(config.DataDirectory, d.directory)
	config.Judgments = slices.Clip(config.Judgments)
	spellings := map[string]string{}
	for _, e := range (entry{file: file, value: table}).listChildren() {
		key := canonicalizeKey(e.name)
		if spellings[key] != "" {
			return Config{}, e.errorf("%s repeats the key %s", e.name, spellings[key])
		}
		spellings[key] = e.name
		if opts.isOverridden(key) {
			continue
		}
		if err := d.decodeEntry(key, e); err != nil {
			return Config{}, err
		}
	}
	if len(config.Judgments) == 0 {
		return Config{}, input.Errorf(file.Name, 0, `the study has no judgments: add a line such as judgments = "judgments.csv"`)
	}
	return config, nil
}

// pluralKeys maps the keys that may also be written in the singular to their usual spelling.
var pluralKeys = map[string]string{"measure": "measures", "output": "outputs", "role": "roles", "group": "groups", "set": "sets"}

func canonicalizeKey(name string) string {
	key := strings.ReplaceAll(strings.ToLower(name), "_", "-")
	return cmp.Or(pluralKeys[key], key)
}

func (d *decoder) decodeEntry(key string, e entry) error {
	table, isTable := e.value.(map[string]any)
	decode := d.keys[key]
	switch {
	case decode == nil && table["judgments"] != nil:
		return e.errorf("the keys of a study stand in no table: remove the line [%s]", e.name)
	case decode == nil:
		return d.newUnknownKeyError(key, e)
	case isTable && key == "judgments":
		return e.errorf("judgments takes paths: to say whose they are, call this table [assessors]")
	case isTable && len(table) == 0:
		return nil
	}
	for _, child := range e.listChildren() {
		if d.isMisplaced(child) {
			return child.errorf("%s stands in the table [%s]: move it above the first table or, if it is a name, start it with a capital", child.name, e.name)
		}
	}
	return decode(e)
}

// isMisplaced reports whether the entry of a table was probably meant as a top-level key.
// TOML puts every key into the last table above it.
func (d *decoder) isMisplaced(e entry) bool {
	switch e.name {
	case "assessor", "assessors", "role", "test", "top", "alpha", "baseline", "data":
		return false // these are likelier as names
	case "consensus", "order":
		// These are names unless the value suits the key. A key that is added to the format
		// belongs here, since existing files may use it as a name.
		scratch := &decoder{config: &Config{}}
		return scratch.bindKeys()[e.name](e) == nil
	}
	return e.name == strings.ToLower(e.name) && d.keys[canonicalizeKey(e.name)] != nil
}

// maxSuggestionDistance is the greatest edit distance between an unknown key and its suggestion.
const maxSuggestionDistance = 2

func (d *decoder) newUnknownKeyError(key string, e entry) error {
	suggestion, bestDistance := "", maxSuggestionDistance+1
	for _, candidate := range ListKeys() {
		distance := min(levenshtein.ComputeDistance(key, candidate), levenshtein.ComputeDistance(key+"s", candidate)+1)
		if key != "" && strings.HasPrefix(candidate, key) {
			distance = min(distance, maxSuggestionDistance)
		}
		if distance < bestDistance {
			suggestion, bestDistance = candidate, distance
		}
	}
	if suggestion == "" {
		return e.errorf("%w", ErrUnknownKey.Errorf("unknown key %s", words.Quote(e.name)))
	}
	return e.errorf("%w", ErrMisspelledKey.Errorf("unknown key %s: did you mean %s?", words.Quote(e.name), suggestion).Suggest(suggestion))
}

func checkVersion(e entry) error {
	if fmt.Sprint(e.value) != strconv.Itoa(FileVersion) {
		return e.errorf("this xrel reads study files of version %d, not %v", FileVersion, e.value)
	}
	return nil
}
