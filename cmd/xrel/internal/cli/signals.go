package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/xrel/xrel/internal/output"
)

var interrupt = make(chan os.Signal, 1)

// ExitOnSignal makes a stop signal remove the staged files, and exit with status.
func ExitOnSignal(status int) {
	signal.Notify(interrupt, ListStopSignals()...)
	go func() {
		<-interrupt
		output.Abandon()
		os.Exit(status)
	}()
}

// ListStopSignals returns the signals that end a command. Under nohup, SIGHUP stays ignored.
func ListStopSignals() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return []os.Signal{os.Interrupt, syscall.SIGTERM}
	}
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
}

// HandleInterrupt makes a stop signal end the context, and not the program.
func HandleInterrupt(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, ListStopSignals()...)
	signal.Stop(interrupt)
	return ctx, stop
}
