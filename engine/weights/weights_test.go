package weights

import (
	"archive/zip"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var (
	matrix    = []float32{1, -2, 0.5, 3, 0, -0.25} // of shape [2, 3]
	byRows    = packed(matrix)
	byColumns = packed([]float32{1, 3, -2, 0, 0.5, -0.25})
	halves    = packed([]uint16{0x3c00, 0xc000, 0x3800, 0x4200, 0, 0xb400})
	brains    = packed([]uint16{0x3f80, 0xc000, 0x3f00, 0x4040, 0, 0xbe80})
	doubles   = packed([]float64{1, -2, 0.5, 3, 0, -0.25})
	float4    = dtype("<", "f4")
)

func numpyMatrix(dtype, data string) string { return ndarray(sizes(2, 3), dtype, "\x89", data) }
func torchMatrix(class string) string       { return torchTensor(class, "0", 0, sizes(2, 3), sizes(3, 1)) }

func asCharacters(data string) string {
	var characters []rune
	for _, b := range []byte(data) {
		characters = append(characters, rune(b))
	}
	return string(characters)
}

// formats all hold the matrix.
var formats = map[string]string{
	"safetensors F32":    safetensorsFile("F32", "[2,3]", byRows),
	"safetensors F16":    safetensorsFile("F16", "[2,3]", halves),
	"safetensors BF16":   safetensorsFile("BF16", "[2,3]", brains),
	"NumPy":              zoo(numpyMatrix(float4, sized("B", byRows))),
	"NumPy float16":      zoo(numpyMatrix(dtype("<", "f2"), sized("B", halves))),
	"NumPy float64":      zoo(numpyMatrix(dtype("<", "f8"), sized("B", doubles))),
	"NumPy column-major": zoo(ndarray(sizes(2, 3), float4, "\x88", sized("B", byColumns))),
	"NumPy protocol 2":   zoo(numpyMatrix(float4, call("_codecs", "encode", text(asCharacters(byRows)), text("latin1")))),
	"NumPy 2 protocol 5": "\x80\x05\x95" + packed(uint64(0)) + "\x8c\x13numpy._core.numeric\x94\x8c\x0b_frombuffer\x94\x93\x940}\x8c\x01wh\x02" +
		tupleOf("\x96"+packed(uint64(24))+byColumns, float4, "K\x02M\x03\x00\x86", text("F")) + "Rs.",
	"Python 2": pickled(dictionary("U\x05model",
		call("collections", "OrderedDict", "]]("+"U\x01w"+ndarray(sizes(2, 3), float4, "K\x00", sized("T", byRows))+"ea"))),
	"PyTorch":           trained(torchMatrix("FloatStorage"), byRows),
	"PyTorch float16":   trained(torchMatrix("HalfStorage"), halves),
	"PyTorch bfloat16":  trained(torchMatrix("BFloat16Storage"), brains),
	"PyTorch parameter": trained(call("torch._utils", "_rebuild_parameter", torchMatrix("FloatStorage"), "\x88}"), byRows),
}

func TestEveryFormatGivesTheSameMatrix(t *testing.T) {
	read := reader(t)
	for name, contents := range formats {
		if shape, values, err := read(contents); err != nil || !slices.Equal(shape, []int{2, 3}) || !slices.Equal(values, matrix) {
			t.Errorf("%s: %v %v, %v", name, shape, values, err)
		}
	}
}

func TestF16KeepsItsExtremes(t *testing.T) {
	_, values, err := reader(t)(safetensorsFile("F16", "[4]", packed([]uint16{0x0001, 0x83ff, 0x7bff, 0xfc00})))
	if want := []float32{0x1p-24, -1023 * 0x1p-24, 65504, float32(math.Inf(-1))}; err != nil || !slices.Equal(values, want) {
		t.Errorf("got %v, %v; want %v", values, err, want)
	}
}

func counting(count int) []float32 {
	values := make([]float32, count)
	for i := range values {
		values[i] = float32(i)
	}
	return values
}

func TestAnArrayOfAnyLengthIsFoundAmongOthers(t *testing.T) {
	read := reader(t)
	rapid.Check(t, func(t *rapid.T) {
		want := counting(rapid.IntRange(1, 3000).Draw(t, "length"))
		other := text(strings.Repeat("x", rapid.IntRange(0, 9000).Draw(t, "other")))
		w := ndarray(sizes(len(want)), float4, "\x89", sized("B", packed(want)))
		if _, got, err := read(pickled(dictionary(text("a"), other, text("w"), w, text("z"), other))); err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %v, %v", got, err)
		}
	})
}

func TestAViewIsReadInRowMajorOrderIfItsStorageHoldsIt(t *testing.T) {
	const stored = 60
	read := reader(t)
	rapid.Check(t, func(t *rapid.T) {
		shape := rapid.SliceOfN(rapid.IntRange(1, 3), 0, 3).Draw(t, "shape")
		strides := rapid.SliceOfN(rapid.IntRange(0, 25), len(shape), len(shape)).Draw(t, "strides")
		offset := rapid.IntRange(0, 30).Draw(t, "offset")
		want := []float32{float32(offset)} // each number is its own place in the storage
		for i, size := range shape {
			var longer []float32
			for _, place := range want {
				for step := range size {
					longer = append(longer, place+float32(step*strides[i]))
				}
			}
			want = longer
		}
		_, got, err := read(trained(torchTensor("FloatStorage", "0", offset, sizes(shape...), sizes(strides...)), packed(counting(stored))))
		if fits := slices.Max(want) < stored; fits != (err == nil) || fits && !slices.Equal(got, want) {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}
	})
}

func TestAPickleThatWouldRunACommandIsOnlyRead(t *testing.T) {
	trace := filepath.Join(t.TempDir(), "trace")
	_, values, err := reader(t)(pickled(dictionary(
		text("command"), call("os", "system", text("touch "+trace)), text("w"), numpyMatrix(float4, sized("B", byRows)))))
	if _, missing := os.Stat(trace); missing == nil || err != nil || !slices.Equal(values, matrix) {
		t.Errorf("got %v, %v; the command's file: %v", values, err, missing)
	}
}

func TestBadFilesAreRefusedWithTheReason(t *testing.T) {
	vector := func(offset, size, stride int) string {
		return trained(torchTensor("FloatStorage", "0", offset, sizes(size), sizes(stride)), byRows)
	}
	aliases := []string{text("w"), ndarray(sizes(2000), float4, "\x89", sized("B", packed(counting(2000)))) + "q\x00"}
	for i := range 20 {
		aliases = append(aliases, text(fmt.Sprint(i)), "h\x00")
	}
	read := reader(t)
	for name, c := range map[string]struct{ contents, want string }{
		"empty":               {"", "it is empty"},
		"a huge header":       {packed(uint64(mostJSON+1)) + "{", "header is over the limit of 16 MB"},
		"a web page":          {"<html>Access denied</html>", "not a weight file"},
		"old PyTorch":         {oldTorchMagic + " j\xa8P\x19.", "before 1.6"},
		"another zip":         {zipped(zip.Store, map[string]string{"notes": "x"}), "without PyTorch's data.pkl"},
		"compressed":          {zipped(zip.Deflate, map[string]string{"data.pkl": pickled("N")}), "compressed"},
		"a changed weight":    {strings.Replace(formats["PyTorch"], byRows, byColumns, 1), "checksum"},
		"a missing storage":   {trained(torchTensor("FloatStorage", "7", 0, sizes(1), sizes(1)), byRows), "lacks the numbers"},
		"a negative offset":   {vector(-1, 2, 1), "lacks the numbers"},
		"a negative stride":   {vector(3, 2, -1), "lacks the numbers"},
		"a huge stride":       {vector(0, 5, 1<<62), "lacks the numbers"},
		"one number, often":   {vector(0, 1<<40, 0), "lacks the numbers"},
		"a shape that wraps":  {zoo(ndarray(sizes(1<<32, 1<<32), float4, "\x89", sized("B", byRows))), "lacks the numbers"},
		"one array, often":    {pickled(dictionary(aliases...)), "far larger"},
		"only an empty array": {safetensorsFile("F32", "[1099511627776,0]", ""), "no arrays"},
		"a huge length":       {pickled("\x8e" + packed(uint64(1<<50))), "ends too soon"},
		"a negative length":   {pickled("\x8e" + packed(int64(-9))), "ends too soon"},
		"deep nesting":        {pickled("N" + strings.Repeat("\x85", 100_000)), "no arrays"},
		"endless nesting":     {pickled(strings.Repeat("(", 2<<20)), "far more parts"},
		"a cycle":             {pickled("}q\x00" + text("model") + "h\x00s"), "no arrays"},
		"a name that doubles": {pickled(text("a") + strings.Repeat("q\x00h\x00\x93", 80)), "no arrays"},
		"an empty stack":      {pickled("R"), "not there"},
		"an unknown opcode":   {pickled("\xff"), "opcode 0xff"},
		"integers":            {safetensorsFile("I32", "[2,3]", byRows), `"I32", and not`},
		"big-endian":          {zoo(numpyMatrix(dtype(">", "f4"), sized("B", byRows))), `">f4", and not`},
		"other arrays":        {strings.Replace(formats["NumPy"], text("w"), text("v"), 1), "has no w"},
	} {
		if _, _, err := read(c.contents); err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), "checkpoint") {
			t.Errorf("%s: got %v, want the file's name and %q", name, err, c.want)
		}
	}
	if _, err := Open(t.TempDir()); err == nil || !strings.Contains(err.Error(), "not a file") {
		t.Errorf("a folder: %v", err)
	}
}

func TestDamageIsRefusedOrLeavesAWholeArray(t *testing.T) {
	read := reader(t)
	for name, contents := range formats {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			places := rapid.IntRange(0, len(contents)-1)
			if _, _, err := read(contents[:places.Draw(t, "cut")]); err == nil {
				t.Fatalf("a part of the file was read")
			}
			damaged := []byte(contents)
			for place, value := range rapid.MapOfN(places, rapid.Byte(), 1, 3).Draw(t, "changes") {
				damaged[place] = value
			}
			shape, values, err := read(string(damaged))
			count := 1
			for _, size := range shape {
				count *= size
			}
			if err == nil && len(values) != count {
				t.Fatalf("%d values of shape %v", len(values), shape)
			}
		}))
	}
}
