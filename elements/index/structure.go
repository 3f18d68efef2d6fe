package index

import (
	"bytes"
	"errors"
	"math"
)

// batchStructure is a batch's part of the unit locations, the fragments and the links. Its
// documents and offsets count from the start of the batch, and its tags have the worker's ids.
type batchStructure struct {
	locations locationBuilder
	fragments fragmentBuilder
	links     []byte
}

func (s *batchStructure) reset() {
	s.locations.reset()
	s.fragments.reset()
	s.links = s.links[:0]
}

// structureWriter joins the [batchStructure] of all batches.
type structureWriter struct {
	locations, segments, fragments, fragmentMetadata, links *spool
}

func newStructureWriter(newSpool func() *spool) structureWriter {
	return structureWriter{newSpool(), newSpool(), newSpool(), newSpool(), newSpool()}
}

// addBatch appends s, whose first document has the number firstDocument. tagOf maps its tag ids
// to those of the index.
func (w *structureWriter) addBatch(s *batchStructure, firstDocument int, tagOf []int32) error {
	if (w.segments.size+int64(len(s.locations.segments)))/segmentAlignment >= math.MaxUint32 {
		return errors.New("the paths of the collection exceed 16 GiB, the limit of one index: split it")
	}
	for i := range s.locations.locations {
		l := &s.locations.locations[i]
		l.Document, l.Tag = l.Document+int32(firstDocument), tagOf[l.Tag]
		if l.ParentPath != 0 {
			l.ParentPath += uint32(w.segments.size / segmentAlignment)
		}
	}
	w.locations.write(toBytes(s.locations.locations))
	w.segments.write(s.locations.segments)
	for i := range s.fragments.fragments {
		f := &s.fragments.fragments[i]
		f.Document, f.Metadata = f.Document+int32(firstDocument), f.Metadata+w.fragmentMetadata.size
	}
	w.fragments.write(toBytes(s.fragments.fragments))
	w.fragmentMetadata.write(s.fragments.metadata)
	if len(s.links) > 0 {
		w.links.write(appendVarints(nil, firstDocument, 0, 0))
		w.links.write(s.links)
	}
	return nil
}

// addStructure writes the sections of the unit locations and the fragments.
func (a *assembler) addStructure() {
	a.addSpool(locationsSection, a.structure.locations)
	a.addSpool(segmentsSection, a.structure.segments)
	idStarts := make([]int64, a.Documents+1)
	for doc := range a.Documents {
		idStarts[doc+1] = idStarts[doc] + int64(len(a.ids.At(int32(doc))))
	}
	a.out.addSection(idStartsSection, bytes.NewReader(toBytes(idStarts)))
	a.addSpool(fragmentsSection, a.structure.fragments)
	a.addSpool(fragmentMetadataSection, a.structure.fragmentMetadata)
}
