//go:build !linux

package output

import "errors"

const canExchange = false

func exchangeDirectories(_, _ string) error { return errors.ErrUnsupported }
