package store

import (
	"database/sql/driver"

	"modernc.org/sqlite"
)

// maxCachedStatements is above the number of distinct statements in this package.
const maxCachedStatements = 512

// sqliteConnection has the driver's methods that database/sql and this package use.
type sqliteConnection interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ExecerContext
	driver.QueryerContext
	driver.SessionResetter
	driver.Validator
	sqlite.HookRegisterer
	NewBackup(uri string) (*sqlite.Backup, error)
}

type sqliteStatement interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

// cachingConnection keeps prepared statements between transactions. Compiling the statements of a
// save, with their triggers, costs more than running them. SQLite recompiles one after a schema change.
type cachingConnection struct {
	sqliteConnection
	statementByText map[string]cachedStatement
}

// cachedStatement stays open until its connection closes.
type cachedStatement struct{ sqliteStatement }

func (cachedStatement) Close() error { return nil }

func (c *cachingConnection) Prepare(text string) (driver.Stmt, error) {
	if statement, isCached := c.statementByText[text]; isCached {
		return statement, nil
	}
	statement, err := c.sqliteConnection.Prepare(text)
	if err != nil || len(c.statementByText) >= maxCachedStatements {
		return statement, err
	}
	c.statementByText[text] = cachedStatement{statement.(sqliteStatement)}
	return c.statementByText[text], nil
}

func (c *cachingConnection) Close() error {
	for _, statement := range c.statementByText {
		_ = statement.sqliteStatement.Close() // the error would be that of the statement's last run
	}
	return c.sqliteConnection.Close()
}
