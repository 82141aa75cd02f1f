//go:build soak

package endtoend

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestSoakABrokenDownloadIsNamedAndGoesOn(t *testing.T) {
	l, home := newLab(t), t.TempDir()
	weights := bytes.Repeat([]byte("weights "), 1<<17)
	var mended atomic.Bool
	var rest atomic.Value
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		content := []byte("{}")
		if strings.HasSuffix(r.URL.Path, ".safetensors") {
			content = weights
		}
		w.Header().Set("X-Repo-Commit", strings.Repeat("a", 40))
		w.Header().Set("Etag", fmt.Sprintf(`"%x"`, sha256.Sum256(content)))
		if large := len(content) == len(weights) && r.Method == http.MethodGet; large && mended.Load() {
			rest.Store(r.Header.Get("Range"))
		} else if large {
			if r.Header.Get("Range") == "" {
				w.Header().Set("Content-Length", fmt.Sprint(len(content)))
				_, _ = w.Write(halved(content))
				_ = http.NewResponseController(w).Flush()
			}
			panic(http.ErrAbortHandler)
		}
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
	}))
	defer hub.Close()
	l.env = append(l.env, "HF_ENDPOINT="+hub.URL, "HF_HOME="+home, "HF_HUB_CACHE=", "HF_HUB_OFFLINE=", "HF_TOKEN=")
	cached := func() []string {
		paths, _ := filepath.Glob(filepath.Join(home, "hub", "*", "snapshots", "*", "model.safetensors"))
		return paths
	}
	tag := []string{"tag", filepath.Join("..", "..", "..", "docs", "images", "table.png"), "--detector", "acme/net", "--device", "cpu"}
	l.anuvad(1, tag...).says("model.safetensors", "again")
	if len(cached()) > 0 {
		t.Error("half a file entered the cache")
	}
	mended.Store(true)
	l.anuvad(1, tag...).says("is not a plain DETR") // so the download ended
	if len(cached()) != 1 || !bytes.Equal(l.read(cached()[0]), weights) || rest.Load() != fmt.Sprintf("bytes=%d-", len(weights)/2) {
		t.Errorf("the cache has %q, after asking for %q", cached(), rest.Load())
	}
}
