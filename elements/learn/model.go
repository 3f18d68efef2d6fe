package learn

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/xrel/xrel/internal/input"
)

// Model scores rows, by a sum of trees or by a weight for each feature.
type Model struct {
	// Learner spells what made the model, with its settings.
	Learner string `json:"learner"`
	// Width is the number of features.
	Width int `json:"features"`
	Schema
	Weights []float64 `json:"weights,omitempty"`
	Trees   []Tree    `json:"trees,omitempty"`

	// TrainingInput is for a model of LightGBM, and may be empty; see [ErrUnknownTrainingInput].
	TrainingInput TrainingInput `json:"-"`

	// lightGBM is set for a model that LightGBM made.
	lightGBM *lightGBMTraits
}

// Tree is a regression tree, with a node at each index of the first five lists. Node 0
// is the root, and children come after their parents. A tree may be one leaf alone.
type Tree struct {
	// A row goes left if its Feature, counted from 0, is at most the Threshold.
	Feature   []int     `json:"feature"`
	Threshold []float64 `json:"threshold"`
	// A child below 0 is the leaf ^child.
	Left  []int `json:"left"`
	Right []int `json:"right"`
	// Gain is how far each split lowered the loss.
	Gain []float64 `json:"gain"`
	Leaf []float64 `json:"leaf"`

	// rules has LightGBM's further rules for each node, or is nil.
	rules []rule
}

const (
	modelFormat  = "xrel model"
	modelVersion = 1
)

type modelHead struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

// Write writes the model as JSON, with a line for each tree.
func (m *Model) Write(w io.Writer) error {
	if m.lightGBM != nil {
		return errors.New("a LightGBM model stays in its own file")
	}
	bare := *m
	bare.Trees = nil
	b, err := json.MarshalIndent(struct {
		modelHead
		*Model
	}{modelHead{modelFormat, modelVersion}, &bare}, "", " ")
	if err != nil {
		return err
	}
	if len(m.Trees) > 0 {
		b = append(b[:len(b)-len("\n}")], ",\n \"trees\": ["...)
		for _, t := range m.Trees {
			line, err := json.Marshal(t)
			if err != nil {
				return err
			}
			b = append(append(append(b, "\n  "...), line...), ',')
		}
		b = append(b[:len(b)-1], "\n ]\n}"...)
	}
	_, err = w.Write(append(b, '\n'))
	return err
}

// ReadModel reads a file of [Model.Write], or a text model of LightGBM.
func ReadModel(ctx context.Context, path string, stdin io.Reader) (*Model, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	text, err := input.ReadText(path, "", stdin)
	if err != nil {
		return nil, err
	}
	parse := parseModel
	if strings.HasPrefix(strings.TrimSpace(text), "tree") {
		parse = parseLightGBM
	}
	m, err := parse(input.Name(path), text)
	if err != nil {
		return nil, err
	} else if err := m.check(); err != nil {
		return nil, input.Errorf(input.Name(path), 0, "the model is damaged: %v", err)
	}
	return m, nil
}

func parseModel(file, text string) (*Model, error) {
	var stored struct {
		modelHead
		Model
	}
	err := json.Unmarshal([]byte(text), &stored)
	syntax, isSyntax := errors.AsType[*json.SyntaxError](err)
	switch {
	case isSyntax && strings.Contains(text, modelFormat):
		return nil, input.Errorf(file, 1+strings.Count(text[:syntax.Offset], "\n"), "the model is damaged: %v", err)
	case stored.Format != modelFormat:
		return nil, &input.Error{File: file, Err: ErrNotModel.Errorf("this is not a model")}
	case stored.Version > modelVersion:
		return nil, input.Errorf(file, 0, "the model has version %d, and this xrel reads version %d: use a newer xrel", stored.Version, modelVersion)
	case err != nil:
		return nil, input.Errorf(file, 0, "the model is damaged: %v", err)
	case stored.Version < 1:
		return nil, input.Errorf(file, 0, "the model is damaged: it has no version")
	}
	return &stored.Model, nil
}

func (m *Model) check() error {
	switch {
	case m.Width < 1 || m.Width > MaxFeatures+1:
		return fmt.Errorf("it has %d features", m.Width)
	case m.Names != nil && len(m.Names) != m.Width:
		return fmt.Errorf("it has %d names for %d features", len(m.Names), m.Width)
	case (len(m.Weights) == 0) == (len(m.Trees) == 0):
		return errors.New("it must have either weights or trees")
	case len(m.Weights) > 0 && len(m.Weights) != m.Width:
		return fmt.Errorf("it has %d weights for %d features", len(m.Weights), m.Width)
	}
	for i := range m.Trees {
		if !m.Trees[i].isSound(m.Width) {
			return fmt.Errorf("the nodes of tree %d do not fit together", i)
		}
	}
	return m.checkNames()
}

func (t *Tree) isSound(width int) bool {
	n := len(t.Feature)
	if len(t.Threshold) != n || len(t.Left) != n || len(t.Right) != n || len(t.Gain) != n || len(t.Leaf) != n+1 {
		return false
	}
	hasParent := make([]bool, 2*n+1)
	for node, feature := range t.Feature {
		for _, child := range [...]int{t.Left[node], t.Right[node]} {
			if feature < 0 || feature >= width || child >= n || ^child > n || child >= 0 && child <= node || hasParent[child+n+1] {
				return false
			}
			hasParent[child+n+1] = true
		}
	}
	return true
}
