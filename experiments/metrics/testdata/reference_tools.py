"""Score a JSON corpus from standard input with the reference tools, for the Go tests."""

import json
import logging
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

sacrebleu = import_module("sacrebleu")
significance = import_module("sacrebleu.significance")
indic_nlp = import_module("indicnlp.tokenize.indic_tokenize")
compare_mt = import_module("compare_mt.scorers")

TOKENIZERS = ("13a", "intl", "indic", "none")


def indic(line: str) -> str:
    return " ".join(indic_nlp.trivial_tokenize(line, "hi"))


def splitter(tokenizer: str) -> Callable[[str], list[str]]:
    tokenize = indic if tokenizer == "indic" else sacrebleu.BLEU(tokenize=tokenizer).tokenizer
    return lambda line: tokenize(line.rstrip()).split()


def scores(metric: Any, per_sentence: Any, outputs: list[str], references: list[list[str]]) -> Any:
    stats = metric._extract_corpus_statistics(outputs, references)
    return {
        "corpus": metric._aggregate_and_compute(stats).score,
        "signature": str(metric.get_signature()),
        "sentences": [per_sentence._compute_score_from_stats(row).score for row in stats],
    }


def bleu(tokenizer: str, outputs: list[str], references: list[list[str]]) -> Any:
    if tokenizer == "indic":
        result = bleu("none", [*map(indic, outputs)], [[*map(indic, r)] for r in references])
        return result | {"signature": result["signature"].replace("tok:none", "tok:indic")}
    per_sentence = sacrebleu.BLEU(effective_order=True)
    return scores(sacrebleu.BLEU(tokenize=tokenizer, force=True), per_sentence, outputs, references)


def sentence_ribes(reference: list[str], output: list[str]) -> float:
    # NTT's scorer calls a one-word reference, once found, rightly ordered; compare-mt gives it 0.
    if len(reference) == 1 and output.count(reference[0]) == 1:
        return float(len(output) ** -0.25)
    return float(compare_mt.RibesScorer().score_sentence(reference, output)[0] / 100)


def ribes(tokenizer: str, outputs: list[str], references: list[list[str]]) -> Any:
    split = splitter(tokenizer)
    by_reference = [
        [sentence_ribes(words, split(output)) for words in map(split, lines) if words]
        for output, *lines in zip(outputs, *references, strict=True)
    ]
    counted = [max(found) for found in by_reference if found]
    return {
        "corpus": sum(counted) / len(counted),
        "sentences": [max(found, default=0) for found in by_reference],
    }


def main() -> None:
    logging.disable()
    corpus = json.load(sys.stdin)
    outputs, references = corpus["outputs"], corpus["references"]
    metrics = {
        "bleu/13a": sacrebleu.BLEU(force=True),
        "chrf/13a": sacrebleu.CHRF(),
        "chrf++/13a": sacrebleu.CHRF(word_order=2),
        "ter/13a": sacrebleu.TER(),
    }
    results = {f"bleu/{name}": bleu(name, outputs, references) for name in TOKENIZERS}
    results |= {f"ribes/{name}": ribes(name, outputs, references) for name in ("13a", "indic")}
    for name, metric in metrics.items():
        if name not in results:
            results[name] = scores(metric, metric, outputs, references)
    if corpus.get("baseline"):
        systems = [("baseline", corpus["baseline"]), ("system", outputs)]
        _, tested = significance.PairedTest(systems, metrics, references, test_type="bs")()
        del tested["System"]
        for name, (_, result) in zip(metrics, tested.values(), strict=True):
            results[name] |= {"p": result.p_value, "half_interval": float(result.ci)}
    words = {name: [" ".join(w) for w in map(splitter(name), outputs)] for name in TOKENIZERS}
    json.dump({"scores": results, "words": words}, sys.stdout, ensure_ascii=False)


if __name__ == "__main__":
    main()
