// Package tomlfile reads TOML strictly, and places faults in its keys at their lines.
package tomlfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/words"
)

// File is a TOML file that has been read.
type File struct {
	// Name is what messages call the file.
	Name  string
	lines map[string]int // by dotted key
	order map[string]int
}

// Read decodes the file at path into the value that into points to. A key that a
// struct lacks, or a value of the wrong type, is an error with its line.
func Read(path string, stdin io.Reader, into any) (*File, error) {
	text, err := input.ReadText(path, "", stdin)
	if err != nil {
		return nil, err
	}
	f := &File{Name: input.Name(path), lines: map[string]int{}, order: map[string]int{}}
	if err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(into); err != nil {
		return nil, f.explain(err)
	}
	f.findKeys([]byte(text))
	return f, nil
}

func (f *File) explain(err error) error {
	fault, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return input.Errorf(f.Name, 0, "%s", strings.TrimPrefix(err.Error(), "toml: "))
	}
	line, _ := fault.Position()
	key, cause := strings.Join(fault.Key(), "."), strings.TrimPrefix(fault.Error(), "toml: ")
	if _, unknown := errors.AsType[*toml.StrictMissingError](err); unknown {
		cause = "unknown key " + words.Quote(key)
	} else if given, isMismatch := strings.CutPrefix(cause, "cannot decode TOML "); isMismatch {
		// The rest of the library's message names Go types.
		given, _, _ = strings.Cut(given, " into ")
		cause = fmt.Sprintf("%s does not take a value of the type %s", cmp.Or(key, "this key"), given)
	} else {
		cause = "not TOML: " + cause + `; text goes in quotes, and text with \ in 'single' ones`
	}
	return input.Errorf(f.Name, line, "%s", cause)
}

// findKeys notes the line of each key of a valid document.
func (f *File) findKeys(text []byte) {
	var p unstable.Parser
	p.Reset(text)
	line, counted := 1, uint32(0)
	arrays := map[string]int{} // how many tables each array of tables has so far
	key := func(prefix string, n *unstable.Node) string {
		for parts := n.Key(); parts.Next(); {
			at := parts.Node().Raw.Offset
			line, counted = line+bytes.Count(text[counted:at], []byte("\n")), at
			if prefix += string(parts.Node().Data); f.lines[prefix] == 0 {
				f.lines[prefix], f.order[prefix] = line, int(at)
			}
			if n.Kind == unstable.ArrayTable && parts.IsLast() {
				arrays[prefix]++
			}
			if count := arrays[prefix]; count > 0 {
				prefix += "." + strconv.Itoa(count-1)
				f.lines[prefix] = cmp.Or(f.lines[prefix], line)
			}
			prefix += "."
		}
		return prefix
	}
	var value func(prefix string, n *unstable.Node)
	value = func(prefix string, n *unstable.Node) {
		for i, children := 0, n.Children(); children.Next(); i++ {
			if child := children.Node(); n.Kind == unstable.InlineTable {
				value(key(prefix, child), child.Value())
			} else {
				value(prefix+strconv.Itoa(i)+".", child)
			}
		}
	}
	for table := ""; p.NextExpression(); {
		if n := p.Expression(); n.Kind == unstable.KeyValue {
			value(key(table, n), n.Value())
		} else {
			table = key("", n)
		}
	}
}

// Line returns the line of a dotted key such as "stage.2.threshold", in which
// indexes start at 0. For a key that is not written it is that of the nearest
// table around it, or 0.
func (f *File) Line(key string) int {
	for f.lines[key] == 0 && strings.Contains(key, ".") {
		key = key[:strings.LastIndex(key, ".")]
	}
	return f.lines[key]
}

// Compare orders two keys as the file has them.
func (f *File) Compare(a, b string) int { return cmp.Or(f.order[a]-f.order[b], strings.Compare(a, b)) }

// Errorf returns an error at the [File.Line] of a key.
func (f *File) Errorf(key, format string, args ...any) error {
	return input.Errorf(f.Name, f.Line(key), format, args...)
}
