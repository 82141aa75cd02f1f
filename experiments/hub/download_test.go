package hub

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// sendStart promises all the weights, and sends the first 5000 bytes.
func sendStart(w http.ResponseWriter) {
	w.Header().Set("Content-Length", fmt.Sprint(len(weights)))
	_, _ = w.Write(weights[:5000])
	w.(http.Flusher).Flush()
}

func TestADroppedConnectionIsResumed(t *testing.T) {
	m := newMockHub(t)
	m.onWeights(func(w http.ResponseWriter, r *http.Request) bool {
		first := r.Header.Get("Range") == ""
		if first {
			sendStart(w)
		}
		return first
	})
	var seen []int64
	mustFetch(t, Options{Progress: func(file string, done, all int64) {
		if file == "acme/net/model.safetensors" && all == int64(len(weights)) {
			seen = append(seen, done)
		}
	}})
	if ranges := m.headers("/large", "Range"); !slices.Equal(ranges, []string{"", "bytes=5000-"}) {
		t.Errorf("asked for %q", ranges)
	}
	if !slices.IsSorted(seen) || !slices.Contains(seen, 5000) || slices.Max(seen) != int64(len(weights)) {
		t.Errorf("progress went %v", seen)
	}
}

func TestAStalledDownloadEndsAndKeepsItsBytes(t *testing.T) {
	m := newMockHub(t)
	t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "0.5")
	m.onWeights(func(w http.ResponseWriter, r *http.Request) bool {
		if r.Header.Get("Range") == "" {
			sendStart(w)
		}
		<-r.Context().Done()
		return true
	})
	err := mustFail(t, testModel, "HF_HUB_DOWNLOAD_TIMEOUT")
	if kept := sizeOf(m.path("blobs", weightsHash+".incomplete")); kept != 5000 || strings.Contains(err.Error(), "secret") {
		t.Errorf("%d bytes are kept after %v", kept, err)
	}
}

func TestASilentHubIsGivenUpOn(t *testing.T) {
	m := newMockHub(t)
	t.Setenv("HF_HUB_ETAG_TIMEOUT", "0.05")
	m.misbehave = func(_ http.ResponseWriter, r *http.Request) bool {
		<-r.Context().Done()
		return true
	}
	_ = mustFail(t, testModel, "HF_HUB_ETAG_TIMEOUT")
}

func TestWhateverAnEarlierProcessLeftEndsRight(t *testing.T) {
	for name, test := range map[string]struct {
		left         []byte
		cannotResume bool
		ranges       []string
	}{
		"a start":      {left: weights[:100], ranges: []string{"bytes=100-"}},
		"all of it":    {left: weights},
		"wrong bytes":  {left: []byte("junk"), ranges: []string{"bytes=4-", ""}},
		"too much":     {left: slices.Concat(weights, weights), ranges: []string{""}},
		"plain server": {left: weights[:100], cannotResume: true, ranges: []string{"bytes=100-"}},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMockHub(t)
			write(t, m.path("blobs", weightsHash+".incomplete"), test.left)
			m.onWeights(func(w http.ResponseWriter, _ *http.Request) bool {
				if test.cannotResume {
					_, _ = w.Write(weights)
				}
				return test.cannotResume
			})
			mustFetch(t, Options{})
			if ranges := m.headers("/large", "Range"); !slices.Equal(ranges, test.ranges) {
				t.Errorf("asked for %q", ranges)
			}
		})
	}
}

func TestWrongContentNeverEntersTheCache(t *testing.T) {
	for path, hash := range map[string]string{"/small": configHash, "/large": weightsHash} {
		m := newMockHub(t)
		m.misbehave = func(w http.ResponseWriter, r *http.Request) bool {
			wrong := r.URL.Path == path && r.Method == http.MethodGet
			if wrong {
				_, _ = w.Write(bytes.ToUpper(weights))
			}
			return wrong
		}
		_ = mustFail(t, testModel, "checksum")
		if isFile(m.path("blobs", hash)) || isFile(m.path("blobs", hash+".incomplete")) || isFile(m.path("refs", "main")) {
			t.Errorf("%s left something behind", path)
		}
	}
}

func TestASecondFetchWaitsForTheFirst(t *testing.T) {
	m := newMockHub(t)
	started, release := make(chan struct{}, 3), make(chan struct{})
	m.onWeights(func(http.ResponseWriter, *http.Request) bool {
		started <- struct{}{}
		<-release
		return false
	})
	var both sync.WaitGroup
	both.Go(func() { mustFetch(t, Options{}) })
	<-started

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if _, err := Fetch(ctx, testModel, testFiles, Options{Progress: func(string, int64, int64) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled wait gave %v", err)
	}
	waiting := sync.OnceFunc(func() { close(release) })
	both.Go(func() { mustFetch(t, Options{Progress: func(string, int64, int64) { waiting() }}) })
	both.Wait()
	if n := len(m.headers("/large", "Range")); n != 1 {
		t.Errorf("the weights were asked for %d times", n)
	}
}
