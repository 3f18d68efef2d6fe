package main

import (
	"bufio"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/elements/docs"
	"github.com/xrel/xrel/elements/index"
)

func init() { benchmarks["index"] = indexing }

// corpora returns the directories of XML files that CORPORA lists, and generates [playsCorpus].
func (l *lab) corpora() []string {
	if os.Getenv("CORPORA") == "" {
		log.Fatal("set CORPORA to folders of XML files")
	}
	directories := filepath.SplitList(os.Getenv("CORPORA"))
	if i := slices.Index(directories, playsCorpus); i >= 0 {
		directories[i] = l.generatePlays()
	}
	return directories
}

// lucene compiles the peer, and returns the command that runs it.
func (l *lab) lucene() []string {
	jars, _ := filepath.Glob(filepath.Join(os.Getenv("LUCENE"), "lucene-*.jar"))
	if jars == nil {
		log.Fatal("set LUCENE to the folder of Lucene's jars")
	}
	classes := strings.Join(append(jars, l.dir), string(filepath.ListSeparator))
	output("javac", "-cp", classes, "-d", l.dir, "bench/peers/LucenePeer.java")
	return []string{"java", "--add-modules=jdk.incubator.vector", "--enable-native-access=ALL-UNNAMED", "-XX:+UseParallelGC", "-cp", classes, "LucenePeer"}
}

// eachDocument visits an index's documents with a function that gives an element's text.
func eachDocument(ix *index.Index, visit func(number int, doc *elements.Document, textOf func(element int) string)) {
	var p docs.Parser
	blocks := docs.NewBlocks(ix.Layout)
	for number := range ix.Documents {
		doc, err := ix.Parse(&p, number)
		must(err)
		pieces := blocks.Pieces(nil, &p, blocks.Of(&p))
		visit(number, doc, func(element int) string { return docs.Readable(doc, pieces, element) })
	}
}

func (l *lab) openIndex(corpus string, flags ...string) *index.Index {
	must(os.RemoveAll(l.path("index")))
	output(slices.Concat([]string{l.xrel, "index", corpus, "--index", l.path("index")}, flags)...)
	ix, err := index.Open(l.path("index"))
	must(err)
	return ix
}

func indexing(l *lab) {
	for _, corpus := range l.corpora() {
		ix := l.openIndex(corpus)
		extracted := l.generate("text.txt", func(w *bufio.Writer) {
			eachDocument(ix, func(_ int, _ *elements.Document, textOf func(int) string) { fmt.Fprintln(w, textOf(0)) })
		})
		source := float64(ix.SourceBytes)
		must(ix.Close())
		l.raceFromScratch(fmt.Sprintf("Indexing %s: %.0f MB of XML", filepath.Base(corpus), source/1e6), []string{l.path("lucene"), l.path("index")},
			contender{"Lucene, on the extracted text", append(l.lucene(), "text", extracted, l.path("lucene"))},
			contender{"xrel", []string{l.xrel, "index", corpus, "--index", l.path("index")}})
		fmt.Printf("\nThe size of xrel's index is %.0f%% of the XML's.\n", 100*folderSize(l.path("index"))/source)
	}
}

func folderSize(dir string) (size float64) {
	must(filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			info, err := entry.Info()
			must(err)
			size += float64(info.Size())
		}
		return err
	}))
	return size
}
