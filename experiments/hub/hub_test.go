package hub

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTheCacheHasPythonsLayoutAndNeedsNoNetwork(t *testing.T) {
	m := newMockHub(t)
	folder := mustFetch(t, Options{})
	target, _ := os.Readlink(filepath.Join(folder, "config.json"))
	ref, _ := os.ReadFile(m.path("refs", "main"))
	lock := filepath.Join(m.cache, ".locks", "models--acme--net", weightsHash+".lock")
	if folder != m.path("snapshots", testCommit) || target != "../../blobs/"+configHash || string(ref) != testCommit || !isFile(lock) {
		t.Errorf("the folder is %s, with a link to %s and the ref %q", folder, target, ref)
	}
	m.hub.Close()
	mustFetch(t, Options{})
	mustFetch(t, Options{Offline: true})
}

func TestOnlyWhatTheCacheLacksIsDownloaded(t *testing.T) {
	m := newMockHub(t)
	mustFetch(t, Options{})
	if err := os.Remove(m.path("blobs", configHash)); err != nil {
		t.Fatal(err)
	}
	mustFetch(t, Options{})
	if n := len(m.headers("/large", "Range")); n != 1 {
		t.Errorf("the weights were asked for %d times", n)
	}
}

func TestFollowingTheOfflineAdviceWorks(t *testing.T) {
	for cause, arrange := range map[string]func(*testing.T, *mockHub){
		"HF_HUB_OFFLINE":     func(t *testing.T, _ *mockHub) { t.Setenv("HF_HUB_OFFLINE", "Yes") },
		"connection refused": func(_ *testing.T, m *mockHub) { m.hub.Close() },
		"503":                func(_ *testing.T, m *mockHub) { m.misbehave = status(http.StatusServiceUnavailable) },
	} {
		t.Run(cause, func(t *testing.T) {
			m := newMockHub(t)
			arrange(t, m)
			byHand := m.path("snapshots", "main")
			if err := mustFail(t, testModel, cause, m.hub.URL+"/acme/net/resolve/main/model.safetensors", byHand); !errors.Is(err, ErrNotCached) {
				t.Errorf("%v is not ErrNotCached", err)
			}
			write(t, filepath.Join(byHand, "config.json"), []byte(config))
			write(t, filepath.Join(byHand, "model.safetensors"), weights)
			mustFetch(t, Options{})
		})
	}
}

func status(code int) func(http.ResponseWriter, *http.Request) bool {
	return func(w http.ResponseWriter, _ *http.Request) bool {
		w.WriteHeader(code)
		return true
	}
}

func TestOfflineAsksNothing(t *testing.T) {
	m := newMockHub(t)
	if _, err := Fetch(t.Context(), testModel, testFiles, Options{Offline: true}); !errors.Is(err, ErrNotCached) || len(m.requests) > 0 {
		t.Errorf("got %v after %d requests", err, len(m.requests))
	}
}

func TestMistakesAreExplained(t *testing.T) {
	m := newMockHub(t)
	folder := t.TempDir()
	write(t, filepath.Join(folder, "config.json"), nil)
	_ = mustFail(t, folder, "has no model.safetensors")
	write(t, filepath.Join(folder, "pytorch_model.bin"), nil)
	_ = mustFail(t, folder, "pickle")
	_ = mustFail(t, filepath.Join(folder, "config.json"), "is a file")
	_ = mustFail(t, filepath.Join(folder, "absent"), "neither a folder nor")
	_ = mustFail(t, "acme/nett", "404", "check the name")
	write(t, m.cache, nil)
	_ = mustFail(t, testModel, "set HF_HUB_CACHE")
	t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "soon")
	_ = mustFail(t, testModel, `HF_HUB_DOWNLOAD_TIMEOUT is "soon"`)
	t.Setenv("HF_ENDPOINT", "mirror")
	_ = mustFail(t, testModel, "HF_ENDPOINT must be")

	write(t, filepath.Join(folder, "model.safetensors"), nil)
	t.Chdir(folder)
	if got, err := Fetch(t.Context(), ".", testFiles, Options{}); got != folder {
		t.Errorf("a folder gave %q, %v", got, err)
	}
}

func TestTheTokenGoesToTheHubAlone(t *testing.T) {
	for _, variable := range []string{"", "from-variable"} {
		m := newMockHub(t)
		write(t, filepath.Join(os.Getenv("HF_HOME"), "token"), []byte("from-file\n"))
		t.Setenv("HF_TOKEN", variable)
		mustFetch(t, Options{})
		want := "Bearer from-file"
		if variable != "" {
			want = "Bearer " + variable
		}
		hub, store := m.headers("/small", "Authorization"), m.headers("/large", "Authorization")
		if !slices.Equal(hub, []string{want, want}) || !slices.Equal(store, []string{""}) {
			t.Errorf("the hub got %q, and the store %q", hub, store)
		}
	}
}

func TestEachVariableOverridesThoseBeforeIt(t *testing.T) {
	clearEnvironment(t)
	for _, step := range [][3]string{
		{"HOME", "/h", "/h/.cache/huggingface/hub"},
		{"XDG_CACHE_HOME", "/x", "/x/huggingface/hub"},
		{"HF_HOME", "~/hf", "/h/hf/hub"},
		{"HUGGINGFACE_HUB_CACHE", "/old", "/old"},
		{"HF_HUB_CACHE", "$HOME/models", "/h/models"},
	} {
		t.Setenv(step[0], step[1])
		if c, err := cacheOf(testModel); c.root != step[2] {
			t.Errorf("with %s the cache is %s, %v", step[0], c.root, err)
		}
	}
}

func TestAServerCannotChooseAPath(t *testing.T) {
	for _, header := range []string{"X-Repo-Commit", "Etag"} {
		m := newMockHub(t)
		m.misbehave = func(w http.ResponseWriter, r *http.Request) bool {
			w.Header().Set("X-Repo-Commit", testCommit)
			w.Header().Set("Etag", configHash)
			w.Header().Set(header, "../../../outside")
			_, _ = w.Write([]byte(config))
			return true
		}
		_ = mustFail(t, testModel, "not a hub's")
		if written, _ := os.ReadDir(os.Getenv("HF_HOME")); len(written) > 0 {
			t.Errorf("a bad %s wrote %v", header, written)
		}
	}
}

func TestANameHasItsOwnFolderAndAddress(t *testing.T) {
	m := newMockHub(t)
	rapid.Check(t, func(t *rapid.T) {
		name := strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b1", "_", "-", ".", "/", "..", "?", "%2f", "\n"}), 0, 6).Draw(t, "parts"), "")
		if !isName(name) {
			return
		}
		c, _ := cacheOf(name)
		r, _ := remoteOf(name)
		folder := filepath.Dir(filepath.Dir(c.ref()))
		back := strings.ReplaceAll(strings.TrimPrefix(filepath.Base(folder), "models--"), "--", "/")
		if address := r.address("main", "f").String(); filepath.Dir(folder) != m.cache || back != name || address != m.hub.URL+"/"+name+"/resolve/main/f" {
			t.Fatalf("%q lies in %s, and at %s", name, folder, address)
		}
	})
}
