"""Another system's coordinations, from JSON Lines, laid on a treebank's words."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

from conjsplit.decoding.parsed import Parsed
from conjsplit.errors import ConjsplitError
from conjsplit.tokens import Span
from conjsplit.treebanks.gold import GoldSentence
from conjsplit.treebanks.normalize import trim_span


def read_predictions(path: Path, sentences: Sequence[GoldSentence]) -> list[list[Parsed]]:
    """An object for each sentence, in order. Its text may be spaced in any way."""
    try:
        lines = [line for line in path.read_bytes().splitlines() if line.strip()]
    except OSError as error:
        raise ConjsplitError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if len(lines) != len(sentences):
        raise ConjsplitError(
            f"{path} has {len(lines):,} lines, and the treebank {len(sentences):,} sentences. "
            "Give one object, in UTF-8, for each line that --print-sentences prints."
        )
    predictions = []
    for number, (line, sentence) in enumerate(zip(lines, sentences, strict=True), 1):
        try:
            predictions.append(_coordinations(json.loads(line), sentence.words))
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise ConjsplitError(
                f"Cannot use object {number} of {path}: {cause}. Write it as "
                "`conjsplit split --lines --format jsonl` does, from --print-sentences."
            ) from error
    return predictions


def _coordinations(record: dict[str, Any], words: list[str]) -> list[Parsed]:
    text = record["text"]
    if "".join(text.split()) != "".join("".join(words).split()):
        raise ValueError(f"its text is not {' '.join(words)[:60]!r}")
    # Offsets that count no spaces are the same under every spacing.
    solid = [0, *accumulate(not character.isspace() for character in text)]
    starts = [0, *accumulate(len("".join(word.split())) for word in words[:-1])]

    def in_words(span: dict[str, int]) -> Span:
        start, end = span["start"], span["end"]
        if not 0 <= start < end <= len(text) or solid[start] == solid[end]:
            raise ValueError(f"{start} to {end} is no stretch of its text")
        return bisect_right(starts, solid[start]) - 1, bisect_left(starts, solid[end])

    found = []
    for coordination in record["coordinations"]:
        conjuncts = sorted(trim_span(words, *in_words(c)) for c in coordination["conjuncts"])
        if len(conjuncts) < 2:
            raise ValueError("a coordination has fewer than two conjuncts")
        given = coordination.get("confidence")
        confidence = 1.0 if given is None else float(given)
        if not 0 <= confidence <= 1:
            raise ValueError(f"the confidence {confidence} is not between 0 and 1")
        found.append(Parsed(conjuncts, [in_words(coordination["coordinator"])], confidence))
    return found
