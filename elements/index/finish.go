package index

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"runtime"

	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/parallel"
	"github.com/xrel/xrel/internal/words"
)

// sectionJob computes some sections, concurrently with other jobs. It returns the step that writes
// them, which runs after that of the job before it.
type sectionJob func(*merger) (write func() error)

// finish writes all that follows the stored documents.
func (a *assembler) finish(ctx context.Context) error {
	if a.Summary.Units == 0 {
		return fmt.Errorf("no element with a word in it has one of the tags %s", words.List(a.UnitTags))
	}
	if err := cmp.Or(a.units.flush(), a.inverter.spilled.flush()); err != nil {
		return wrapWriteError(err)
	}
	mapped, err := mapFile(a.units.file)
	if err != nil {
		return err
	}
	defer mapped.Unmap()
	units := &Units{All: fromBytes[Unit](mapped)}
	units.signposts = signpostsOf(units.All, a.Tokens)
	a.out.endSection(storedSection, 0)

	jobs := []sectionJob{a.newColumnsJob(units), a.prepareIDs, a.prepareAnchors}
	for partition := range partitions {
		jobs = append(jobs, a.newPartitionJob(ctx, partition))
	}
	if err := a.runJobs(jobs, units); err != nil {
		return err
	}
	a.Sections = a.out.sections
	contents, err := json.Marshal(a.manifest)
	if err != nil {
		return err
	}
	return wrapWriteError(a.out.finish(contents))
}

func (a *assembler) runJobs(jobs []sectionJob, units *Units) error {
	type slot struct {
		job   sectionJob
		write func() error
	}
	fill := func(s *slot) bool {
		if len(jobs) == 0 {
			return false
		}
		s.job, jobs = jobs[0], jobs[1:]
		return true
	}
	minListed := a.minListed()
	start := func() func(*slot) {
		m := &merger{minListed: minListed, units: units}
		return func(s *slot) { s.write = s.job(m) }
	}
	return parallel.RunPipeline(min(runtime.GOMAXPROCS(0), partitions), fill, start, func(s *slot) error {
		err := s.write()
		return cmp.Or(err, wrapWriteError(a.out.err))
	})
}

// newColumnsJob returns the job for the sections that are complete.
func (a *assembler) newColumnsJob(units *Units) sectionJob {
	write := func() error {
		a.records.write(toBytes([]record{{Tree: a.trees.size, ID: a.idBytes}}))
		a.addSpool(treesSection, a.trees)
		a.addSpool(fieldRunsSection, a.fieldRuns)
		a.addSpool(recordsSection, a.records)
		a.addSpool(unitsSection, a.units)
		a.addSpool(lengthsSection, a.lengths)
		a.addStructure()
		a.out.addSection(signpostsSection, bytes.NewReader(toBytes(units.signposts)))
		a.out.addSection(docStartsSection, bytes.NewReader(toBytes(append(a.starts, uint32(a.Tokens)))))
		return nil
	}
	return func(*merger) func() error { return write }
}

func (a *assembler) prepareIDs(*merger) (write func() error) {
	order := sortIDs(&a.ids)
	return func() error {
		start := a.out.offset
		for doc := range int32(a.Documents) {
			a.out.Write(bulk.Bytes(a.ids.At(doc)))
		}
		a.out.endSection(idsSection, start)
		a.out.addSection(idOrderSection, bytes.NewReader(toBytes(order)))
		return nil
	}
}

func (a *assembler) prepareAnchors(*merger) (write func() error) {
	anchors, err := buildAnchors(a.structure.links, &a.ids, a.Analysis)
	return func() error {
		if anchors != nil {
			anchors.writeSections(&a.out)
		}
		return err
	}
}

func (a *assembler) newPartitionJob(ctx context.Context, partition int) sectionJob {
	p := &mergedPartition{lists: a.newSpool(), terms: a.newSpool()}
	return func(m *merger) func() error {
		err := m.merge(ctx, a.inverter.openRuns(partition, &m.sorted, int(a.opts.Memory/8/partitions)), p)
		return func() error {
			a.Terms += p.termCount
			a.addSpool(partName(listsSection, partition), p.lists)
			a.addSpool(partName(termsSection, partition), p.terms)
			a.out.addSection(partName(termBlocksSection, partition), bytes.NewReader(toBytes(p.blocks)))
			a.out.addSection(partName(termKeysSection, partition), bytes.NewReader(toBytes(p.keys)))
			return err
		}
	}
}

// addSpool writes the content of s as a section, and discards s.
func (a *assembler) addSpool(name string, s *spool) {
	a.out.err = cmp.Or(a.out.err, s.err)
	a.out.addSection(name, s.newReader())
	s.discard()
}
