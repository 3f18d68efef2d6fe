package cli

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// IsTerminal reports whether w is a terminal.
func IsTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// NewProgressBar shows how many bytes of some work are done, until it is cleared.
func NewProgressBar(stderr io.Writer, description string) (show func(done, total int64), clear func()) {
	var bar *progressbar.ProgressBar
	show = func(done, total int64) {
		if bar == nil {
			bar = progressbar.NewOptions64(max(total, 1), progressbar.OptionSetWriter(stderr), progressbar.OptionSetDescription(description),
				progressbar.OptionShowBytes(true), progressbar.OptionThrottle(100*time.Millisecond))
		}
		bar.Set64(done)
	}
	return show, func() {
		if bar != nil {
			bar.Clear()
		}
	}
}
