package client

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	"anuvad/experiments/messages"
)

// Device is a request for something to compute on.
type Device struct {
	CPU, GPU bool // neither: a GPU if there is one
	Index    int  // of the one GPU that will do, or -1
}

// ParseDevice reads auto, cpu, cuda or cuda:N. An empty name is auto.
func ParseDevice(name string) (Device, error) {
	switch name {
	case "", "auto", "cpu", "cuda":
		return Device{CPU: name == "cpu", GPU: name == "cuda", Index: -1}, nil
	}
	if number, ok := strings.CutPrefix(name, "cuda:"); ok {
		if index, err := strconv.ParseUint(number, 10, 16); err == nil {
			return Device{GPU: true, Index: int(index)}, nil
		}
	}
	return Device{}, fmt.Errorf("%q is not a device: use auto, cpu, cuda or cuda:N", name)
}

// Check refuses a request for a GPU that this machine's engine cannot use. Other requests cost nothing.
func (d Device) Check(ctx context.Context) error {
	if !d.GPU {
		return nil
	}
	devices, err := Devices(ctx)
	if err != nil {
		return err
	}
	if why := WhyNoGPU(devices); why != "" {
		return fmt.Errorf("a GPU was asked for, but %s; or use --device cpu", why)
	}
	if d.Index >= devices.GPUs {
		return fmt.Errorf("there is no cuda:%d: the last visible GPU is cuda:%d", d.Index, devices.GPUs-1)
	}
	return nil
}

// WhyNoGPU gives the likely cause and its remedy when the engine has no GPU to use, and "" when it has one.
func WhyNoGPU(devices messages.Devices) string {
	visible, limited := os.LookupEnv("CUDA_VISIBLE_DEVICES")
	switch {
	case devices.GPUs > 0:
		return ""
	case !devices.CUDABuild:
		return "the engine is built without CUDA: build or install it again on a machine with an NVIDIA driver, or with CUDA=12"
	case limited:
		return fmt.Sprintf("CUDA sees no GPU: check CUDA_VISIBLE_DEVICES, which is %q", visible)
	}
	return "CUDA sees no GPU: check that nvidia-smi lists one"
}
