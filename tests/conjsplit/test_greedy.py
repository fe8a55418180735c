from itertools import combinations

import numpy as np
import pytest

from conjsplit.decoding.greedy import decode_spans
from conjsplit.grammar import Grammar
from conjsplit.settings import SplitSettings
from conjsplit.splitting.rewrite import rewrite
from conjsplit.splitting.words import Words
from conjsplit.tokens import join_tokens

GRAMMAR = Grammar(("and", "or"), (), False)


def decoded(text, *choices):
    """For each coordinator, the probability of some spans. The rest goes to "none"."""
    words = text.split()
    on, spans = np.zeros(len(choices)), np.full((len(choices), len(words), len(words)), -1e4)
    for key, probabilities in enumerate(choices):
        total = sum(probabilities.values())
        on[key] = np.log(total / (1 - total))
        for (start, end), probability in probabilities.items():
            spans[key, start, end - 1] = np.log(probability / total)
    found = decode_spans(words, GRAMMAR.keys(words), on, spans)
    return [([" ".join(words[a:b]) for a, b in c.conjuncts], c.confidence) for c in found]


def test_a_span_is_divided_at_its_commas():
    assert decoded("sell tea , green jam , and wool .", {(1, 8): 0.9}) == [
        (["tea", "green jam", "wool"], pytest.approx(0.9))
    ]


def test_a_span_must_beat_none_by_itself():
    assert decoded("old cats and dogs", {(0, 4): 0.3, (1, 4): 0.3}) == []


def test_a_span_that_conflicts_gives_way_to_the_next_likeliest():
    found = decoded("a b and c or d", {(0, 4): 0.9}, {(3, 6): 0.6, (0, 6): 0.3})
    assert [conjuncts for conjuncts, _ in found] == [["a b and c", "d"], ["a b", "c"]]


def test_the_commas_of_a_nested_list_do_not_divide_its_holder():
    found = decoded("a , b and c or d", {(0, 5): 0.9}, {(0, 7): 0.8})
    assert [conjuncts for conjuncts, _ in found] == [["a , b and c", "d"], ["a", "b", "c"]]


@pytest.mark.parametrize("seed", range(5))
def test_any_scores_give_a_tree_that_the_splitter_takes(seed):
    rng, pairs = np.random.default_rng(seed), 0
    for _ in range(60):
        words = rng.choice(["tea", "jam", "sell", ",", "and", "or"], rng.integers(3, 16)).tolist()
        keys = GRAMMAR.keys(words)
        spans = rng.normal(-3, 1, (len(keys), len(words), len(words)))
        found = decode_spans(words, keys, rng.normal(3, 1, len(keys)), spans)
        for parsed in found:
            for left, joint, right in zip(
                parsed.conjuncts, parsed.joints, parsed.conjuncts[1:], strict=False
            ):
                assert left[0] < left[1] <= joint[0] < joint[1] <= right[0] < right[1]
        for one, other in combinations(found, 2):
            pairs += 1
            assert one.end <= other.start or any(
                a <= other.start and other.end <= b for a, b in one.conjuncts
            )
        sentence = rewrite(Words(*join_tokens(words), ["NN"] * len(words)), found, SplitSettings(0))
        assert any(split.asserted for split in sentence.splits)
    assert pairs > 10
