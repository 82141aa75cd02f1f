package weights

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// ReadConfig reads the JSON files of a transformers model's folder into one value.
func ReadConfig(folder string, into any, names ...string) error {
	for _, name := range names {
		path := filepath.Join(folder, name)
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
