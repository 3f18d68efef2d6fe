package learn

import (
	"errors"
	"fmt"

	"github.com/xrel/xrel/internal/words"
)

// TrainingInput is what LightGBM trained a model on. It decides which column of the model
// takes each feature of rows that are numbered from 1. The model's file does not record it.
type TrainingInput string

const (
	// FileInput is a LibSVM file, whose feature n becomes column n.
	FileInput TrainingInput = "file"
	// ArrayInput is an array or a data frame, whose column 0 holds feature 1.
	ArrayInput TrainingInput = "array"
)

// ErrUnknownTrainingInput is wrapped by the error for rows whose columns in a LightGBM model
// depend on [Model.TrainingInput], when that is not set.
var ErrUnknownTrainingInput = errors.New("the model's column 0 was constant in training")

// absentColumn stands for a feature that the rows omit, and that is therefore 0.
const absentColumn = -1

// matchByIndex returns the column of d that holds each feature of the model, when one of
// them has no names. It depends on the number of features, and never on their values.
func (m *Model) matchByIndex(d *Data) ([]int, error) {
	offset, expectedWidth, err := m.getColumnOffset(d)
	if err != nil {
		return nil, err
	}
	if d.Width != expectedWidth {
		remedy := ""
		if d.Width < expectedWidth && d.Names == nil {
			remedy = spellOut
		}
		return nil, fmt.Errorf("it has %s, and the rows have %d%s", words.Count(expectedWidth, "feature"), d.Width, remedy)
	}
	columns := make([]int, m.Width)
	for feature := range columns {
		columns[feature] = feature - offset
		if feature < offset || feature-offset >= d.Width {
			columns[feature] = absentColumn
		}
	}
	return columns, nil
}

// getColumnOffset returns the model's column for the first feature of d, and the width that
// d must have.
func (m *Model) getColumnOffset(d *Data) (offset, expectedWidth int, err error) {
	if m.lightGBM == nil || d.fromZero {
		return 0, m.Width, nil
	}
	// Rows without names may be sparse, and omit a last feature that is 0 in all of them.
	mayOmitLast := d.Names == nil && d.Width == m.Width-1
	switch {
	case m.TrainingInput == FileInput:
		return 1, m.Width - 1, nil
	case m.TrainingInput == ArrayInput && mayOmitLast && m.lightGBM.emptyFirst:
		return 0, d.Width, nil
	case m.TrainingInput == ArrayInput, !m.lightGBM.emptyFirst:
		return 0, m.Width, nil
	case mayOmitLast:
		return 0, 0, fmt.Errorf("%w, so feature 1 is column 1 if LightGBM read a file, or column 0 if it read an array whose last column the rows omit", ErrUnknownTrainingInput)
	case d.Width == m.Width:
		return 0, 0, fmt.Errorf("%w, so it has %s if LightGBM read a file, or the rows' %d if it read an array", ErrUnknownTrainingInput, words.Count(m.Width-1, "feature"), d.Width)
	}
	return 1, m.Width - 1, nil
}
