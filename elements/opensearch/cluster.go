// Package opensearch keeps an index on an OpenSearch cluster, for collections that
// do not fit one machine.
//
// The cluster holds terms and counts them. The reading of documents, the analysis of
// words and the formulas are xrel's, so results are those of the embedded index. An
// index that is live never changes, and no score depends on the shard that gives it.
package opensearch

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"time"

	official "github.com/opensearch-project/opensearch-go/v4"
)

// Config says how to reach a cluster.
type Config struct {
	// URLs are those of some of its nodes. No other is contacted.
	URLs           []string
	User, Password string
	// Authorities are the certificates, in PEM, to trust in place of the system's.
	Authorities []byte
	// Timeout limits one request; 2 minutes if 0. Patience is how long a request
	// that fails for now is tried again; 30 seconds if 0.
	Timeout, Patience time.Duration
}

// FromEnvironment returns the configuration for some URLs with commas between them,
// and the variables XREL_ENGINE_USER, _PASSWORD, _CA, _TIMEOUT and _PATIENCE.
func FromEnvironment(urls string) (c Config, err error) {
	c = Config{URLs: strings.Split(urls, ","), User: os.Getenv("XREL_ENGINE_USER"), Password: os.Getenv("XREL_ENGINE_PASSWORD")}
	if path := os.Getenv("XREL_ENGINE_CA"); path != "" {
		if c.Authorities, err = os.ReadFile(path); err != nil {
			return c, fmt.Errorf("XREL_ENGINE_CA: %w", err)
		}
	}
	for name, into := range map[string]*time.Duration{"XREL_ENGINE_TIMEOUT": &c.Timeout, "XREL_ENGINE_PATIENCE": &c.Patience} {
		if text := os.Getenv(name); text != "" {
			if *into, err = time.ParseDuration(text); err != nil || *into <= 0 {
				return c, fmt.Errorf("%s must be a time such as 30s or 5m", name)
			}
		}
	}
	return c, nil
}

// Cluster is a connection to a cluster. It is safe for concurrent use.
type Cluster struct {
	config Config
	client *official.Client
	// reached is set by the first answer. gaveUp is when patience last ran out.
	reached atomic.Bool
	gaveUp  atomic.Int64
}

// Connect checks a configuration. It sends nothing yet.
func Connect(config Config) (*Cluster, error) {
	if len(config.URLs) == 0 {
		return nil, errors.New("the engine needs a URL")
	} else if (config.User == "") != (config.Password == "") {
		return nil, errors.New("set both XREL_ENGINE_USER and XREL_ENGINE_PASSWORD, or neither")
	}
	var urls []string
	for _, text := range config.URLs {
		u, err := checkURL(strings.TrimSpace(text), config.User != "")
		if urls = append(urls, u); err != nil {
			return nil, err
		}
	}
	config.URLs, config.Timeout, config.Patience = urls, cmp.Or(config.Timeout, 2*time.Minute), cmp.Or(config.Patience, 30*time.Second)
	transport := &http.Transport{
		Proxy: http.ProxyFromEnvironment, DialContext: (&net.Dialer{Timeout: 10 * time.Second}).DialContext,
		TLSClientConfig: &tls.Config{}, MaxIdleConnsPerHost: 64, IdleConnTimeout: time.Minute,
		DisableCompression: true, // which takes the server longer than the search
	}
	if config.Authorities != nil {
		transport.TLSClientConfig.RootCAs = x509.NewCertPool()
		if !transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(config.Authorities) {
			return nil, errors.New("XREL_ENGINE_CA holds no certificate in PEM format")
		}
	}
	// The client chooses among the nodes. Retries are ours, since its own do not cover
	// an answer that is partial or cut short.
	client, err := official.NewClient(official.Config{
		Addresses: urls, Username: config.User, Password: config.Password, Transport: transport,
		DisableRetry: true, DiscoverNodesOnStart: new(false),
	})
	return &Cluster{config: config, client: client}, err
}

// checkURL never repeats a URL that it refuses, which may hold a secret.
func checkURL(text string, hasPassword bool) (string, error) {
	u, err := url.Parse(text)
	switch {
	case strings.Contains(text, "@"):
		return "", errors.New("the engine's URL must hold no credentials: set XREL_ENGINE_USER and XREL_ENGINE_PASSWORD")
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.RawQuery+u.Fragment != "":
		return "", errors.New("the engine's URL must look like https://host:9200")
	case hasPassword && u.Scheme == "http" && !strings.EqualFold(u.Hostname(), "localhost") && !net.ParseIP(u.Hostname()).IsLoopback():
		return "", errors.New("over http:// the password could be overheard: use the engine's https:// address")
	}
	u.Host = strings.ToLower(u.Host) // only "localhost" in lower case bypasses HTTP_PROXY
	return strings.TrimSuffix(u.String(), "/"), nil
}

// Close ends the connections.
func (c *Cluster) Close() error { return c.client.Close() }

// object is a piece of a request's body. Queries are made of these, and never of text.
type object = map[string]any

// request is a call with a body of JSON, or none.
type request struct {
	method, path string
	query        url.Values
	body         object
}

func (r request) GetRequest(method string) (*http.Request, error) {
	var body []byte
	if r.body != nil {
		var err error
		if body, err = json.Marshal(r.body); err != nil {
			return nil, err
		}
	}
	req, err := http.NewRequest(method, (&url.URL{Path: r.path, RawQuery: r.query.Encode()}).String(), bytes.NewReader(body))
	if err == nil {
		req.Header.Set("Content-Type", "application/json")
	}
	return req, err
}

// ignored is an answer of which only the status matters.
type ignored struct{}

// call sends a request until it gets a whole answer. An answer says whether it is whole
// by a method check.
func call[Answer any](ctx context.Context, c *Cluster, r request) (answer Answer, err error) {
	err = c.retry(ctx, func() (err error) {
		answer, err = send[Answer](ctx, c, r.method, r)
		return err
	})
	return answer, err
}

func send[Answer any](ctx context.Context, c *Cluster, method string, r official.Request) (answer Answer, err error) {
	req, err := r.GetRequest(method)
	if err != nil {
		return answer, err
	}
	ctx, cancel := context.WithTimeout(ctx, c.config.Timeout)
	defer cancel()
	response, err := c.client.Stream(req.WithContext(ctx))
	var body []byte
	if err == nil {
		defer response.Body.Close()
		c.reached.Store(true)
		body, err = io.ReadAll(response.Body)
	}
	if err != nil {
		return answer, c.networkFault(err)
	} else if response.StatusCode >= 300 {
		return answer, statusFault(response.StatusCode, body)
	} else if json.Unmarshal(body, &answer) != nil {
		return answer, &fault{text: "the answer is not OpenSearch's: check the URL"}
	}
	if whole, ok := any(&answer).(interface{ check() error }); ok {
		err = whole.check()
	}
	return answer, err
}

// errProgress is returned by an attempt that has done a part of its work.
var errProgress = errors.New("there is more to do")

// retry repeats an attempt while its fault may pass, with longer and longer pauses.
func (c *Cluster) retry(ctx context.Context, attempt func() error) error {
	const firstPause = 50 * time.Millisecond
	var since time.Time
	for tries, pause := 1, firstPause; ; tries++ {
		err := attempt()
		f, isFault := errors.AsType[*fault](err)
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case err == errProgress:
			since, pause = time.Time{}, max(firstPause, pause/4)
		case !isFault:
			return err
		case !f.passing:
			return c.failure(f)
		case since.IsZero():
			since = time.Now()
		}
		// There is no wait for a cluster that never answered, or has just failed another call.
		hopeless := !c.reached.Load() || time.Since(time.Unix(0, c.gaveUp.Load())) < c.config.Patience
		if isFault && tries >= len(c.config.URLs) && (hopeless || time.Since(since) >= c.config.Patience) {
			c.gaveUp.Store(time.Now().UnixNano())
			return c.failure(f)
		}
		select {
		case <-ctx.Done():
		case <-time.After(pause/2 + rand.N(pause/2)):
		}
		pause = min(2*pause, 4*time.Second, max(time.Millisecond, c.config.Patience/4))
	}
}
