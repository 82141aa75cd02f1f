package hub

import (
	"cmp"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
)

// Whatever a server says, in its answer or in a redirect before it, a file that is accepted lies in its model's cache.
func FuzzHubHeaders(f *testing.F) {
	f.Add(testCommit, `"`+weightsHash+`"`, "17000", "", "0")
	f.Add(testCommit, "", "", `W/"`+configHash+`"`, "6")
	f.Add("../"+testCommit, configHash+"\n", "-1", "..", "1e3")
	f.Fuzz(func(t *testing.T, commit, linkedEtag, linkedSize, etag, length string) {
		redirect := &http.Response{
			Header:  http.Header{"X-Repo-Commit": {commit}, "X-Linked-Etag": {linkedEtag}, "X-Linked-Size": {linkedSize}},
			Request: &http.Request{},
		}
		file, ok := describedBy(&http.Response{
			Header:  http.Header{"Etag": {etag}, "Content-Length": {length}},
			Request: &http.Request{Response: redirect},
		})
		if !ok {
			return
		}
		c := cache{"/hub", "model"}
		if filepath.Dir(c.blob(file.hash)) != "/hub/model/blobs" || filepath.Dir(c.snapshot(file.commit)) != "/hub/model/snapshots" || file.size < 0 {
			t.Fatalf("%+v was accepted", file)
		}
		if !strings.Contains(cmp.Or(linkedEtag, etag), file.hash) {
			t.Fatalf("the checksum %s is not the stored file's", file.hash)
		}
	})
}
