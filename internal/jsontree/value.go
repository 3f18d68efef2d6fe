package jsontree

import (
	"encoding/json/jsontext"
	"iter"
	"strings"

	"github.com/xrel/xrel/internal/input"
)

// Value is a JSON value in a record. The zero Value stands for an absent one, and behaves
// like null, so calls of [Value.Get] can be chained.
type Value struct {
	tree  *tree
	index int32
}

// Exists reports whether the value is present, even as null.
func (v Value) Exists() bool { return v.tree != nil }

// Raw returns the value's JSON text, or "" if it is absent.
func (v Value) Raw() string {
	if v.tree == nil {
		return ""
	}
	n := &v.tree.nodes[v.index]
	return v.tree.text[n.start:n.end]
}

func (v Value) getFirstByte() byte {
	if v.tree == nil {
		return 'n'
	}
	return v.tree.text[v.tree.nodes[v.index].start]
}

// IsNull reports whether the value is null or absent.
func (v Value) IsNull() bool { return v.getFirstByte() == 'n' }

// IsTrue reports whether the value is the literal true.
func (v Value) IsTrue() bool { return v.getFirstByte() == 't' }

// IsObject reports whether the value is an object.
func (v Value) IsObject() bool { return v.getFirstByte() == '{' }

// IsArray reports whether the value is an array.
func (v Value) IsArray() bool { return v.getFirstByte() == '[' }

// IsString reports whether the value is a string.
func (v Value) IsString() bool { return v.getFirstByte() == '"' }

// IsNumber reports whether the value is a number.
func (v Value) IsNumber() bool {
	first := v.getFirstByte()
	return first == '-' || '0' <= first && first <= '9'
}

// IsScalar reports whether the value is a string, a number or a boolean.
func (v Value) IsScalar() bool {
	first := v.getFirstByte()
	return first != 'n' && first != '{' && first != '['
}

// Text returns a string's content, "" for null, and the JSON text of any other value.
func (v Value) Text() string {
	switch v.getFirstByte() {
	case 'n':
		return ""
	case '"':
		return unquote(v.Raw())
	}
	return v.Raw()
}

// TrimmedText returns [Value.Text] without surrounding white space, as for an id or a grade.
func (v Value) TrimmedText() string { return strings.TrimSpace(v.Text()) }

func unquote(quoted string) string {
	if strings.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, quoted) // the decoder has validated it
	return string(text)
}

func (t *tree) getKey(index int32) string {
	n := &t.nodes[index]
	if n.isKeyEscaped {
		return unquote(t.text[n.keyStart-1 : n.keyEnd+1])
	}
	return t.text[n.keyStart:n.keyEnd]
}

// Get returns an object's first member with the key, by linear search, or the zero Value.
func (v Value) Get(key string) Value {
	if !v.IsObject() {
		return Value{}
	}
	nodes := v.tree.nodes
	for i, end := v.index+1, nodes[v.index].next; i < end; i = nodes[i].next {
		n := &nodes[i]
		if (int(n.keyEnd-n.keyStart) == len(key) || n.isKeyEscaped) && v.tree.getKey(i) == key {
			return Value{v.tree, i}
		}
	}
	return Value{}
}

// Has reports whether the value is an object with all of keys.
func (v Value) Has(keys ...string) bool {
	for _, key := range keys {
		if !v.Get(key).Exists() {
			return false
		}
	}
	return v.IsObject()
}

// Members yields the keys and values of an object, and nothing for any other value.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if !v.IsObject() {
			return
		}
		for i := v.index + 1; i < v.tree.nodes[v.index].next; i = v.tree.nodes[i].next {
			if !yield(v.tree.getKey(i), Value{v.tree, i}) {
				return
			}
		}
	}
}

// Elements yields the elements of an array, and nothing for any other value.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if !v.IsArray() {
			return
		}
		for i := v.index + 1; i < v.tree.nodes[v.index].next; i = v.tree.nodes[i].next {
			if !yield(Value{v.tree, i}) {
				return
			}
		}
	}
}

// Keys returns the keys of an object in document order.
func (v Value) Keys() []string {
	var keys []string
	for key := range v.Members() {
		keys = append(keys, key)
	}
	return keys
}

// Len returns the number of elements or members, by counting them.
func (v Value) Len() int {
	if v.tree == nil {
		return 0
	}
	count := 0
	for i := v.index + 1; i < v.tree.nodes[v.index].next; i = v.tree.nodes[i].next {
		count++
	}
	return count
}

// At returns the element or member value at an index, by linear search, or the zero Value.
func (v Value) At(index int) Value {
	if v.tree == nil {
		return Value{}
	}
	for i := v.index + 1; i < v.tree.nodes[v.index].next; i = v.tree.nodes[i].next {
		if index == 0 {
			return Value{v.tree, i}
		}
		index--
	}
	return Value{}
}

// Line returns the line on which the value starts, or 0 if it is absent.
// Calls in document order take linear time in total.
func (v Value) Line() int {
	if v.tree == nil {
		return 0
	}
	return v.tree.getLine(int(v.tree.nodes[v.index].start))
}

// Errorf returns an error with the file and line of the value, which must exist.
func (v Value) Errorf(format string, args ...any) error {
	return input.Errorf(v.tree.name, v.Line(), format, args...)
}
