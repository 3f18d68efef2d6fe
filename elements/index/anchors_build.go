package index

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"iter"
	"math"
	"math/bits"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/text"
	"github.com/xrel/xrel/internal/bulk"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/intern"
)

// maxLinkDepth limits how many links with text may nest. The text of each is stored, so deeper
// nesting would multiply the size of a document.
const maxLinkDepth = 16

// appendLinks appends a record for each link of a document: varints of the document's number and of
// the sizes of the address and the text, and then those two. Targets are resolved once all ids are known.
func appendLinks(records []byte, document int, doc *elements.Document, links iter.Seq2[int, string]) []byte {
	openEnds := make([]int32, 0, maxLinkDepth)
	for i, href := range links {
		e := &doc.Elements[i]
		address, _, _ := strings.Cut(strings.TrimSpace(href), "#")
		if address == "" {
			continue
		}
		for len(openEnds) > 0 && int(openEnds[len(openEnds)-1]) <= i {
			openEnds = openEnds[:len(openEnds)-1]
		}
		if len(openEnds) == maxLinkDepth {
			continue
		}
		openEnds = append(openEnds, e.Next)
		linkText := doc.Text[e.Start:e.End]
		records = append(append(appendVarints(records, document, len(address), len(linkText)), address...), linkText...)
	}
	return records
}

// linkResolver finds the documents that addresses name.
type linkResolver struct {
	ids *intern.Table
	// stemFilter is a Bloom filter of the [cutStem] of all ids. It rejects most addresses outside
	// the collection without parsing them.
	stemFilter []uint64
	// hasPathIDs is true if an id has a slash, so that the directory of an address may matter.
	hasPathIDs bool
}

func newLinkResolver(ids *intern.Table) *linkResolver {
	r := &linkResolver{ids: ids, stemFilter: make([]uint64, 1<<bits.Len(uint(ids.Len())))}
	for id := range int32(ids.Len()) {
		word, bit := r.locateStem(cutStem(ids.At(id)))
		*word |= bit
		r.hasPathIDs = r.hasPathIDs || strings.Contains(ids.At(id), "/")
	}
	return r
}

// cutStem returns the last segment of a path, up to its first dot.
func cutStem(address string) string {
	stem, _, _ := strings.Cut(address[strings.LastIndexByte(address, '/')+1:], ".")
	return stem
}

func (r *linkResolver) locateStem(stem string) (word *uint64, bit uint64) {
	hash := intern.Hash(stem)
	return &r.stemFilter[int(hash>>6)&(len(r.stemFilter)-1)], 1 << (hash & 63)
}

// findTarget returns the document that a link in the document source points to. Its id is the address
// as written or, for an address without a host, the path that it leads to or the name of its file.
func (r *linkResolver) findTarget(address string, source int32) (target int32, ok bool) {
	if isWebAddress(address) {
		return r.ids.Find(address)
	}
	stem := cutStem(address)
	if word, bit := r.locateStem(stem); *word&bit == 0 && stem != "" && stem != input.Stdin && !needsDecoding(address) {
		return 0, false
	}
	if target, ok = r.ids.Find(address); ok {
		return target, true
	}
	linkPath := getLocalPath(address)
	if linkPath == "" {
		return 0, false
	}
	if stem = input.Stem(linkPath); !r.hasPathIDs && strings.Trim(stem, "./") != "" {
		return r.ids.Find(stem)
	}
	directory := path.Dir(linkPath)
	if !path.IsAbs(directory) {
		directory = path.Join(path.Dir(r.ids.At(source)), directory)
	}
	if target, ok = r.ids.Find(strings.TrimPrefix(path.Join(directory, stem), "/")); ok {
		return target, true
	}
	return r.ids.Find(stem)
}

// isWebAddress recognizes the usual addresses with a host, without parsing them.
func isWebAddress(address string) bool {
	rest, ok := strings.CutPrefix(address, "http://")
	if !ok {
		rest, ok = strings.CutPrefix(address, "https://")
	}
	return ok && rest != "" && rest[0] != '/'
}

// getLocalPath returns the decoded path of an address, or "" if it is invalid or has a host.
func getLocalPath(address string) string {
	isSpecial := func(r rune) bool { return r < ' ' || r == 0x7f || r == '%' || r == '?' || r == ':' }
	if !strings.HasPrefix(address, "//") && !strings.ContainsFunc(address, isSpecial) {
		return address
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host != "" {
		return ""
	}
	return parsed.Path
}

// needsDecoding reports whether the file name in address may differ from its last segment.
func needsDecoding(address string) bool {
	return strings.IndexByte(address, '%') >= 0 || strings.IndexByte(address, '?') >= 0 || strings.IndexByte(address, '\\') >= 0
}

// anchorBuilder inverts the text of the links between documents.
type anchorBuilder struct {
	analyzer *text.Analyzer
	terms    intern.Table
	// termOfWord has the term for each id in spellings, or -1 for a stop word.
	spellings  intern.Table
	termOfWord []int32
	// targets has the target of each link, and words the terms of each, followed by endOfLink.
	targets, words []int32
}

// readLinks adds the links among the records of [appendLinks] that point to another document.
// The records of each batch follow a record with no address, whose number is that of the batch's
// first document.
func (b *anchorBuilder) readLinks(records io.Reader, resolver *linkResolver) error {
	reader := bufio.NewReaderSize(records, 256<<10)
	var payload []byte
	for firstDocument := 0; ; {
		header, err := reader.Peek(3 * binary.MaxVarintLen32)
		if len(header) == 0 || err != nil && err != io.EOF {
			return ignoreEOF(err)
		}
		rest := varints(header)
		document, addressSize, textSize := rest.int(), rest.int(), rest.int()
		reader.Discard(len(header) - len(rest))
		if addressSize == 0 {
			firstDocument = document
			continue
		}
		payload = slices.Grow(payload[:0], addressSize+textSize)[:addressSize+textSize]
		if _, err := io.ReadFull(reader, payload); err != nil {
			return err
		}
		source := int32(firstDocument + document)
		if target, ok := resolver.findTarget(bulk.String(payload[:addressSize]), source); ok && target != source {
			b.addLink(target, bulk.String(payload[addressSize:]))
		}
	}
}

func ignoreEOF(err error) error {
	if err == io.EOF {
		return nil
	}
	return err
}

func (b *anchorBuilder) addLink(target int32, linkText string) {
	for start, end := range text.Words(linkText) {
		spelling, isNew := b.spellings.ID(linkText[start:end])
		if isNew {
			b.termOfWord = append(b.termOfWord, -1)
			if term, isStop := b.analyzer.Term(linkText[start:end]); !isStop {
				b.termOfWord[spelling], _ = b.terms.ID(term)
			}
		}
		if term := b.termOfWord[spelling]; term >= 0 {
			b.words = append(b.words, term)
		}
	}
	b.targets, b.words = append(b.targets, target), append(b.words, endOfLink)
}

// build returns the anchors of a collection of documentCount documents.
func (b *anchorBuilder) build(documentCount int) *Anchors {
	a := &Anchors{Links: make([]uint32, documentCount), Lengths: make([]uint32, documentCount), starts: make(Starts, documentCount+1)}
	occurrences, link := make([]uint32, b.terms.Len()), 0
	for _, term := range b.words {
		if term == endOfLink {
			a.Links[b.targets[link]]++
			link++
			continue
		}
		a.Lengths[b.targets[link]]++
		occurrences[term]++
	}
	for doc := range documentCount {
		a.starts[doc+1] = a.starts[doc] + a.Links[doc] + a.Lengths[doc]
	}
	sortedIDs := b.sortTerms(a, occurrences)
	nextWord, link := slices.Clone(a.starts), 0
	a.words = make([]int32, len(b.words))
	for _, term := range b.words {
		next := &nextWord[b.targets[link]]
		if a.words[*next] = endOfLink; term == endOfLink {
			link++
		} else {
			a.words[*next] = sortedIDs[term]
		}
		*next++
	}
	nextOccurrence := slices.Clone(a.terms)
	a.occurrences = make([]uint32, len(b.words)-len(b.targets))
	for index, term := range a.words {
		if term != endOfLink {
			a.occurrences[nextOccurrence[term].FirstOccurrence] = uint32(index)
			nextOccurrence[term].FirstOccurrence++
		}
	}
	return a
}

// sortTerms fills the dictionary of a, and returns the index in it of each id in b.terms.
func (b *anchorBuilder) sortTerms(a *Anchors, occurrences []uint32) (sortedIDs []int32) {
	order, sortedIDs := sortIDs(&b.terms), make([]int32, b.terms.Len())
	a.terms = make([]anchorTerm, len(order)+1)
	for i, id := range order {
		sortedIDs[id], a.termText = int32(i), append(a.termText, b.terms.At(id)...)
		a.terms[i+1] = anchorTerm{uint32(len(a.termText)), a.terms[i].FirstOccurrence + occurrences[id]}
	}
	return sortedIDs
}

// buildAnchors resolves the records in links. It returns nil if no link points to another document.
func buildAnchors(links *spool, ids *intern.Table, analysis text.Analysis) (_ *Anchors, err error) {
	if links.size == 0 || links.err != nil {
		return nil, links.err
	}
	defer links.discard()
	var b anchorBuilder
	if b.analyzer, err = text.NewAnalyzer(analysis); err != nil {
		return nil, err
	}
	if err := b.readLinks(links.newReader(), newLinkResolver(ids)); err != nil || len(b.targets) == 0 {
		return nil, err
	}
	if uint64(len(b.words)) > math.MaxUint32 {
		return nil, errors.New("the links of the collection have more than 4 billion words, the limit of one index: split it")
	}
	return b.build(ids.Len()), nil
}

func (a *Anchors) writeSections(out *fileWriter) {
	out.addSection(anchorLinksSection, bytes.NewReader(toBytes(a.Links)))
	out.addSection(anchorLengthsSection, bytes.NewReader(toBytes(a.Lengths)))
	out.addSection(anchorStartsSection, bytes.NewReader(toBytes(a.starts)))
	out.addSection(anchorWordsSection, bytes.NewReader(toBytes(a.words)))
	out.addSection(anchorTermsSection, bytes.NewReader(toBytes(a.terms)))
	out.addSection(anchorTermTextSection, bytes.NewReader(a.termText))
	out.addSection(anchorOccurrencesSection, bytes.NewReader(toBytes(a.occurrences)))
}
