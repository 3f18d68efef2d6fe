package index

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/decimal"
)

// unitLocation is a unit's record in the section unit-locations. The unit's path is that of its
// parent element, followed by one step.
//
// Paths are in the section path-segments. A segment is some steps as text, after two uint32: the
// distance back to the segment with the steps before them (0 if there are none), and the size of
// the text. Segments are aligned to 4 bytes, and distances count in that unit. A reference is the
// distance from the start of the section, plus 1.
//
// The section id-starts repeats the ID of each [record] (int64), so that it stays in the cache.
type unitLocation struct {
	Location
	// ParentPath is the reference of the last segment, or 0 for a root.
	ParentPath uint32
}

const (
	segmentAlignment  = 4
	segmentHeaderSize = 8
	// usualSegmentSize is a size that most segments do not exceed.
	usualSegmentSize = 64
)

// readSegment returns the steps of a segment, and the reference of the previous one or 0.
func readSegment(segments []byte, reference uint32) (steps []byte, previous uint32) {
	segment := segments[int(reference-1)*segmentAlignment:]
	header := littleEndian.Uint64(segment)
	if distance := uint32(header); distance != 0 {
		previous = reference - distance
	}
	return segment[segmentHeaderSize:][:header>>32], previous
}

// appendPath appends the path that ends with a segment.
func appendPath(text, segments []byte, reference uint32) []byte {
	steps, previous := readSegment(segments, reference)
	if previous != 0 {
		text = appendPath(text, segments, previous)
	}
	return append(text, steps...)
}

// Location describes an element.
type Location struct {
	// Document is the number of its document, and Tag the index of its tag in [Index.Tags].
	Document, Tag int32
	// Sibling counts the siblings with the same tag from 1, as a path does.
	Sibling int32
	// Offset and Length are its text, in code points.
	Offset, Length int32
}

// Locations is the output of [Index.LocateUnits], which reuses its memory. The zero value is empty.
type Locations struct {
	records []unitLocation
	// text has the document's id and then the path for each record. Element i has the id
	// text[bounds[2i]:bounds[2i+1]], and its path ends at bounds[2i+2].
	text   []byte
	bounds []int
	ids    [][]byte
	tree   Tree
	// prefetched keeps the compiler from removing the loads of prefetchNames.
	prefetched byte
}

// At returns the i'th element.
func (l *Locations) At(i int) *Location { return &l.records[i].Location }

// GetNames returns the document's id and the path of the i'th element. They are valid until l
// is reused, or for good after [Locations.Detach].
func (l *Locations) GetNames(i int) (id string, path elements.Path) {
	text, bounds := bulk.String(l.text), l.bounds[2*i:2*i+3]
	return text[bounds[0]:bounds[1]], elements.Path(text[bounds[1]:bounds[2]])
}

// Detach gives up the memory of the names that [Locations.GetNames] has returned.
func (l *Locations) Detach() { l.text = make([]byte, 0, len(l.text)+len(l.text)/8) }

func (l *Locations) reset(count int) {
	l.records, l.ids = slices.Grow(l.records[:0], count)[:count], slices.Grow(l.ids[:0], count)[:count]
	l.text, l.bounds = l.text[:0], append(slices.Grow(l.bounds[:0], 2*count+1), 0)
}

// appendNames appends the names of some records. stepPrefixes is from [Index.formatStepPrefixes].
func (l *Locations) appendNames(first, end int, segments []byte, stepPrefixes [][]byte) {
	text, bounds := l.text, l.bounds
	for i := first; i < end; i++ {
		r := &l.records[i]
		text = bulk.AppendShort(text, l.ids[i])
		idEnd := len(text)
		if r.ParentPath != 0 {
			steps, previous := readSegment(segments, r.ParentPath)
			if previous != 0 {
				text = appendPath(text, segments, previous)
			}
			if len(steps) <= usualSegmentSize && cap(steps) >= usualSegmentSize {
				// A copy of a constant size has no unpredictable branch.
				text = append(text, steps[:usualSegmentSize]...)[:len(text)+len(steps)]
			} else {
				text = append(text, steps...)
			}
		}
		text = append(decimal.AppendInt(bulk.AppendShort(text, stepPrefixes[r.Tag]), int(r.Sibling)), ']')
		bounds = append(bounds, idEnd, len(text))
	}
	l.text, l.bounds = text, bounds
}

// formatStepPrefixes returns the start of a path's step for each tag, such as "/sec[".
func (ix *Index) formatStepPrefixes() [][]byte {
	size := bulk.ShortSize // with this capacity to spare, bulk.AppendShort is fast
	for _, tag := range ix.Tags {
		size += len(tag.Name) + len("/[")
	}
	prefixes, text := make([][]byte, len(ix.Tags)), make([]byte, 0, size)
	for i, tag := range ix.Tags {
		prefixes[i] = append(append(append(text, '/'), tag.Name...), '[')
		text = prefixes[i][len(prefixes[i]):]
	}
	return prefixes
}

// LocateUnits sets out to the locations of some units of u, given by their indexes. Each takes time
// proportional to the length of its path. For units from [Index.UnitsOf], the first in a document
// also reads that document's tree.
func (ix *Index) LocateUnits(u *Units, units []int32, out *Locations) error {
	out.reset(len(units))
	switch {
	case u.isDefault:
		return ix.locateDefaultUnits(units, out)
	case u.located == nil:
		return ix.locateRoots(units, out)
	}
	return ix.locateDerivedUnits(u, units, out)
}

func (ix *Index) locateDefaultUnits(units []int32, out *Locations) error {
	if err := ix.verifyLocations(units); err != nil {
		return err
	}
	all, segments := fromBytes[unitLocation](ix.getUnverified(locationsSection)), ix.getUnverified(segmentsSection)
	idStarts, ids := fromBytes[int64](ix.getUnverified(idStartsSection)), ix.getUnverified(idsSection)
	// With a loop for each level of indirection, the cache misses overlap.
	for i, unit := range units {
		out.records[i] = all[unit]
	}
	for i := range out.records {
		document := out.records[i].Document
		out.ids[i] = ids[idStarts[document]:idStarts[document+1]]
	}
	out.prefetchNames(segments)
	out.appendNames(0, len(units), segments, ix.stepPrefixes())
	return nil
}

// prefetchNames loads each id, and the last segment of each path, into the cache.
func (l *Locations) prefetchNames(segments []byte) {
	if len(segments) == 0 {
		return
	}
	const cacheLineSize = 64
	loaded := byte(0)
	for i := range l.records {
		offset := int(max(l.records[i].ParentPath, 1)-1) * segmentAlignment
		loaded |= segments[offset] | segments[min(offset+cacheLineSize, len(segments)-1)]
	}
	for _, id := range l.ids {
		if len(id) > 0 {
			loaded |= id[0]
		}
	}
	l.prefetched = loaded
}

func (ix *Index) getUnverified(name string) []byte {
	s := ix.sections[name]
	return ix.data[s.Offset : s.Offset+s.Size]
}

// verifyLocations verifies the pages that describe some default units. Once more units have been
// asked for than the sections have pages, it verifies all pages, and never looks at a unit again.
func (ix *Index) verifyLocations(units []int32) error {
	if ix.areLocationsVerified.Load() {
		return nil
	}
	locations, segments := ix.sections[locationsSection], ix.sections[segmentsSection]
	if ix.locatedCount.Add(int64(len(units))) > (locations.Size+segments.Size)/pageSize {
		for _, name := range []string{locationsSection, segmentsSection, idStartsSection, idsSection} {
			if _, err := columnOf[byte](ix, name); err != nil {
				return err
			}
		}
		ix.areLocationsVerified.Store(true)
		return nil
	}
	for _, unit := range units {
		location, err := recordsOf[unitLocation](ix.file, locations, int(unit), 1)
		if err != nil {
			return err
		}
		_, startErr := recordsOf[int64](ix.file, ix.sections[idStartsSection], int(location[0].Document), 2)
		_, idErr := ix.readID(int(location[0].Document))
		if err := cmp.Or(startErr, idErr, ix.verifyPath(segments, location[0].ParentPath)); err != nil {
			return err
		}
	}
	return nil
}

func (ix *Index) verifyPath(segments section, reference uint32) error {
	for reference != 0 {
		offset := int64(reference-1) * segmentAlignment
		if _, err := ix.read(segments, offset, segmentHeaderSize); err != nil {
			return err
		}
		steps, previous := readSegment(ix.data[segments.Offset:], reference)
		if _, err := ix.read(segments, offset+segmentHeaderSize, int64(len(steps))); err != nil {
			return err
		}
		reference = previous
	}
	return nil
}

// locateRoots locates the root elements of some documents.
func (ix *Index) locateRoots(documents []int32, out *Locations) error {
	for i, document := range documents {
		tree, err := ix.treeReader(int(document))
		if err != nil {
			return err
		}
		tree.next()
		tag := tree.tag
		tree.skip()
		out.records[i] = unitLocation{Location: Location{Document: document, Tag: tag, Sibling: 1, Length: int32(tree.offset)}}
		if out.ids[i], err = ix.readID(int(document)); err != nil {
			return err
		}
	}
	out.appendNames(0, len(documents), nil, ix.stepPrefixes())
	return nil
}

// derivedLocations caches the locations of a set of units that the index does not store.
type derivedLocations struct {
	// ends has, for each document, the index of the first unit after its own.
	ends       []int32
	byDocument []atomic.Pointer[documentLocations]
	// mutex guards builder, and keeps two goroutines from reading the same tree.
	mutex   sync.Mutex
	builder locationBuilder
}

type documentLocations struct {
	firstUnit int32
	locations []unitLocation
	segments  []byte
	id        []byte
}

func (ix *Index) locateDerivedUnits(u *Units, units []int32, out *Locations) error {
	starts, err := ix.docStarts()
	if err != nil {
		return err
	}
	for i, unit := range units {
		out.records[i].Document = int32(Starts(starts).Document(u.All[unit].Start))
	}
	for i, unit := range units {
		document := out.records[i].Document
		located := u.located.byDocument[document].Load()
		if located == nil {
			if located, err = ix.deriveLocations(u, int(document), &out.tree); err != nil {
				return err
			}
		}
		out.records[i], out.ids[i] = located.locations[unit-located.firstUnit], located.id
		out.appendNames(i, i+1, located.segments, ix.stepPrefixes())
	}
	return nil
}

func (ix *Index) deriveLocations(u *Units, document int, tree *Tree) (*documentLocations, error) {
	cache := u.located
	cache.mutex.Lock()
	defer cache.mutex.Unlock()
	if located := cache.byDocument[document].Load(); located != nil {
		return located, nil
	}
	if err := ix.ReadTree(tree, document); err != nil {
		return nil, err
	}
	located := &documentLocations{id: []byte(tree.ID)}
	if document > 0 {
		located.firstUnit = cache.ends[document-1]
	}
	cache.builder.reset()
	cache.builder.addDocument(document, tree.Elements, tree.TagIDs, u.All[located.firstUnit:cache.ends[document]])
	located.locations, located.segments = slices.Clone(cache.builder.locations), slices.Clone(cache.builder.segments)
	cache.byDocument[document].Store(located)
	return located, nil
}
