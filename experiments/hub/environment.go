package hub

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The variables, their older names and their defaults are huggingface_hub's.

const (
	defaultEndpoint = "https://huggingface.co"
	defaultTimeout  = 10 * time.Second
)

// variable is the value of the first of the names that is set.
func variable(names ...string) (value string) {
	for _, name := range names {
		value = cmp.Or(value, strings.TrimSpace(os.Getenv(name)))
	}
	return value
}

func switchedOn(names ...string) bool {
	return slices.Contains([]string{"1", "on", "yes", "true"}, strings.ToLower(variable(names...)))
}

func timeout(name string) (time.Duration, error) {
	value := variable(name)
	seconds, err := strconv.ParseFloat(cmp.Or(value, "0"), 64)
	if err != nil || !(seconds >= 0) {
		return 0, fmt.Errorf("%s is %q: set it to a number of seconds", name, value)
	}
	const never = 1e9 // seconds, and far from overflowing
	return cmp.Or(time.Duration(min(seconds, never)*float64(time.Second)), defaultTimeout), nil
}

// inHome returns the path that a variable gives, or else the entry of that name in Hugging Face's home folder.
func inHome(entry string, names ...string) (string, error) {
	home := cmp.Or(variable("HF_HOME"), filepath.Join(cmp.Or(variable("XDG_CACHE_HOME"), "~/.cache"), "huggingface"))
	path := os.ExpandEnv(cmp.Or(variable(names...), filepath.Join(home, entry)))
	if rest, ok := strings.CutPrefix(path+"/", "~/"); ok {
		user, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("pretrained models have no cache, as %w: set HF_HOME to a folder", err)
		}
		path = filepath.Join(user, rest)
	}
	return filepath.Abs(path)
}

// token is empty for a user who has not logged in, which public models do not need.
func token() string {
	if switchedOn("HF_HUB_DISABLE_IMPLICIT_TOKEN") {
		return ""
	}
	path, _ := inHome("token", "HF_TOKEN_PATH")
	saved, _ := os.ReadFile(path)
	return cmp.Or(variable("HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"), strings.TrimSpace(string(saved)))
}
