package weights

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestConfigFilesFillOneValueAndAFaultyOneIsNamed(t *testing.T) {
	folder := t.TempDir()
	for name, contents := range map[string]string{"a.json": `{"Width": 3}`, "b.json": `{"Depth": 4}`, "cut.json": `{"Width"`} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(contents), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var config struct{ Width, Depth int }
	if err := ReadConfig(folder, &config, "a.json", "b.json"); err != nil || config.Width != 3 || config.Depth != 4 {
		t.Errorf("got %+v, %v", config, err)
	}
	if err := os.WriteFile(filepath.Join(folder, "huge.json"), []byte("{}"+strings.Repeat(" ", mostJSON)), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"cut.json", "missing.json", "huge.json"} {
		if err := ReadConfig(folder, &config, "a.json", name); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
