package client

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"anuvad/experiments/messages"
	"anuvad/experiments/run/runtest"
)

func ask(ctx context.Context, c *Client, line string) (string, error) {
	translations, err := c.Translate(ctx, messages.Request{Lines: []string{line}})
	if err != nil {
		return "", err
	}
	return translations[0].Text, nil
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v, want it to say %q", err, want)
	}
}

func TestAFaultIsAnErrorAndTheNextRequestWorks(t *testing.T) {
	for _, fault := range []struct {
		line, want string
		restarts   bool
	}{
		{"die", "died (exit status 2); it said: out of memory", true},
		{"babble", "could not be read", true},
		{"hang", "did not answer in time", true},
		{"refuse", "too long", false},
		{"drop", "0 translations for 1 lines", false},
	} {
		t.Run(fault.line, func(t *testing.T) {
			c := fakeClient(t)
			before, err := ask(t.Context(), c, "pid")
			runtest.Check(t, err)
			patience := time.Minute
			if fault.line == "hang" {
				patience = 300 * time.Millisecond
			}
			ctx, cancel := context.WithTimeout(t.Context(), patience)
			defer cancel()
			_, err = ask(ctx, c, fault.line)
			wantError(t, err, fault.want)
			if err != nil && len(err.Error()) > 2*excerptBytes {
				t.Errorf("the error is %d bytes long", len(err.Error()))
			}
			if after, err := ask(t.Context(), c, "pid"); err != nil || (after != before) != fault.restarts {
				t.Errorf("the engine was %s and is %s; error %v", before, after, err)
			}
		})
	}
}

func TestCancellingKeepsTheEngineAndDiscardsItsAnswer(t *testing.T) {
	c := fakeClient(t)
	before, err := ask(t.Context(), c, "pid")
	runtest.Check(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(20*time.Millisecond, cancel)
	if _, err := ask(ctx, c, "dawdle"); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
	if after, err := ask(t.Context(), c, "pid"); err != nil || after != before {
		t.Errorf("got %q, %v; want %s", after, err, before)
	}
}

func TestAMissingEngineSaysHowToGetOne(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	for named, remedy := range map[string]string{"": "make install", "/no/such/engine": "make build"} {
		t.Setenv("ANUVAD_ENGINE", named)
		_, err := ask(t.Context(), New(""), "a line")
		wantError(t, err, remedy)
	}
}
