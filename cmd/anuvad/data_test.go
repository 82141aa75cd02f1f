package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"anuvad/experiments/audit"
)

func TestDataCheck(t *testing.T) {
	path := filepath.Join(t.TempDir(), "red\x1b[31m.tsv")
	if err := os.WriteFile(path, []byte(strings.Repeat("a ball\tगेंद\na cup\tप्याला\na box\t\n", 25)), 0o600); err != nil {
		t.Fatal(err)
	}
	text, err := inProcess("data", "check", path)
	if err != nil || strings.Contains(text, "\x1b") || !strings.Contains(text, "line 3: the Hindi side is blank (skipped)") || !strings.Contains(text, "and 5 more") {
		t.Errorf("got %v and\n%s", err, text)
	}
	if text, _ = inProcess("data", "check", path, "--all"); !strings.Contains(text, "line 75:") {
		t.Errorf("--all gave\n%s", text)
	}
	text, _ = inProcess("data", "check", path, "--json")
	var report audit.Report
	if err := json.Unmarshal([]byte(text), &report); err != nil || report.Sets[0].Rows != 50 || report.Sets[0].Duplicates != 48 {
		t.Errorf("got %v from %s", err, text)
	}

	if err := os.WriteFile(path, []byte(strings.Repeat("a ball\tगेंद\n", 300)+"caf\xe9\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := inProcess("data", "check", path); err == nil || !strings.Contains(err.Error(), "line 301") {
		t.Errorf("an unreadable file gave %v", err)
	}
}

func TestDataCheckTellsOfPhotosOnlyWhereThereAreSome(t *testing.T) {
	dir := regionCorpus(t)
	text, _ := inProcess("data", "check", dir+"/vg")
	if !strings.Contains(text, "Photos: none found") || strings.Contains(text, "MISSING") {
		t.Errorf("without photos:\n%s", text)
	}
	text, _ = inProcess("data", "check", dir+"/vg", "--images", dir+"/photos")
	if !strings.Contains(text, "1 (line 4)") || !strings.Contains(text, "line 3: "+dir+"/photos/3.jpg is not a JPEG") {
		t.Errorf("with photos:\n%s", text)
	}
}
