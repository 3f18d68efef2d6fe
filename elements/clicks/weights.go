package clicks

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/xrel/xrel/elements"
	"github.com/xrel/xrel/internal/input"
	"github.com/xrel/xrel/internal/output"
)

// FileName is the name of the weights in an index's folder.
const FileName = "weights.json"

const (
	formatName = "xrel term weights"
	version    = 1
)

// Weights is what was learned from a log. It names items by document and path, and terms
// as they were typed, so it outlives an index and its stemmer.
type Weights struct {
	// Searches and Preferences count what it was learned from.
	Searches    int `json:"searches"`
	Preferences int `json:"preferences"`
	// Sources are for the caller to fill in.
	Sources []Source `json:"sources,omitempty"`
	All     []Weight `json:"weights"`
}

// Weight is how far a term rises, or if negative falls, on an item.
type Weight struct {
	Document string        `json:"document"`
	Path     elements.Path `json:"path"`
	Term     string        `json:"term"`
	Weight   float64       `json:"weight"`
	// Wins and Losses count the preferences for and against the item, under the term.
	Wins   int `json:"wins"`
	Losses int `json:"losses"`
	// IsPrivate marks a term that only one searcher used. It is never shown to others.
	IsPrivate bool `json:"private,omitempty"`
}

func (w Weight) item() elements.Item { return elements.Item{Document: w.Document, Path: w.Path} }

type weightsFile struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Weights
}

// Save replaces a file with the weights, wholly or not at all.
func (w *Weights) Save(ctx context.Context, path string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return output.WriteFileOfKind(path, output.IndexWeights, w.Write)
}

// Write writes the weights in the format that [Load] reads.
func (w *Weights) Write(to io.Writer) error {
	return json.NewEncoder(to).Encode(weightsFile{formatName, version, *w})
}

// Load reads the weights that [Weights.Save] wrote. Without the file there are none.
func Load(ctx context.Context, path string) (*Weights, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &Weights{}, nil
	} else if err != nil {
		return nil, input.Wrap(path, err)
	}
	var f weightsFile
	// A later version may not fit these types, but its number is read all the same.
	if err = json.Unmarshal(data, &f); f.Format == formatName && f.Version > version {
		return nil, input.Errorf(path, 0, "these weights are of version %d, and this xrel reads version %d: use a newer xrel", f.Version, version)
	} else if err != nil || f.Format != formatName || f.Version != version {
		return nil, &input.Error{File: path, Err: ErrInvalidWeights.Errorf("this is not a whole file of xrel's term weights")}
	}
	return &f.Weights, nil
}
