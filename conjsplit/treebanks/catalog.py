"""The public treebanks and raw texts: where each comes from, and which files make each split."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from conjsplit.errors import ConjsplitError
from conjsplit.grammar import EXTENDED, PAPER
from conjsplit.treebanks.files import read_treebank
from conjsplit.treebanks.gold import GoldConjunct, GoldSentence, derivable
from conjsplit.treebanks.penn import read_ontonotes, read_wsj, read_wsj_for_conjr

GUM_GENRES = ("academic", "bio", "court", "interview", "news", "voyage")  # the freely licensed


@dataclass(frozen=True)
class Dataset:
    repository: str = ""  # empty if it needs a licence
    commit: str = ""
    patterns: tuple[str, ...] = ()  # what a sparse checkout needs
    files: Callable[[Path, str], list[Path]] = lambda root, split: []
    reader: Callable[[Path, str], list[GoldSentence]] | None = None  # or this finds its own files
    folder: str = ""  # if not its own name
    splits: tuple[str, ...] = ("train", "dev", "test")  # or "raw", for text without trees


def _craft(root: Path, split: str) -> list[Path]:
    ids = (root / f"articles/ids/craft-ids-{split}.txt").read_text().split()
    return [root / f"structural-annotation/treebank/penn/{name}.tree" for name in ids]


def _genia(root: Path, split: str) -> list[Path]:
    ids = (root / f"mclosky/{split}.pmids").read_text().split()
    return [root / f"original_data/GENIA_treebank_v1/{int(name)}.xml" for name in ids]


def _ewt(root: Path, split: str) -> list[Path]:
    return [root / f"en_ewt-ud-{split}.conllu"]


def _gum(root: Path, split: str) -> list[Path]:
    sections = (root / "splits.md").read_text(encoding="utf-8").split("\n## ")
    section = next((text for text in sections if text.split()[0] == split), "")
    names = re.findall(rf"GUM_(?:{'|'.join(GUM_GENRES)})_\w+", section)
    return [root / f"dep/{name}.conllu" for name in names]


def _mctb(root: Path, split: str) -> list[Path]:
    return sorted((root / "data/MCTB_en").iterdir())


DATASETS = {
    "craft": Dataset(
        "https://github.com/UCDenver-ccp/CRAFT",
        "2abe82b8bb8089448b84937d5f61d8c218011322",
        ("/articles/ids/", "/articles/txt/*.txt", "/structural-annotation/treebank/penn/"),
        _craft,
    ),
    "genia": Dataset(
        "https://github.com/allenai/genia-dependency-trees",
        "a155b14b6e852f57cb1c8ef760d3f23a3ea60e6e",
        ("/mclosky/*.pmids", "/original_data/GENIA_treebank_v1/"),
        _genia,
    ),
    "ewt": Dataset(
        "https://github.com/UniversalDependencies/UD_English-EWT",
        "15d613d8447b3478787d4c278730a1e48a945efb",
        ("/*.conllu",),
        _ewt,
    ),
    "gum": Dataset(
        "https://github.com/amir-zeldes/gum",
        "72ce5ac14978a324c2fd18d49484e65292cbe316",
        ("/splits.md", *(f"/{d}/GUM_{genre}_*" for d in ("dep", "const") for genre in GUM_GENRES)),
        _gum,
        splits=("train", "dev"),
    ),
    "mctb": Dataset(
        "https://github.com/RingoS/multi-domain-parsing-analysis",
        "8c046c331a3ef2cebb629f03d5b7da6670ac62b0",
        ("/data/MCTB_en/",),
        _mctb,
        splits=("test",),
    ),
    "ptb": Dataset(reader=read_wsj),
    "ptb-conjr": Dataset(reader=read_wsj_for_conjr, folder="ptb"),
    "ontonotes": Dataset(reader=read_ontonotes, splits=("test",)),
    "sotu": Dataset(
        "https://github.com/stdlib-js/datasets-sotu",
        "3fe128bad40ad366f8696b7ca25f825ca36869ef",
        ("/data/*.txt",),
        lambda root, _: sorted(root.glob("data/*.txt")),
        splits=("raw",),
    ),
    "wiki-split": Dataset(
        "https://github.com/google-research-datasets/wiki-split",
        "80f5bddf42d1a68201b7b107ee4b8d86d82e9fde",
        ("/*.tsv",),
        lambda root, _: sorted(root.glob("*.tsv")),
        splits=("raw",),
    ),
}


def split_files(name: str, root: Path, split: str) -> list[Path]:
    try:
        return DATASETS[name].files(root, split)
    except OSError as error:
        raise ConjsplitError(
            f"Cannot read {error.filename}. Lay {root} out as {DATASETS[name].repository} is, "
            "or leave out --data-dir to fetch it."
        ) from error


def read_split(name: str, root: Path, split: str) -> Iterator[GoldSentence]:
    if reader := DATASETS[name].reader:
        yield from reader(root, split)
    for path in split_files(name, root, split):
        sentences = read_treebank(path)
        parsed = root / f"const/{path.stem}.ptb"
        if name == "gum" and parsed.exists():
            for sentence, other in zip(sentences, read_treebank(parsed), strict=False):
                _narrow(sentence, other)
        yield from sentences


def read_raw(name: str, root: Path) -> Iterator[str]:
    """Of wiki-split, only the first column: the others say the same again."""
    for path in split_files(name, root, "raw"):
        text = path.read_text(encoding="utf-8")
        yield from re.findall(r"(?m)^[^\t\n]+", text) if path.suffix == ".tsv" else [text]


def _narrow(sentence: GoldSentence, parsed: GoldSentence) -> None:
    """Take a parser's boundaries where they are among those that the gold dependencies allow."""
    if len(sentence.words) != len(parsed.words):
        return
    sentence.phrases = parsed.phrases
    by_joints = {tuple(c.joints): c for c in parsed.coordinations}
    for coordination in sentence.coordinations:
        if other := by_joints.get(tuple(coordination.joints)):
            common = [
                GoldConjunct(sorted({*a.starts} & {*b.starts}), sorted({*a.ends} & {*b.ends}))
                for a, b in zip(coordination.conjuncts, other.conjuncts, strict=True)
            ]
            if all(conjunct.starts and conjunct.ends for conjunct in common):
                coordination.conjuncts = common


def statistics(sentences: list[GoldSentence]) -> dict[str, Any]:
    """What extraction kept, what it dropped and why, and what each grammar can derive."""
    pairs = [(s, c) for s in sentences for c in s.coordinations]
    return {
        "sentences": len(sentences),
        "coordinations": len(pairs),
        "settled": sum(c.settled for _, c in pairs),
        "derivable": sum(derivable(s, c, EXTENDED) for s, c in pairs),
        "derivable_by_paper_grammar": sum(derivable(s, c, PAPER) for s, c in pairs),
        "dropped": dict(Counter(reason for s in sentences for reason in s.dropped)),
    }
