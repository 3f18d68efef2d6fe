// Package output writes files and directories that appear whole or not at all, and
// never in place of a study or an index.
package output

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// pending holds the temporary paths that [Abandon] must remove.
var pending sync.Map

// Abandon removes what unfinished writes have left. It waits for a commit that has
// started. Call it on a signal, before exiting.
func Abandon() {
	mutex.Lock()
	defer mutex.Unlock()
	for transaction := range openTransactions {
		transaction.close()
	}
	for path := range pending.Range {
		os.RemoveAll(path.(string))
	}
}

// File gives path the content that write produces, or leaves it untouched. It returns
// a [ProtectedError] for a path that belongs to a study or an index.
func File(path string, write func(io.Writer) error) error {
	return WriteFileOfKind(path, unprotected, write)
}

// WriteFileOfKind is [File] for the writer of a protected kind, which may replace a
// file of that kind and of no other.
func WriteFileOfKind(path string, kind Kind, write func(io.Writer) error) error {
	return RunTransaction(func(t *Transaction) error { return t.WriteFileOfKind(path, kind, write) })
}

// named is a file whose faults give the name that the user knows it by.
type named struct {
	file *os.File
	name string
}

func (n named) Write(data []byte) (int, error) {
	written, err := n.file.Write(data)
	return written, explain(n.name, err)
}

// writeAndClose fills file, whose errors are reported under name.
func writeAndClose(name string, file *os.File, mustSync bool, write func(io.Writer) error) error {
	defer file.Close()
	var out io.Writer = named{file, name}
	if mustSync {
		out = &writebackWriter{out: out, file: file}
	}
	buffered := bufio.NewWriterSize(out, 64<<10)
	if err := write(buffered); err != nil {
		return err
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	if mustSync {
		if err := file.Sync(); err != nil {
			return err
		}
	}
	return file.Close()
}

// explain names the user's path in place of the temporary one.
func explain(path string, err error) error {
	if errors.Is(err, errCannotWrite) {
		return err
	}
	switch cause := err.(type) {
	case nil:
		return nil
	case *fs.PathError:
		err = cause.Err
	case *os.LinkError:
		err = cause.Err
	}
	return fmt.Errorf("%w %s: %w", errCannotWrite, path, err)
}

var errCannotWrite = errors.New("cannot write")

// Scratch makes a hidden folder in dir for temporary files. [Abandon] removes it, as
// does the function returned.
func Scratch(dir string) (path string, remove func(), err error) {
	path, remove = temporary(dir)
	if err := os.Mkdir(path, 0o777); err != nil {
		remove()
		return "", nil, explain(dir, err)
	}
	return path, remove, nil
}

const temporaryPrefix = ".xrel-"

func newTemporaryPath(directory string) string {
	return filepath.Join(directory, temporaryPrefix+rand.Text()[:12])
}

func isTemporaryName(name string) bool {
	suffix, found := strings.CutPrefix(name, temporaryPrefix)
	return found && len(suffix) == 12 && suffix == strings.ToUpper(suffix)
}

func temporary(dir string) (path string, remove func()) {
	path = newTemporaryPath(dir)
	pending.Store(path, nil)
	return path, func() {
		os.RemoveAll(path)
		pending.Delete(path)
	}
}

// Sweep removes what killed processes left in dir. The caller must know that no
// other is writing there.
func Sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if isTemporaryName(entry.Name()) {
			os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}
