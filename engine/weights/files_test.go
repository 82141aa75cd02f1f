package weights

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// These functions write files, and pieces of pickles, as Python does. models/fasterrcnn's oracle reads Python's own.

func packed(values any) string {
	data, err := binary.Append(nil, binary.LittleEndian, values)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func sized(opcode, data string) string  { return opcode + packed(uint32(len(data))) + data }
func text(s string) string              { return sized("X", s) }
func number(n int) string               { return "\x8a\x08" + packed(int64(n)) }
func global(module, name string) string { return "c" + module + "\n" + name + "\n" }
func tupleOf(items ...string) string    { return "(" + strings.Join(items, "") + "t" }
func dictionary(items ...string) string { return "}(" + strings.Join(items, "") + "u" }
func pickled(value string) string       { return "\x80\x02" + value + "." }

func call(module, name string, arguments ...string) string {
	return global(module, name) + tupleOf(arguments...) + "R"
}

func sizes(values ...int) string {
	var items []string
	for _, value := range values {
		items = append(items, number(value))
	}
	return tupleOf(items...)
}

func dtype(order, code string) string {
	return call("numpy", "dtype", text(code), "\x89\x88") + tupleOf("K\x03", text(order), "NNNJ\xff\xff\xff\xffJ\xff\xff\xff\xffK\x00") + "b"
}

func ndarray(shape, dtype, columnMajor, data string) string {
	return call("numpy.core.multiarray", "_reconstruct", global("numpy", "ndarray"), sizes(0), "U\x01b") +
		tupleOf("K\x01", shape, dtype, columnMajor, data) + "b"
}

// zoo is a checkpoint of the model zoo's, with the one array w.
func zoo(w string) string {
	return pickled(dictionary(text("model"), call("collections", "OrderedDict")+text("w")+w+"s", text("__author__"), text("a test")))
}

func torchTensor(class, key string, offset int, shape, strides string) string {
	storage := tupleOf(text("storage"), global("torch", class), text(key), text("cuda:0"), number(0)) + "Q"
	return call("torch._utils", "_rebuild_tensor_v2", storage, number(offset), shape, strides, "\x89", call("collections", "OrderedDict"))
}

func zipped(method uint16, members map[string]string) string {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		member, _ := archive.CreateHeader(&zip.FileHeader{Name: "model_final/" + name, Method: method})
		_, _ = member.Write([]byte(members[name]))
	}
	archive.Close()
	return file.String()
}

// trained is a checkpoint of the trainer's, with the one array w in storage 0.
func trained(w, storage string) string {
	optimiser := dictionary(text("state"), dictionary(number(0), torchTensor("FloatStorage", "1", 0, sizes(1), sizes(1))), text("lr"), "G12345678")
	scheduler := global("fvcore.common.param_scheduler", "MultiStepParamScheduler") + ")\x81" + dictionary(text("_values"), "](K\x01e") + "b"
	model := call("collections", "OrderedDict") + "(" + text("w") + w + "u" + dictionary(text("_metadata"), "}") + "b"
	return zipped(zip.Store, map[string]string{"data/0": storage, "data/1": "1234", "version": "3\n",
		"data.pkl": pickled(dictionary(text("model"), model, text("optimizer"), optimiser, text("scheduler"), scheduler))})
}

// safetensorsFile has the one array w. Its header is padded to a length whose bytes look like the start of a pickle.
func safetensorsFile(kind, shape, data string) string {
	header := fmt.Sprintf(`{"w":{"dtype":%q,"shape":%s,"data_offsets":[0,%d]}}`, kind, shape, len(data))
	return packed(uint64(0x0280)) + fmt.Sprintf("%-640s", header) + data
}

// reader returns a function that saves a file, and reads its w.
func reader(t *testing.T) func(contents string) (shape []int, values []float32, err error) {
	path := filepath.Join(t.TempDir(), "checkpoint")
	return func(contents string) ([]int, []float32, error) {
		_ = os.Remove(path) // ext4 waits for the disk when a file is overwritten
		if err := os.WriteFile(path, []byte(contents), 0o600); err != nil {
			panic(err)
		}
		file, err := Open(path)
		if err != nil {
			return nil, nil, err
		}
		defer file.Close()
		values, err := file.Floats("w")
		return file.Shape("w"), values, err
	}
}
