package tagging

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"anuvad/experiments/hub"
	"anuvad/experiments/messages"
)

const recordFormat = "anuvad-tags-1"

// Settings is all that decides a photo's tags.
type Settings struct {
	Format    string  `json:"format"`
	Detector  string  `json:"detector"` // as the user named it; only its checksum is compared, so it may move
	Checksum  string  `json:"checksum"`
	Threshold float64 `json:"threshold"`
	Most      int     `json:"most"`
	Precision string  `json:"precision"`
}

// SettingsOf describes a request to the detector of that name.
func SettingsOf(detector string, request messages.Detect) (Settings, error) {
	s := Settings{Format: recordFormat, Detector: detector, Threshold: request.Threshold, Most: request.Most, Precision: "fp32"}
	if request.BF16 {
		s.Precision = "bf16"
	}
	paths := []string{request.Detector}
	if info, err := os.Stat(request.Detector); err == nil && info.IsDir() {
		paths = nil
		for _, name := range hub.ModelFiles {
			paths = append(paths, filepath.Join(request.Detector, name))
		}
	}
	sum := sha256.New()
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			return s, err
		}
		_, err = io.Copy(sum, file)
		file.Close()
		if err != nil {
			return s, err
		}
	}
	s.Checksum = fmt.Sprintf("sha256:%x", sum.Sum(nil))
	return s, nil
}

// difference is the first flag that s was made with and other was not, or "" if they give the same tags.
func (s Settings) difference(other Settings) string {
	switch {
	case s.Checksum != other.Checksum && s.Detector == other.Detector:
		return fmt.Sprintf("--detector %s, as it was before its files changed", s.Detector)
	case s.Checksum != other.Checksum:
		return "--detector " + s.Detector
	case s.Threshold != other.Threshold:
		return fmt.Sprint("--threshold ", s.Threshold)
	case s.Most != other.Most:
		return fmt.Sprint("--most ", s.Most)
	case s.Precision != other.Precision:
		return "--precision " + s.Precision
	}
	return ""
}
