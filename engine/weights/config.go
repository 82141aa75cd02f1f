package weights

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// mostJSON bounds a configuration or a safetensors header, which is parsed whole. mBART's header has under 100 kB.
const mostJSON = 16 << 20

// ReadConfig reads the JSON files of a transformers model's folder into one value.
func ReadConfig(folder string, into any, names ...string) error {
	for _, name := range names {
		path := filepath.Join(folder, name)
		if info, err := os.Stat(path); err == nil && info.Size() > mostJSON {
			return fmt.Errorf("%s is over %d MB, too large for a model's settings: fetch it again", path, mostJSON>>20)
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if err := json.Unmarshal(text, into); err != nil {
			return fmt.Errorf("%s is damaged, or of another model: %w", path, err)
		}
	}
	return nil
}
