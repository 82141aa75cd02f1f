package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"charm.land/fang/v2"

	"anuvad/experiments/printable"
	"anuvad/experiments/run"
)

// Exit statuses of work that did not finish.
const (
	exitFailed      = 1
	exitStopped     = 3
	exitInterrupted = 130
)

// exitError ends the program with a status of its own. Without err, nothing is printed.
type exitError struct {
	code int
	err  error
}

func (e exitError) Error() string {
	if e.err == nil {
		return ""
	}
	return e.err.Error()
}

func (e exitError) Unwrap() error { return e.err }

func exitCode(err error) int {
	if err == nil {
		return 0
	}
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.code
	}
	return exitFailed
}

// printError replaces fang's, which rewraps and capitalises a message, and so the path that it starts with.
func printError(w io.Writer, _ fang.Styles, err error) {
	if message := run.WithRemedy(err).Error(); message != "" {
		fmt.Fprintln(w, "anuvad: "+printable.Lines(strings.TrimRight(message, "\n")))
	}
}
