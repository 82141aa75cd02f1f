package native

// #include "native.h"
import "C"

import "unsafe"

// These return a new handle, which the caller must free.

// PackConvolution lays a weight out as oneDNN reads it for inputs of this size.
func PackConvolution(input, weight Tensor, stride, padding int) (out Tensor, err error) {
	err = Error(unsafe.Pointer(C.anuvad_pack_convolution(&out, input, weight, C.int(stride), C.int(padding))))
	return out, err
}

// Convolve is oneDNN's convolution, with the sum and the ReLU in the same pass. onto, unless nil, is added to in place.
func Convolve(input, weight, bias, onto Tensor, stride, padding int, relu int32) (out Tensor, err error) {
	err = Error(unsafe.Pointer(C.anuvad_convolve(&out, input, weight, bias, onto, C.int(stride), C.int(padding), C.int(relu))))
	return out, err
}

// Attend is libtorch's fused attention, which gotch can call only with a mask.
func Attend(queries, keys, values Tensor) (out Tensor, err error) {
	err = Error(unsafe.Pointer(C.anuvad_attend(&out, queries, keys, values)))
	return out, err
}
