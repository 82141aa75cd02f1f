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

func (e *excerpt) Write(p []byte) (int, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	fits := min(len(p), excerptBytes/2-len(e.start))
	e.start = append(e.start, p[:fits]...)
	e.end = append(e.end, p[fits:]...)
	if extra := len(e.end) - excerptBytes/2; extra > 0 {
		e.end, e.skipped = e.end[extra:], true
	}
	return len(p), nil
}

// explain adds what the engine wrote to err.
func (e *excerpt) explain(err error) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	gap := ""
	if e.skipped {
		gap = "\n…\n"
	}
	said := strings.TrimSpace(strings.ToValidUTF8(string(e.start)+gap+string(e.end), ""))
	if said == "" {
		return err
	}
	return fmt.Errorf("%w; it said: %s", err, said)
}
