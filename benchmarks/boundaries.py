"""Sentence boundaries against CRAFT's trees and EWT's sentences."""

import argparse
import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from conjsplit.boundaries import sentence_spans
from conjsplit.treebanks.catalog import split_files
from conjsplit.treebanks.files import read_treebank

Paragraph = tuple[str, list[str]]  # running text, and its gold sentences


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _craft(root: Path, split: str) -> Iterator[Paragraph]:
    for path in split_files("craft", root, split):
        text = (root / f"articles/txt/{path.stem}.txt").read_text(encoding="utf-8")
        gold = ["".join(sentence.words) for sentence in read_treebank(path)]
        if _letters(text).startswith(_letters("".join(gold))):  # else the trees have been edited
            yield text, gold


def _ewt(root: Path, split: str) -> Iterator[Paragraph]:
    text = split_files("ewt", root, split)[0].read_text(encoding="utf-8")
    for document in text.split("# newdoc")[1:]:
        paragraphs = [re.findall(r"(?m)^# text = (.+)", p) for p in document.split("# newpar")]
        yield "\n\n".join(map(" ".join, paragraphs)), [s for p in paragraphs for s in p]


def _ends(sentences: list[str]) -> set[int]:
    """Counted in letters and digits, which tokenising leaves alone."""
    return set(accumulate(len(_letters(sentence)) for sentence in sentences))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--split", default="test")
    args = parser.parse_args()
    for name, read in (("craft", _craft), ("ewt", _ewt)):
        documents = right = found = wanted = 0
        for text, sentences in read(args.data_dir / name, args.split):
            gold = _ends(sentences)
            ours = _ends([text[start:end] for start, end in sentence_spans(text)])
            ours = {end for end in ours if end <= max(gold)}
            documents, right = documents + 1, right + len(gold & ours)
            found, wanted = found + len(ours), wanted + len(gold)
        print(
            f"{name}: {documents} documents, precision {right / found:.1%}, "
            f"recall {right / wanted:.1%}, F1 {2 * right / (found + wanted):.1%}"
        )


if __name__ == "__main__":
    main()
