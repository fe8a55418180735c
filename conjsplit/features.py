"""Words to network inputs. Training and inference share this code."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from tokenizers import BertWordPieceTokenizer

from conjsplit.grammar import Key
from conjsplit.tokens import fold

MAX_PIECES = 512  # positions that a BERT-style encoder has
MAX_PIECES_IN_WORD = 6
MAX_PAIRS = 20_000_000
SHAPES = ("lower", "title", "upper", "mixed", "number", "letters and digits", "mark")


class Features(NamedTuple):
    """One sentence."""

    pieces: list[int]
    first_piece: list[int]  # of each word
    last_piece: list[int]
    shapes: list[int]
    keys: list[Key]


def shape_of(word: str) -> str:
    has_letter = any(map(str.isalpha, word))
    if any(map(str.isdigit, word)):
        return "letters and digits" if has_letter else "number"
    if not has_letter:
        return "mark"
    if word.islower():
        return "lower"
    return "title" if word.istitle() else "upper" if word.isupper() else "mixed"


class Featurizer:
    def __init__(self, vocabulary: Sequence[str]) -> None:
        ids = {piece: index for index, piece in enumerate(vocabulary)}
        self._tokenizer = BertWordPieceTokenizer(ids, lowercase=True)
        self._open, self._close, self.unknown = ids["[CLS]"], ids["[SEP]"], ids["[UNK]"]
        self._word = lru_cache(maxsize=100_000)(self._encode_word)

    def _encode_word(self, word: str) -> tuple[list[int], int]:
        # A lone surrogate is no text to the tokenizer; the network needs only the rest.
        text = fold(word[:200]).encode("utf-8", "ignore").decode()
        pieces = self._tokenizer.encode(text, add_special_tokens=False).ids or [self.unknown]
        return _shorten(pieces, MAX_PIECES_IN_WORD), SHAPES.index(shape_of(word))

    def features(self, words: Sequence[str], keys: list[Key]) -> Features:
        encoded = [self._word(word) for word in words]
        for limit in range(MAX_PIECES_IN_WORD, 0, -1):
            pieces, first, last = [self._open], [], []
            for word_pieces, _ in encoded:
                first.append(len(pieces))
                pieces += word_pieces if len(word_pieces) <= limit else _shorten(word_pieces, limit)
                last.append(len(pieces) - 1)
            if len(pieces) < MAX_PIECES:
                break
        return Features([*pieces, self._close], first, last, [shape for _, shape in encoded], keys)


def _shorten(pieces: list[int], limit: int) -> list[int]:
    return pieces if len(pieces) <= limit else pieces[: limit - 1] + pieces[-1:]


def collate(batch: Sequence[Features]) -> dict[str, np.ndarray]:
    """The graph's inputs, padded with zeros, in the order that the network takes them."""
    keys = [(row, key.start, key.end) for row, item in enumerate(batch) for key in item.keys]
    words = np.zeros((len(batch), 3, max(len(item.shapes) for item in batch)), np.int64)
    pieces = np.zeros((len(batch), max(len(item.pieces) for item in batch)), np.int64)
    for row, item in enumerate(batch):
        pieces[row, : len(item.pieces)] = item.pieces
        words[row, :, : len(item.shapes)] = item.first_piece, item.last_piece, item.shapes
    return {
        "pieces": pieces,  # [batch, pieces]
        "words": words,  # [batch, 3, words]: first piece, last piece, shape
        # A graph cannot run on no keys, so an unread one stands in.
        "keys": np.array(keys or [(0, 0, 1)], np.int64),  # [keys, 3]: row, start, end
    }


def length_batches(features: Sequence[Features], max_pieces: int) -> list[list[int]]:
    """Indexes in batches of similar length, within a budget of pieces and of pair scores."""
    batches: list[list[int]] = []
    keys = 0
    for index in sorted(range(len(features)), key=lambda at: len(features[at].pieces)):
        length = len(features[index].pieces)
        keys += len(features[index].keys)
        if (
            not batches
            or length * (len(batches[-1]) + 1) > max_pieces
            or keys * length**2 > MAX_PAIRS
        ):
            batches.append([])
            keys = len(features[index].keys)
        batches[-1].append(index)
    return batches
