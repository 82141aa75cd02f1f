"""anuvad's Transformer on torch.nn.Transformer, with padded batches, reading anuvad's checkpoints."""

import math
from dataclasses import dataclass

import torch
from torch import nn

START, END = 1, 2


@dataclass
class Pair:
    source: list[int]
    target: list[int]
    source_language: int
    target_language: int


class Reference:
    """Calls PyTorch's own modules on the checkpoint's tensors, so that gradients come back under their names."""

    def __init__(
        self, weights: dict[str, torch.Tensor], heads: int, source_tag: bool, target_tag: bool, pre_norm: bool = False
    ) -> None:
        self.weights, self.source_tag, self.target_tag = weights, source_tag, target_tag
        self.vocabulary, self.width = self.table("output").shape
        self.layers = sum(name.startswith("encoder") and name.endswith("self_norm.bias") for name in weights)
        inner = len(weights["encoder.0.feed_forward.in.bias"])
        self.body = nn.Transformer(
            self.width, heads, self.layers, self.layers, inner, 0.0, batch_first=True, norm_first=pre_norm
        )
        self.attention = torch.empty(0)
        self.body.decoder.layers[-1].multihead_attn.register_forward_hook(self.keep_attention)

    def table(self, name: str) -> torch.Tensor:
        return self.weights["embedding.weight" if "embedding.weight" in self.weights else f"{name}.weight"]

    def keep_attention(self, module: nn.Module, inputs: tuple[torch.Tensor, ...], _: object) -> None:
        self.attention = module.forward(*inputs)[1]

    def body_weights(self) -> dict[str, torch.Tensor]:
        named = {}
        for part in ("weight", "bias"):
            for stack, blocks in (("encoder", ["self"]), ("decoder", ["self", "cross"])):
                named[f"{stack}.norm.{part}"] = self.weights[f"{stack}.norm.{part}"]
                for i in range(self.layers):
                    ours, theirs = f"{stack}.{i}", f"{stack}.layers.{i}"
                    for block, module in zip(blocks, ("self_attn", "multihead_attn"), strict=False):
                        packed = [self.weights[f"{ours}.{block}.{name}.{part}"] for name in ("query", "key_value")]
                        named[f"{theirs}.{module}.in_proj_{part}"] = torch.cat(packed)
                        named[f"{theirs}.{module}.out_proj.{part}"] = self.weights[f"{ours}.{block}.out.{part}"]
                    for n, block in enumerate([*blocks, "feed_forward"], 1):
                        named[f"{theirs}.norm{n}.{part}"] = self.weights[f"{ours}.{block}_norm.{part}"]
                    for n, name in enumerate(("in", "out"), 1):
                        named[f"{theirs}.linear{n}.{part}"] = self.weights[f"{ours}.feed_forward.{name}.{part}"]
        return named

    def embed(
        self, table: str, rows: list[list[int]], languages: list[int] | None
    ) -> tuple[torch.Tensor, torch.Tensor]:
        ids = nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], batch_first=True)
        x = self.table(table)[ids] * math.sqrt(self.width) + self.weights["position.weight"][: ids.size(1)]
        if languages is not None and "language.weight" in self.weights:
            x = x + self.weights["language.weight"][languages].unsqueeze(1)
        return x, torch.arange(ids.size(1)) >= torch.tensor([len(row) for row in rows]).unsqueeze(1)

    def tag_tokens(self, pair: Pair) -> list[int]:
        if "language.weight" in self.weights:
            return []
        tags = [pair.source_language] * self.source_tag + [pair.target_language] * self.target_tag
        return [self.vocabulary + tag for tag in tags]

    def logits(self, pairs: list[Pair]) -> torch.Tensor:
        """A row for each target piece and each end."""
        source, source_padding = self.embed(
            "source",
            [[*self.tag_tokens(p), *p.source, END] for p in pairs],
            [p.source_language for p in pairs] if self.source_tag else None,
        )
        target, target_padding = self.embed(
            "target",
            [[START, *p.target] for p in pairs],
            [p.target_language for p in pairs] if self.target_tag else None,
        )
        masks = {
            "tgt_mask": nn.Transformer.generate_square_subsequent_mask(target.size(1)),
            "src_key_padding_mask": source_padding,
            "memory_key_padding_mask": source_padding,
        }
        states = torch.func.functional_call(self.body, self.body_weights(), (source, target), masks, strict=True)
        return nn.functional.linear(states[~target_padding], self.table("output"), self.weights["output.bias"])
