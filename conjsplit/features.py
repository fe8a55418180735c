"""Words to network inputs. Training and inference share this code."""

from collections.abc import Container, Iterable, Sequence
from functools import cache, lru_cache
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
from tokenizers import BertWordPieceTokenizer

from conjsplit.grammar import Key
from conjsplit.tags import PENN_TAGS
from conjsplit.tokens import fold, plain_marks

MAX_PIECES = 512  # positions that a BERT-style encoder has
MAX_PIECES_IN_WORD = 6
WORD_BYTES = 20  # a longer word keeps its start and its end
LONGEST_SUFFIX = 4
SHAPES = ("lower", "title", "upper", "mixed", "number", "letters and digits", "mark")
TAG_INPUTS = {tag: index for index, tag in enumerate(("", *PENN_TAGS))}  # 0 for any other


class Features(NamedTuple):
    """One sentence."""

    pieces: list[int]
    starts: list[int]  # each word's first piece, and then the closing piece
    shapes: Sequence[int]
    words: list[str]
    keys: list[Key]
    tags: list[str] | None


def shape_of(word: str) -> str:
    if not word.isalpha():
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
        self._ids, self._whole_words = ids, whole_words
        self._is_cased = "The" in ids
        self._tokenizer = BertWordPieceTokenizer(ids, lowercase=not self._is_cased)
        self._open, self._close, self.unknown = ids["[CLS]"], ids["[SEP]"], ids["[UNK]"]
        self._word = lru_cache(maxsize=100_000)(self._encode_word)

    def _encode_word(self, word: str) -> tuple[list[int], int]:
        shape = SHAPES.index(shape_of(word))
        text = plain_marks(word) if self._is_cased else fold(word)
        if self._whole_words or (text in self._ids and (self._is_cased or text.isalpha())):
            return [self._ids.get(text, self.unknown)], shape
        # A lone surrogate is no text to the tokenizer; the network needs only the rest.
        text = text[:200].encode("utf-8", "ignore").decode()
        pieces = self._tokenizer.encode(text, add_special_tokens=False).ids or [self.unknown]
        return _shorten(pieces, MAX_PIECES_IN_WORD), shape

    def features(self, words: list[str], keys: list[Key], tags: list[str] | None) -> Features:
        by_word, shapes = zip(*map(self._word, words), strict=True)
        limit = MAX_PIECES_IN_WORD
        while (starts := [*accumulate(map(len, by_word), initial=1)])[-1] >= MAX_PIECES:
            if not (limit := limit - 1):
                break
            by_word = tuple(_shorten(pieces, limit) for pieces in by_word)
        pieces = [self._open, *chain.from_iterable(by_word), self._close]
        return Features(pieces, starts, shapes, words, keys, tags)


def _shorten(pieces: list[int], limit: int) -> list[int]:
    return pieces if len(pieces) <= limit else pieces[: limit - 1] + pieces[-1:]


def collate(
    batch: Sequence[Features], extras: Container[str] = (), rounded: bool = False
) -> dict[str, np.ndarray]:
    """The graph's inputs, padded with zeros, in the order that a network takes them."""
    size = _rounded_up if rounded else int
    word_counts = np.array([len(item.words) for item in batch])
    piece_counts = np.array([len(item.pieces) for item in batch])
    is_word = np.arange(size(int(word_counts.max()))) < word_counts[:, None]
    is_piece = np.arange(size(int(piece_counts.max()))) < piece_counts[:, None]
    pieces = np.zeros(is_piece.shape, np.int64)
    pieces[is_piece] = _joined(item.pieces for item in batch)
    words = np.zeros((len(batch), 3, is_word.shape[1]), np.int64)
    words[:, 0][is_word] = _joined(item.starts[:-1] for item in batch)
    words[:, 1][is_word] = _joined(item.starts[1:] for item in batch) - 1
    words[:, 2][is_word] = _joined(item.shapes for item in batch)
    keys = [(row, key.start, key.end) for row, item in enumerate(batch) for key in item.keys]
    # Unread keys stand in: a graph cannot run on none, and one alone would be summed otherwise.
    keys += [(0, 0, 1)] * (1 + rounded - len(keys))
    inputs = {
        "pieces": pieces,  # [batch, pieces]
        "words": words,  # [batch, 3, words]: first piece, last piece, shape
        "keys": np.array(keys, np.int64),  # [keys, 3]: row, start, end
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


def _joined(rows: Iterable[Sequence[int]]) -> np.ndarray:
    return np.fromiter(chain.from_iterable(rows), np.int64)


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


def equal_batches(
    features: Sequence[Features], axes: Sequence[str], max_length: int, max_pairs: int
) -> list[list[int]]:
    """Indexes in batches whose sentences round up to the same size on each of these axes.

    Padding changes the order of a sum, and so its last bits. Here a sentence has the same padding
    in any company. With no axes, each goes alone.
    """
    groups: dict[tuple[int, ...], list[int]] = {}
    for index, item in enumerate(features):
        sizes = tuple([_rounded_up(len(getattr(item, axis))) for axis in axes])
        groups.setdefault(sizes, []).append(index)
    batches: list[list[int]] = []
    for sizes, indexes in groups.items():
        most_keys = max(len(features[index].keys) for index in indexes) or 1
        step = 1
        if sizes:  # the first is that of the words
            step = min(max_length // max(sizes), max_pairs // (most_keys * sizes[0] ** 2)) or 1
        batches += [indexes[at : at + step] for at in range(0, len(indexes), step)]
    return batches


@cache
def _rounded_up(size: int) -> int:
    """To 4, 8, ... 32, 40, ... 64, 80, ... 512."""
    step = max(4, 1 << (size - 1).bit_length() >> 3)
    return -(-size // step) * step
