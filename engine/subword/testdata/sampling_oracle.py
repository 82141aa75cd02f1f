"""sampling_oracle.py LINE ALPHA DRAWS < MODEL: the share of SentencePiece's draws that each cut of LINE gets."""

import json
import sys
from collections import Counter

import sentencepiece


def main(line: str, alpha: float, draws: int) -> None:
    sentencepiece.set_random_generator_seed(1)
    processor = sentencepiece.SentencePieceProcessor(model_proto=sys.stdin.buffer.read())
    cuts = Counter(str(processor.encode(line, enable_sampling=True, alpha=alpha, nbest_size=-1)) for _ in range(draws))
    print(json.dumps({cut.replace(",", ""): count / draws for cut, count in cuts.items()}))


if __name__ == "__main__":
    main(sys.argv[1], float(sys.argv[2]), int(sys.argv[3]))
