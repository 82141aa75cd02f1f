"""Translates a file with CTranslate2 in fp32, text to text, and prints the lines a second and the peak memory.

Start-up, loading and a first batch for each worker are not timed. The file is repeated for at least --seconds.
"""

import argparse
import json
import resource
import time
from pathlib import Path
from typing import Any

from ctranslate2 import Translator
from sentencepiece import SentencePieceProcessor

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("input", type=Path)
parser.add_argument("output", type=Path)
for option, kind in {"model": str, "vocabulary": str, "beam": int, "batch": int, "workers": int, "threads": int,
                     "max-pieces": int, "length-penalty": float, "seconds": float}.items():
    parser.add_argument(f"--{option}", type=kind, required=True)
args = parser.parse_args()
vocabulary = SentencePieceProcessor(args.vocabulary, num_threads=args.workers * args.threads)
translator = Translator(args.model, compute_type="float32", inter_threads=args.workers, intra_threads=args.threads)


def translate(count: int | None = None) -> Any:
    lines = args.input.read_text(encoding="utf-8").removesuffix("\n").split("\n")[:count]
    # Given all the lines, it sorts them by length and shares the batches among its workers.
    results = translator.translate_batch(
        vocabulary.encode(lines, out_type=str), max_batch_size=args.batch, beam_size=args.beam,
        length_penalty=args.length_penalty, max_decoding_length=args.max_pieces)
    return vocabulary.decode([result.hypotheses[0] for result in results])


translate(args.workers * args.batch)
done, began = 0, time.perf_counter()
while not done or time.perf_counter() - began < args.seconds:
    output = translate()
    done += len(output)
rate = done / (time.perf_counter() - began)
args.output.write_text("".join(f"{line}\n" for line in output), encoding="utf-8")
print(json.dumps({"rate": rate, "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024}))
