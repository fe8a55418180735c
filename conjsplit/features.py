"""Words to network inputs. Training and inference share this code."""

from collections.abc import Container, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from tokenizers import BertWordPieceTokenizer

from conjsplit.grammar import Key
from conjsplit.tags import PENN_TAGS
from conjsplit.tokens import fold

MAX_PIECES = 512  # positions that a BERT-style encoder has
MAX_PIECES_IN_WORD = 6
WORD_BYTES = 20  # a longer word keeps its start and its end
LONGEST_SUFFIX = 4
SHAPES = ("lower", "title", "upper", "mixed", "number", "letters and digits", "mark")
TAG_INPUTS = {tag: index for index, tag in enumerate(("", *PENN_TAGS))}  # 0 for any other


class Features(NamedTuple):
    """One sentence."""

    pieces: list[int]
    first_piece: list[int]  # of each word
    last_piece: list[int]
    shapes: list[int]
    words: list[str]
    keys: list[Key]
    tags: list[str] | None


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
    def __init__(self, vocabulary: Sequence[str], whole_words: bool) -> None:
        ids = {piece: index for index, piece in enumerate(vocabulary)}
        self._whole_words = ids if whole_words else None
        self._tokenizer = BertWordPieceTokenizer(ids, lowercase=True)
        self._open, self._close, self.unknown = ids["[CLS]"], ids["[SEP]"], ids["[UNK]"]
        self._word = lru_cache(maxsize=100_000)(self._encode_word)

    def _encode_word(self, word: str) -> tuple[list[int], int]:
        shape = SHAPES.index(shape_of(word))
        if self._whole_words:
            return [self._whole_words.get(fold(word), self.unknown)], shape
        # A lone surrogate is no text to the tokenizer; the network needs only the rest.
        text = fold(word[:200]).encode("utf-8", "ignore").decode()
        pieces = self._tokenizer.encode(text, add_special_tokens=False).ids or [self.unknown]
        return _shorten(pieces, MAX_PIECES_IN_WORD), shape

    def features(self, words: list[str], keys: list[Key], tags: list[str] | None) -> Features:
        encoded = [self._word(word) for word in words]
        for limit in range(MAX_PIECES_IN_WORD, 0, -1):
            pieces, first, last = [self._open], [], []
            for word_pieces, _ in encoded:
                first.append(len(pieces))
                pieces += word_pieces if len(word_pieces) <= limit else _shorten(word_pieces, limit)
                last.append(len(pieces) - 1)
            if len(pieces) < MAX_PIECES:
                break
        shapes = [shape for _, shape in encoded]
        return Features([*pieces, self._close], first, last, shapes, words, keys, tags)


def _shorten(pieces: list[int], limit: int) -> list[int]:
    return pieces if len(pieces) <= limit else pieces[: limit - 1] + pieces[-1:]


def collate(batch: Sequence[Features], extras: Container[str] = ()) -> dict[str, np.ndarray]:
    """The graph's inputs, padded with zeros, in the order that a network takes them."""
    keys = [(row, key.start, key.end) for row, item in enumerate(batch) for key in item.keys]
    words = np.zeros((len(batch), 3, max(len(item.shapes) for item in batch)), np.int64)
    pieces = np.zeros((len(batch), max(len(item.pieces) for item in batch)), np.int64)
    for row, item in enumerate(batch):
        pieces[row, : len(item.pieces)] = item.pieces
        words[row, :, : len(item.shapes)] = item.first_piece, item.last_piece, item.shapes
    inputs = {
        "pieces": pieces,  # [batch, pieces]
        "words": words,  # [batch, 3, words]: first piece, last piece, shape
        # A graph cannot run on no keys, so an unread one stands in.
        "keys": np.array(keys or [(0, 0, 1)], np.int64),  # [keys, 3]: row, start, end
    }
    if "pos" in extras:
        inputs["pos"] = np.zeros_like(words[:, 0])  # [batch, words]
        for pos, item in zip(inputs["pos"], batch, strict=True):
            pos[: len(item.words)] = [TAG_INPUTS.get(tag, 0) for tag in item.tags or ()]
    if "characters" in extras:
        inputs["characters"] = np.zeros((*words[:, 0].shape, WORD_BYTES), np.int64)
        for characters, item in zip(inputs["characters"], batch, strict=True):
            spelled = np.frombuffer(b"".join(map(_spelling, item.words)), np.uint8)
            characters[: len(item.words)] = spelled.reshape(-1, WORD_BYTES)
    if "suffixes" in extras:
        inputs["suffixes"] = np.zeros((*words[:, 0].shape, words.shape[2]), np.int64)
        for lengths, item in zip(inputs["suffixes"], batch, strict=True):
            lengths[: len(item.words), : len(item.words)] = common_suffixes(item.words)
    return inputs


def common_suffixes(words: list[str]) -> np.ndarray:
    """[words, words]: how many last characters each two have in common."""
    backwards = np.array([word.lower()[::-1] for word in words], f"U{LONGEST_SUFFIX}")
    codes = backwards.view(np.uint32).reshape(len(words), LONGEST_SUFFIX)  # padded with zeros
    return ((codes[:, None] == codes) & (codes > 0)).cumprod(2).sum(2)


def _spelling(word: str) -> bytes:
    spelled, half = word.encode("utf-8", "ignore"), WORD_BYTES // 2
    return (spelled[:half] + spelled[half:][-half:]).ljust(WORD_BYTES, b"\0")


def length_batches(
    features: Sequence[Features], max_pieces: int, max_pairs: int
) -> list[list[int]]:
    """Indexes in batches of similar length, within a budget of pieces and of pair scores."""
    batches: list[list[int]] = []
    keys = 0
    for index in sorted(range(len(features)), key=lambda at: len(features[at].pieces)):
        length = len(features[index].pieces)
        keys += len(features[index].keys)
        pairs = keys * len(features[index].words) ** 2
        if not batches or length * (len(batches[-1]) + 1) > max_pieces or pairs > max_pairs:
            batches.append([])
            keys = len(features[index].keys)
        batches[-1].append(index)
    return batches
