"""Draws real sentences with a coordination, to judge their splits by reading them."""

import argparse
import random
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from conjsplit import Sentence, Splitter
from conjsplit.boundaries import sentence_spans
from conjsplit.drawing import terminal
from conjsplit.treebanks.catalog import read_raw, split_files


def _sources(data: Path) -> Iterator[list[str]]:
    def sentences(texts: list[str]) -> list[str]:
        return [text[start:end] for text in texts for start, end in sentence_spans(text)]

    articles = split_files("craft", data / "craft", "dev")
    yield sentences([(data / f"craft/articles/txt/{p.stem}.txt").read_text() for p in articles])
    for name in ("ewt", "gum"):
        text = "".join(path.read_text() for path in split_files(name, data / name, "dev"))
        yield re.findall(r"(?m)^# text = (.+)", text)
    for name in ("sotu", "wiki-split"):
        yield sentences(list(read_raw(name, data / name)))


def draw(data: Path, splitter: Splitter, seed: int, size: int) -> Iterator[Sentence]:
    """An equal share from each source."""
    sources = list(_sources(data))
    for texts in sources:
        random.Random(seed).shuffle(texts)
        found = (s for s in splitter.split(texts, lines=True) if s.coordinations)
        yield from islice(found, size // len(sources))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--model", default="accurate")
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--size", type=int, default=200)
    args = parser.parse_args()
    counts: Counter[str] = Counter()
    for number, sentence in enumerate(
        draw(args.data_dir, Splitter(args.model), args.seed, args.size)
    ):
        print(number, terminal(sentence, colour=False))
        counts.update(c.reason or c.decision for c in sentence.coordinations)
        counts["asserted splits"] += sum(s.asserted and bool(s.choices) for s in sentence.splits)
    print(dict(counts.most_common()))


if __name__ == "__main__":
    main()
