package cuda

import (
	"cmp"
	"slices"
	"unsafe"
)

// mostGraphs bounds their memory. A corpus needs a few dozen.
const mostGraphs = 256

// graph replays a program. It is found by all that it was made from, so it is never stale.
type graph struct {
	launches []Launch
	inputs   int
	handle   uintptr
}

func (g *GPU) graphOf(p *Program) uintptr {
	for _, known := range g.graphs {
		if known.inputs == len(p.Inputs) && slices.Equal(known.launches, p.Launches) {
			return known.handle
		}
	}
	if len(g.graphs) == mostGraphs {
		g.dropGraphs()
	}
	captured := g.capture(p)
	handle := g.create("cuGraphInstantiateWithFlags", captured, 0)
	g.call("cuGraphDestroy", captured)
	if g.err == nil {
		g.graphs = append(g.graphs, graph{slices.Clone(p.Launches), len(p.Inputs), handle})
	}
	return handle
}

func (g *GPU) dropGraphs() {
	for _, known := range g.graphs {
		g.call("cuGraphExecDestroy", known.handle)
	}
	g.graphs = nil
}

// capture orders launches only by the memory that they share, so that the gradients of the weights, which nothing
// waits for, are computed beside the rest.
func (g *GPU) capture(p *Program) (captured uintptr) {
	const relaxed, replace = 2, 1
	stream, ends := g.captureStream, make([][]uintptr, len(p.Launches))
	after := func(nodes []uintptr) {
		g.call("cuStreamUpdateCaptureDependencies", stream, uintptr(unsafe.Pointer(unsafe.SliceData(nodes))), uintptr(len(nodes)), replace)
	}
	g.call("cuStreamBeginCapture_v2", stream, relaxed)
	for i, waits := range p.Waits() {
		var nodes []uintptr
		for _, earlier := range waits {
			nodes = append(nodes, ends[earlier]...)
		}
		after(nodes)
		g.enqueue(p, i, stream)
		var status, count uintptr
		var last *uintptr
		g.call("cuStreamGetCaptureInfo_v2", stream, uintptr(unsafe.Pointer(&status)), 0, 0, uintptr(unsafe.Pointer(&last)), uintptr(unsafe.Pointer(&count)))
		ends[i] = slices.Clone(unsafe.Slice(last, count))
	}
	after(slices.Concat(ends...)) // a capture may not end with loose ends
	failure := g.err
	g.err = nil
	g.call("cuStreamEndCapture", stream, uintptr(unsafe.Pointer(&captured)))
	g.err = cmp.Or(failure, g.err)
	return captured
}
