package learn

import (
	"cmp"
	"encoding/json/v2"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/words"
)

// lightGBMTraits is what a model of LightGBM has beyond its trees.
type lightGBMTraits struct {
	// emptyFirst says that column 0 had no name, and never varied in training.
	emptyFirst bool
	// averaged is for a random forest.
	averaged bool
	// link turns a sum into the objective's prediction.
	link func(float64) float64
}

func (l *lightGBMTraits) finish(sums []float64, trees int) {
	for i, sum := range sums {
		if l.averaged {
			sum /= float64(trees)
		}
		sums[i] = l.link(sum)
	}
}

// rule is how a node treats missing values and categories.
type rule struct {
	missingLeft, zeroIsMissing bool
	// categories has a bit for each that goes left, in a node that splits on them.
	categories []uint32
}

func (r rule) goesLeft(v, threshold float64) bool {
	const zero = float64(float32(1e-35)) // LightGBM's
	if r.categories != nil {
		return v > -1 && v < float64(32*len(r.categories)) && r.categories[int(v)/32]>>(int(v)%32)&1 == 1
	} else if v != v || r.zeroIsMissing && math.Abs(v) <= zero {
		return r.missingLeft
	}
	return v <= threshold
}

// section is the key=value lines of a model's head, or of a tree.
type section struct {
	file   string
	line   int
	values map[string]string
	lines  map[string]int
	err    error
}

func (s *section) failf(key, format string, args ...any) {
	if s.err == nil {
		s.err = input.Errorf(s.file, cmp.Or(s.lines[key], s.line), format, args...)
	}
}

// listOf reads the n numbers of a key.
func listOf[T any](s *section, key string, n int, parse func(string) (T, error)) (list []T) {
	for word := range strings.FieldsSeq(s.values[key]) {
		v, err := parse(word)
		if list = append(list, v); err != nil {
			s.failf(key, "the model is damaged: %s has %s", key, words.Quote(word))
		}
	}
	if len(list) != n {
		s.failf(key, "the model is damaged: %s has %s, and should have %d", key, words.Count(len(list), "number"), n)
	}
	return list
}

func (s *section) wholes(key string, n int) []int { return listOf(s, key, n, strconv.Atoi) }

func (s *section) numbers(key string, n int) []float64 {
	return listOf(s, key, n, func(word string) (float64, error) {
		v, err := strconv.ParseFloat(word, 64)
		if v != v {
			err = strconv.ErrSyntax
		}
		return v, err
	})
}

func (s *section) whole(key string) int { return append(s.wholes(key, 1), 0)[0] }

func parseLightGBM(file, text string) (*Model, error) {
	m := &Model{}
	var head, s *section
	number, offset := 0, 0
	for line := range strings.Lines(text) {
		number, offset = number+1, offset+len(line)
		key, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		if s == nil || key == "Tree" || key == "end of trees" {
			if s != nil {
				if head == nil {
					head = s
					s.head(m)
				} else {
					m.Trees = append(m.Trees, s.tree())
				}
				if s.err != nil {
					return nil, s.err
				} else if key != "Tree" {
					return m, cmp.Or(head.checkTreeCount(len(m.Trees)), checkPandasCategories(file, text[offset:], number))
				}
			}
			s = &section{file: file, line: number, values: map[string]string{}, lines: map[string]int{}}
		}
		s.values[key], s.lines[key] = value, number
	}
	return nil, input.Errorf(file, number, `the model is cut short: it has no line "end of trees"`)
}

// checkTreeCount fails if the header s lists another number of trees than treeCount.
func (s *section) checkTreeCount(treeCount int) error {
	if listedCount := len(strings.Fields(s.values["tree_sizes"])); listedCount > 0 && listedCount != treeCount {
		s.failf("tree_sizes", "the model is damaged: tree_sizes lists %s, and the file has %d", words.Count(listedCount, "tree"), treeCount)
	}
	return s.err
}

// checkPandasCategories fails if the model's trailer, which follows the line lineNumber, maps
// pandas categories to other codes. The trees split on the codes, and the file does not say
// which column each list of categories belongs to: an ordered one looks like any numeric column.
func checkPandasCategories(file, trailer string, lineNumber int) error {
	for line := range strings.Lines(trailer) {
		lineNumber++
		encoded, found := strings.CutPrefix(line, "pandas_categorical:")
		if !found {
			continue
		}
		var lists [][]float64
		err := json.Unmarshal([]byte(encoded), &lists)
		if err != nil || slices.ContainsFunc(lists, changesCodes) {
			return input.Errorf(file, lineNumber, "the model was trained on pandas categories, which LightGBM replaced by the codes 0, 1, 2 and so on: "+
				"train on integer columns with categorical_feature, or write the codes (Series.cat.codes) in the rows and delete this line, pandas_categorical")
		}
	}
	return nil
}

// changesCodes reports whether a category differs from its code, which is its index.
func changesCodes(categories []float64) bool {
	for code, category := range categories {
		if category != float64(code) {
			return true
		}
	}
	return false
}

func (s *section) head(m *Model) {
	if version := s.values["version"]; !slices.Contains([]string{"v2", "v3", "v4"}, version) {
		s.failf("version", "the model has LightGBM's version %s: xrel reads v2 to v4", words.Quote(version))
	} else if classes := s.whole("num_class"); classes != 1 {
		s.failf("num_class", "the model has %d classes, and ranking needs one score: train with objective=lambdarank", classes)
	}
	if count, ok := s.values["num_tree_per_iteration"]; ok && count != "1" {
		s.failf("num_tree_per_iteration", "the model has num_tree_per_iteration=%s, and ranking needs one score: train with objective=lambdarank", count)
	}
	m.Width = s.whole("max_feature_idx") + 1
	if names := strings.Fields(s.values["feature_names"]); len(names) > 0 && names[0] != "Column_0" {
		m.Names = names
	}
	_, averaged := s.values["average_output"]
	m.lightGBM = &lightGBMTraits{averaged: averaged, emptyFirst: m.Names == nil && strings.HasPrefix(s.values["feature_infos"], "none ")}
	objective, options, _ := strings.Cut(cmp.Or(s.values["objective"], "custom"), " ")
	m.Learner, m.lightGBM.link = "LightGBM "+objective, linkOf(objective, options)
	if m.lightGBM.link == nil {
		s.failf("objective", "xrel does not know the objective %s: train with objective=lambdarank", words.Quote(s.values["objective"]))
	}
}

func linkOf(objective, options string) func(float64) float64 {
	switch objective {
	case "lambdarank", "rank_xendcg", "custom", "regression", "regression_l1", "huber", "fair", "quantile", "mape":
		if options == "sqrt" {
			return func(v float64) float64 { return v * math.Abs(v) }
		}
		return func(v float64) float64 { return v }
	case "poisson", "gamma", "tweedie":
		return math.Exp
	case "cross_entropy_lambda":
		return func(v float64) float64 { return math.Log1p(math.Exp(v)) }
	case "binary", "cross_entropy":
		if slope, err := strconv.ParseFloat(cmp.Or(strings.TrimPrefix(options, "sigmoid:"), "1"), 64); err == nil {
			return func(v float64) float64 { return 1 / (1 + math.Exp(-slope*v)) }
		}
	}
	return nil
}

func (s *section) tree() Tree {
	if s.values["is_linear"] == "1" {
		s.failf("is_linear", "the model has linear trees, which xrel does not read: train without linear_tree")
	}
	n := s.whole("num_leaves") - 1
	t := Tree{Leaf: s.numbers("leaf_value", n+1)}
	if n <= 0 {
		return t
	}
	t.Feature, t.Threshold, t.Gain = s.wholes("split_feature", n), s.numbers("threshold", n), s.numbers("split_gain", n)
	t.Left, t.Right = s.wholes("left_child", n), s.wholes("right_child", n)
	decisions, sets := s.wholes("decision_type", n), s.categorySets()
	if s.err != nil {
		return t
	}
	// The bits of a decision: categorical, missing goes left, and two for what is missing.
	const nothing, zero, nan = 0, 1, 2
	for node, decision := range decisions {
		if decision < 0 || decision>>2 > nan {
			s.failf("decision_type", "the model has decision_type %d, which xrel does not know", decision)
		}
		r, missing := rule{missingLeft: decision&2 != 0}, decision>>2&3
		if at := t.Threshold[node]; decision&1 == 0 {
			if r.zeroIsMissing = missing == zero; missing == nothing {
				r.missingLeft = 0 <= at
			}
		} else if at >= 0 && at < float64(len(sets)) {
			r.categories = sets[int(at)]
		} else {
			s.failf("threshold", "the model is damaged: it has no set of categories %v", at)
		}
		t.rules = append(t.rules, r)
	}
	return t
}

func (s *section) categorySets() (sets [][]uint32) {
	n := s.whole("num_cat")
	if n <= 0 {
		return nil
	}
	bounds := s.wholes("cat_boundaries", n+1)
	if s.err != nil || bounds[0] != 0 || !slices.IsSorted(bounds) {
		s.failf("cat_boundaries", "the model is damaged: cat_boundaries is out of order")
		return nil
	}
	bits := listOf(s, "cat_threshold", bounds[n], func(word string) (uint32, error) {
		v, err := strconv.ParseUint(word, 10, 32)
		return uint32(v), err
	})
	for i := 0; i < n && s.err == nil; i++ {
		sets = append(sets, bits[bounds[i]:bounds[i+1]])
	}
	return sets
}
