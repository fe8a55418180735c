"""Accuracy and speed beside spaCy's parsers, from plain text, on one core each, in one run."""

import argparse
import json
import multiprocessing
import os
import random
import resource
import time
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from benchmarks import spacy_rules
from conjsplit import Splitter
from conjsplit.decoding.parsed import Parsed
from conjsplit.grammar import PAPER
from conjsplit.metrics import exact_f1
from conjsplit.model_folder import bundled_models
from conjsplit.tokens import Span
from conjsplit.treebanks.catalog import read_split
from conjsplit.treebanks.gold import GoldConjunct, GoldSentence, keep_paper_coordinators

Found = list[list[tuple[int, list[Span]]]]  # by sentence: a coordinator's offset, and its conjuncts

TEST_SETS = ("craft", "mctb")
SLOW_PEER = "en_core_web_trf"
PEERS = ("en_core_web_sm", SLOW_PEER)
_NO_SPACE_BEFORE = set(", . : ; ? ! ) ] % n't 's 're 've 'll 'm 'd".split())


def as_text(sentence: GoldSentence) -> tuple[str, list[Span]]:
    text, spans, is_glued = "", [], True
    for word, tag in zip(sentence.words, sentence.tags, strict=True):
        is_glued &= word not in PAPER.coordinators or not text.endswith("-")
        text += " " * (
            not is_glued and word not in _NO_SPACE_BEFORE and tag not in ("HYPH", "''", "POS")
        )
        spans.append((len(text), len(text) + len(word)))
        text += word
        is_glued = word in ("(", "[", "$") or tag in ("HYPH", "``")
    return text, spans


def test_sentences(data: Path, name: str) -> list[GoldSentence]:
    """Only the five coordinators that the peers know count, and edge punctuation does not."""
    sentences = []
    for sentence in map(keep_paper_coordinators, read_split(name, data / name, "test")):
        for coordination in sentence.coordinations:
            for at, conjunct in enumerate(coordination.conjuncts):
                spans = [_trimmed(sentence, s, e) for s in conjunct.starts for e in conjunct.ends]
                coordination.conjuncts[at] = GoldConjunct(*map(list, zip(*spans, strict=True)))
        sentences += [sentence] * any(word in PAPER.coordinators for word in sentence.folded)
    random.Random(0).shuffle(sentences)
    return sentences


def _trimmed(sentence: GoldSentence, start: int, end: int) -> Span:
    words = [at for at in range(start, end) if any(map(str.isalnum, sentence.words[at]))]
    return (words[0], words[-1] + 1) if words else (start, end)


def score(sentences: list[GoldSentence], found: Found) -> float:
    predictions = []
    for sentence, coordinations in zip(sentences, found, strict=True):
        starts = [start for start, _ in as_text(sentence)[1]]
        parsed = []
        for offset, conjuncts in coordinations:
            key = bisect_right(starts, offset) - 1
            spans = [(bisect_right(starts, a) - 1, bisect_left(starts, b)) for a, b in conjuncts]
            parsed.append(Parsed([_trimmed(sentence, *span) for span in spans], [(key, key + 1)]))
        predictions.append(parsed)
    return round(exact_f1(sentences, predictions), 1)


def _load(system: str, device: str, clocks: dict[str, float]) -> Callable[[list[str]], Found]:
    if system in PEERS:
        import spacy

        if device == "cuda":
            spacy.require_gpu()
        nlp = spacy.load(system, exclude=["ner", "lemmatizer"])
        return lambda texts: [
            [*spacy_rules.coordinations(d)] for d in nlp.pipe(texts, batch_size=64)
        ]

    from conjsplit import splitter as module

    def timed(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def wrapper(*arguments: Any) -> Any:
            began = time.process_time()
            result = function(*arguments)
            clocks[name] = clocks.get(name, 0) + time.process_time() - began
            return result

        return wrapper

    splitter = Splitter(system, device=device)
    splitter._parser.session.run = timed("onnx_runtime", splitter._parser.session.run)
    module.rewrite = timed("splitting", module.rewrite)
    return lambda texts: [
        [(c.coordinator.start, [(x.start, x.end) for x in c.conjuncts]) for c in s.coordinations]
        for s in splitter.split(texts, lines=True)
    ]


def measure(
    system: str, device: str, sets: dict[str, list[str]], sample: int
) -> tuple[dict[str, Any], dict[str, Found]]:
    """Runs in a process of its own."""
    clocks: dict[str, float] = {}
    began = time.perf_counter()
    parse = _load(system, device, clocks)
    parse(["Bees make honey and wax."])
    figures: dict[str, Any] = {"start_seconds": round(time.perf_counter() - began, 2)}
    clocks.clear()
    began, began_wall = time.process_time(), time.perf_counter()
    found = {name: parse(texts[:sample]) for name, texts in sets.items()}
    sample_rate = sum(map(len, found.values())) / (time.process_time() - began)
    figures["sample_sentences_per_cpu_second"] = round(sample_rate, 1)
    for name, texts in sets.items():
        found[name] += parse(texts[sample:])
    seconds, count = time.process_time() - began, sum(map(len, sets.values()))
    figures["sentences_per_cpu_second"] = round(count / seconds, 1)
    figures["sentences_per_second"] = round(count / (time.perf_counter() - began_wall), 1)
    figures["peak_mb"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    figures |= {f"share_in_{name}": round(spent / seconds, 3) for name, spent in clocks.items()}
    return figures, found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--systems", nargs="+", default=[*bundled_models(), *PEERS])
    parser.add_argument("--sample", type=int, default=400, help="sentences a set for the slow peer")
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    args = parser.parse_args()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    gold = {name: test_sentences(args.data_dir, name) for name in TEST_SETS}
    print({name: len(sentences) for name, sentences in gold.items()})
    for system in args.systems:
        limit = args.sample if system == SLOW_PEER else None
        sets = {
            name: [as_text(s)[0] for s in sentences[:limit]] for name, sentences in gold.items()
        }
        with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
            figures, found = pool.submit(measure, system, args.device, sets, args.sample).result()
        for name, sentences in gold.items():
            figures[f"{name}_sample_f1"] = score(
                sentences[: args.sample], found[name][: args.sample]
            )
            figures[f"{name}_f1"] = None if limit else score(sentences, found[name])
        print(system, json.dumps(figures), flush=True)


if __name__ == "__main__":
    main()
