package tensor

import (
	"image"
	"slices"

	lib "github.com/sugarme/gotch/libtch"

	"anuvad/engine/native"
)

// Images are [count, height, width, channels], in the backend's precision. Nothing here is trained.

// Shades says how bytes of red, green and blue become numbers: (byte - Mean) / Spread.
type Shades struct{ Mean, Spread [3]float32 }

// Picture resizes a picture with torchvision's antialiased bilinear filter, and returns it as one image.
func (s *Scope) Picture(picture *image.RGBA, size image.Point, shades Shades) Tensor {
	return s.Only(func() Tensor {
		from := picture.Rect.Size()
		rgb := make([]uint8, 0, 3*from.X*from.Y)
		for y := range from.Y {
			for row, x := picture.Pix[y*picture.Stride:], 0; x < 4*from.X; x += 4 {
				rgb = append(rgb, row[x], row[x+1], row[x+2])
			}
		}
		pixels := onHost(s, rgb, uint8Kind, 1, from.Y, from.X, 3).channelsFirst() // only the CPU resizes bytes
		resized := s.call(func(out *lib.Ctensor) {
			lib.Atg_UpsampleBilinear2dAa(out, pixels.handle, dimensions([]int{size.Y, size.X}), 2, 0, 0, 1, 0, 1)
		})
		// Whole rows are normalised at once, as libtorch is slow along a dimension of three.
		along := func(channels [3]float32) Tensor {
			return s.FromFloats(slices.Repeat(channels[:], size.X), size.X, 3)
		}
		values := resized.channelsLast().to(s.Device).as(float32Kind)
		return values.binary(lib.AtgSub_, along(shades.Mean)).binary(lib.AtgDiv_, along(shades.Spread)).factor()
	})
}

func (t Tensor) permute(order ...int64) Tensor {
	return t.scope.call(func(out *lib.Ctensor) { lib.AtgPermute(out, t.handle, order, len(order)) })
}

// channelsFirst is the view that libtorch's image operations take.
func (t Tensor) channelsFirst() Tensor { return t.permute(0, 3, 1, 2) }

func (t Tensor) channelsLast() Tensor { return t.permute(0, 2, 3, 1) }

// Convolution has a weight of [outputs, side, side, inputs], or a linear layer's, and pads by half its side.
type Convolution struct {
	Affine
	Stride int
}

func (c Convolution) side() int {
	if len(c.Weight.Shape) == 2 {
		return 1
	}
	return c.Weight.Shape[1]
}

func (c Convolution) padding() int { return c.side() / 2 }

func (c Convolution) weight(s *Scope) Tensor {
	return s.leaf(c.Weight).factor().reshape(c.Weight.Shape[0], c.side(), c.side(), -1).channelsFirst()
}

// Convolve returns the convolution of images.
func (t Tensor) Convolve(c Convolution) Tensor { return t.scope.ops.convolve(t, c, Tensor{}, false) }

// ConvolveRelu returns max(convolution, 0).
func (t Tensor) ConvolveRelu(c Convolution) Tensor { return t.scope.ops.convolve(t, c, Tensor{}, true) }

// ConvolveOnto overwrites sum with max(sum + convolution, 0).
func (t Tensor) ConvolveOnto(c Convolution, sum Tensor) { t.scope.ops.convolve(t, c, sum, true) }

func (plain) convolve(x Tensor, c Convolution, onto Tensor, relu bool) Tensor {
	s := x.scope
	x, weight, bias := x.channelsFirst(), c.weight(s), s.leaf(c.Bias).factor()
	result := s.call(func(out *lib.Ctensor) {
		lib.AtgConv2d(out, x.handle, weight.handle, bias.handle, square(c.Stride), 2, square(c.padding()), 2, square(1), 2, 1)
	}).channelsLast()
	if onto.handle != nil {
		result = onto.binary(lib.AtgAdd_, result)
	}
	if relu {
		result.unary(lib.AtgRelu_)
	}
	return result
}

func square(side int) []int64 { return []int64{int64(side), int64(side)} }

// MaxPool halves images, taking the most of each 3x3 window.
func (t Tensor) MaxPool() Tensor {
	images := t.channelsFirst()
	return t.scope.call(func(out *lib.Ctensor) {
		lib.AtgMaxPool2d(out, images.handle, square(3), 2, square(2), 2, square(1), 2, square(1), 2, 0)
	}).channelsLast()
}

// Cells returns images as activations, [count*height*width, channels].
func (t Tensor) Cells() Tensor { return t.reshape(-1, t.Shape()[3]).as(float32Kind) }

// Dense is Linear for a frozen layer and many rows. As a convolution it runs in oneDNN, which on AMD's processors is three
// times as fast as the MKL behind libtorch's products.
func (t Tensor) Dense(layer Affine, relu bool) Tensor {
	return t.scope.ops.convolve(t.factor().reshape(1, 1, -1, layer.Weight.Shape[1]), Convolution{layer, 1}, Tensor{}, relu).Cells()
}

// AttendAll is attention in which every one of the queries t sees every key. It is for long sequences, and not for training.
func (t Tensor) AttendAll(keys, values Tensor, heads int) Tensor {
	width := t.Shape()[1]
	byHead := func(x Tensor) native.Tensor {
		return x.factor().reshape(1, -1, heads, width/heads).transpose(1, 2).pointer()
	}
	attended := t.scope.adopt(native.Attend(byHead(t), byHead(keys), byHead(values)))
	return attended.transpose(1, 2).unary(lib.AtgContiguous).reshape(-1, width).as(float32Kind)
}
