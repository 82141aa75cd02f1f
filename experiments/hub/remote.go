package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// errTransfer marks a failure of the network or the server, which fetching the files some other way gets round.
var errTransfer = errors.New("downloading it failed")

var errNoSuchModel = errors.New("no such model")

// remote is one model on a hub.
type remote struct {
	model, token                    string
	endpoint                        *url.URL
	describeTimeout, silenceTimeout time.Duration
}

// remoteFile is what a hub says of a file.
type remoteFile struct {
	name, commit string
	hash         string // SHA-256 for a large file, and git's SHA-1 for a small one
	size         int64
}

func remoteOf(model string) (remote, error) {
	endpoint, err := url.Parse(cmp.Or(variable("HF_ENDPOINT"), defaultEndpoint))
	if err != nil || endpoint.Host == "" || endpoint.Scheme != "https" && endpoint.Scheme != "http" {
		return remote{}, errors.New("HF_ENDPOINT must be an address like " + defaultEndpoint)
	}
	describeTimeout, badDescribe := timeout("HF_HUB_ETAG_TIMEOUT")
	silenceTimeout, badSilence := timeout("HF_HUB_DOWNLOAD_TIMEOUT")
	return remote{model, token(), endpoint, describeTimeout, silenceTimeout}, errors.Join(badDescribe, badSilence)
}

func (r remote) address(revision, file string) *url.URL {
	return r.endpoint.JoinPath(r.model, "resolve", revision, file)
}

// describe asks about a file without fetching it.
func (r remote) describe(ctx context.Context, revision, name string) (remoteFile, error) {
	silent := fmt.Errorf("no answer came in %v (HF_HUB_ETAG_TIMEOUT)", r.describeTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, r.describeTimeout, silent)
	defer cancel()
	response, err := r.ask(ctx, http.MethodHead, revision, name, 0)
	if err != nil {
		return remoteFile{}, err
	}
	defer response.Body.Close()
	file, ok := describedBy(response)
	if !ok {
		return remoteFile{}, r.failed(name, errors.New("the answer lacks a commit, a checksum or a size, so it is not a hub's; check HF_ENDPOINT and any proxy"))
	}
	file.name = name
	return file, nil
}

// describedBy reads a hub's headers, and reports whether they are all there and safe to make paths of.
func describedBy(response *http.Response) (remoteFile, bool) {
	etag := cmp.Or(headerOf(response, "X-Linked-Etag"), response.Header.Get("Etag"))
	file := remoteFile{commit: headerOf(response, "X-Repo-Commit"), hash: strings.Trim(strings.TrimPrefix(etag, "W/"), `"`)}
	var err error
	file.size, err = strconv.ParseInt(cmp.Or(headerOf(response, "X-Linked-Size"), response.Header.Get("Content-Length")), 10, 64)
	return file, err == nil && file.size >= 0 && commitHash.MatchString(file.commit) && contentHash.MatchString(file.hash)
}

// headerOf also looks in the redirects that led to a response.
func headerOf(response *http.Response, name string) (value string) {
	for ; response != nil && value == ""; response = response.Request.Response {
		value = response.Header.Get(name)
	}
	return value
}

// ask makes one request for a file, from a byte on.
func (r remote) ask(ctx context.Context, method, revision, name string, from int64) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, r.address(revision, name).String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", "anuvad")
	request.Header.Set("Accept-Encoding", "identity") // sizes and ranges must count the file's own bytes
	if from > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
	}
	if r.token != "" {
		request.Header.Set("Authorization", "Bearer "+r.token)
	}
	response, err := (&http.Client{CheckRedirect: checkRedirect}).Do(request)
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		return nil, r.failed(name, cmp.Or(context.Cause(ctx), wrapped.Err)) // its own address may be a signed one
	} else if err != nil || response.StatusCode < http.StatusBadRequest {
		return response, err
	}
	response.Body.Close()
	answer := fmt.Sprintf("%d %s", response.StatusCode, http.StatusText(response.StatusCode))
	switch response.StatusCode {
	case http.StatusNotFound:
		return nil, fmt.Errorf("it is not a folder here, and %s has %w with a %s (%s): check the name", r.endpoint.Host, errNoSuchModel, name, answer)
	case http.StatusUnauthorized: // a hub does not tell strangers whether a model exists
		return nil, fmt.Errorf("it is not a folder here, and %s refuses its %s (%s): check the name, and HF_TOKEN if the model is private or gated", r.endpoint.Host, name, answer)
	case http.StatusForbidden:
		return nil, r.failed(name, fmt.Errorf("%s; a gated model needs its terms accepted, and HF_TOKEN", answer))
	}
	return nil, r.failed(name, fmt.Errorf("%s; try again later", answer))
}

func (r remote) failed(name string, cause error) error {
	return fmt.Errorf("%w at %s from %s: %w", errTransfer, name, r.endpoint.Host, cause)
}

func checkRedirect(next *http.Request, earlier []*http.Request) error {
	switch first := earlier[0].URL; {
	case len(earlier) >= 10:
		return errors.New("there are too many redirects")
	case next.Method == http.MethodHead && next.Response.Header.Get("X-Linked-Size") != "":
		return http.ErrUseLastResponse // the hub has described a file that another host stores
	case next.URL.Host != first.Host || next.URL.Scheme != first.Scheme:
		next.Header.Del("Authorization") // net/http would pass it to a subdomain or another port
	}
	return nil
}
