package index

import (
	"bufio"
	"cmp"
	"os"
	"sync"
)

// syncInterval is the number of bytes after which a stagedFile asks for another sync.
const syncInterval = 4 << 20

// stagedFile is a new index being written. It is synced in the background as it grows, so that
// little remains to wait for at the end.
type stagedFile struct {
	file     *os.File
	buffered *bufio.Writer
	// unsyncedSize counts the bytes since the last sync request.
	unsyncedSize int
	syncRequests chan struct{}
	syncer       sync.WaitGroup
	// syncErr is kept, because the system reports a failed write to one sync only.
	syncErr error
}

func createStagedFile(path string) (*stagedFile, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	f := &stagedFile{file: file, buffered: bufio.NewWriterSize(file, 64<<10), syncRequests: make(chan struct{}, 1)}
	f.syncer.Go(func() {
		for range f.syncRequests {
			f.syncErr = cmp.Or(f.syncErr, file.Sync())
		}
	})
	return f, nil
}

func (f *stagedFile) Write(data []byte) (int, error) {
	count, err := f.buffered.Write(data)
	if f.unsyncedSize += count; f.unsyncedSize >= syncInterval {
		f.unsyncedSize = 0
		select {
		case f.syncRequests <- struct{}{}:
		default: // a request is pending
		}
	}
	return count, err
}

// close closes the file. If mustSync is set, a nil result means that all content is durable.
func (f *stagedFile) close(mustSync bool) (err error) {
	select {
	case <-f.syncRequests: // the final sync replaces it
	default:
	}
	close(f.syncRequests)
	if mustSync {
		err = cmp.Or(f.buffered.Flush(), f.file.Sync())
	}
	f.syncer.Wait()
	return cmp.Or(f.syncErr, err, f.file.Close())
}
