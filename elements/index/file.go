package index

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"sync/atomic"
	"unsafe"

	"github.com/edsrzf/mmap-go"
)

// The file is:
//
//	sections   each starts on a multiple of 8; the manifest places them by name
//	manifest   JSON
//	checksums  a CRC-32C for each 64 KiB page of all the above
//	footer     the manifest's offset and size (uint64), the CRC-32C of the checksums
//	           and those two (uint32), the format's version (uint32), and "xrel-idx"
//
// Numbers are little-endian. The format of each section is beside its reader.
const (
	formatVersion = 3
	// oldestVersion is the oldest format that can be upgraded.
	oldestVersion = 2
	magic         = "xrel-idx"
	footerSize    = 8 + 8 + 4 + 4 + len(magic)
	pageSize      = 64 << 10
)

// The sections. The last four come once for each partition of the terms.
const (
	storedSection           = "stored"
	treesSection            = "trees"
	fieldRunsSection        = "field-runs"
	recordsSection          = "documents"
	docStartsSection        = "document-starts"
	idsSection              = "ids"
	idStartsSection         = "id-starts"
	idOrderSection          = "id-order"
	unitsSection            = "units"
	lengthsSection          = "unit-lengths"
	signpostsSection        = "unit-signposts"
	locationsSection        = "unit-locations"
	segmentsSection         = "path-segments"
	fragmentsSection        = "fragments"
	fragmentMetadataSection = "fragment-metadata"
	listsSection            = "lists"
	termsSection            = "terms"
	termBlocksSection       = "term-blocks"
	termKeysSection         = "term-keys"
)

func partName(section string, partition int) string { return fmt.Sprintf("%s-%d", section, partition) }

// ErrDamaged is wrapped by the error for an index that fails its checksums.
var ErrDamaged = errors.New("the index is damaged: build it again")

var (
	castagnoli   = crc32.MakeTable(crc32.Castagnoli)
	littleEndian = binary.LittleEndian
)

type section struct{ Offset, Size int64 }

// file is the mapped index file.
type file struct {
	name       string
	version    uint32
	data       mmap.MMap
	checksums  []byte
	verified   []atomic.Bool // by page
	end        int64         // of the pages
	afterClose func()
}

func mapFile(f *os.File) (mmap.MMap, error) {
	if binary.NativeEndian.Uint16([]byte{1, 0}) != 1 {
		return nil, errors.New("the index needs a little-endian processor")
	}
	return mmap.Map(f, mmap.RDONLY, 0)
}

func openFile(name string) (_ *file, manifest []byte, err error) {
	raw, err := os.Open(name)
	if err != nil {
		return nil, nil, err
	}
	defer raw.Close()
	f := &file{name: name}
	if info, err := raw.Stat(); err != nil || info.Size() < int64(footerSize) {
		return nil, nil, cmp.Or(err, f.damaged())
	}
	if f.data, err = mapFile(raw); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", name, err)
	}
	if manifest, err = f.readFooter(); err != nil {
		f.Close()
		return nil, nil, err
	}
	return f, manifest, nil
}

func (f *file) readFooter() (manifest []byte, err error) {
	body := len(f.data) - footerSize
	footer := f.data[body:]
	if string(footer[24:]) != magic {
		return nil, f.damaged()
	}
	if f.version = littleEndian.Uint32(footer[20:]); f.version < oldestVersion || f.version > formatVersion {
		code := ErrOlderFormat
		if f.version > formatVersion {
			code = ErrNewerFormat
		}
		return nil, code.Errorf("%s has format version %d, and this xrel reads version %d", f.name, f.version, formatVersion)
	}
	offset, size := littleEndian.Uint64(footer), littleEndian.Uint64(footer[8:])
	if offset > uint64(body) || size > uint64(body)-offset {
		return nil, f.damaged()
	}
	f.end = int64(offset + size)
	f.checksums, f.verified = f.data[f.end:body], make([]atomic.Bool, (f.end+pageSize-1)/pageSize)
	if len(f.checksums) != 4*len(f.verified) || crc32.Checksum(f.data[f.end:body+16], castagnoli) != littleEndian.Uint32(footer[16:]) {
		return nil, f.damaged()
	}
	return f.read(section{int64(offset), int64(size)}, 0, int64(size))
}

func (f *file) damaged() error { return fmt.Errorf("%s: %w", f.name, ErrDamaged) }

// Close unmaps the index.
func (f *file) Close() error {
	if f.afterClose != nil {
		defer f.afterClose()
	}
	return f.data.Unmap()
}

// read returns some verified bytes of a section.
func (f *file) read(s section, offset, size int64) ([]byte, error) {
	start := s.Offset + offset
	if offset < 0 || size < 0 || offset+size > s.Size || start+size > f.end {
		return nil, f.damaged()
	}
	for page := start / pageSize; page*pageSize < start+size; page++ {
		if !f.verified[page].Load() {
			if crc32.Checksum(f.data[page*pageSize:min((page+1)*pageSize, f.end)], castagnoli) != littleEndian.Uint32(f.checksums[4*page:]) {
				return nil, f.damaged()
			}
			f.verified[page].Store(true)
		}
	}
	return f.data[start : start+size : start+size], nil
}

// Verify checks the whole file against its checksums.
func (f *file) Verify() error {
	_, err := f.read(section{0, f.end}, 0, f.end)
	return err
}

// recordsOf returns n fixed-size records of a section, from the first'th.
func recordsOf[T any](f *file, s section, first, n int) ([]T, error) {
	size := int64(unsafe.Sizeof(*new(T)))
	data, err := f.read(s, int64(first)*size, int64(n)*size)
	return fromBytes[T](data), err
}

// columnOf returns a whole section as records.
func columnOf[T any](ix *Index, name string) ([]T, error) {
	data, err := ix.read(ix.sections[name], 0, ix.sections[name].Size)
	return fromBytes[T](data), err
}

func fromBytes[T any](data []byte) []T {
	if len(data) == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&data[0])), len(data)/int(unsafe.Sizeof(*new(T))))
}

func toBytes[T any](records []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(records))), len(records)*int(unsafe.Sizeof(*new(T))))
}

// fileWriter writes the file from front to back, and keeps its first error.
type fileWriter struct {
	out       io.Writer
	offset    int64
	page      uint32 // the checksum of the page so far
	checksums []byte
	sections  map[string]section
	err       error
}

func (w *fileWriter) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0; {
		n := min(len(rest), int(pageSize-w.offset%pageSize))
		w.page, w.offset, rest = crc32.Update(w.page, castagnoli, rest[:n]), w.offset+int64(n), rest[n:]
		if w.offset%pageSize == 0 {
			w.checksums, w.page = littleEndian.AppendUint32(w.checksums, w.page), 0
		}
	}
	if w.err == nil {
		_, w.err = w.out.Write(data)
	}
	return len(data), w.err
}

// endSection names what was written from start on, and aligns the next section.
func (w *fileWriter) endSection(name string, start int64) {
	w.sections[name] = section{start, w.offset - start}
	w.Write(make([]byte, -w.offset&7))
}

func (w *fileWriter) addSection(name string, content io.Reader) {
	start := w.offset
	_, err := io.CopyBuffer(w, content, make([]byte, 256<<10))
	w.err = cmp.Or(w.err, err)
	w.endSection(name, start)
}

func (w *fileWriter) finish(manifest []byte) error {
	offset := w.offset
	if w.Write(manifest); w.offset%pageSize != 0 {
		w.checksums = littleEndian.AppendUint32(w.checksums, w.page)
	}
	tail := littleEndian.AppendUint64(littleEndian.AppendUint64(w.checksums, uint64(offset)), uint64(len(manifest)))
	tail = littleEndian.AppendUint32(littleEndian.AppendUint32(tail, crc32.Checksum(tail, castagnoli)), formatVersion)
	_, err := w.out.Write(append(tail, magic...))
	return cmp.Or(w.err, err)
}

// varints reads unsigned varints off the front of some verified bytes.
type varints []byte

func (v *varints) next() uint64 {
	if b := *v; len(b) > 0 && b[0] < 0x80 {
		*v = b[1:]
		return uint64(b[0])
	}
	value, n := binary.Uvarint(*v)
	*v = (*v)[max(n, 0):]
	return value
}

func (v *varints) int() int { return int(v.next()) }

func appendVarints(b []byte, values ...int) []byte {
	for _, value := range values {
		b = binary.AppendUvarint(b, uint64(value))
	}
	return b
}
