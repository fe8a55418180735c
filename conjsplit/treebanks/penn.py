"""The Penn Treebank's Wall Street Journal sections, for those who hold a licence."""

import re
from collections.abc import Iterator
from pathlib import Path

from conjsplit.errors import ConjsplitError
from conjsplit.treebanks.files import read_treebank
from conjsplit.treebanks.gold import GoldSentence

SECTIONS = {"train": range(2, 22), "dev": range(22, 23), "test": range(23, 24)}
# Ficler and Goldberg's script writes all 25 sections to one file, so counts must tell them apart.
EXTENSION = "PTB.ext"
EXTENSION_TREES = 49_208
EXTENSION_SPLITS = {"train": (3_914, 43_746), "dev": (43_746, 45_446), "test": (45_446, 47_862)}


def read_wsj(root: Path, split: str) -> Iterator[GoldSentence]:
    """Without quotation marks, as Teranishi et al. read it."""
    if (root / EXTENSION).exists():
        yield from _read_extension(root / EXTENSION, split)
        return
    files = [
        path
        for path in sorted(root.rglob("*"), key=lambda path: path.name)
        if (match := re.fullmatch(r"(?i)wsj_(\d\d)\d\d\.(mrg|ext)", path.name))
        and int(match[1]) in SECTIONS[split]
    ]
    if not files:
        raise ConjsplitError(
            f"{root} has no {split} section of the Penn Treebank. "
            f"Put its files, such as wsj_{SECTIONS[split][0]:02}01.mrg, or {EXTENSION} there."
        )
    for path in files:
        yield from read_treebank(path, strip_quotes=True)


def _read_extension(path: Path, split: str) -> list[GoldSentence]:
    sentences = read_treebank(path, strip_quotes=True)
    if len(sentences) != EXTENSION_TREES:
        raise ConjsplitError(
            f"{path} has {len(sentences):,} trees, not the {EXTENSION_TREES:,} of all sections. "
            "Make it from all of them, or cut it into files named as the treebank's are."
        )
    return sentences[slice(*EXTENSION_SPLITS[split])]
