//go:build goexperiment.simd && amd64 && !go1.28

package kernel

import "golang.org/x/sys/cpu"

const (
	tileRows    = 6  // a tile of the result fills the registers
	panelWidth  = 64 // columns of a tile
	narrowWidth = 16 // of those, how many AVX2's registers hold
)

// HasAVX512 reports whether the products use that, and not AVX2.
func HasAVX512() bool { return cpu.X86.HasAVX512BW }

// HasBF16 reports whether they can round their factors to bf16.
func HasBF16() bool { return HasAVX512() && cpu.X86.HasAVX512BF16 }

//go:noescape
func multiplyTile(out *float32, outStride int, initial *float32, initialStride int,
	left *pair, rowStride, depthStride int, panel *pair, depth, rows int, columns uint64, ahead int, unrounded bool)

//go:noescape
func multiplyNarrow(out *float32, outStride int, initial *float32, initialStride int,
	left *pair, rowStride, depthStride int, panel *pair, depth, rows, ahead int)

// multiplyTileAVX2 works a quarter at a time. A last one that is not whole goes through a copy, as masked stores are slow.
func multiplyTileAVX2(out, initial strided, left *pair, rowStride, depthStride int, panel []pair, depth, rows, columns, ahead int) {
	whole := columns / narrowWidth * narrowWidth
	for first := 0; first < whole; first += narrowWidth {
		multiplyNarrow(&out.values[first], out.stride, &initial.values[first], initial.stride, left, rowStride, depthStride, &panel[first], depth, rows, ahead)
	}
	if whole == columns {
		return
	}
	var copied [tileRows][narrowWidth]float32
	for row := range rows {
		copy(copied[row][:], initial.from(row).values[whole:columns])
	}
	multiplyNarrow(&copied[0][0], narrowWidth, &copied[0][0], narrowWidth, left, rowStride, depthStride, &panel[whole], depth, rows, ahead)
	for row := range rows {
		copy(out.from(row).values[whole:columns], copied[row][:])
	}
}
