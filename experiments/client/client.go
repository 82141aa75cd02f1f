package client

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"anuvad/experiments/messages"
)

// Client is one engine that answers requests in turn. It starts the engine at the first request, and again at the
// first one after the engine has died. It is safe for concurrent use.
type Client struct {
	device string
	turn   chan struct{} // held from sending a request until its response is read

	mu      sync.Mutex
	process *process
	closed  bool
}

// Refusal is a working engine's reason for not answering a request.
type Refusal struct {
	Reason string
	Line   int // which of the request's lines is at fault, from 1; 0 for none
}

func (r *Refusal) Error() string { return r.Reason }

// New returns a client for a device: auto, cpu, cuda or cuda:N, with "" for auto. It does no I/O.
func New(device string) *Client {
	return &Client{device: device, turn: make(chan struct{}, 1)}
}

// Translate returns one translation for each line of the request, or one caption for each region.
func (c *Client) Translate(ctx context.Context, request messages.Request) ([]messages.Translation, error) {
	response, err := c.ask(ctx, request)
	if asked := len(request.Lines) + len(request.Regions); err == nil && len(response.Translations) != asked {
		return nil, fmt.Errorf("the engine gave %d translations for %d lines", len(response.Translations), asked)
	}
	return response.Translations, err
}

// Detect returns the objects in each photo.
func (c *Client) Detect(ctx context.Context, detect messages.Detect) ([]messages.Detection, error) {
	response, err := c.ask(ctx, messages.Request{Detect: &detect})
	if err == nil && len(response.Detections) != len(detect.Photos) {
		return nil, fmt.Errorf("the engine answered for %d of %d photos", len(response.Detections), len(detect.Photos))
	}
	return response.Detections, err
}

// ask sends a request and waits for its response.
//
// Cancelling ctx returns at once and keeps the engine and its models, so a request that a keystroke has made stale
// costs no restart. An engine that has not answered by ctx's deadline is taken to hang, and is ended.
func (c *Client) ask(ctx context.Context, request messages.Request) (none messages.Response, err error) {
	if err := ctx.Err(); err != nil {
		return none, err
	}
	select {
	case c.turn <- struct{}{}:
	case <-ctx.Done():
		return none, fmt.Errorf("the engine is busy with an earlier request: %w", ctx.Err())
	}
	p, err := c.running()
	if err != nil {
		<-c.turn
		return none, err
	}

	var response messages.Response
	done := make(chan error, 1)
	go func() {
		defer func() { <-c.turn }()
		var err error
		response, err = c.exchange(ctx, p, request)
		done <- err
	}()
	select {
	case err = <-done:
	case <-ctx.Done():
		if !errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return none, ctx.Err()
		}
		err = <-done
	}

	switch {
	case err != nil:
		return none, err
	case response.Error != "":
		return none, &Refusal{Reason: response.Error, Line: response.ErrorLine}
	}
	return response, nil
}

// exchange holds the engine to ctx's deadline even after the caller has gone.
func (c *Client) exchange(ctx context.Context, p *process, request messages.Request) (messages.Response, error) {
	inTime := func() bool { return true }
	if deadline, ok := ctx.Deadline(); ok {
		inTime = time.AfterFunc(time.Until(deadline), p.kill).Stop
	}
	response, err := p.exchange(request)
	if !inTime() {
		err = p.stderr.explain(fmt.Errorf("the engine did not answer in time: %w", context.DeadlineExceeded))
	}
	if err != nil {
		c.mu.Lock()
		c.process = nil
		c.mu.Unlock()
	}
	return response, err
}

func (c *Client) running() (*process, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return nil, errors.New("the engine has been closed")
	}
	var err error
	if c.process == nil {
		c.process, err = startProcess(c.device)
	}
	return c.process, err
}

// Close ends the engine. A request that is under way fails.
func (c *Client) Close() error {
	c.mu.Lock()
	p := c.process
	c.process, c.closed = nil, true
	c.mu.Unlock()
	if p != nil {
		p.kill()
	}
	return nil
}
