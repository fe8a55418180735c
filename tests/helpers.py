"""Shared by the tests: sentences with their conjuncts written in brackets, and the command."""

import json
import os
import re
import subprocess
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

from conjsplit.decoding.parsed import Parsed
from conjsplit.grammar import EXTENDED
from conjsplit.settings import SplitSettings
from conjsplit.splitting.rewrite import rewrite
from conjsplit.splitting.words import Words
from conjsplit.tokens import tokenize

ROOT = Path(__file__).parent.parent
CASES = [json.loads(line) for line in (ROOT / "tests/data/cases.jsonl").open(encoding="utf-8")]
BIN = Path(sys.executable).parent
TABLES = ("sentences", "coordinations", "splits", "rejected")


def split_marked(marked, tags, confidence=1.0, **settings):
    """Split "Bees make [honey] and [wax]." with the given tags, and no model."""
    text = re.sub(r"[\[\]]", "", marked)
    words = Words(text, tokenize(text), tags.split())
    assert len(words.tags) == len(words.spans), words.forms
    found = sorted(_coordinations(words, _tree(marked, words)), key=lambda p: (p.start, -p.end))
    found = [parsed._replace(confidence=confidence) for parsed in found]
    return rewrite(words, found, SplitSettings(**settings))


def _tree(marked, words):
    """Nested lists of (start, end, children), in words."""
    stack, offset = [(0, [])], 0
    for character in marked:
        if character not in "[]":
            offset += 1
            continue
        index = sum(start < offset for start, _ in words.spans)
        if character == "[":
            stack.append((index, []))
        else:
            start, children = stack.pop()
            stack[-1][1].append((start, index, children))
    return stack[0][1]


def _coordinations(words, siblings):
    keys = EXTENDED.keys(words.folded)
    groups = []
    for start, end, children in siblings:
        yield from _coordinations(words, children)
        gap = range(groups[-1][0][-1][1], start) if groups else range(0)
        inside = [key for key in keys if key.start in gap and len(gap) <= 4]
        if inside:
            groups[-1][0].append((start, end))
            groups[-1][1].append(max(inside, key=lambda key: words.is_word(key.start))[:2])
        else:
            groups.append(([(start, end)], []))
    yield from (Parsed(conjuncts, joints) for conjuncts, joints in groups)


def texts(sentence, asserted=True):
    return [split.text for split in sentence.splits if split.asserted == asserted]


def conjsplit(*arguments, check=True, **options):
    result = subprocess.run(
        [BIN / "conjsplit", *map(str, arguments)], capture_output=True, encoding="utf-8", **options
    )
    assert not check or result.returncode == 0, result.stderr
    return result


def luigi(folder, *arguments):
    command = [BIN / "luigi", "--module", "tasks", *map(str, arguments)]
    environment = {**os.environ, "HF_HUB_OFFLINE": "1", "DATA_DIR": ""}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def rows(folder, table):
    return [
        row
        for path in sorted(Path(folder, table).glob("*.parquet"))
        for row in pq.ParquetFile(path).read().to_pylist()
    ]


def all_rows(folder):
    return {table: rows(folder, table) for table in TABLES}


LABEL_LETTERS = "oBbCAa"  # outside; begin and inside before; conjunction; begin and inside after


def label_paths(length, key):
    """Every path that CONJR allows, from a pattern and not from the product's tables."""
    spelled = ("".join(letters) for letters in product(LABEL_LETTERS, repeat=length))
    valid = [s for s in spelled if s[key] == "C" and re.fullmatch("o*B[Bb]*CAa*o*", s)]
    return np.array([[*map(LABEL_LETTERS.index, s)] for s in [*valid, "o" * length]])
