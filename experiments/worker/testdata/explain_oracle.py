"""explain_oracle.py RUN: greedy en-hi output, without a cache, for each [line, forced words] on standard input."""

import json
import sys
import tomllib
from itertools import pairwise
from pathlib import Path

import sentencepiece
import torch
from reference_model import END, Pair, Reference
from safetensors.torch import load_file


def words(pieces: list[str]) -> list[slice]:
    starts = [i for i, piece in enumerate(pieces) if i == 0 or (piece[0] == "▁" and pieces[i - 1] != "▁")]
    return [slice(start, end) for start, end in pairwise([*starts, len(pieces)])]


def main(run: Path) -> None:
    recipe = tomllib.loads((run / "recipe.toml").read_text(encoding="utf-8"))
    vocabulary = sentencepiece.SentencePieceProcessor(str(next(run.glob("*.model"))))
    model = Reference(load_file(run / "best.safetensors"), recipe["model"]["heads"], False, True)
    inside_word = [i for i in range(len(vocabulary)) if i != END and vocabulary.id_to_piece(i)[0] != "▁"]
    answers = []
    for line, forced in json.load(sys.stdin):
        pair = Pair(vocabulary.encode(line), vocabulary.encode(forced), 0, recipe["languages"].index("hi"))
        banned = inside_word if forced else [END]
        while len(pair.target) < recipe["decode"]["max_pieces"]:
            logits = model.logits([pair])[-1]
            logits[banned], banned = -torch.inf, []
            if (piece := int(logits.argmax())) == END:
                break
            pair.target.append(piece)
        chosen = model.logits([pair]).softmax(-1)[range(len(pair.target)), pair.target]
        pieces, answer = vocabulary.id_to_piece(pair.target), []
        for word in words(pieces):
            sums = [
                float(model.attention[0, word, source].sum()) for source in words(vocabulary.id_to_piece(pair.source))
            ]
            attention = [part / sum(sums) for part in sums]
            answer.append({"pieces": pieces[word], "confidence": float(chosen[word].prod()), "attention": attention})
        answers.append(answer)
    print(json.dumps(answers))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
