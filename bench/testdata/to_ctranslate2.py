"""Writes the weights of an anuvad Transformer without language tags as a CTranslate2 model."""

import argparse
from typing import Any

import numpy as np
from ctranslate2.specs import TransformerSpec
from safetensors.numpy import load_file
from sentencepiece import SentencePieceProcessor

parser = argparse.ArgumentParser(description=__doc__)
for option, kind in {"weights": str, "vocabulary": str, "model": str, "layers": int, "heads": int}.items():
    parser.add_argument(f"--{option}", type=kind, required=True)
args = parser.parse_args()
weights = load_file(args.weights)


def joined(*names: str) -> tuple[Any, Any]:
    weight, bias = (np.concatenate([weights[f"{name}.{part}"] for name in names]) for part in ("weight", "bias"))
    return weight, bias


def linear(spec: Any, *names: str) -> None:
    spec.weight, spec.bias = joined(*names)


def norm(spec: Any, name: str) -> None:
    spec.gamma, spec.beta = joined(name)


def attention(spec: Any, name: str) -> None:
    *inputs, out = spec.linear
    if len(inputs) == 1:
        linear(inputs[0], f"{name}.query", f"{name}.key_value")
    else:
        linear(inputs[0], f"{name}.query")
        linear(inputs[1], f"{name}.key_value")
    linear(out, f"{name}.out")
    norm(spec.layer_norm, f"{name}_norm")


def stack(spec: Any, name: str) -> None:
    spec.position_encodings.encodings = weights["position.weight"]
    # Ours is post-norm with a final norm, which only a specification that is made as pre-norm has a place for.
    spec.pre_norm = False
    norm(spec.layer_norm, f"{name}.norm")
    for i, layer in enumerate(spec.layer):
        attention(layer.self_attention, f"{name}.{i}.self")
        if name == "decoder":
            attention(layer.attention, f"{name}.{i}.cross")
        linear(layer.ffn.linear_0, f"{name}.{i}.feed_forward.in")
        linear(layer.ffn.linear_1, f"{name}.{i}.feed_forward.out")
        norm(layer.ffn.layer_norm, f"{name}.{i}.feed_forward_norm")


model = TransformerSpec.from_config(args.layers, args.heads, pre_norm=True)
stack(model.encoder, "encoder")
stack(model.decoder, "decoder")
model.encoder.embeddings[0].weight = weights["source.weight"]
model.decoder.embeddings.weight = weights["target.weight"]
linear(model.decoder.projection, "output")
model.config.add_source_eos = True
vocabulary = SentencePieceProcessor(args.vocabulary)
pieces = [vocabulary.id_to_piece(i) for i in range(len(vocabulary))]
model.register_source_vocabulary(pieces)
model.register_target_vocabulary(pieces)
model.validate()
model.optimize()
model.save(args.model)
