package client

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"anuvad/experiments/run"
)

// Export writes a run's mBART to a new folder, which appears whole or not at all.
func (c *Client) Export(ctx context.Context, m Model, folder string) error {
	resolved, err := m.Run.Recipe()
	if err != nil {
		return err
	}
	if !resolved.Model.IsMBART() {
		return fmt.Errorf("%s is no mBART, and transformers has no class for its network; its weights are in %s", m.Run.Name, m.Run.BestPath())
	}
	if err := m.check(); err != nil {
		return err
	}
	if folder, err = filepath.Abs(folder); err != nil {
		return err
	}
	if _, err := os.Lstat(folder); err == nil {
		return fmt.Errorf("%s already exists: name a new folder", folder)
	}
	request := m.request()
	request.Export = run.HiddenIn(filepath.Dir(folder))
	if err := os.MkdirAll(request.Export, 0o777); err != nil {
		return err
	}
	defer os.RemoveAll(request.Export)
	if _, err := c.ask(ctx, request); err != nil {
		return err
	}
	return os.Rename(request.Export, folder)
}
