"""The decoder against a search of every derivation, written straight from the paper's rules."""

from functools import cache

import numpy as np
import pytest

from conjsplit.decoding import chart
from conjsplit.decoding.cky import decode, search_chart
from conjsplit.decoding.links import Link, Scores, link_score
from conjsplit.decoding.shortcut import best_links, derive
from conjsplit.grammar import EXTENDED, PAPER


def derivations(keys, length, grammar):
    """Every set of links that the grammar derives."""

    def product(*choices):
        combined = {frozenset()}
        for choice in choices:
            combined = {a | b for a in combined for b in choice}
        return combined

    def gap(start, end):
        return plain(start, end) if start < end else {frozenset()}

    def conjunct(start, end):
        return plain(start, end) | coordination(start, end)

    def coordination(start, end):
        return set().union(*(listed(start, cut, end) for cut in range(start + 1, end)))

    @cache
    def plain(start, end):
        if end - start == 1:
            return {frozenset()}
        led = (product(coordination(start, k), plain(k, end)) for k in range(start + 1, end))
        return conjunct(start + 1, end).union(*led)

    @cache
    def listed(start, cut, end):
        found = set()
        for index, key in enumerate(keys):
            for right in range(key.end, end) if key.start >= cut else ():
                before = product(conjunct(start, cut), gap(cut, key.start), gap(key.end, right))
                adjacent = (cut, right) == (key.start, key.end)
                for stop in range(right + 1, end + 1):
                    link = {frozenset([Link(index, (start, cut), (right, stop))])}
                    if stop == end and key.coordinates:
                        found |= product(before, link, conjunct(right, end))
                    elif (
                        stop < end
                        and key.separates
                        and (adjacent or grammar.gaps_beside_separators)
                    ):
                        found |= product(before, link, listed(right, stop, end))
        return found

    return conjunct(0, length)


def random_scores(rng, keys, length, favoured=()):
    on = rng.normal(3, 3, len(keys))
    pairs = rng.normal(0, rng.choice([1, 4]), (2, len(keys), length, length))
    if favoured:
        on -= 6
    for key, (start, left_end), (right_start, end) in favoured:
        on[key] += 9
        pairs[0, key, left_end - 1, right_start] += 9
        pairs[1, key, start, end - 1] += 9
    for index, key in enumerate(keys):
        pairs[:, index, key.start :] = pairs[:, index, :, : key.end] = -1e4
    pairs -= np.logaddexp.reduce(pairs.reshape(2, len(keys), -1), 2)[..., None, None]
    return Scores(keys, length, *(array.astype(np.float32) for array in (on, *pairs)))


def total(scores, links):
    return sum(link_score(scores, link) for link in links)


@pytest.mark.parametrize("grammar", [PAPER, EXTENDED], ids=["paper", "extended"])
@pytest.mark.parametrize("plain_charts", [0, 10**9], ids=["compiled", "plain"])
def test_chart_and_shortcut_equal_brute_force(grammar, plain_charts, monkeypatch):
    monkeypatch.setattr(chart, "PLAIN_CHARTS", plain_charts)
    rng = np.random.default_rng(7)
    shortcuts = lists = 0
    for _ in range(150):
        words = rng.choice(
            ["w", "and", ",", ";", "but"], rng.integers(3, 10), p=[0.55, 0.2, 0.15, 0.05, 0.05]
        )
        if not (keys := grammar.keys(list(words))):
            continue
        trees = sorted(derivations(keys, len(words), grammar), key=lambda t: (len(t), sorted(t)))
        for favoured in ((), (), trees[-1], trees[rng.integers(len(trees))]):
            scores = random_scores(rng, keys, len(words), favoured)
            best = max(total(scores, tree) for tree in trees)
            found = search_chart(scores, grammar)
            links = frozenset(link for members in found for link in members)
            assert links in trees
            assert total(scores, links) == pytest.approx(best, abs=1e-3)
            lists += any(len(members) > 1 for members in found)
            if (quick := derive(best_links(scores), keys, grammar)) is not None:
                assert sorted(quick) == sorted(found)
                shortcuts += len(links) > 1
    assert shortcuts > 20 and lists > 10


def test_shortcut_accepts_only_what_the_grammar_derives():
    rng = np.random.default_rng(3)
    words = ["w", "w", "and", "w", ",", "w", "and", "w", "w"]
    keys = EXTENDED.keys(words)
    trees = derivations(keys, len(words), EXTENDED)
    accepted = 0
    for _ in range(4000):
        links = [
            Link(
                at,
                tuple(sorted(rng.integers(0, key.start + 1, 2).tolist())),
                tuple(sorted(rng.integers(key.end, 10, 2).tolist())),
            )
            for at, key in enumerate(keys)
            if rng.random() < 0.7
        ]
        if derive(links, keys, EXTENDED) is not None:
            assert frozenset(links) in trees
            accepted += len(links) > 1
    assert accepted > 5


def test_a_long_sentence_with_flat_scores_decodes_to_a_tree():
    words = ("w w , w and " * 40 + "w").split()
    scores = random_scores(np.random.default_rng(1), EXTENDED.keys(words), len(words))
    found = decode(scores._replace(on=scores.on + 25), EXTENDED)
    assert found
    for one in found:
        assert not any(one.start < other.start < one.end < other.end for other in found)
