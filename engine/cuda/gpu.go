package cuda

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"unsafe"
)

// defaultStream is where libtorch works too.
const defaultStream = 0

// GPU runs programs on one device.
type GPU struct {
	// HasBF16 is true from compute capability 8 on.
	HasBF16 bool

	mutex sync.Mutex
	*driver
	context, module, cublas, captureStream uintptr

	kernels   map[string]uintptr
	memory    uintptr // where each program works in its turn
	capacity  int
	graphs    []graph
	transfers [8]transfer // a ring, so that the host can be some programs ahead
	turn      int
	launch    Launch
	pointers  [mostArguments]*uint64 // to launch's arguments
}

// transfer is pinned memory that carries a program's inputs there and its output back.
type transfer struct {
	bytes  []byte
	event  uintptr
	settle func() // waits for the program, and moves its output away
}

var opened = struct {
	sync.Mutex
	gpus map[int]*GPU
}{gpus: map[int]*GPU{}}

// Open compiles the kernels for a device, once in a process.
func Open(index int) (*GPU, error) {
	opened.Lock()
	defer opened.Unlock()
	if g := opened.gpus[index]; g != nil {
		return g, nil
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	const majorCapability, minorCapability, nonBlocking, untimed = 75, 76, 1, 2
	g := &GPU{driver: openDriver(), kernels: map[string]uintptr{}}
	g.call("cuInit", 0)
	device := g.create("cuDeviceGet", uintptr(index))
	g.context = g.create("cuDevicePrimaryCtxRetain", device)
	g.call("cuCtxSetCurrent", g.context)
	major := g.create("cuDeviceGetAttribute", majorCapability, device)
	code := g.compile(major, g.create("cuDeviceGetAttribute", minorCapability, device))
	g.module = g.create("cuModuleLoadData", uintptr(unsafe.Pointer(unsafe.SliceData(code))))
	g.HasBF16, g.cublas, g.captureStream = major >= 8, g.create("cublasLtCreate"), g.create("cuStreamCreate", nonBlocking)
	for i := range g.transfers {
		g.transfers[i].event = g.create("cuEventCreate", untimed)
	}
	for i := range g.pointers {
		g.pointers[i] = &g.launch.Arguments[i]
	}
	if g.err != nil {
		return nil, g.err
	}
	opened.gpus[index] = g
	return g, nil
}

// use gives work the device, and returns the first error of its calls.
func (g *GPU) use(work func()) error {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	g.err = nil
	g.call("cuCtxSetCurrent", g.context)
	work()
	return g.err
}

// Run starts a program.
func (g *GPU) Run(p *Program) (result Result, err error) {
	err = g.use(func() {
		g.reserve(p.Size())
		offset, words := p.OutputAt()
		if len(p.Inputs) == 0 && words == 0 {
			g.start(p)
			return
		}
		t := g.nextTransfer(max(len(p.Inputs), 4*words))
		if g.err != nil {
			return
		}
		pinned := unsafe.Pointer(&t.bytes[0])
		if copy(t.bytes, p.Inputs) > 0 {
			g.call("cuMemcpyHtoDAsync_v2", g.memory, uintptr(pinned), uintptr(len(p.Inputs)), defaultStream)
		}
		g.start(p)
		if words > 0 {
			g.call("cuMemcpyDtoHAsync_v2", uintptr(pinned), g.memory+uintptr(offset), uintptr(4*words), defaultStream)
		}
		g.call("cuEventRecord", t.event, defaultStream)
		output := sync.OnceValues(func() ([]float32, error) {
			g.call("cuEventSynchronize", t.event)
			return slices.Clone(unsafe.Slice((*float32)(pinned), words)), g.err
		})
		t.settle = func() { _, _ = output() } // result reports the error
		result = func() (values []float32, err error) {
			err = g.use(func() { values, g.err = output() })
			return values, err
		}
	})
	return result, err
}

func (g *GPU) nextTransfer(size int) *transfer {
	g.turn++
	t := &g.transfers[g.turn%len(g.transfers)]
	if t.settle != nil {
		t.settle()
	}
	if size > len(t.bytes) {
		if t.bytes != nil {
			g.call("cuMemFreeHost", uintptr(unsafe.Pointer(&t.bytes[0])))
		}
		var pinned *byte
		size, t.bytes = max(2*size, 1<<18), nil
		if g.call("cuMemAllocHost_v2", uintptr(unsafe.Pointer(&pinned)), uintptr(size)); g.err == nil {
			t.bytes = unsafe.Slice(pinned, size)
		}
	}
	return t
}

// reserve makes the memory large enough. The graphs point into it, so they go when it moves.
func (g *GPU) reserve(size int) {
	if size <= g.capacity {
		return
	}
	g.call("cuCtxSynchronize")
	g.dropGraphs()
	if g.memory != 0 {
		g.call("cuMemFree_v2", g.memory)
	}
	if g.memory, g.capacity = 0, 0; g.err != nil {
		return
	}
	// Room to grow, if the device has it.
	for _, capacity := range []int{max(size+size/3, 1<<24), size} {
		g.err = nil
		if memory := g.create("cuMemAlloc_v2", uintptr(capacity)); g.err == nil {
			g.memory, g.capacity = memory, capacity
			return
		}
	}
	g.err = fmt.Errorf("%w, asking for %d MB; use a smaller batch, or a GPU that has more free", g.err, size>>20)
}

func (g *GPU) start(p *Program) {
	if p.Repeats {
		g.call("cuGraphLaunch", g.graphOf(p), defaultStream)
		return
	}
	for i := range p.Launches {
		g.enqueue(p, i, defaultStream)
	}
}

func (g *GPU) enqueue(p *Program, index int, stream uintptr) {
	g.launch = p.Placed(index, Pointer(g.memory))
	name, blocks := g.launch.Kernel, g.launch.Blocks
	if name == productKernel {
		g.multiply(g.launch, stream)
		return
	}
	if g.kernels[name] == 0 {
		g.kernels[name] = g.create("cuModuleGetFunction", g.module, uintptr(unsafe.Pointer(text(name))))
	}
	g.call("cuLaunchKernel", g.kernels[name], uintptr(blocks[0]), uintptr(blocks[1]), 1, Threads, 1, 1, 0, stream,
		uintptr(unsafe.Pointer(&g.pointers)), 0)
}
