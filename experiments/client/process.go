package client

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"anuvad/experiments/messages"
)

// process is one life of `anuvad-engine serve`. It ends by itself when its input closes, so it never outlives anuvad.
type process struct {
	cmd       *exec.Cmd
	requests  *json.Encoder
	responses *json.Decoder
	stderr    excerpt
	wait      func() error
}

func startProcess(device string) (*process, error) {
	engine, err := FindEngine()
	if err != nil {
		return nil, err
	}
	p := &process{cmd: exec.Command(engine, "serve")}
	if device != "" {
		p.cmd.Args = append(p.cmd.Args, "--device", device)
	}
	p.cmd.Stderr, p.cmd.WaitDelay = &p.stderr, time.Second
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // Ctrl-C is for anuvad to handle
	in, err := p.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := p.cmd.Start(); err != nil {
		return nil, fmt.Errorf("starting the engine: %w", err)
	}
	p.requests, p.responses, p.wait = json.NewEncoder(in), json.NewDecoder(out), sync.OnceValue(p.cmd.Wait)
	return p, nil
}

// exchange sends one request and reads its response. After an error the process is gone.
func (p *process) exchange(request messages.Request) (messages.Response, error) {
	var response messages.Response
	err := p.requests.Encode(request)
	if err == nil {
		err = p.responses.Decode(&response)
	}
	if err == nil {
		return response, nil
	}
	if !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, syscall.EPIPE) {
		p.kill()
		return response, p.stderr.explain(fmt.Errorf("the engine's answer could not be read: %w", err))
	}
	defer time.AfterFunc(time.Second, p.kill).Stop() // it is on its way out: let it give its own exit status
	_ = p.wait()
	return response, p.stderr.explain(fmt.Errorf("the engine died (%v)", p.cmd.ProcessState))
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill()
	_ = p.wait()
}
