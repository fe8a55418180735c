"""Treebanks as plain text, and the score of what a system finds in it."""

import random
from bisect import bisect_left, bisect_right
from pathlib import Path

from benchmarks.systems import Found
from conjsplit.decoding.parsed import Parsed
from conjsplit.grammar import PAPER
from conjsplit.metrics import exact_f1
from conjsplit.tokens import Span
from conjsplit.treebanks.catalog import read_split
from conjsplit.treebanks.gold import GoldConjunct, GoldSentence, keep_paper_coordinators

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


def gold_sentences(data: Path, name: str, split: str) -> list[GoldSentence]:
    """Only the five coordinators that the peers know count, and edge punctuation does not."""
    sentences = []
    for sentence in map(keep_paper_coordinators, read_split(name, data / name, split)):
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
