package photo

import (
	"bytes"
	"encoding/binary"
	"image"

	"github.com/disintegration/imaging"
)

// turns are what each EXIF orientation needs. imaging's own reader misses a PNG's, and a JPEG's that follows its XMP.
var turns = map[uint16]func(image.Image) *image.NRGBA{
	2: imaging.FlipH, 3: imaging.Rotate180, 4: imaging.FlipV, 5: imaging.Transpose,
	6: imaging.Rotate270, 7: imaging.Transverse, 8: imaging.Rotate90,
}

// upright turns a picture as its file asks. EXIF that makes no sense is ignored, as viewers do.
func upright(picture *image.RGBA, file []byte, format string) *image.RGBA {
	exif := exifOfJPEG
	if format == "png" {
		exif = exifOfPNG
	}
	if turn := turns[orientation(exif(file))]; turn != nil {
		return (*image.RGBA)(turn(picture)) // the same, since it is opaque
	}
	return picture
}

func exifOfJPEG(file []byte) []byte {
	const app1, startOfScan = 0xe1, 0xda
	for at := 2; at+4 <= len(file) && file[at] == 0xff && file[at+1] != startOfScan; {
		if exif, ok := bytes.CutPrefix(file[at+4:], []byte("Exif\x00\x00")); ok && file[at+1] == app1 {
			return exif
		}
		at += 2 + int(binary.BigEndian.Uint16(file[at+2:]))
	}
	return nil
}

func exifOfPNG(file []byte) []byte {
	for at := 8; at+8 <= len(file); at += 12 + int(binary.BigEndian.Uint32(file[at:])) {
		if string(file[at+4:at+8]) == "eXIf" {
			return file[at+8:]
		}
	}
	return nil
}

// orientation is 0 if the first directory of the EXIF has none.
func orientation(exif []byte) uint16 {
	const tag, entrySize = 0x112, 12
	if len(exif) < 8 {
		return 0
	}
	var order binary.ByteOrder = binary.BigEndian
	if exif[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := exif[min(int(order.Uint32(exif[4:])), len(exif)-2):]
	for i := range min(int(order.Uint16(directory)), (len(directory)-2)/entrySize) {
		if entry := directory[2+i*entrySize:]; order.Uint16(entry) == tag {
			return order.Uint16(entry[8:])
		}
	}
	return 0
}
