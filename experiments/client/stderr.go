package client

import (
	"fmt"
	"strings"
	"sync"
)

const excerptBytes = 2000

// excerpt keeps what matters of an engine's standard error: the start, where a Go panic gives its reason before pages
// of stack, and the end, where anything else does.
type excerpt struct {
	mu         sync.Mutex
	start, end []byte
	skipped    bool
}

func (t *excerpt) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	fits := min(len(p), excerptBytes/2-len(t.start))
	t.start = append(t.start, p[:fits]...)
	t.end = append(t.end, p[fits:]...)
	if extra := len(t.end) - excerptBytes/2; extra > 0 {
		t.end, t.skipped = t.end[extra:], true
	}
	return len(p), nil
}

// explain adds what the engine wrote to err.
func (t *excerpt) explain(err error) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	gap := ""
	if t.skipped {
		gap = "\n…\n"
	}
	said := strings.TrimSpace(strings.ToValidUTF8(string(t.start)+gap+string(t.end), ""))
	if said == "" {
		return err
	}
	return fmt.Errorf("%w; it said: %s", err, said)
}
