package lattice

import (
	"context"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/xrel/xrel/internal/input"
)

// LoadOptions configures [Load].
type LoadOptions struct {
	Options
	// Encoding is that of text which is not UTF-8 and has no BOM.
	Encoding string
	// Stdin is what the path "-" reads; os.Stdin if nil.
	Stdin io.Reader
}

// Load is [Read] followed by [New]. It sets the lattice's Path.
func Load(ctx context.Context, path string, opts LoadOptions) (*Lattice, error) {
	table, err := Read(ctx, path, opts.Encoding, opts.Stdin)
	if err != nil {
		return nil, err
	}
	l, err := New(table, opts.Options)
	if err != nil {
		return nil, &input.Error{File: input.Name(path), Err: err}
	}
	l.Path = path
	return l, nil
}

// SetSupport sets MinSupport from a number such as "5", or MinShare from a percentage such as
// "10%", and clears the other.
func (o *Options) SetSupport(text string) (err error) {
	count, percentage := 0, 0.0
	if number, isShare := strings.CutSuffix(text, "%"); isShare {
		percentage, err = strconv.ParseFloat(strings.TrimSpace(number), 64)
	} else {
		count, err = strconv.Atoi(text)
	}
	if err != nil || count < 0 || !(percentage >= 0 && percentage <= 100) {
		return errors.New("give a number of objects, such as 5, or a share of them, such as 10%")
	}
	o.MinSupport, o.MinShare = count, percentage/100
	return nil
}
