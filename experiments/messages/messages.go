// Package messages is the language that anuvad speaks to anuvad-engine.
//
// `anuvad-engine serve` reads one JSON Request a line from standard input and answers each, in order, with one
// Response line. `anuvad-engine devices` prints one Devices object.
package messages

import "anuvad/experiments/photo"

// Request asks a run's best checkpoint to translate lines or to caption regions. The engine keeps the model loaded, and
// reloads it when training has saved a better one. With Detect, it asks only for that.
type Request struct {
	Run   string   `json:"run"` // absolute path of the run folder
	From  string   `json:"from"`
	To    string   `json:"to"`
	Lines []string `json:"lines"`
	Beam  int      `json:"beam,omitempty"`  // 0 takes the run's own setting
	Batch int      `json:"batch,omitempty"` // sentences searched at once; 0 lets the engine choose

	// Tags are the objects in each line's photo, for a model that reads them. It is empty, or as long as Lines.
	Tags [][]string `json:"tags,omitempty"`
	// Targets are the lines' translations, for a model that writes tags. Its Text is then the tags, between commas.
	Targets []string `json:"targets,omitempty"`

	// Regions are a captioner's input, in place of Lines. Their boxes are clamped to their photos.
	Regions []photo.Region `json:"regions,omitempty"`
	Detect  *Detect        `json:"detect,omitempty"`

	// Export is an empty folder, for the model to be written to in place of translating.
	Export string `json:"export,omitempty"`

	// Prefix is whole words that every output must start with.
	Prefix string `json:"prefix,omitempty"`
	// Explain fills SourceWords, Words and NBest.
	Explain bool `json:"explain,omitempty"`
	// Alternatives asks for that many candidates for the word after Prefix.
	Alternatives int `json:"alternatives,omitempty"`
}

// Detect asks for the objects in photos.
type Detect struct {
	Detector  string   `json:"detector"` // the absolute path of DETR's folder, or of a Detectron2 checkpoint
	Photos    []string `json:"photos"`
	Threshold float64  `json:"threshold"`
	Most      int      `json:"most"` // objects for each photo
	BF16      bool     `json:"bf16,omitempty"`
}

// Detection is one photo's objects, best first, or why it could not be read.
type Detection struct {
	Objects []Object `json:"objects"`
	Error   string   `json:"error,omitempty"`
}

// Object is something that a detector found.
type Object struct {
	Class string     `json:"class"`
	Score float64    `json:"score"`
	Box   [4]float64 `json:"box"` // x, y, width and height, in the photo's pixels
}

// Response holds one Translation per requested line or region, or one Detection per photo, or the reason why there are none.
type Response struct {
	Detections   []Detection   `json:"detections,omitempty"`
	Translations []Translation `json:"translations,omitempty"`
	Error        string        `json:"error,omitempty"`
	ErrorLine    int           `json:"error_line,omitempty"` // which of Lines is at fault, from 1; 0 for none
}

// Translation is the answer for one line. A blank line gives a blank Text.
type Translation struct {
	Text string `json:"text"`
	// Error says why a region has no caption.
	Error string `json:"error,omitempty"`
	// Unfinished says that the output reached the length limit before the model ended it.
	Unfinished bool `json:"unfinished,omitempty"`

	SourceWords  []Word      `json:"source_words,omitempty"`
	Words        []Word      `json:"words,omitempty"`
	NBest        []Candidate `json:"n_best,omitempty"` // best first; as many as the beam is wide
	Alternatives []Candidate `json:"alternatives,omitempty"`
}

// Word is a run of subwords between spaces.
type Word struct {
	Text   string   `json:"text"`
	Pieces []string `json:"pieces"`
	// Confidence is the product of its pieces' probabilities. Output words only.
	Confidence float64 `json:"confidence,omitempty"`
	// Attention has one weight per source word and sums to 1: the last decoder layer's, averaged over heads and
	// over this word's pieces. Output words only.
	Attention []float64 `json:"attention,omitempty"`
}

// Candidate is a whole sentence or a single word, with the model's probability of it.
type Candidate struct {
	Text        string  `json:"text"`
	Probability float64 `json:"probability"`
}

// Devices describes what the engine can compute on.
type Devices struct {
	Libtorch  string `json:"libtorch"` // version
	CUDABuild bool   `json:"cuda_build"`
	GPUs      int    `json:"gpus"` // usable ones, after CUDA_VISIBLE_DEVICES
	// Default is what --device auto chooses, such as "cpu" or "cuda:0", and Precision is "bf16" or "fp32" there.
	Default   string `json:"default"`
	Precision string `json:"precision"`
	// Kernels names the CPU path: "avx512-bf16", "avx512", "avx2" or "portable".
	Kernels string `json:"kernels"`
	// Slowed says why the default GPU does not run anuvad's own kernels, if it does not.
	Slowed string `json:"slowed,omitempty"`
}
