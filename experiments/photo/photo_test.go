package photo

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var (
	red   = color.RGBA{200, 30, 30, 255}
	blue  = color.RGBA{30, 30, 200, 255}
	white = color.RGBA{255, 255, 255, 255}
	grey  = color.RGBA{90, 90, 90, 255}
)

// halves fills the left and the right of a picture.
func halves(picture draw.Image, left, right color.Color) draw.Image {
	draw.Draw(picture, picture.Bounds(), image.NewUniform(right), image.Point{}, draw.Src)
	draw.Draw(picture, image.Rect(0, 0, picture.Bounds().Dx()/2, 1<<10), image.NewUniform(left), image.Point{}, draw.Src)
	return picture
}

func encoded(picture image.Image, format string) []byte {
	var file bytes.Buffer
	if format == "png" {
		_ = png.Encode(&file, picture)
	} else {
		_ = jpeg.Encode(&file, picture, &jpeg.Options{Quality: 95})
	}
	return file.Bytes()
}

func opened(t *testing.T, content []byte) (*image.RGBA, error) {
	path := filepath.Join(t.TempDir(), "7.jpg") // whatever the content, as downloads are named
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return Open(path)
}

func TestPhotosAsPeopleSaveThem(t *testing.T) {
	wide := image.Rect(0, 0, 65, 33)
	plain := encoded(halves(image.NewRGBA(wide), red, blue), "jpeg")
	turnClockwise := "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	xmp := "\xff\xe1\x00\x23http://ns.adobe.com/xap/1.0/\x00<x/>"
	lossless, chunk := encoded(halves(image.NewRGBA(wide), red, blue), "png"), []byte("\x00\x00\x00\x1aeXIf"+turnClockwise[10:])
	chunk = binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
	cmyk, err := os.ReadFile("testdata/cmyk.jpg") // the same halves, saved by Pillow
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		file        []byte
		size        image.Point
		first, last color.RGBA // at the top left and the bottom right
	}{
		"JPEG":        {plain, wide.Max, red, blue},
		"EXIF":        {slices.Concat(plain[:2], []byte(turnClockwise), plain[2:]), image.Pt(33, 65), red, blue},
		"XMP, EXIF":   {slices.Concat(plain[:2], []byte(xmp+turnClockwise), plain[2:]), image.Pt(33, 65), red, blue},
		"PNG's EXIF":  {slices.Concat(lossless[:33], chunk, lossless[33:]), image.Pt(33, 65), red, blue},
		"CMYK":        {cmyk, wide.Max, red, blue},
		"greyscale":   {encoded(halves(image.NewGray(wide), grey, white), "jpeg"), wide.Max, grey, white},
		"16 bits":     {encoded(halves(image.NewRGBA64(wide), red, blue), "png"), wide.Max, red, blue},
		"transparent": {encoded(halves(image.NewNRGBA(wide), red, color.Transparent), "png"), wide.Max, red, white},
	} {
		picture, err := opened(t, c.file)
		if err != nil || picture.Rect != (image.Rectangle{Max: c.size}) {
			t.Fatalf("%s: %v", name, err)
		}
		want := []uint8{c.first.R, c.first.G, c.first.B, 255, c.last.R, c.last.G, c.last.B, 255}
		got := slices.Concat(picture.Pix[:4], picture.Pix[len(picture.Pix)-4:])
		if !slices.EqualFunc(got, want, func(a, b uint8) bool { return max(a, b)-min(a, b) <= 3 }) {
			t.Errorf("%s: the corners are %v, want %v", name, got, want)
		}
	}
}

func TestNoEXIFBreaksTheReader(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rest := rapid.SliceOf(rapid.SampledFrom([]byte{0, 0, 0, 1, 8, 0x12, 0xff, 'I'})).Draw(t, "rest")
		orientation(exifOfJPEG(append([]byte("\xff\xd8\xff\xe1\x00\x00Exif\x00\x00"), rest...)))
		orientation(exifOfJPEG(rest))
		orientation(exifOfPNG(rest))
	})
}

func TestBadPhotosAreRefusedByName(t *testing.T) {
	small := halves(image.NewRGBA(image.Rect(0, 0, 64, 64)), red, blue)
	whole, huge := encoded(small, "jpeg"), encoded(small, "png")
	binary.BigEndian.PutUint64(huge[16:], 50_000<<32|50_000)
	binary.BigEndian.PutUint32(huge[29:], crc32.ChecksumIEEE(huge[12:29]))
	for want, content := range map[string][]byte{"is broken": whole[:len(whole)-20], "not a JPEG": []byte("<html>404</html>"), "is 50000x50000": huge} {
		if _, err := opened(t, content); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "7.jpg") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAPathThatJSONMangledIsExplained(t *testing.T) {
	if _, err := Open("caf\ufffd.jpg"); err == nil || !strings.Contains(err.Error(), "not UTF-8") {
		t.Errorf("got %v", err)
	}
}

func TestFlatColourIsConvertedAlikeAtEverySizeAndSubsampling(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		side, shade := rapid.IntRange(1, 9), rapid.Byte()
		ratio := image.YCbCrSubsampleRatio(rapid.IntRange(0, 5).Draw(t, "ratio"))
		planes := image.NewYCbCr(image.Rect(0, 0, side.Draw(t, "width"), side.Draw(t, "height")), ratio)
		for _, plane := range [][]uint8{planes.Y, planes.Cb, planes.Cr} {
			copy(plane, bytes.Repeat([]byte{shade.Draw(t, "shade")}, len(plane)))
		}
		r, g, b := color.YCbCrToRGB(planes.Y[0], planes.Cb[0], planes.Cr[0])
		for i, got := range fromYCbCr(planes).Pix {
			if want := []uint8{r, g, b, 255}[i%4]; max(got, want)-min(got, want) > 1 {
				t.Fatalf("byte %d is %d, want %d", i, got, want)
			}
		}
	})
}

func TestABoxIsClampedOrRefused(t *testing.T) {
	picture := image.Rect(0, 0, 100, 50)
	for text, want := range map[string]string{"10,10,20,20": "10,10,20,20", "-5, 40, 200, 20": "0,40,100,10", "100,0,5,5": "", "5,5,0,9": "", "1,2,3": "", "1 0,2,3,4": "", "1,2,3,4x": ""} {
		box, err := ParseBox(text)
		if err == nil {
			box, err = Clamp(box, picture)
		}
		if (err != nil) != (want == "") || err == nil && FormatBox(box) != want {
			t.Errorf("%s gave %v, %v", text, box, err)
		}
	}
}
