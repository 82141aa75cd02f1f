package weights

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/x448/float16"
)

// kind is a type of little-endian number. Those that weights never have keep the name that their file gives them:
// such an array is an error only if it is read.
type kind string

const (
	f64  kind = "F64"
	f32  kind = "F32"
	f16  kind = "F16"
	bf16 kind = "BF16"
)

// kindNamed also knows NumPy's names and PyTorch's.
func kindNamed(name string) kind {
	switch name {
	case "<f8", "torch.DoubleStorage":
		return f64
	case "<f4", "torch.FloatStorage":
		return f32
	case "<f2", "torch.HalfStorage":
		return f16
	case "torch.BFloat16Storage":
		return bf16
	}
	return kind(name)
}

// size is a number's bytes, or the least that they can be.
func (k kind) size() int {
	switch k {
	case f64:
		return 8
	case f32:
		return 4
	case f16, bf16:
		return 2
	}
	return 1
}

func (k kind) decode(data []byte) ([]float32, error) {
	values := make([]float32, len(data)/k.size())
	switch k {
	case f64:
		for i := range values {
			values[i] = float32(math.Float64frombits(binary.LittleEndian.Uint64(data[8*i:])))
		}
	case f32:
		for i := range values {
			values[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
		}
	case f16:
		for i := range values {
			values[i] = float16.Frombits(binary.LittleEndian.Uint16(data[2*i:])).Float32()
		}
	case bf16:
		for i := range values {
			values[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(data[2*i:])) << 16)
		}
	default:
		return nil, fmt.Errorf("its numbers are %q, and not F64, F32, F16 or BF16: save the model as one of those", k)
	}
	return values, nil
}
