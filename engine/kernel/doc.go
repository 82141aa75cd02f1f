// Package kernel holds the CPU's fused loops. Each stands behind one operation of package tensor, which tests it
// against the plain composition of libtorch calls.
//
// They need AVX2 and FMA; Winograd's convolution and the products in bf16 need AVX-512. They are written for Go 1.27's
// experimental simd package; in any other build this package is empty, and the plain compositions serve.
package kernel
