package photo

import "image"

// fromYCbCr converts a JPEG's planes as libjpeg does, which the pretrained models learnt from: rounded, and with halved
// colour planes interpolated. Go's own conversion moves a quarter of the bytes, and a detector's scores by up to 0.08.
func fromYCbCr(planes *image.YCbCr) *image.RGBA {
	size, picture := planes.Rect.Size(), image.NewRGBA(planes.Rect)
	ratio := planes.SubsampleRatio
	halvedAcross := ratio == image.YCbCrSubsampleRatio420 || ratio == image.YCbCrSubsampleRatio422
	halvedDown := ratio == image.YCbCrSubsampleRatio420 || ratio == image.YCbCrSubsampleRatio440
	own, beside := make([]int, size.X), make([]int, size.X)
	for x := range size.X {
		own[x], beside[x] = planes.COffset(x, 0), planes.COffset(neighbour(x, size.X, halvedAcross), 0)
	}
	for y := range size.Y {
		row, other := planes.COffset(0, y), planes.COffset(0, neighbour(y, size.Y, halvedDown))
		lights, pixels := planes.Y[y*planes.YStride:][:size.X], picture.Pix[y*picture.Stride:]
		for x, light := range lights {
			blue, red := int32(planes.Cb[row+own[x]]), int32(planes.Cr[row+own[x]])
			if halvedAcross || halvedDown {
				blend := func(plane []uint8, nearest int32) int32 {
					return (9*nearest + 3*int32(plane[row+beside[x]]) + 3*int32(plane[other+own[x]]) + int32(plane[other+beside[x]]) + 8 - int32(x&1)) >> 4
				}
				blue, red = blend(planes.Cb, blue), blend(planes.Cr, red)
			}
			blue, red = blue-128, red-128
			shade := func(shift int32) uint8 { return uint8(min(max(int32(light)+(shift+1<<15)>>16, 0), 255)) }
			*(*[4]uint8)(pixels[4*x:]) = [4]uint8{shade(91881 * red), shade(-22554*blue - 46802*red), shade(116130 * blue), 255}
		}
	}
	return picture
}

// neighbour is a pixel of the second nearest colour sample.
func neighbour(pixel, count int, halved bool) int {
	if !halved {
		return pixel
	}
	return min(max(pixel-1+2*(pixel&1), 0), count-1)
}
