package docs

import (
	"html"
	"path"
	"strings"
	"sync"

	"github.com/xrel/xrel/internal/xmlnorm"
)

var predefined = map[string]string{"lt": "<", "gt": ">", "amp": "&", "apos": "'", "quot": `"`}

// builtinEntity knows characters by number, XML's five entities, and HTML's names.
func builtinEntity(name string) (text string, ok bool) {
	if strings.HasPrefix(name, "#") {
		character, ok := xmlnorm.DecodeCharacter(name)
		return string(character), ok
	}
	if text, ok = predefined[name]; ok || name == "" {
		return text, ok
	}
	// HTML would also read the start of &notation; as an entity, and leave the rest.
	text = html.UnescapeString("&" + name + ";")
	return text, !strings.HasSuffix(text, ";") || name == "semi"
}

// dtdFiles reads the DTDs of one folder or archive, and nothing outside it.
type dtdFiles struct {
	read  func(name string) string // "" if there is no such file
	mutex sync.Mutex
	cache map[string]entities
	// subsets caches external subsets by [xmlnorm.DTD.ExternalKey].
	subsets map[string]*xmlnorm.DTD
}

// maxCachedSubsets bounds the cache where each document sets other parameter entities.
const maxCachedSubsets = 256

// loadExternalSubset returns the declarations in the files that internal refers to.
// documentPath is the document's path in the collection.
func (d *dtdFiles) loadExternalSubset(internal *xmlnorm.DTD, documentPath string) (*xmlnorm.DTD, error) {
	directory := path.Dir(documentPath)
	key := internal.ExternalKey(directory)
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if subset, ok := d.subsets[key]; ok {
		return subset, nil
	}
	subset, err := internal.LoadExternal(directory, func(name string) string {
		if !isDTD(name) {
			return ""
		}
		return d.read(name)
	})
	if err != nil {
		return nil, err
	}
	if d.subsets == nil || len(d.subsets) == maxCachedSubsets {
		d.subsets = map[string]*xmlnorm.DTD{}
	}
	d.subsets[key] = subset
	return subset, nil
}

func isDTD(name string) bool {
	ext := strings.ToLower(path.Ext(name))
	return ext == ".dtd" || ext == ".ent" || ext == ".mod" || ext == ".pen"
}
