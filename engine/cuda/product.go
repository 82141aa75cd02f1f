package cuda

import "unsafe"

// productKernel names the launches that cuBLASLt makes.
const productKernel = "product"

// Product is Out = A·B + Bias, of float32 matrices stored by rows.
type Product struct {
	Out, A, B, Bias        Pointer // Bias may be 0
	Rows, Columns, Depth   int
	TransposeA, TransposeB bool // it is stored transposed
	Add                    bool // to what Out holds
	Rounded                bool // the tensor cores may round the factors, as far as bf16
}

// Multiply adds a product.
func (p *Program) Multiply(m Product) {
	// A deep product with a small result fills the GPU only if it is split, and the parts need room.
	var room Pointer
	words := 0
	if m.Depth >= 512 && m.Rows*m.Columns <= 1<<18 {
		words = min(16*m.Rows*m.Columns+1<<16, 1<<21)
		room = p.Scratch(words)
	}
	p.Launch(productKernel, [2]int{1, 1}, Into(m.Out), m.A, m.B, m.Bias, Into(room), 4*words,
		m.Rows, m.Columns, m.Depth, m.TransposeA, m.TransposeB, m.Add, m.Rounded)
}

var zeroAndOne = [2]float32{0, 1}

// multiply has cuBLASLt, whose matrices are stored by columns, compute Outᵀ = Bᵀ·Aᵀ.
func (g *GPU) multiply(l Launch, stream uintptr) {
	const float32Kind, transposeFirst, transposeSecond, epilogue, biasPointer, addBias = 0, 3, 4, 7, 8, 4
	var v [mostArguments]uintptr
	for i, argument := range l.Arguments {
		v[i] = uintptr(argument)
	}
	out, a, b, bias, room, roomBytes, rows, columns, depth := v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7], v[8]
	transposeA, transposeB, add, rounded := v[9], v[10], v[11], v[12]

	arithmetic := [2]uintptr{68, 75}[rounded] // CUBLAS_COMPUTE_32F, and its FAST_16BF
	operation := g.create("cublasLtMatmulDescCreate", arithmetic, float32Kind)
	set := func(attribute, value, bytes uintptr) {
		g.call("cublasLtMatmulDescSetAttribute", operation, attribute, uintptr(unsafe.Pointer(&value)), bytes)
	}
	set(transposeFirst, transposeB, 4)
	set(transposeSecond, transposeA, 4)
	if bias != 0 {
		set(epilogue, addBias, 4)
		set(biasPointer, bias, 8)
	}
	layout := func(height, width, transposed uintptr) uintptr {
		if transposed != 0 {
			height, width = width, height
		}
		return g.create("cublasLtMatrixLayoutCreate", float32Kind, height, width, height)
	}
	first, second, result := layout(columns, depth, transposeB), layout(depth, rows, transposeA), layout(columns, rows, 0)
	g.call("cublasLtMatmul", g.cublas, operation, uintptr(unsafe.Pointer(&zeroAndOne[1])), b, first, a, second,
		uintptr(unsafe.Pointer(&zeroAndOne[add])), out, result, out, result, 0, room, roomBytes, stream)
	for _, used := range []uintptr{first, second, result} {
		g.call("cublasLtMatrixLayoutDestroy", used)
	}
	g.call("cublasLtMatmulDescDestroy", operation)
}
