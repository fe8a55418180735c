"""Reading a treebank file of any format, and storing extracted sentences."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from conjsplit.errors import ConjsplitError
from conjsplit.treebanks.bracketed import read_bracketed
from conjsplit.treebanks.conllu import read_conllu
from conjsplit.treebanks.genia import read_genia
from conjsplit.treebanks.gold import GoldSentence
from conjsplit.treebanks.normalize import normalize


def read_treebank(path: Path, strip_quotes: bool = False) -> list[GoldSentence]:
    """Bracketed trees, GENIA's XML or CoNLL-U, told apart by the first character."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        readers = {"(": partial(read_bracketed, strip_quotes=strip_quotes), "<": read_genia}
        reader: Any = readers.get(text.lstrip()[:1], read_conllu)
        return [normalize(sentence) for sentence in reader(text)]
    except OSError as error:
        raise ConjsplitError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except ValueError as error:
        raise ConjsplitError(
            f"Cannot read {path}: {error}. Give bracketed trees, GENIA XML or CoNLL-U, in UTF-8."
        ) from error


def write_gold(sentences: Iterable[GoldSentence], path: Path) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(asdict(sentence)) + "\n" for sentence in sentences)


def read_gold(path: Path) -> Iterator[GoldSentence]:
    with path.open(encoding="utf-8") as file:
        yield from (GoldSentence.from_dict(json.loads(line)) for line in file)
