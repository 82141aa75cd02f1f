"""Time sacreBLEU on REFERENCE OUTPUT BASELINE, and print the values and best times as JSON."""

import json
import logging
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

sacrebleu = import_module("sacrebleu")
significance = import_module("sacrebleu.significance")

ROUNDS = 3


def timed(work: Callable[[], float]) -> dict[str, float]:
    seconds = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        value = work()
        seconds.append(time.perf_counter() - start)
    return {"value": value, "seconds": min(seconds)}


def main() -> None:
    logging.disable()
    references, outputs, baseline = (
        Path(path).read_text(encoding="utf-8").removesuffix("\n").split("\n") for path in sys.argv[1:]
    )

    # Each round makes its own metric, since one remembers the lines that it has tokenised.
    def score(make: Callable[[], Any]) -> Callable[[], float]:
        return lambda: make().corpus_score(outputs, [references]).score

    def bootstrap() -> float:
        systems = [("baseline", baseline), ("system", outputs)]
        metrics = {"bleu": sacrebleu.BLEU(references=[references])}
        _, results = significance.PairedTest(systems, metrics, None, test_type="bs")()
        return float(results["BLEU"][1].p_value)

    work = {
        "bleu": score(sacrebleu.BLEU),
        "chrf": score(sacrebleu.CHRF),
        "chrf++": score(lambda: sacrebleu.CHRF(word_order=2)),
        "ter": score(sacrebleu.TER),
        "bootstrap": bootstrap,
    }
    json.dump({name: timed(job) for name, job in work.items()}, sys.stdout)


if __name__ == "__main__":
    main()
