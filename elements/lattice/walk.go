package lattice

import (
	"cmp"
	"math/bits"
	"slices"
)

// matrix is a context as a bit set of objects for each attribute. Rare attributes come
// first, so that few concepts are reached twice, and like objects stand together, so
// that an extent fills few words.
type matrix struct {
	// objects and attributes give the context's place for each of the matrix's.
	objects, attributes []int32
	words               int
	bits                []uint64
}

func newMatrix(c *Context) *matrix {
	m := &matrix{objects: upTo(len(c.Objects)), attributes: upTo(len(c.Attributes)), words: (len(c.Objects) + 63) / 64}
	support, place := make([]int, len(c.Attributes)), make([]int, len(c.Attributes))
	for _, row := range c.Rows {
		for _, a := range row {
			support[a]++
		}
	}
	slices.SortStableFunc(m.attributes, func(a, b int32) int { return support[a] - support[b] })
	for i, a := range m.attributes {
		place[a] = i
	}
	// An object's key has its attributes, the commonest in the highest bit.
	width := (len(place) + 63) / 64
	keys := make([]uint64, width*len(c.Rows))
	key := func(object int32) []uint64 { return keys[int(object)*width:][:width] }
	for object, row := range c.Rows {
		for _, a := range row {
			keys[object*width+width-1-place[a]/64] |= 1 << (place[a] % 64)
		}
	}
	slices.SortFunc(m.objects, func(a, b int32) int { return cmp.Or(slices.Compare(key(a), key(b)), int(a-b)) })
	m.bits = make([]uint64, m.words*len(place))
	for i, object := range m.objects {
		for _, a := range c.Rows[object] {
			m.bits[place[a]*m.words+i/64] |= 1 << (i % 64)
		}
	}
	return m
}

func upTo(n int) []int32 {
	all := make([]int32, n)
	for i := range all {
		all[i] = int32(i)
	}
	return all
}

func (m *matrix) column(attribute int32) []uint64 { return m.bits[int(attribute)*m.words:][:m.words] }

// frame is a concept, with the context cut down to it: the words in which its extent
// has objects, and the attributes that enough of those have, but not all.
type frame struct {
	size  int32
	words int
	live  []liveAttribute
	bits  []uint64 // a column for each of live
	// gained is what the intent has beyond that of the frame above.
	gained []int32
}

type liveAttribute struct{ attribute, size int32 }

// top returns the frame of the concept that has every object.
func (m *matrix) top(support int32) *frame {
	f := &frame{size: int32(len(m.objects)), words: m.words}
	for a := range int32(len(m.attributes)) {
		size := int32(0)
		for _, word := range m.column(a) {
			size += int32(bits.OnesCount64(word))
		}
		if size == f.size {
			f.gained = append(f.gained, a)
		} else if size >= support {
			f.live, f.bits = append(f.live, liveAttribute{a, size}), append(f.bits, m.column(a)...)
		}
	}
	return f
}

// part is the words of a column that are not zero.
type part []placedWord

type placedWord struct {
	at   int
	bits uint64
}

func (p part) of(column []uint64) part {
	p = slices.Grow(p[:0], len(column))[:len(column)]
	n := 0
	for at, word := range column {
		if p[n] = (placedWord{at, word}); word != 0 {
			n++
		}
	}
	return p[:n]
}

func (p part) within(column []uint64) bool {
	for _, w := range p {
		if w.bits&^column[w.at] != 0 {
			return false
		}
	}
	return true
}

func (f *frame) column(i int) []uint64 { return f.bits[i*f.words:] }

// findLive returns the index of the first live attribute that is not before the given one.
func (f *frame) findLive(attribute int32) int {
	index, _ := slices.BinarySearchFunc(f.live, attribute, func(a liveAttribute, attribute int32) int { return int(a.attribute - attribute) })
	return index
}

// walker visits each concept once by Close-by-One (Kuznetsov): a concept and one more
// attribute lead to a lower concept, unless that also gains an earlier attribute.
type walker struct {
	support  int32
	frames   []*frame // by depth, for reuse
	part     part
	bySize   []uint64
	greatest []cover
	// enter and leave are called before and after the descendants of a concept.
	enter, leave func(f *frame)
}

func (w *walker) getFrame(depth int) *frame {
	if depth == len(w.frames) {
		w.frames = append(w.frames, new(frame))
	}
	return w.frames[depth]
}

// descend visits the frame of each concept that f's i'th live attribute leads to.
func (w *walker) descend(f *frame, i, depth int) {
	if !w.isFirstWay(f, i) {
		return
	}
	by, lower := f.live[i], w.getFrame(depth)
	w.narrow(lower, f, by.size)
	w.enter(lower)
	for k, next := range lower.live {
		if next.attribute > by.attribute {
			w.descend(lower, k, depth+1)
		}
	}
	w.leave(lower)
}

// isFirstWay sets w.part to the objects of f's i'th live attribute, and reports whether
// no earlier one has them all.
func (w *walker) isFirstWay(f *frame, i int) bool {
	w.part = w.part.of(f.column(i)[:f.words])
	for k, size := i-1, f.live[i].size; k >= 0; k-- {
		if f.live[k].size >= size && w.part.within(f.column(k)) {
			return false
		}
	}
	return true
}

// splits reports whether a live attribute after the i'th has some of w.part, but not all.
func (w *walker) splits(f *frame, i int) bool {
	for k := i + 1; k < len(f.live); k++ {
		column, inside, outside := f.column(k), uint64(0), uint64(0)
		for _, word := range w.part {
			inside, outside = inside|word.bits&column[word.at], outside|word.bits&^column[word.at]
		}
		if inside != 0 && outside != 0 {
			return true
		}
	}
	return false
}

// narrow cuts f down to the objects of w.part.
func (w *walker) narrow(lower, f *frame, size int32) {
	p, live, gained, all := w.part, lower.live[:0], lower.gained[:0], lower.bits[:0]
	for k, a := range f.live {
		all = slices.Grow(all, len(p))
		from, to, shared := f.column(k), all[len(all):len(all)+len(p)], int32(0)
		for n, word := range p {
			both := word.bits & from[word.at]
			to[n] = both
			shared += int32(bits.OnesCount64(both))
		}
		if shared == size {
			gained = append(gained, a.attribute)
		} else if shared >= w.support {
			live, all = append(live, liveAttribute{a.attribute, shared}), all[:len(all)+len(p)]
		}
	}
	*lower = frame{size, len(p), live, all, gained}
}

// covers finds the concepts right below f: the greatest of its live columns. For each
// it gives the attributes gained, in order, and the size.
func (w *walker) covers(f *frame, found func(gained []int32, size int32)) {
	w.bySize, w.greatest = w.bySize[:0], w.greatest[:0]
	for i, a := range f.live {
		w.bySize = append(w.bySize, uint64(f.size-a.size)<<32|uint64(i))
	}
	slices.Sort(w.bySize)
candidates:
	for _, key := range w.bySize {
		i := int(uint32(key))
		by := f.live[i]
		w.part = w.part.of(f.column(i)[:f.words])
		for g := range w.greatest {
			if other := &w.greatest[g]; w.part.within(f.bits[other.start:]) {
				if other.size == by.size {
					other.gained = append(other.gained, by.attribute)
				}
				continue candidates
			}
		}
		w.greatest = slices.Grow(w.greatest, 1)[:len(w.greatest)+1]
		last := &w.greatest[len(w.greatest)-1]
		*last = cover{i * f.words, by.size, append(last.gained[:0], by.attribute)}
	}
	for _, c := range w.greatest {
		found(c.gained, c.size)
	}
}

// cover is a column that lies in no larger one, by its place in a frame's bits.
type cover struct {
	start  int
	size   int32
	gained []int32
}
