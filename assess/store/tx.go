package store

import (
	"cmp"
	"context"
	"database/sql"
	"iter"
	"time"
)

// Tx is a transaction. After a fault of the database its methods do nothing and return
// zero values, and the transaction ends with a [Failure].
type Tx struct {
	ctx      context.Context
	path     string
	sql      *sql.Conn
	prepared map[string]*sql.Stmt
	err      error
	// recorder is nil in a read transaction.
	recorder      *changeRecorder
	key           linkKey
	cachedVersion int
	omitsTokens   bool

	staged          importState
	stagedPersonIDs []int64
	newAssignments  []Assignment
	// newJudgmentCount is the number of judgments in newAssignments.
	newJudgmentCount int
	// insertResult is set while a goroutine of startInsert uses the connection, prepared and recorder.
	insertResult <-chan error
	// deadline is zero unless the transaction is a batch.
	deadline time.Time
}

// sqlTransaction is a transaction with its connection. Statements run on the connection, because
// database/sql starts a goroutine for each query of a [sql.Tx].
type sqlTransaction struct {
	*sql.Tx
	connection *sql.Conn
}

// beginTransaction uses no context: a cancelled one would cost the connection.
func beginTransaction(db *sql.DB) (*sqlTransaction, error) {
	connection, err := db.Conn(context.Background())
	if err != nil {
		return nil, err
	}
	begun, err := connection.BeginTx(context.Background(), nil)
	if err != nil {
		connection.Close()
		return nil, err
	}
	return &sqlTransaction{begun, connection}, nil
}

// release rolls the transaction back unless it is committed, and returns its connection to the pool.
func (t *sqlTransaction) release() {
	_ = t.Rollback()
	t.connection.Close()
}

// fail makes the transaction fail with err, unless err is nil or it has failed already.
func (tx *Tx) fail(err error) { tx.err = cmp.Or(tx.err, err) }

// HasFailed reports whether the database has failed, so that a long loop can stop early.
func (tx *Tx) HasFailed() bool { return tx.err != nil }

func (tx *Tx) statement(text string) *sql.Stmt {
	tx.waitForInsert()
	if tx.err == nil && tx.prepared[text] == nil {
		tx.prepared[text], tx.err = tx.sql.PrepareContext(context.Background(), text)
	}
	return tx.prepared[text]
}

func (tx *Tx) closeStatements() {
	tx.waitForInsert()
	for _, statement := range tx.prepared {
		if statement != nil {
			statement.Close()
		}
	}
}

// exec returns the id of the row that it inserted, if any.
func (tx *Tx) exec(text string, args ...any) (id int64) {
	if s := tx.statement(text); tx.err == nil {
		var result sql.Result
		if result, tx.err = s.Exec(args...); tx.err == nil {
			id, tx.err = result.LastInsertId()
		}
	}
	return id
}

type query struct {
	tx   *Tx
	text string
	args []any
}

func (tx *Tx) row(text string, args ...any) query { return query{tx, text, args} }

// each scans one row after another into the targets.
func (q query) each(targets ...any) iter.Seq[int] {
	return func(yield func(int) bool) {
		s := q.tx.statement(q.text)
		if q.tx.err != nil {
			return
		}
		rows, err := s.Query(q.args...)
		if q.tx.err = err; err != nil {
			return
		}
		defer rows.Close()
		for n := 0; q.tx.err == nil && rows.Next(); n++ {
			if err := rows.Scan(targets...); err != nil {
				// The tables are STRICT, so only damage gives a value another type.
				q.tx.reportDamage(err.Error())
				return
			}
			if !yield(n) {
				return
			}
		}
		q.tx.err = cmp.Or(q.tx.err, rows.Err())
	}
}

// into scans the first row, and reports whether there is one.
func (q query) into(targets ...any) bool {
	for range q.each(targets...) {
		return true
	}
	return false
}

// execScript runs SQL statements that have no arguments, without caching them.
func (tx *Tx) execScript(statements string) {
	tx.waitForInsert()
	if tx.err == nil {
		_, tx.err = tx.sql.ExecContext(context.Background(), statements)
	}
}
