"""CONJR's decoder: Viterbi against brute force, and labels to spans."""

from itertools import combinations, pairwise

import numpy as np
import pytest

from conjsplit.decoding.labelled import decode_labels, read_path
from conjsplit.decoding.viterbi import best_path
from conjsplit.features import common_suffixes
from conjsplit.grammar import Key
from tests.helpers import LABEL_LETTERS, label_paths

NO_STEPS = np.zeros((6, 6))


@pytest.mark.parametrize("seed", range(30))
def test_the_best_path_and_its_probability_equal_brute_force(seed):
    rng = np.random.default_rng(seed)
    length = int(rng.integers(3, 7))
    key = int(rng.integers(1, length - 1))
    scores, steps = rng.normal(size=(length, 6)), rng.normal(size=(6, 6))
    paths = label_paths(length, key)
    totals = scores[range(length), paths].sum(1) + steps[paths[:, :-1], paths[:, 1:]].sum(1)
    path, probability = best_path(scores, steps, key)
    assert path == paths[totals.argmax()].tolist()
    assert probability == pytest.approx(np.exp(totals).max() / np.exp(totals).sum())


def labels(letters):
    return [LABEL_LETTERS.index(letter) for letter in letters]


@pytest.mark.parametrize(
    ("text", "letters", "conjuncts", "joints"),
    [
        ("we sell tea , jam , and wool .", "ooBbBbCAo", ["tea", "jam", "wool"], [3, 6]),
        ("tea and jam and wool", "BbBCA", ["tea", "jam", "wool"], [1, 3]),
        ("green tea and jam .", "BBCAa", ["green tea", "jam"], [2]),
        ("tea but not jam", "BCAa", ["tea", "jam"], [1]),
        ("ready or not", "BCA", ["ready", "not"], [1]),
        ("tea , , and jam", "BbBCA", ["tea", "jam"], [3]),
        ("tea ( hot ) and jam", "BbbbCA", ["tea ( hot )", "jam"], [4]),
        ("tea , and jam", "oBCA", None, None),
        ("all but one", "ooo", None, None),
    ],
)
def test_labels_give_spans_as_the_other_models_do(text, letters, conjuncts, joints):
    words = text.split()
    parsed = read_path(words, labels(letters))
    assert (parsed and [" ".join(words[slice(*span)]) for span in parsed.conjuncts]) == conjuncts
    assert (parsed and [start for start, _ in parsed.joints]) == joints


@pytest.mark.parametrize(("sureness", "kept"), [((9, 5), [(0, 3)]), ((5, 9), [(2, 5)])])
def test_of_two_that_cross_the_likelier_stands(sureness, kept):
    scores = np.eye(6)[[labels("BCAoo"), labels("ooBCA")]] * np.array(sureness)[:, None, None]
    keys = [Key(at, at + 1, True, False) for at in (1, 3)]
    found = decode_labels("tea and jam or wax".split(), keys, scores, np.stack([NO_STEPS] * 2))
    assert [(parsed.start, parsed.end) for parsed in found] == kept


@pytest.mark.parametrize("seed", range(5))
def test_any_scores_give_spans_that_are_in_order_and_nest(seed):
    rng, count = np.random.default_rng(seed), 0
    for _ in range(100):
        words = rng.choice("tea jam wax not , ; ( ) and or".split(), 12).tolist()
        keys = [Key(at, at + 1, True, False) for at in range(1, 11) if words[at] in ("and", "or")]
        scores = 2 * rng.normal(size=(len(keys), 12, 6))
        found = decode_labels(words, keys, scores, np.zeros((len(keys), 6, 6)))
        count += len(found)
        for parsed in found:
            for (left, right), joint in zip(pairwise(parsed.conjuncts), parsed.joints, strict=True):
                assert left[0] < left[1] <= joint[0] < joint[1] <= right[0] < right[1]
        for outer, inner in combinations(found, 2):
            is_inside = any(a <= inner.start and inner.end <= b for a, b in outer.conjuncts)
            assert is_inside or outer.end <= inner.start
    assert count > 50


def test_common_suffixes():
    found = common_suffixes(["Running", "SINGING", "swimming", "g", "wax", "singing"])
    assert found[1].tolist() == [3, 4, 3, 1, 0, 4] and found[3, 3] == 1
