package xlsx

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"hash"
	"hash/crc32"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/xuri/excelize/v2"
)

// archive is a zip writer that puts its parts in order of name. excelize hands
// over streamed sheets in the order of a map, which differs from run to run.
type archive struct {
	out        io.Writer
	parts      []*part
	compressor *flate.Writer
	escaper    *textEscaper
}

type part struct {
	name       string
	compressor io.Writer
	compressed bytes.Buffer
	checksum   hash.Hash32
	size       uint64
}

// newArchive returns the zip writer for a workbook whose text went through e.
func (e *textEscaper) newArchive(out io.Writer) excelize.ZipWriter {
	compressor, _ := flate.NewWriter(io.Discard, 3) // only a bad level fails
	return &archive{out: out, compressor: compressor, escaper: e}
}

func (a *archive) Create(name string) (io.Writer, error) {
	err := a.compressor.Close()
	p := &part{name: name, compressor: a.compressor, checksum: crc32.NewIEEE()}
	a.compressor.Reset(&p.compressed)
	a.parts = append(a.parts, p)
	return a.escaper.wrapPart(name, p), err
}

func (p *part) Write(data []byte) (int, error) {
	p.checksum.Write(data)
	p.size += uint64(len(data))
	return p.compressor.Write(data)
}

func (*archive) AddFS(fs.FS) error { return errors.ErrUnsupported }

func (a *archive) Close() error {
	err := a.compressor.Close()
	slices.SortFunc(a.parts, func(p, q *part) int { return strings.Compare(p.name, q.name) })
	out := zip.NewWriter(a.out)
	for _, p := range a.parts {
		const zipVersion, firstOfJanuary1980 = 20, 1<<5 | 1
		w, createErr := out.CreateRaw(&zip.FileHeader{
			Name: p.name, Method: zip.Deflate, CreatorVersion: zipVersion, ReaderVersion: zipVersion,
			//lint:ignore SA1019 CreateRaw reads only this form of the date.
			ModifiedDate: firstOfJanuary1980,
			CRC32:        p.checksum.Sum32(), CompressedSize64: uint64(p.compressed.Len()), UncompressedSize64: p.size,
		})
		if err = cmp.Or(err, createErr); err == nil {
			_, err = p.compressed.WriteTo(w)
		}
	}
	return cmp.Or(err, out.Close())
}
