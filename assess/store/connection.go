package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"net/url"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
)

// Parameters of a SQLite URI.
const (
	readWriteMode = "mode=rw"
	// readOnlyMode reads the -wal file, and neither checkpoints nor deletes it.
	readOnlyMode = "mode=ro"
	// immutableMode reads the study file alone, takes no lock and creates no file.
	immutableMode = "mode=ro&immutable=1"

	readerPragmas = "&_pragma=busy_timeout(30000)&_pragma=query_only(1)"
	writerPragmas = "&_pragma=busy_timeout(30000)&_pragma=synchronous(FULL)&_pragma=foreign_keys(1)&_pragma=cache_size(-65536)&_pragma=temp_store(MEMORY)&_txlock=immediate"
)

var sqliteDriver = newDriver()

func newDriver() *sqlite.Driver {
	// Readers of judgments open and close a study's file to detect its format, which releases
	// the process's POSIX locks on it. OFD locks survive that, on the systems that have them.
	_, _ = sqlite.OFDLocking(true)
	d := &sqlite.Driver{}
	d.MustRegisterScalarFunction(writerFunction, 0, func(*sqlite.FunctionContext, []driver.Value) (driver.Value, error) { return nil, nil })
	return d
}

// connector opens connections to uri, and attaches recorder to them unless it is nil.
type connector struct {
	uri      string
	recorder *changeRecorder
}

func (c connector) Driver() driver.Driver { return sqliteDriver }

func (c connector) Connect(context.Context) (driver.Conn, error) {
	connection, err := sqliteDriver.Open(c.uri)
	if err != nil {
		return nil, err
	}
	cached := &cachingConnection{connection.(sqliteConnection), map[string]cachedStatement{}}
	if c.recorder != nil {
		c.recorder.connection = cached
		c.recorder.enableHook()
	}
	return cached, nil
}

func formatURI(absolutePath, parameters string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolutePath), "/"), RawQuery: parameters}).String()
}

// connect returns a study on the file at absolutePath. Errors refer to it as path.
func connect(path, absolutePath, mode string) *Study {
	s := &Study{path: path, absolutePath: absolutePath, mode: mode}
	s.reader = sql.OpenDB(connector{uri: formatURI(absolutePath, mode+readerPragmas)})
	s.writer = sql.OpenDB(connector{formatURI(absolutePath, mode+writerPragmas), &s.recorder})
	s.writer.SetMaxOpenConns(1)
	s.reader.SetMaxOpenConns(8)
	s.reader.SetMaxIdleConns(8)
	return s
}

// viewFile runs one read transaction on a connection of its own.
func viewFile(ctx context.Context, absolutePath, mode string, read func(*Tx)) error {
	s := connect(absolutePath, absolutePath, mode)
	defer s.closeConnections()
	return s.transactRead(ctx, func(tx *Tx) error {
		read(tx)
		return nil
	})
}
