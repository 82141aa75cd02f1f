package weights

import (
	"io"
	"strings"
)

// listCheckpoint lists the arrays of a pickled dictionary or, as Detectron2 saves them, of its "model". The rest, such
// as an optimiser's state, is passed over. storages are those that PyTorch keeps beside the pickle.
func listCheckpoint(pickle *io.SectionReader, storages map[string]storage) (map[string]array, error) {
	top, err := unpickle(pickle)
	if err != nil {
		return nil, err
	}
	entries := asDictionary(top)
	if model, ok := entries["model"]; ok {
		entries = asDictionary(model)
	}
	arrays := map[string]array{}
	for name, value := range entries {
		o := asObject(value)
		switch strings.Replace(o.maker, "numpy._core.", "numpy.core.", 1) { // NumPy 2 renamed it
		case "numpy.core.multiarray._reconstruct":
			state := asTuple(o.state)
			arrays[name] = numpyArray(at(state, 4), at(state, 2), at(state, 1), asInt(at(state, 3)) == 1)
		case "numpy.core.numeric._frombuffer": // at protocol 5
			if order := asString(at(o.arguments, 3)); order == "C" || order == "F" {
				arrays[name] = numpyArray(at(o.arguments, 0), at(o.arguments, 1), at(o.arguments, 2), order == "F")
			}
		case "torch._utils._rebuild_tensor_v2":
			arrays[name] = torchArray(o.arguments, storages)
		case "torch._utils._rebuild_parameter":
			arrays[name] = torchArray(asObject(at(o.arguments, 0)).arguments, storages)
		}
	}
	return arrays, nil
}
