package hub

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

const (
	testModel  = "acme/net"
	testCommit = "0123456789abcdef0123456789abcdef01234567"
	config     = "hello\n"
	configHash = "ce013625030ba8dba906f756967f9e9ca394464a" // from git hash-object
)

var (
	testFiles   = []string{"config.json", "model.safetensors"}
	weights     = bytes.Repeat([]byte("0123456789abcdefg"), 1000)
	weightsHash = fmt.Sprintf("%x", sha256.Sum256(weights))
)

// mockHub answers as huggingface.co does: it redirects a small file to itself, and a large one to a store on another host.
type mockHub struct {
	hub, store *httptest.Server
	cache      string
	// misbehave, if set, may answer a request to either host first.
	misbehave func(w http.ResponseWriter, r *http.Request) (answered bool)

	mu       sync.Mutex
	requests []*http.Request
}

func newMockHub(t *testing.T) *mockHub {
	m := &mockHub{}
	m.hub, m.store = httptest.NewServer(m), httptest.NewServer(m)
	t.Cleanup(m.hub.Close)
	t.Cleanup(m.store.Close)
	clearEnvironment(t)
	home := t.TempDir()
	t.Setenv("HF_HOME", home)
	t.Setenv("HF_ENDPOINT", m.hub.URL+"/")
	m.cache = filepath.Join(home, "hub")
	return m
}

func clearEnvironment(t *testing.T) {
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "HF_") || strings.HasPrefix(name, "HUGGING") || name == "TRANSFORMERS_OFFLINE" || name == "XDG_CACHE_HOME" {
			t.Setenv(name, "")
		}
	}
}

func (m *mockHub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	m.requests = append(m.requests, r)
	m.mu.Unlock()
	if m.misbehave != nil && m.misbehave(w, r) {
		return
	}
	folder, name := path.Split(r.URL.Path)
	resolving := folder == "/"+testModel+"/resolve/main/" || folder == "/"+testModel+"/resolve/"+testCommit+"/"
	switch {
	case resolving && name == "config.json":
		w.Header().Set("X-Repo-Commit", testCommit)
		http.Redirect(w, r, "/small", http.StatusTemporaryRedirect)
	case resolving && name == "model.safetensors":
		w.Header().Set("X-Repo-Commit", testCommit)
		w.Header().Set("X-Linked-Etag", `"`+weightsHash+`"`)
		w.Header().Set("X-Linked-Size", fmt.Sprint(len(weights)))
		http.Redirect(w, r, m.store.URL+"/large?signature=secret", http.StatusFound)
	case name == "small":
		w.Header().Set("Etag", `W/"`+configHash+`"`)
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(config))
	case name == "large":
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(weights))
	default:
		http.NotFound(w, r)
	}
}

// onWeights replaces the store's answers.
func (m *mockHub) onWeights(answer func(w http.ResponseWriter, r *http.Request) bool) {
	m.misbehave = func(w http.ResponseWriter, r *http.Request) bool { return r.URL.Path == "/large" && answer(w, r) }
}

// headers lists one header of each request for a path.
func (m *mockHub) headers(path, name string) (values []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, r := range m.requests {
		if r.URL.Path == path {
			values = append(values, r.Header.Get(name))
		}
	}
	return values
}

func (m *mockHub) path(parts ...string) string {
	return filepath.Join(append([]string{m.cache, "models--acme--net"}, parts...)...)
}

func write(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := makeParent(path); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, content, 0o666); err != nil {
		t.Fatal(err)
	}
}

func mustFetch(t *testing.T, options Options) string {
	t.Helper()
	folder, err := Fetch(t.Context(), testModel, testFiles, options)
	if err != nil {
		t.Error(err)
	}
	for name, want := range map[string]string{"config.json": config, "model.safetensors": string(weights)} {
		if got, err := os.ReadFile(filepath.Join(folder, name)); string(got) != want {
			t.Errorf("%s has %d bytes that are not the hub's %d: %v", name, len(got), len(want), err)
		}
	}
	return folder
}

func mustFail(t *testing.T, model string, mentions ...string) error {
	t.Helper()
	_, err := Fetch(t.Context(), model, testFiles, Options{})
	for _, mention := range mentions {
		if err == nil || !strings.Contains(err.Error(), mention) {
			t.Fatalf("%q gave %v, which does not say %q", model, err, mention)
		}
	}
	return err
}
