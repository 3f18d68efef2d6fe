package main

import (
	"bufio"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/parquet-go/parquet-go"
)

// sweepFeatureInputs generate the inputs for model judges, samples, studies and further
// file formats. size is a percentage of the usual size, which the comments state.
var sweepFeatureInputs = map[string]func(w *bufio.Writer, size int){
	// 100,000 judgments.
	"continuous.csv": func(w *bufio.Writer, size int) {
		w.WriteString("topic,document,assessor,grade\n")
		random := rand.New(rand.NewPCG(17, 18))
		generateVotes(200*size, 5, func(topic, item, assessor, grade int) {
			fmt.Fprintf(w, "%d,d%d,p%d,%.4f\n", topic, item, assessor, float64(grade)+random.Float64())
		})
	},
	"usual.jsonl": func(w *bufio.Writer, size int) {
		generateVotes(200*size, 5, func(topic, item, assessor, grade int) {
			fmt.Fprintf(w, `{"topic": "%d", "document": "d%d", "assessor": "p%d", "grade": %d}`+"\n", topic, item, assessor, grade)
		})
	},
	"labelstudio.json": writeLabelStudioExport,
	// 120,000 judgments by three people and three models.
	"models.csv": func(w *bufio.Writer, size int) {
		w.WriteString("topic,document,assessor,role,grade\n")
		generateVotes(200*size, 6, func(topic, item, assessor, grade int) {
			fmt.Fprintf(w, "%d,d%d,%s,%d\n", topic, item, []string{"p0,assessor", "p1,assessor", "p2,assessor", "m0,model", "m1,model", "m2,model"}[assessor], grade)
		})
	},
	// Three assessors' grades of the items of a.qrels.
	"panel.csv": func(w *bufio.Writer, size int) {
		w.WriteString("topic,document,assessor,grade\n")
		generateVotes(300*max(2, size), 3, func(_, item, assessor, grade int) {
			fmt.Fprintf(w, "%d,doc-%d,p%d,%d\n", item/300, documentAt(item/300, item%300*5), assessor, grade)
		})
	},
	// The first 50 topics of a.qrels and b.qrels.
	"many-a.qrels": func(w *bufio.Writer, size int) { qrels(1)(w, min(50, size)) },
	"many-b.qrels": func(w *bufio.Writer, size int) { qrels(2)(w, min(50, size)) },
	// 150,000 grades: one for each document that the runs can retrieve.
	"full.qrels":  newCompleteQrelsWriter(0),
	"model.qrels": newCompleteQrelsWriter(1),
	// 100 topics with 1,000 results each.
	"run.jsonl": func(w *bufio.Writer, size int) {
		for line := range 1000 * max(2, size) {
			fmt.Fprintf(w, `{"topic": "%d", "document": "doc-%d", "score": %d.5}`+"\n", line/1000, documentAt(line/1000, line%1000), 1000-line%1000)
		}
	},
	// 1,000 topics with three highlights and 50 chunks each.
	"highlights.csv": func(w *bufio.Writer, size int) {
		w.WriteString("topic,document,offset,length,grade\n")
		for line := range 30 * size {
			fmt.Fprintf(w, "%d,d%d,%d,300,1\n", line/3, line/3+line%3, line*7919%4000)
		}
	},
	"chunks.jsonl": func(w *bufio.Writer, size int) {
		for line := range 500 * size {
			fmt.Fprintf(w, `{"topic": "%d", "document": "d%d", "offset": %d, "length": 400, "score": %d}`+"\n", line/50, line/50+line%5, line%50/5*400, line*7919%10007)
		}
	},
	// 10,000 pairs of a topic of words.txt and an article.
	"articles.run": func(w *bufio.Writer, size int) {
		for line := range 100 * size {
			fmt.Fprintf(w, "%d Q0 d%d %d %d r\n", 1+line%50, getArticleIndex(line, size), 1+line/50, 100*size-line)
		}
	},
	"articles.qrels": func(w *bufio.Writer, size int) {
		for line := range 100 * size {
			fmt.Fprintf(w, "%d 0 d%d %d\n", 1+line%50, getArticleIndex(line, size), line*7919%10007%4)
		}
	},
	// 50 gold items and 50 topics at any size.
	"gold.csv": func(w *bufio.Writer, size int) {
		w.WriteString("topic,document,grade\n")
		for line := range 50 {
			fmt.Fprintf(w, "%d,d%d,%d\n", 1+line, getArticleIndex(line, size), line%4)
		}
	},
	"operators.txt": queries(`"%s %s"~8^2 title:%s`),
	"topics.jsonl": func(w *bufio.Writer, _ int) {
		text := newProse()
		for topic := range 50 {
			fmt.Fprintf(w, `{"_id": "%d", "text": "%s"}`+"\n", topic+1, text.words(3))
		}
	},
	// 20,000 passages in 7 MB.
	"passages.jsonl": func(w *bufio.Writer, size int) {
		text := newProse()
		for index := range 200 * size {
			fmt.Fprintf(w, `{"id": "d%d", "text": "%s"}`+"\n", index, text.words(70))
		}
	},
	"passages.parquet": func(w *bufio.Writer, size int) {
		type passage struct {
			ID   string `parquet:"id"`
			Text string `parquet:"text"`
		}
		text, passages := newProse(), make([]passage, 200*size)
		for index := range passages {
			passages[index] = passage{fmt.Sprint("d", index), text.words(70)}
		}
		must(parquet.Write(w, passages))
	},
}

// getManyRunInputs returns the generators of the directory "many": 40 runs at the usual
// size, each with 100 results for each of 50 topics. The number of pairs of runs grows with size.
func getManyRunInputs(size int) map[string]func(*bufio.Writer, int) {
	inputs := map[string]func(*bufio.Writer, int){}
	for index := range int(4 * math.Sqrt(float64(size))) {
		inputs[fmt.Sprintf("many/%d.run", index)] = func(w *bufio.Writer, _ int) {
			random := rand.New(rand.NewPCG(uint64(index), 19))
			for topic := range min(50, max(2, size)) {
				for rank, document := range random.Perm(300 + 30*(index%40))[:100] {
					fmt.Fprintf(w, "%d Q0 doc-%d %d %d r\n", topic, documentAt(topic, document*5), rank+1, 100-rank)
				}
			}
		}
	}
	return inputs
}

// getArticleIndex returns the article of articles.xml in a line of articles.run.
func getArticleIndex(line, size int) int { return (line/50*7 + line%50*13) % (20 * size) }

// generateVotes calls visit for each assessor's grade, from 0 to 3, of each item.
func generateVotes(itemCount, assessorCount int, visit func(topic, item, assessor, grade int)) {
	random := rand.New(rand.NewPCG(20, 21))
	for item := range itemCount {
		trueGrade := random.IntN(4)
		for assessor := range assessorCount {
			grade := trueGrade
			if random.IntN(3) == 0 {
				grade = random.IntN(4)
			}
			visit(item%50, item, assessor, grade)
		}
	}
}

// newCompleteQrelsWriter returns a generator of the grades by assessor 0 or 1.
func newCompleteQrelsWriter(selectedAssessor int) func(*bufio.Writer, int) {
	return func(w *bufio.Writer, size int) {
		generateVotes(1500*max(2, size), 2, func(_, item, assessor, grade int) {
			if assessor == selectedAssessor {
				fmt.Fprintf(w, "%d 0 doc-%d %d\n", item/1500, documentAt(item/1500, item%1500), grade)
			}
		})
	}
}

func writeLabelStudioExport(w *bufio.Writer, size int) {
	const assessorCount = 5
	itemCount := 200 * size
	w.WriteString("[")
	generateVotes(itemCount, assessorCount, func(topic, item, assessor, grade int) {
		if assessor == 0 {
			fmt.Fprintf(w, `{"id": %d, "data": {"query": "query %d", "doc_id": "d%[1]d", "text": "Passage %[1]d"}, "annotations": [`, item, topic)
		}
		fmt.Fprintf(w, `{"id": %d, "completed_by": %d, "was_cancelled": false, "result": [{"type": "choices", "from_name": "relevance", "to_name": "text", "value": {"choices": ["%d"]}}]}`, item*assessorCount+assessor, assessor+1, grade)
		switch {
		case assessor < assessorCount-1:
			w.WriteString(", ")
		case item < itemCount-1:
			w.WriteString("]},\n")
		default:
			w.WriteString("]}]\n")
		}
	})
}
