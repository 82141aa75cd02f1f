package schedule

import (
	"strings"
	"testing"

	"anuvad/experiments/run"
)

// Whatever else the cluster lists, a run's own job is found, unless it is ending.
func FuzzSqueueListing(f *testing.F) {
	f.Add("CLUSTER: north\n7 RUNNING my own job\n8_[1-3] PENDING sweep\n9+0 RUNNING", "लाल run\n2")
	f.Add("", "")
	f.Fuzz(func(t *testing.T, others, runName string) {
		name := jobName(run.Run{Name: runName, Dir: "/runs/one"})
		listing := others + "\n41 PENDING " + name + "\n40 COMPLETING " + name + "\n"
		if id := parseJobs(listing)[name]; id != "41" {
			t.Fatalf("%s has the job %q", name, id)
		}
	})
}

// An id becomes an argument of scancel and a part of --dependency, so it is only ever digits.
func FuzzSbatchAnswer(f *testing.F) {
	for _, answer := range []string{"12\n", "12;north\n", "Welcome; 3 nodes are down\n12\n", "Submitted batch job 12\n", "-1\n", ""} {
		f.Add(answer)
	}
	f.Fuzz(func(t *testing.T, answer string) {
		if id, err := parseJobID(answer); err == nil && (id == "" || strings.Trim(id, "0123456789") != "") {
			t.Fatalf("the id is %q", id)
		}
		if id, err := parseJobID(answer + "\n41;north\n"); id != "41" {
			t.Fatalf("after it as a banner, the id is %q: %v", id, err)
		}
	})
}
