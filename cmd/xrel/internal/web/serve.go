package web

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"
)

// shutdownTimeout is how long a stopping server waits for the requests in progress.
const shutdownTimeout = 3 * time.Second

// Listen opens a TCP listener on hostPort, with TLS if certificatePath is not empty, and
// returns its URL.
func Listen(hostPort, certificatePath, keyPath string) (net.Listener, *url.URL, error) {
	var tlsConfig *tls.Config
	if certificatePath != "" {
		certificate, err := tls.LoadX509KeyPair(certificatePath, keyPath)
		if err != nil {
			return nil, nil, err
		}
		tlsConfig = &tls.Config{Certificates: []tls.Certificate{certificate}}
	}
	listener, err := net.Listen("tcp", hostPort)
	if err != nil {
		return nil, nil, fmt.Errorf("%w: choose another with --addr", err)
	}
	if tlsConfig == nil {
		return listener, &url.URL{Scheme: "http", Host: listener.Addr().String()}, nil
	}
	return tls.NewListener(listener, tlsConfig), &url.URL{Scheme: "https", Host: listener.Addr().String()}, nil
}

// Serve handles requests on listener until ctx ends, or until the study's file is moved or
// overwritten. It calls onReady before the first request.
func Serve(ctx context.Context, listener net.Listener, config Config, onReady func()) (err error) {
	s := newServer(config)
	var monitorErrors <-chan error
	if config.Campaign != nil {
		monitorErrors, err = config.Campaign.StartMonitor(ctx, s.logError)
		if err != nil {
			return err
		}
	}
	onReady()
	httpServer := &http.Server{Handler: s.buildHandler(), ErrorLog: s.Logger, ReadTimeout: 30 * time.Second, WriteTimeout: 5 * time.Minute, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10}
	serverErrors := make(chan error, 1)
	go func() { serverErrors <- httpServer.Serve(listener) }()
	select {
	case err = <-serverErrors:
	case err = <-monitorErrors:
	case <-ctx.Done():
	}
	shutdownContext, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownTimeout)
	defer cancel()
	if httpServer.Shutdown(shutdownContext) != nil {
		httpServer.Close() // a page repeats a submission that got no response
	}
	return err
}
