"""The best tree of coordinations under a grammar."""

import math

import numpy as np

from conjsplit.decoding import chart
from conjsplit.decoding.links import Link, Scores, link_score
from conjsplit.decoding.parsed import Parsed
from conjsplit.decoding.shortcut import best_links, derive
from conjsplit.grammar import Grammar

FIRST_REGRET = 4.0  # nats
MAX_LINKS = 40_000  # the only pruning: past this, each key keeps just its best pairs


def decode(scores: Scores, grammar: Grammar) -> list[Parsed]:
    """Coordinations in reading order, each before those nested in it."""
    lists = derive(best_links(scores), scores.keys, grammar)
    if lists is None:
        lists = search_chart(scores, grammar)
    found = [_parsed(scores, members) for members in lists]
    return sorted(found, key=lambda parsed: (parsed.start, -parsed.end))


def search_chart(scores: Scores, grammar: Grammar) -> list[list[Link]]:
    """Search the links near each key's best choice, widening until no other could win.

    No tree beats the sum of the keys' best choices. Once a tree comes within `shortfall` of that
    ceiling, a link that loses more than `shortfall` by itself cannot be in a better one.
    """
    candidate_links, best_tree = chart.steps(scores.length)
    keys = np.array(scores.keys, np.int64)
    on, inner, outer = (
        np.ascontiguousarray(array, np.float32) for array in (scores.on, scores.inner, scores.outer)
    )
    max_pairs = math.isqrt(MAX_LINKS // len(keys))
    regret = FIRST_REGRET
    while True:
        links, gains, ceiling = candidate_links(
            keys, on, inner, outer, scores.length, regret, max_pairs
        )
        order = np.argsort(links[:, chart.START], kind="stable")
        links, gains = links[order], gains[order]
        score, chosen = best_tree(keys, links, gains, scores.length, grammar.gaps_beside_separators)
        shortfall = ceiling - score
        if not shortfall > regret:
            break
        regret = min(2 * regret, shortfall)

    lists: list[list[Link]] = [[]]
    for at, is_last in chosen:
        key, start, left_end, right_start, end = links[at].tolist()
        lists[-1].append(Link(key, (start, left_end), (right_start, end)))
        if is_last:
            lists.append([])
    return lists[:-1]


def _parsed(scores: Scores, members: list[Link]) -> Parsed:
    """Its confidence is the probability of its links, and of no separator just before them."""
    log_probability = sum(
        link_score(scores, link) - _softplus(float(scores.on[link.key])) for link in members
    )
    start = members[0].left[0]
    for index, key in enumerate(scores.keys):
        if key.end == start and not key.coordinates:
            log_probability -= _softplus(float(scores.on[index])) * (scores.on[index] < 0)
    return Parsed(
        [members[0].left] + [link.right for link in members],
        [(scores.keys[link.key].start, scores.keys[link.key].end) for link in members],
        math.exp(min(log_probability, 0.0)),
    )


def _softplus(odds: float) -> float:
    return max(odds, 0.0) + math.log1p(math.exp(-abs(odds)))
