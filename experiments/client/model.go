package client

import (
	"context"
	"errors"
	"fmt"

	"anuvad/experiments/corpus"
	"anuvad/experiments/messages"
	"anuvad/experiments/photo"
	"anuvad/experiments/run"
)

// A chunk is large enough for the engine to batch sentences of like length, and small enough to bound memory.
const (
	chunkLines = 4096
	chunkBytes = 4 << 20
)

// Model is a run's best checkpoint, with the direction and the search to use it in.
type Model struct {
	Run       run.Run
	Direction corpus.Direction
	Beam      int // 0: the run's own
	Batch     int // 0: the engine's choice
	Tags      TagSource
}

func (m Model) check() error {
	switch status := m.Run.Status(); {
	case m.Beam < 0 || m.Batch < 0:
		return errors.New("--beam and --batch must be 1 or more")
	case status.WritesTags:
		return fmt.Errorf("%s writes object tags, not translations: name a run that translates", m.Run.Name)
	case m.Tags.Given() && !status.ReadsTags:
		return fmt.Errorf("%s reads no object tags: leave them out, or name a run that does, such as one of vg-tags", m.Run.Name)
	case !m.Run.HasModel():
		return fmt.Errorf("%s has no checkpoint to translate with: it saves one at its first validation, and is now %s", m.Run.Name, status.State)
	}
	return nil
}

func (m Model) request() messages.Request {
	return messages.Request{Run: m.Run.Dir, From: m.Direction.From, To: m.Direction.To, Beam: m.Beam, Batch: m.Batch}
}

// Caption returns a caption for each region, or why it has none.
func (c *Client) Caption(ctx context.Context, m Model, regions []photo.Region) ([]messages.Translation, error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	request := m.request()
	request.Regions = regions
	return c.Translate(ctx, request)
}

// translateChunk names the line that the engine refuses, by the place that where gives for an index of lines.
func (c *Client) translateChunk(ctx context.Context, m Model, lines []string, tags [][]string, where func(int) string) ([]messages.Translation, error) {
	request := m.request()
	request.Lines, request.Tags = lines, tags
	translations, err := c.Translate(ctx, request)
	if refusal, ok := errors.AsType[*Refusal](err); ok && refusal.Line >= 1 && refusal.Line <= len(lines) {
		err = fmt.Errorf("%s: %w", where(refusal.Line-1), err)
	}
	return translations, err
}
