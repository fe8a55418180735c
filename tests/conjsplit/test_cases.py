"""The splitting cases, with conjuncts and tags given, and then end to end. They are model-labelled."""

import pytest

from benchmarks.cases import is_right, judge
from conjsplit import Splitter
from tests.helpers import CASES, split_marked


@pytest.mark.parametrize("case", CASES, ids=[case["text"] for case in CASES])
def test_with_given_conjuncts(case):
    sentence = split_marked(case["conjuncts"], case["tags"])
    assert is_right(case, sentence), (
        [split.text for split in sentence.splits],
        [c.reason or c.decision for c in sentence.coordinations],
    )


def test_with_the_bundled_model():
    verdicts = judge(CASES, Splitter())
    assert sum(verdict.right for verdict in verdicts) >= 0.85 * len(CASES)
    assert sum(verdict.false_assertion for verdict in verdicts) <= 0.04 * len(CASES)
