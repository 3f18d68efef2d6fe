package output

import (
	"io"
	"os"
)

// writebackSize is how many bytes are sent to the disk together.
const writebackSize = 4 << 20

// writebackWriter writes to a file that will be synced, through out. The disk works while later
// bytes are produced, so that the sync of a large file has little left to wait for.
type writebackWriter struct {
	out  io.Writer
	file *os.File
	// size bytes have been written, and the first startedSize of them are on their way to the disk.
	size, startedSize int64
}

func (w *writebackWriter) Write(data []byte) (int, error) {
	count, err := w.out.Write(data)
	w.size += int64(count)
	if end := w.size / writebackSize * writebackSize; end > w.startedSize {
		startWriteback(w.file, w.startedSize, end-w.startedSize)
		w.startedSize = end
	}
	return count, err
}
