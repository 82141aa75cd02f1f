package cuda

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"unsafe"
)

//go:embed kernels/*.cu
var kernelFiles embed.FS

// source joins the kernels' files, in the order of their names.
func source() string {
	var joined strings.Builder
	names, _ := fs.Glob(kernelFiles, "kernels/*.cu")
	for _, name := range names {
		content, _ := kernelFiles.ReadFile(name)
		fmt.Fprintf(&joined, "#line 1 %q\n%s", name, content)
	}
	return joined.String()
}

// compile returns the kernels as machine code, which unlike PTX loads on a driver that is older than NVRTC.
func (d *driver) compile(major, minor uintptr) []byte {
	program := d.create("nvrtcCreateProgram", uintptr(unsafe.Pointer(text(source()))))
	if d.err != nil {
		return nil
	}
	read := func(what string) []byte {
		var size uintptr
		d.call("nvrtcGet"+what+"Size", program, uintptr(unsafe.Pointer(&size)))
		content := make([]byte, size+1)
		d.call("nvrtcGet"+what, program, uintptr(unsafe.Pointer(&content[0])))
		return content
	}
	option := text(fmt.Sprintf("--gpu-architecture=sm_%d%d", major, minor))
	d.call("nvrtcCompileProgram", program, 1, uintptr(unsafe.Pointer(&option)))
	if failure := d.err; failure != nil {
		d.err = nil
		d.err = fmt.Errorf("%w: %s", failure, strings.Trim(string(read("ProgramLog")), "\x00\n"))
	}
	code := read("CUBIN")
	d.call("nvrtcDestroyProgram", uintptr(unsafe.Pointer(&program)))
	return code
}
