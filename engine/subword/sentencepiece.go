package subword

// #cgo CXXFLAGS: -std=c++23 -g
// #cgo LDFLAGS: -lsentencepiece_train -lsentencepiece
// #include <stdlib.h>
// #include "sentencepiece.h"
import "C"

import (
	"errors"
	"fmt"
	"unsafe"
)

// processor is a SentencePieceProcessor, which any number of goroutines may use.
type processor struct{ handle unsafe.Pointer }

func asError(message *C.char) error {
	if message == nil {
		return nil
	}
	defer C.free(unsafe.Pointer(message))
	return errors.New(C.GoString(message))
}

func chars(text string) (*C.char, C.size_t) {
	return (*C.char)(unsafe.Pointer(unsafe.StringData(text))), C.size_t(len(text))
}

func trainModel(options, lines string) ([]byte, error) {
	cOptions := C.CString(options)
	defer C.free(unsafe.Pointer(cOptions))
	var model *C.char
	var modelSize C.size_t
	text, size := chars(lines)
	if err := asError(C.anuvad_spm_train(cOptions, text, size, &model, &modelSize)); err != nil {
		return nil, err
	}
	defer C.free(unsafe.Pointer(model))
	return C.GoBytes(unsafe.Pointer(model), C.int(modelSize)), nil
}

func openProcessor(model []byte) (p processor, err error) {
	data, size := chars(string(model))
	if err = asError(C.anuvad_spm_open(data, size, &p.handle)); err != nil {
		p.close()
		return processor{}, fmt.Errorf("not a SentencePiece model: %w", err)
	}
	return p, nil
}

func (p processor) close() { C.anuvad_spm_close(p.handle) }

func (p processor) pieces() []string {
	pieces := make([]string, C.anuvad_spm_size(p.handle))
	for id := range pieces {
		var size C.size_t
		piece := C.anuvad_spm_piece(p.handle, C.int(id), &size)
		pieces[id] = C.GoStringN(piece, C.int(size))
	}
	return pieces
}

func (p processor) score(id int32) float64 { return float64(C.anuvad_spm_score(p.handle, C.int(id))) }

func (p processor) encode(line string) []int32 {
	text, size := chars(line)
	for room := C.size_t(len(line)/2 + 4); ; {
		ids := make([]int32, room)
		count := C.anuvad_spm_encode(p.handle, text, size, (*C.int32_t)(&ids[0]), room)
		if count <= room {
			return ids[:count]
		}
		room = count
	}
}
