package matcher

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"

	"github.com/xrel/xrel/internal/input"
)

// Next returns the next context, or io.EOF. A context is a <context> or a <note>, or
// several whose STAGE rises. From a stream, Next reads no further than it must to see
// where that ends.
func (r *Reader) Next(ctx context.Context) (*Context, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	c := r.context()
	switch {
	case r.err != nil:
		return nil, r.err
	case c == nil && r.count == 0 && (!r.isLive || r.passed > 0):
		return nil, input.Errorf(r.name, 0, "holds no <context> or <note>")
	case c == nil:
		return nil, io.EOF
	}
	r.count++
	c.ID = cmp.Or(c.ID, strconv.Itoa(r.count))
	return c, nil
}

func isContext(name string) bool { return name == contextTag || name == noteTag }

func (r *Reader) context() (c *Context) {
	for last := 0; ; {
		t := r.seek(isContext, c != nil)
		if t.kind == endOfInput {
			return c
		}
		own := r.settings(t, false)
		for _, g := range r.groups {
			own.Number = cmp.Or(own.Number, g.settings.Number)
		}
		switch {
		case c == nil:
			if r.isLive && r.unstaged && own.Number > 1 {
				r.failf(t.line, "this is STAGE %d, but the context before it has no STAGE, and so has been answered: give that one STAGE=1", own.Number)
			}
			c = &Context{Record: Record{File: r.file.Name, Line: t.line}}
			for _, g := range r.groups {
				c.Local = appendSettings(c.Local, g.settings)
			}
		case own.Number <= last:
			r.held = t
			return c
		case r.unstaged:
			for i := range c.Fields {
				c.Fields[i].Stage = max(c.Fields[i].Stage, 1)
			}
		}
		c.ID, c.Local = cmp.Or(c.ID, attribute(t, "id")), appendSettings(c.Local, own)
		c.Defaults, r.defaults = append(c.Defaults, r.defaults...), nil
		r.read(&c.Record, t, own.Number)
		if t.name == contextTag && len(c.Fields) == 0 && r.held.kind != endTag && (r.held.name == noteTag || r.held.name == defaultsTag) {
			// It is put round its stages, and ends any other that was.
			r.groups = append(slices.DeleteFunc(r.groups, func(g group) bool { return g.name == t.name }), group{name: t.name, line: t.line})
			last, r.unstaged = -1, false
			continue
		}
		last, r.unstaged = max(1, own.Number), own.Number == 0
		if r.unstaged && r.isLive || !r.unstaged && last == r.opts.LastStage {
			return c
		}
	}
}
