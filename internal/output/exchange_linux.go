package output

import "golang.org/x/sys/unix"

const canExchange = true

// exchangeDirectories swaps two paths in one atomic step.
func exchangeDirectories(a, b string) error {
	return unix.Renameat2(unix.AT_FDCWD, a, unix.AT_FDCWD, b, unix.RENAME_EXCHANGE)
}
