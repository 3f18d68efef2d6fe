package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/xrel/xrel/elements/learn"
	atomic "github.com/xrel/xrel/internal/output"
	"github.com/xrel/xrel/internal/stats"
)

func init() {
	benchmarks["lambdamart"] = func(l *lab) { lambdaMART(l, rankingShape{2000, 100, 50, 10, false}) }
	benchmarks["lambdamart-30"] = func(l *lab) { lambdaMART(l, rankingShape{2000, 100, 50, 30, false}) }
	benchmarks["lambdamart-long"] = func(l *lab) { lambdaMART(l, rankingShape{200, 1000, 20, 10, true}) }
	benchmarks["lambdamart-wide"] = func(l *lab) { lambdaMART(l, rankingShape{1000, 30, 300, 10, true}) }
	benchmarks["learn-files"], benchmarks["mq2008"] = learnFiles, mq2008
	helpers["xrel-lambdamart"] = xrelLambdaMART
}

var lightGBM = []string{"python3", filepath.Join("bench", "peers", "lambdamart.py")}

// rankingShape describes generated rows. Skewed ones are like those of a search: many
// features are counts or mostly 0, and few rows are relevant.
type rankingShape struct {
	topics, rows, features, cutoff int
	skewed                         bool
}

func (s rankingShape) measure() string { return fmt.Sprintf("nDCG(gain=exp)@%d", s.cutoff) }

// rankingFile writes rows for LightGBM, and as raw numbers in FILE.f64 for NumPy.
func (l *lab) rankingFile(name string, s rankingShape, seed uint64) string {
	random, values := rand.New(rand.NewPCG(seed, 7)), make([]float64, s.features)
	l.generate(name+".query", func(w *bufio.Writer) { w.WriteString(strings.Repeat(fmt.Sprintln(s.rows), s.topics)) })
	return l.generate(name, func(text *bufio.Writer) {
		l.generate(name+".f64", func(raw *bufio.Writer) {
			var line []byte
			for range s.topics * s.rows {
				for i := range values {
					values[i] = random.NormFloat64()
				}
				merit := values[0]*values[1]/2 + math.Sin(2*values[2]) + random.NormFloat64()
				for i, v := range values[:s.features/2] {
					merit += v / float64(2+i)
				}
				if s.skewed {
					merit -= 2
				}
				label := min(4, max(0, math.Floor(merit+0.5)))
				line = strconv.AppendInt(line[:0], int64(label), 10)
				for i, v := range values {
					if s.skewed && i%3 == 1 {
						v = max(0, v-1)
					} else if s.skewed && i%3 == 2 {
						v = math.Floor(math.Exp(v))
					}
					values[i] = math.Round(v*1e4) / 1e4
					line = strconv.AppendFloat(append(strconv.AppendInt(append(line, ' '), int64(i+1), 10), ':'), values[i], 'f', -1, 64)
				}
				text.Write(append(line, '\n'))
				must(cmp.Or(binary.Write(raw, binary.NativeEndian, label), binary.Write(raw, binary.NativeEndian, values)))
			}
		})
	})
}

// lambdaMART times training and prediction from memory, and scores both models on other
// rows. Each run has new rows to train on, as one model's nDCG is partly luck.
func lambdaMART(l *lab, s rankingShape) {
	test, err := learn.Read(context.Background(), []string{l.rankingFile("test.letor", s, 0)}, learn.ReadOptions{})
	must(err)
	s.topics *= l.size
	models := []string{l.path("lightgbm.txt"), l.path("model.json")}
	var training, prediction, values [2][]float64
	for run := range l.runs {
		train := l.rankingFile("train.letor", s, uint64(1+run))
		for i, command := range [][]string{
			slices.Concat(lightGBM, []string{"memory", train, strconv.Itoa(s.cutoff), models[0]}),
			self("xrel-lambdamart", train, s.measure(), models[1], models[0]),
		} {
			var a, b float64
			_, err := fmt.Sscan(output(command...), &a, &b)
			must(err)
			training[i], prediction[i] = append(training[i], a), append(prediction[i], b)
			values[i] = append(values[i], nDCG10(test, predicted(models[i], test))...)
		}
	}
	fmt.Printf("\n100 trees of 31 leaves on %d topics of %d rows and %d features, for %s\n\n", s.topics, s.rows, s.features, s.measure())
	fmt.Println("| | Training, s | Speed | Rows scored a second | Speed | nDCG@10 on new rows |\n|---|--:|--:|--:|--:|--:|")
	for i, name := range []string{"LightGBM", "xrel"} {
		t, p := median(training[i]), median(prediction[i])
		fmt.Printf("| %s | %.3f | %.2fx | %.0f | %.2fx | %.4f |\n", name, t, median(training[0])/t, float64(s.topics*s.rows)/p, median(prediction[0])/p, stat.Mean(values[i], nil))
	}
}

// xrelLambdaMART prints the seconds to train, and to score the rows with LightGBM's model.
func xrelLambdaMART(args []string) error {
	d, readErr := learn.Read(context.Background(), args[:1], learn.ReadOptions{})
	measure, measureErr := learn.ParseMeasure(args[1])
	learner, learnerErr := learn.ParseLearner("lambdamart")
	theirs, err := learn.ReadModel(context.Background(), args[3], nil)
	if err = cmp.Or(readErr, measureErr, learnerErr, err); err != nil {
		return err
	}
	start := time.Now()
	t, err := learn.Train(learner, d, nil, measure)
	if err != nil {
		return err
	}
	trained := time.Now()
	_, err = theirs.Predict(d)
	fmt.Println(trained.Sub(start).Seconds(), time.Since(trained).Seconds())
	return cmp.Or(err, atomic.File(args[2], t.Model.Write))
}

func predicted(model string, d *learn.Data) []float64 {
	m, err := learn.ReadModel(context.Background(), model, nil)
	must(err)
	scores, err := m.Predict(d)
	must(err)
	return scores
}

func nDCG10(d *learn.Data, scores []float64) []float64 {
	measure, err := learn.ParseMeasure("nDCG(gain=exp)@10")
	must(err)
	values, err := measure.Evaluate(d, scores)
	must(err)
	return values
}

// learnFiles times the commands, from file to file.
func learnFiles(l *lab) {
	s := rankingShape{2000 * l.size, 100, 50, 10, false}
	file, theirs := l.rankingFile("train.letor", s, 1), l.path("lightgbm.txt")
	l.race("Training, from a file",
		contender{"LightGBM", slices.Concat(lightGBM, []string{"train", file, "10", theirs})},
		contender{"xrel train", []string{l.xrel, "train", file, "--learner", "lambdamart", "-m", s.measure(), "--model", l.path("model.json")}},
		contender{"xrel train --learner svm", []string{l.xrel, "train", file, "--learner", "svm", "--model", l.path("svm.json")}})
	l.race("Prediction, from a file",
		contender{"LightGBM", slices.Concat(lightGBM, []string{"predict", file, theirs, l.path("scores.txt")})},
		contender{"xrel predict", []string{l.xrel, "predict", file, "--model", theirs, "-o", l.path("scores.csv")}})
}

// mq2008 compares effectiveness on LETOR's five folds, and LightGBM's scores with xrel's
// from the same models.
func mq2008(l *lab) {
	files, _ := filepath.Glob(filepath.Join(os.Getenv("XREL_DATA"), "mq2008", "S?.txt"))
	if len(files) != 5 {
		fmt.Println("\nmq2008 needs S1.txt to S5.txt in $XREL_DATA/mq2008")
		return
	}
	all, err := learn.Read(context.Background(), files, learn.ReadOptions{})
	must(err)
	fmt.Println("\n| Cut-off | Patience | LightGBM | xrel | Difference, with its 95% interval | Furthest score |\n|--:|--:|--:|--:|--:|--:|")
	for _, c := range []struct{ cutoff, patience string }{{"10", "30"}, {"10", "0"}, {"30", "0"}} {
		output(slices.Concat(lightGBM, []string{"folds", l.dir, "100", c.patience, c.cutoff}, files)...)
		var peerScores []float64
		furthest := 0.0
		for k := range files {
			scores := predicted(l.path(fmt.Sprintf("fold%d.txt", k+1)), all)
			text, err := os.ReadFile(l.path(fmt.Sprintf("fold%d.scores", k+1)))
			must(err)
			for word := range strings.FieldsSeq(string(text)) {
				score, err := strconv.ParseFloat(word, 64)
				must(err)
				peerScores, furthest = append(peerScores, score), max(furthest, math.Abs(score-scores[len(peerScores)]))
			}
		}
		learner, learnerErr := learn.ParseLearner("lambdamart(patience=" + c.patience + ")")
		measure, err := learn.ParseMeasure("nDCG(gain=exp)@" + c.cutoff)
		must(cmp.Or(learnerErr, err))
		cv, err := learn.CrossValidate(learner, all, all.ByFile(), measure)
		must(err)
		theirs, ours := nDCG10(all, peerScores), nDCG10(all, cv.Scores)
		difference, _, low, high := stats.MeanInterval(floats.SubTo(make([]float64, len(ours)), ours, theirs))
		fmt.Printf("| %s | %s | %.4f | %.4f | %+.4f (%+.4f to %+.4f) | %g |\n", c.cutoff, c.patience, stat.Mean(theirs, nil), stat.Mean(ours, nil), difference, low, high, furthest)
	}
}
