package cuda

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>

typedef uintptr_t w;

// Every function called here takes only integers and pointers, so one signature serves them all.
static int invoke(void *f, w *a) {
  return ((int (*)(w, w, w, w, w, w, w, w, w, w, w, w, w, w, w, w))f)(
      a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13], a[14], a[15]);
}
*/
import "C"

import (
	"fmt"
	"strings"
	"unsafe"
)

// driver calls CUDA's libraries by name. After an error it calls nothing more, so a sequence needs one check.
type driver struct {
	libraries []unsafe.Pointer
	functions map[string]unsafe.Pointer
	arguments *[16]C.w
	err       error
}

// openDriver reaches the driver, NVRTC and cuBLASLt through the parts of libtorch that link them, whatever their version.
func openDriver() *driver {
	d := &driver{functions: map[string]unsafe.Pointer{}, arguments: new([16]C.w)}
	for _, name := range []string{"libcaffe2_nvrtc.so", "libtorch_cuda.so"} {
		path := C.CString(name)
		library := C.dlopen(path, C.RTLD_LAZY)
		C.free(unsafe.Pointer(path))
		if library == nil {
			d.err = fmt.Errorf("loading %s: %s", name, C.GoString(C.dlerror()))
		}
		d.libraries = append(d.libraries, library)
	}
	return d
}

func (d *driver) function(name string) unsafe.Pointer {
	if function, found := d.functions[name]; found {
		return function
	}
	symbol := C.CString(name)
	defer C.free(unsafe.Pointer(symbol))
	for _, library := range d.libraries {
		if function := C.dlsym(library, symbol); function != nil {
			d.functions[name] = function
			return function
		}
	}
	return nil
}

//go:uintptrescapes
func (d *driver) call(name string, arguments ...uintptr) {
	if d.err != nil {
		return
	}
	function := d.function(name)
	if function == nil {
		d.err = fmt.Errorf("this CUDA has no %s; anuvad needs CUDA 12 or later", name)
		return
	}
	for i, argument := range arguments {
		d.arguments[i] = C.w(argument)
	}
	if status := C.invoke(function, &d.arguments[0]); status != 0 {
		d.err = fmt.Errorf("CUDA: %s: %s", name, d.describe(name, uintptr(status)))
	}
}

func (d *driver) describe(name string, status uintptr) string {
	const cublasNoMemory = 3
	if strings.HasPrefix(name, "cublas") && status == cublasNoMemory {
		return "CUBLAS_STATUS_ALLOC_FAILED"
	}
	if strings.HasPrefix(name, "cublas") || strings.HasPrefix(name, "nvrtc") {
		return fmt.Sprint("status ", status)
	}
	var text *C.char
	d.call("cuGetErrorString", status, uintptr(unsafe.Pointer(&text)))
	return C.GoString(text)
}

// create calls a function whose first argument receives a handle.
//
//go:uintptrescapes
func (d *driver) create(name string, arguments ...uintptr) (handle uintptr) {
	var a [5]uintptr
	copy(a[:], arguments)
	d.call(name, uintptr(unsafe.Pointer(&handle)), a[0], a[1], a[2], a[3], a[4])
	return handle
}

// text is a C string.
func text(s string) *byte { return &append([]byte(s), 0)[0] }
