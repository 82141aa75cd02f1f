package photo

import (
	"bytes"
	"image"
	"testing"
)

const exifTurningClockwise = "MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"

func FuzzOrientation(f *testing.F) {
	f.Add([]byte("\xff\xd8\xff\xe1\x00\x22Exif\x00\x00"+exifTurningClockwise), false)
	f.Add([]byte("\x89PNG\r\n\x1a\n\x00\x00\x00\x1aeXIf"+exifTurningClockwise), true)
	f.Fuzz(func(t *testing.T, file []byte, png bool) {
		format := map[bool]string{false: "jpeg", true: "png"}[png]
		if size := upright(image.NewRGBA(image.Rect(0, 0, 3, 2)), file, format).Rect.Max; size != image.Pt(3, 2) && size != image.Pt(2, 3) {
			t.Fatalf("3x2 became %v", size)
		}
	})
}

func FuzzPhoto(f *testing.F) {
	for _, format := range []string{"jpeg", "png"} {
		f.Add(encoded(halves(image.NewRGBA(image.Rect(0, 0, 17, 9)), red, blue), format))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		header, _, _ := image.DecodeConfig(bytes.NewReader(file))
		pixels := header.Width * header.Height
		if pixels > 1<<18 && pixels <= MaxPixels {
			t.Skip("allowed, but slow")
		}
		if picture, err := decode(bytes.NewReader(file)); err == nil && (picture.Rect.Dx()*picture.Rect.Dy() != pixels || !picture.Opaque()) {
			t.Fatalf("a photo of %dx%d became %v, or is not opaque", header.Width, header.Height, picture.Rect)
		}
	})
}

func FuzzBox(f *testing.F) {
	f.Add("10, 20, 200, 100")
	f.Fuzz(func(t *testing.T, text string) {
		if box, err := ParseBox(text); err == nil {
			if again, err := ParseBox(FormatBox(box)); err != nil || again != box {
				t.Fatalf("%v came back as %v, %v", box, again, err)
			}
		}
	})
}
