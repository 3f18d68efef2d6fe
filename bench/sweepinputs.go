package main

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
)

// sweepInputs make the inputs of the sweep. n is the size in hundredths of the usual
// one; 100 gives the amounts in the comments.
var sweepInputs = map[string]func(w *bufio.Writer, n int){
	// 100,000 judgments, in several shapes.
	"usual.csv":     func(w *bufio.Writer, n int) { writeVotes(w, 200*n, 50, 20, 4) },
	"topics.csv":    func(w *bufio.Writer, n int) { writeVotes(w, 200*n, 20*n, 20, 4) },
	"assessors.csv": func(w *bufio.Writer, n int) { writeVotes(w, 200*n, 50, 10*n, 4) },
	"grades.csv":    func(w *bufio.Writer, n int) { writeVotes(w, 200*n, 50, 20, 101) },
	"usual.csv.gz": func(w *bufio.Writer, n int) {
		z := gzip.NewWriter(w)
		plain := bufio.NewWriter(z)
		writeVotes(plain, 200*n, 50, 20, 4)
		must(cmp.Or(plain.Flush(), z.Close()))
	},
	// 2,000 articles in one file, 8 MB.
	"articles.xml": func(w *bufio.Writer, n int) {
		p := newProse()
		for i := range 20 * n {
			fmt.Fprintf(w, "<article id=\"d%d\"><title>%s</title><author>a%d</author>", i, p.words(5), i%97)
			p.sections(w, 4)
			w.WriteString("</article>\n")
		}
	},
	// One document of 8 MB, and one nested 200 deep.
	"huge.xml": func(w *bufio.Writer, n int) {
		w.WriteString("<article>")
		newProse().sections(w, 80*n)
		w.WriteString("</article>")
	},
	"deep.xml": func(w *bufio.Writer, n int) {
		p := newProse()
		w.WriteString("<article>")
		for range n {
			for range 200 {
				fmt.Fprintf(w, "<sec><p>%s</p>", p.words(12))
			}
			w.WriteString(strings.Repeat("</sec>", 200))
		}
		w.WriteString("</article>")
	},
	// 50 queries at any size.
	"words.txt":   queries("%s %s %s"),
	"phrases.txt": queries(`"%s %s" %s`),
	"nexi.txt":    queries("//article[about(.//title, %s)]//sec[about(., %s %s)]"),
	// 100,000 judgments of elements of the articles, by an assessor and two users.
	"elements.csv": func(w *bufio.Writer, n int) {
		random := rand.New(rand.NewPCG(7, 8))
		w.WriteString("topic,document,path,assessor,role,grade\n")
		for i := range 20 * n {
			for _, who := range []string{"ann,assessor", "u1,user", "u2,user"} {
				s := 1 + random.IntN(3)
				fmt.Fprintf(w, "%d,d%d,/article,%s,E3S%d\n", 1+i%50, i, who, s)
				for k := range 16 {
					path := fmt.Sprintf("/article/sec[%d]", 1+k/4) + []string{"", "/p[1]", "/p[2]", "/p[3]"}[k%4]
					fmt.Fprintf(w, "%d,d%d,%s,%s,E%dS%d\n", 1+i%50, i, path, who, []int{3, 1 + random.IntN(3)}[min(1, k%4)], s)
				}
			}
		}
	},
	"elements.run": func(w *bufio.Writer, n int) {
		for k := range 320 * n {
			i := k/16%max(1, 20*n/50)*50 + k/16/max(1, 20*n/50)
			fmt.Fprintf(w, "%d Q0 d%d 1 %d x /article/sec[%d]%s\n", 1+i%50, i, k*7919%10007, 1+k%16/4, []string{"", "/p[1]", "/p[2]", "/p[3]"}[k%4])
		}
	},
	// 30,000 rows of 20 features.
	"rows.letor": func(w *bufio.Writer, n int) {
		random := rand.New(rand.NewPCG(13, 14))
		for row := range 300 * n {
			grade := random.IntN(3)
			fmt.Fprintf(w, "%d qid:%d", grade, row/30)
			for feature := range 20 {
				fmt.Fprintf(w, " %d:%.4f", feature+1, random.Float64()+float64(grade*(feature%3))/10)
			}
			w.WriteString("\n")
		}
	},
	// 10,000 notes, and 20 contexts at any size.
	"notes.xml":    func(w *bufio.Writer, n int) { writeRecords(w, "note", 100*n) },
	"contexts.xml": func(w *bufio.Writer, _ int) { writeRecords(w, "context", 20) },
	// 10,000 objects with 12 attributes.
	"cross.csv": func(w *bufio.Writer, n int) {
		random := rand.New(rand.NewPCG(15, 16))
		w.WriteString("object,a,b,c,d,e,f,g,h,i,j,k,l")
		for object := range 100 * n {
			fmt.Fprintf(w, "\no%d", object)
			for range 12 {
				w.WriteString([]string{",X", ",", ","}[random.IntN(3)])
			}
		}
	},
	// 100 topics with 300 judgments each, and runs of 1,000 results.
	"a.qrels": qrels(1), "b.qrels": qrels(2),
	"runs/1.run": run(1), "runs/2.run": run(2), "runs/3.run": run(3), "runs/4.run": run(4), "runs/5.run": run(5),
}

func writeVotes(w *bufio.Writer, items, topics, people, grades int) {
	random := rand.New(rand.NewPCG(5, 6))
	w.WriteString("topic,document,assessor,grade\n")
	for item := range items {
		truth, first, step := random.IntN(grades), random.IntN(people), 1+random.IntN(people/5)
		for k := range 5 {
			fmt.Fprintf(w, "%d,doc-%x,person %d,%d\n", item%topics, item*2654435761, (first+k*step)%people, []int{truth, random.IntN(grades)}[random.IntN(2)])
		}
	}
}

func writeRecords(w *bufio.Writer, tag string, n int) {
	p := newProse()
	fmt.Fprintf(w, "<%ss>\n", tag)
	for i := range n {
		fmt.Fprintf(w, "<%s id=\"%d\"><temperature>%d</temperature><location>%d, %d</location><body>%s</body></%[1]s>\n", tag, i, i%35, i*37%5000, i*91%5000, p.words(12))
	}
	fmt.Fprintf(w, "</%ss>\n", tag)
}

// prose draws words by Zipf's law.
type prose struct{ *rand.Zipf }

func newProse() prose { return prose{rand.NewZipf(rand.New(rand.NewPCG(9, 10)), 1.1, 8, 200_000)} }

func (p prose) words(n int) string {
	words := make([]string, n)
	for i := range words {
		words[i] = "w" + strconv.FormatUint(p.Uint64(), 26) + "x"
	}
	return strings.Join(words, " ")
}

func (p prose) sections(w *bufio.Writer, n int) {
	for range n {
		fmt.Fprintf(w, "<sec><p>%s</p><p>%s</p><p>%s</p></sec>\n", p.words(60), p.words(80), p.words(40))
	}
}

func queries(pattern string) func(*bufio.Writer, int) {
	return func(w *bufio.Writer, _ int) {
		p := newProse()
		for topic := range 50 {
			fmt.Fprintf(w, "%d\t"+pattern+"\n", topic+1, p.words(1), p.words(1), p.words(1))
		}
	}
}

func qrels(seed uint64) func(*bufio.Writer, int) {
	return func(w *bufio.Writer, n int) {
		random := rand.New(rand.NewPCG(seed, 11))
		for line := range 300 * max(2, n) {
			fmt.Fprintf(w, "%d 0 doc-%d %d\n", line/300, documentAt(line/300, line%300*5), random.IntN(3))
		}
	}
}

func run(seed uint64) func(*bufio.Writer, int) {
	return func(w *bufio.Writer, n int) {
		random := rand.New(rand.NewPCG(seed, 12))
		for topic := range max(2, n) {
			for rank, k := range random.Perm(1500)[:1000] {
				fmt.Fprintf(w, "%d Q0 doc-%d %d %.4f r\n", topic, documentAt(topic, k), rank+1, 20-0.01*float64(rank))
			}
		}
	}
}
