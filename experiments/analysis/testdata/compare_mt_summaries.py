"""Reads texts as JSON on standard input, and prints compare-mt's summaries of them."""

import contextlib
import json
import sys
from typing import Any

import numpy as np
from compare_mt import bucketers, ngram_utils, scorers, sign_utils, stat_utils
from sacrebleu.metrics.bleu import BLEU

Words = list[list[str]]


def word_accuracy(reference: Words, outputs: list[Words], training: Words) -> list[list[list[float]]]:
    """By system and bucket: matches, reference words, output words, recall, precision and F."""
    bucketer = bucketers.FreqWordBucketer(freq_data=training or reference)
    return [[[float(x) for x in row] for row in rows] for rows in bucketer.calc_statistics(reference, outputs)[0]]


def standard_bleu() -> Any:
    """compare-mt's `sacrebleu` measure. Its default one charges a short sentence for n-grams that cannot fit it."""
    scorer = scorers.SacreBleuScorer()
    scorer.bleu = BLEU(tokenize="none", force=True)
    return scorer


def by_length(reference: Words, output: Words) -> list[dict[str, Any]]:
    buckets = bucketers.LengthSentenceBucketer().create_bucketed_corpus(output, ref=reference)
    bleu = standard_bleu()
    return [{"sentences": len(outs), "bleu": bleu.score_corpus(refs, outs)[0]} for outs, refs, _ in buckets if outs]


def ngrams(reference: Words, outputs: list[Words], keep: int) -> list[list[dict[str, Any]]]:
    """The top of the list for each system, with all that tie with its last row: compare-mt orders ties by chance."""
    matches = [ngram_utils.compare_ngrams(reference, output)[1] for output in outputs]
    lists = []
    for mine, other in (matches, matches[::-1]):
        shares = stat_utils.extract_salient_features(mine, other)
        ranked = sorted((item for item in shares.items() if item[1] > 0.5), key=lambda item: (-item[1], item[0]))
        least = ranked[:keep][-1][1]
        lists.append(
            [
                {"ngram": " ".join(gram), "matches": mine[gram], "other_matches": other[gram], "share": share}
                for gram, share in ranked
                if share >= least
            ]
        )
    return lists


def bootstrap(reference: Words, outputs: list[Words]) -> dict[str, Any]:
    """Resamples of the full size, as Koehn and sacreBLEU have them; compare-mt's default is half."""
    np.random.seed(1)
    sources = [None] * len(reference)
    wins, stats = sign_utils.eval_with_paired_bootstrap(
        reference, outputs, sources, standard_bleu(), compare_directions=[(1, 0)], sample_ratio=1.0
    )
    return {"wins": wins[0][0], "intervals": [[s["lower_bound"], s["upper_bound"]] for s in stats]}


def main() -> None:
    texts = json.load(sys.stdin)
    tokenizer = BLEU().tokenizer

    def split(lines: list[str] | None) -> Words:
        return [tokenizer(line).split() for line in lines or []]

    reference, outputs = split(texts["Reference"]), [split(output) for output in texts["Outputs"]]
    with contextlib.redirect_stdout(sys.stderr):
        answers = {
            "bleu": [standard_bleu().score_corpus(reference, output)[0] for output in outputs],
            "accuracy": word_accuracy(reference, outputs, split(texts["Training"])),
            "lengths": [by_length(reference, output) for output in outputs],
            "ngrams": ngrams(reference, outputs, 50),
            "bootstrap": bootstrap(reference, outputs),
        }
    print(json.dumps(answers))


if __name__ == "__main__":
    main()
