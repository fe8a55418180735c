"""The paper's CKY, over a sparse set of candidate links, in the Python that Numba compiles.

    COORD -> CONJ N? CC N? CONJ | CONJ SUB COORD        CONJ -> COORD | N
    N     -> COORD N | W COORD | W N | W

A separator's score depends on the first conjunct of the list to its right, so beside the usual
span charts there is one for lists, indexed by their first conjunct and their end.
"""

from functools import cache
from itertools import count
from typing import Any

import numpy as np

# Columns of a link table.
KEY, START, LEFT_END, RIGHT_START, END = range(5)
# Columns of a key table.
KEY_START, KEY_END, COORDINATES, SEPARATES = range(4)
NEVER = -1e18

# Numba takes half a second to load and several to compile, more than a few charts take without it.
PLAIN_CHARTS, PLAIN_WORDS = 5, 80
_charts = count()


def steps(length: int) -> tuple[Any, Any]:
    """`candidate_links` and `best_tree`, compiled if that pays."""
    is_quick = next(_charts) < PLAIN_CHARTS and length <= PLAIN_WORDS
    return (candidate_links, best_tree) if is_quick else _compiled()


@cache
def _compiled() -> tuple[Any, Any]:
    from numba import njit
    from numba.extending import register_jitable

    register_jitable(_best)
    try:
        jit = njit(cache=True, nogil=True)
        return jit(candidate_links), jit(best_tree)
    except RuntimeError:  # nowhere to write the cache, as in a read-only container
        return njit(nogil=True)(candidate_links), njit(nogil=True)(best_tree)


def candidate_links(
    keys: np.ndarray,  # [keys, 4]
    on: np.ndarray,  # [keys]
    inner: np.ndarray,  # [keys, words, words]
    outer: np.ndarray,  # [keys, words, words]
    length: int,
    max_regret: float,
    max_pairs: int,
) -> tuple[np.ndarray, np.ndarray, float]:
    """Links within `max_regret` of their key's best choice, their scores, and the sum of the bests.

    Each key offers at most its `max_pairs` best inner pairs and as many outer ones.
    """
    rows = []
    gains = []
    ceiling = 0.0
    for key in range(len(keys)):
        start, end = keys[key, KEY_START], keys[key, KEY_END]
        width = length - end
        inners = inner[key, :start, end:length].copy().ravel()
        outers = outer[key, :start, end:length].copy().ravel()
        best = np.float64(on[key] + inners.max() + outers.max())
        ceiling += max(best, 0.0)
        floor = max(best, 0.0) - max_regret
        outer_choices = _best(outers, floor - on[key] - inners.max(), max_pairs)
        for i in _best(inners, floor - on[key] - outers.max(), max_pairs):
            for o in outer_choices:
                gain = np.float64(on[key] + inners[i] + outers[o])
                if gain >= floor and o // width <= i // width and i % width <= o % width:
                    rows.append(
                        (key, o // width, i // width + 1, end + i % width, end + o % width + 1)
                    )
                    gains.append(gain)
    links = np.empty((len(rows), 5), np.int64)
    for at, row in enumerate(rows):
        for column in range(5):
            links[at, column] = row[column]
    return links, np.array(gains), ceiling


def _best(scores: np.ndarray, floor: float, most: int) -> np.ndarray:
    kept = np.flatnonzero(scores >= floor - 1e-4)  # slack for float32 rounding
    return kept if len(kept) <= most else kept[np.argsort(-scores[kept], kind="mergesort")[:most]]


def best_tree(
    keys: np.ndarray,  # [keys, 4]
    links: np.ndarray,  # [links, 5], sorted by START
    gains: np.ndarray,  # [links]
    length: int,
    gaps_beside_separators: bool,
) -> tuple[float, list[tuple[int, bool]]]:
    """The best score, and its links, list by list, each marked if it is its list's last."""
    size = length + 1
    first_link = np.searchsorted(links[:, START], np.arange(size + 1))
    conjunct = np.full((size, size), -1, np.int64)  # a row of `lists` for each left conjunct
    rows = 0
    for link in links:
        if conjunct[link[START], link[LEFT_END]] < 0:
            conjunct[link[START], link[LEFT_END]] = rows
            rows += 1

    plain = np.zeros((size, size))  # N; an empty gap scores 0
    plain_cut = np.zeros((size, size), np.int64)  # where N's leading COORD ends; 0 for a word
    coord = np.full((size, size), NEVER)
    coord_link = np.zeros((size, size), np.int64)
    lists = np.full((rows, size), NEVER)  # [first conjunct, end]
    list_link = np.zeros((rows, size), np.int64)

    for end in range(1, size):
        for start in range(end - 1, -1, -1):
            for at in range(first_link[start], first_link[start + 1]):
                key, _, left_end, right_start, right_end = links[at]
                key_start, key_end, coordinates, separates = keys[key]
                following = conjunct[right_start, right_end]
                adjacent = left_end == key_start and right_start == key_end
                if right_end == end and coordinates:
                    rest = max(plain[right_start, end], coord[right_start, end])
                elif separates and following >= 0 and (adjacent or gaps_beside_separators):
                    rest = lists[following, end]
                else:
                    continue
                if rest == NEVER:
                    continue
                score = gains[at] + rest + max(plain[start, left_end], coord[start, left_end])
                score += plain[left_end, key_start] + plain[key_end, right_start]
                row = conjunct[start, left_end]
                if score > lists[row, end]:
                    lists[row, end], list_link[row, end] = score, at
                if score > coord[start, end]:
                    coord[start, end], coord_link[start, end] = score, at
            plain[start, end] = max(plain[start + 1, end], coord[start + 1, end])
            for cut in range(start + 3, end):
                if coord[start, cut] + plain[cut, end] > plain[start, end]:
                    plain[start, end] = coord[start, cut] + plain[cut, end]
                    plain_cut[start, end] = cut

    chosen = []
    pending = [(0, length, True)]  # a stretch, and whether a lone COORD may fill it
    while pending:
        start, end, may_be_coord = pending.pop()
        if start == end:
            continue
        if not (may_be_coord and coord[start, end] > plain[start, end]):
            cut = plain_cut[start, end]
            if cut == 0:
                pending.append((start + 1, end, True))
                continue
            pending.append((cut, end, False))
            end = cut
        at = coord_link[start, end]
        while True:
            key, start, left_end, right_start, right_end = links[at]
            chosen.append((at, right_end == end))
            pending.append((start, left_end, True))
            pending.append((left_end, keys[key, KEY_START], False))
            pending.append((keys[key, KEY_END], right_start, False))
            if right_end == end:
                pending.append((right_start, end, True))
                break
            at = list_link[conjunct[right_start, right_end], end]
    return max(plain[0, length], coord[0, length]), chosen
