// Package photo finds and reads the pictures that captioned regions lie in.
package photo

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	_ "image/jpeg" // for image.Decode
	_ "image/png"
	"io"
	"os"
	"strings"

	"anuvad/experiments/scenes"
)

// A larger picture is refused before it is decoded.
const (
	MaxPixels = 64_000_000
	MaxBytes  = 256 << 20
)

// Region is a box in a photo.
type Region struct {
	Image string          `json:"image,omitempty"` // the photo's id in its corpus
	Path  string          `json:"path"`            // what Open takes; empty if the photo was not found
	Box   image.Rectangle `json:"box"`             // in the upright photo's pixels; empty if the row has none
}

// Found counts the regions that have a photo.
func Found(regions []Region) (count int) {
	for _, region := range regions {
		if region.Path != "" {
			count++
		}
	}
	return count
}

// Clamp returns the part of a box that lies in a picture, or an error if none does.
func Clamp(box, picture image.Rectangle) (image.Rectangle, error) {
	if box.Empty() {
		return box, errors.New("the box is empty")
	}
	inside := box.Intersect(picture)
	if inside.Empty() {
		return inside, fmt.Errorf("the box %s lies outside the photo, which is %dx%d", FormatBox(box), picture.Dx(), picture.Dy())
	}
	return inside, nil
}

// FormatBox writes x,y,width,height.
func FormatBox(box image.Rectangle) string {
	return fmt.Sprintf("%d,%d,%d,%d", box.Min.X, box.Min.Y, box.Dx(), box.Dy())
}

// ParseBox reads what FormatBox writes.
func ParseBox(text string) (image.Rectangle, error) {
	var x, y, w, h int32
	if _, err := fmt.Sscanf(strings.TrimSpace(text)+"\n", "%d,%d,%d,%d\n", &x, &y, &w, &h); err != nil || w < 0 || h < 0 {
		return image.Rectangle{}, fmt.Errorf("%q is not a box: write x,y,width,height in whole pixels, like 10,20,200,100", text)
	}
	return image.Rect(0, 0, int(w), int(h)).Add(image.Pt(int(x), int(y))), nil
}

// Open reads a JPEG or PNG file, upright and on white, or draws one of the built-in scenes.
func Open(path string) (*image.RGBA, error) {
	if scene, generated := scenes.Find(path); generated {
		return scene.Draw(), nil
	}
	file, err := openFile(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	picture, err := decode(file)
	if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	return picture, nil
}

// openFile refuses what is not a plain file of a photo's size: reading a pipe could take for ever.
func openFile(path string) (*os.File, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil && strings.Contains(path, "\ufffd"): // what JSON, on the way to the engine, makes of a stray byte
		return nil, fmt.Errorf("%s cannot be opened, as its path is not UTF-8: rename it", path)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file", path)
	case info.Size() > MaxBytes:
		return nil, fmt.Errorf("%s is over %d MB, the most for a photo: scale it down", path, MaxBytes>>20)
	}
	return os.Open(path)
}

func decode(file io.ReadSeeker) (*image.RGBA, error) {
	header, format, err := image.DecodeConfig(file)
	switch {
	case errors.Is(err, image.ErrFormat) || err == nil && format != "jpeg" && format != "png":
		return nil, errors.New("is not a JPEG or a PNG: convert it, or fetch it again")
	case err != nil:
		return nil, broken(err)
	case header.Width*header.Height > MaxPixels || header.Width*header.Height == 0:
		return nil, fmt.Errorf("is %dx%d, and a photo may have from 1 to %d million pixels: scale it down", header.Width, header.Height, MaxPixels/1_000_000)
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, broken(err)
	}
	content, err := io.ReadAll(file)
	if err != nil {
		return nil, broken(err)
	}
	decoded, _, err := image.Decode(bytes.NewReader(content))
	if err != nil {
		return nil, broken(err)
	}
	return upright(onWhite(decoded), content, format), nil
}

func onWhite(decoded image.Image) *image.RGBA {
	if planes, ok := decoded.(*image.YCbCr); ok {
		return fromYCbCr(planes)
	}
	picture := image.NewRGBA(image.Rectangle{Max: decoded.Bounds().Size()})
	draw.Draw(picture, picture.Rect, image.NewUniform(color.White), image.Point{}, draw.Src)
	draw.Draw(picture, picture.Rect, decoded, decoded.Bounds().Min, draw.Over)
	return picture
}

func broken(cause error) error { return fmt.Errorf("is broken (%w): fetch it again", cause) }
