package tensor

import lib "github.com/sugarme/gotch/libtch"

// LSTMCell takes t as the gates of an LSTM in PyTorch's order, [rows, 4*width], and returns its new output and memory.
func (t Tensor) LSTMCell(memory Tensor) (output, remembered Tensor) {
	gates, width := t.as(float32Kind), memory.Shape()[1]
	gate := func(i int, squash func(*lib.Ctensor, lib.Ctensor)) Tensor {
		return gates.narrow(1, i*width, width).unary(squash)
	}
	admitted := gate(0, lib.AtgSigmoid).binary(lib.AtgMul, gate(2, lib.AtgTanh))
	remembered = gate(1, lib.AtgSigmoid).binary(lib.AtgMul, memory).Add(admitted)
	return gate(3, lib.AtgSigmoid).binary(lib.AtgMul, remembered.unary(lib.AtgTanh)), remembered
}
