"""The Penn Treebank's Wall Street Journal sections and OntoNotes, for those who hold a licence."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from conjsplit.errors import ConjsplitError
from conjsplit.treebanks.files import read_treebank
from conjsplit.treebanks.gold import GoldSentence

SECTIONS = {"train": range(2, 22), "dev": range(22, 23), "test": range(23, 24)}
CONJR_SECTIONS = {"train": range(19), "dev": range(19, 22), "test": range(22, 25)}
# Ficler and Goldberg's script writes all 25 sections to one file, so counts must tell them apart.
EXTENSION = "PTB.ext"
EXTENSION_TREES = 49_208
EXTENSION_SPLITS = {"train": (3_914, 43_746), "dev": (43_746, 45_446), "test": (45_446, 47_862)}
ONTONOTES_SENTENCES = 10_000


def read_wsj(root: Path, split: str) -> list[GoldSentence]:
    """Without quotation marks, as Teranishi et al. read it."""
    if (root / EXTENSION).exists():
        return _read_extension(root / EXTENSION, split)
    return list(_read_sections(root, split, SECTIONS[split], strip_quotes=True))


def read_wsj_for_conjr(root: Path, split: str) -> list[GoldSentence]:
    return list(_read_sections(root, split, CONJR_SECTIONS[split], strip_quotes=False))


def read_ontonotes(root: Path, split: str) -> list[GoldSentence]:
    """A seeded sample of English sentences with a coordination, as CONJR tests on.

    Its own copy of the Wall Street Journal is left out, since CONJR trains on that.
    """
    files = [
        path
        for path in sorted(root.rglob("*.parse"))
        if not {"arabic", "chinese", "wsj"} & {*path.relative_to(root).parts}
    ]
    if not files:
        raise ConjsplitError(f"{root} has no English trees. Put OntoNotes' .parse files there.")
    sentences = [s for path in files for s in read_treebank(path) if s.coordinations]
    return random.Random(0).sample(sentences, min(ONTONOTES_SENTENCES, len(sentences)))


def _read_sections(
    root: Path, split: str, sections: range, strip_quotes: bool
) -> Iterator[GoldSentence]:
    files = [
        path
        for path in sorted(root.rglob("*"), key=lambda path: path.name)
        if (match := re.fullmatch(r"(?i)wsj_(\d\d)\d\d\.(mrg|ext)", path.name))
        and int(match[1]) in sections
    ]
    if not files:
        raise ConjsplitError(
            f"{root} has no {split} section of the Penn Treebank. "
            f"Put its files, such as wsj_{sections[0]:02}01.mrg, there."
        )
    for path in files:
        yield from read_treebank(path, strip_quotes)


def _read_extension(path: Path, split: str) -> list[GoldSentence]:
    sentences = read_treebank(path, strip_quotes=True)
    if len(sentences) != EXTENSION_TREES:
        raise ConjsplitError(
            f"{path} has {len(sentences):,} trees, not the {EXTENSION_TREES:,} of all sections. "
            "Make it from all of them, or cut it into files named as the treebank's are."
        )
    return sentences[slice(*EXTENSION_SPLITS[split])]
