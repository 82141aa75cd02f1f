// Package client talks to anuvad-engine, the one program that links libtorch, and holds what translating a stream
// and evaluating a run need on this side of it.
package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"anuvad/experiments/messages"
)

const engineName = "anuvad-engine"

// ErrNoEngine means that anuvad was installed without its engine.
var ErrNoEngine = errors.New("this needs " + engineName + ", which is neither beside anuvad nor on PATH: " +
	"run `make install` in a clone of anuvad, or unpack an archive from `make dist` and put its bin/ on PATH. " +
	"ANUVAD_ENGINE names an engine that is elsewhere")

// FindEngine returns the engine's absolute path: $ANUVAD_ENGINE, else the one beside this program, else the one on PATH.
func FindEngine() (string, error) {
	if named := os.Getenv("ANUVAD_ENGINE"); named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", fmt.Errorf("ANUVAD_ENGINE must be the path of %s, which `make build` puts in bin/: %w", engineName, err)
		}
		return filepath.Abs(path)
	}
	self, _ := os.Executable()
	for _, candidate := range []string{filepath.Join(filepath.Dir(self), engineName), engineName} {
		if path, err := exec.LookPath(candidate); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", ErrNoEngine
}

// Devices asks the engine what it can compute on.
func Devices(ctx context.Context) (messages.Devices, error) {
	var devices messages.Devices
	engine, err := FindEngine()
	if err != nil {
		return devices, err
	}
	var stderr excerpt
	cmd := exec.CommandContext(ctx, engine, "devices")
	cmd.Stderr, cmd.WaitDelay = &stderr, time.Second
	answer, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(answer, &devices)
	}
	if err != nil {
		return devices, stderr.explain(fmt.Errorf("%s could not list its devices: %w", engine, err))
	}
	return devices, nil
}
