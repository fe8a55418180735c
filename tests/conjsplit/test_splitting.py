"""Settings and invariants of splitting, with no model."""

import random
import re

import pytest

from conjsplit import source_spans
from conjsplit.decoding.parsed import Parsed
from conjsplit.settings import SplitSettings
from conjsplit.splitting.decisions import REASONS
from conjsplit.splitting.inflection import agree, article_for
from conjsplit.splitting.rewrite import resplit, rewrite
from conjsplit.splitting.words import Words
from conjsplit.tags import PENN_TAGS
from conjsplit.tokens import join_tokens, tokenize
from tests.helpers import CASES, split_marked, texts

KETTLE = ("[The kettle] and [the toaster] are broken.", "DT NN CC DT NN VBP JJ .")
PRODUCT = ("[Mia] and [Leo] sell [tea], [jam] and [wool].", "NNP CC NNP VBP NN , NN CC NN .")


def test_verbatim_uses_source_words_only():
    assert texts(split_marked(*KETTLE, verbatim=True)) == [
        "The kettle are broken.",
        "the toaster are broken.",
    ]


@pytest.mark.parametrize(
    ("marked", "tags", "expected"),
    [
        ("[Danish] and [Swedish] are alike.", "JJ CC JJ VBP JJ .", None),
        ("We know that [red] and [green] differ.", "PRP VBP IN JJ CC JJ VBP .", None),
        (
            "[Welsh] and [Irish] are taught here.",
            "JJ CC JJ VBP VBN RB .",
            ["Welsh is taught here.", "Irish is taught here."],
        ),
    ],
)
def test_bare_adjectives_before_a_verb_are_its_subject(marked, tags, expected):
    sentence = split_marked(marked, tags)
    assert texts(sentence) == (expected or [sentence.text])


def test_an_uncertain_coordination_stays_whole():
    sentence = split_marked(*KETTLE, confidence=0.7, min_confidence=0.8)
    assert (sentence.status, sentence.coordinations[0].reason) == ("whole", "uncertain")
    assert texts(sentence) == [sentence.text]
    assert len(resplit(sentence, SplitSettings(min_confidence=0.7)).splits) == 2


@pytest.mark.parametrize(
    ("limit", "status", "rows", "reasons"),
    [
        (6, "split", 6, [None, None]),
        (5, "capped", 5, [None, None]),
        (4, "capped", 2, [None, "capped"]),
        (1, "capped", 1, ["capped", "capped"]),
    ],
)
def test_past_the_limit_coordinations_are_split_one_at_a_time(limit, status, rows, reasons):
    sentence = split_marked(*PRODUCT, max_splits=limit)
    assert (sentence.status, len(sentence.splits)) == (status, rows)
    assert [c.reason for c in sentence.coordinations] == reasons


def test_a_huge_product_is_never_built():
    marked = "We sell tea" + "".join(f" in [town{n}] and [city{n}]" for n in range(40)) + "."
    sentence = split_marked(marked, "PRP VBP NN" + " IN NN CC NN" * 40 + " .")
    assert (sentence.status, len(sentence.splits)) == ("capped", 64)


def test_line_breaks_become_spaces_and_pieces_lead_back():
    sentence = split_marked("[The kettle] and [the\r\ntoaster] are broken.", KETTLE[1])
    split = sentence.splits[1]
    assert split.text == "The toaster is broken."
    spans = source_spans(split.pieces, 4, 21)
    assert [sentence.text[start:end] for start, end in spans] == ["toaster ", " broken"]
    assert source_spans(split.pieces, 4, 11, sentence_start=100) == [(120, 127)]


@pytest.mark.parametrize(
    "phrase",
    ["an hour", "a union", "an mRNA", "a DNA", "an 18", "a 180", "an X", "a NATO", "an egg"],
)
def test_articles(phrase):
    article, word = phrase.split()
    assert article_for(word) == article


@pytest.mark.parametrize(
    "pair",
    ["carry carries", "go goes", "fix fixes", "use uses", "play plays", "pass passes", "die dies"],
)
def test_agreement(pair):
    plural, singular = pair.split()
    assert (agree(plural, "VBP", "singular"), agree(singular, "VBZ", "plural")) == (
        singular,
        plural,
    )


def random_coordinations(rng, start, end):
    """Well-nested, and otherwise as wrong as a parser could be."""
    if end - start < 3 or rng.random() < 0.2:
        return []
    count = rng.choice([2, 2, 3]) if end - start > 6 else 2
    at = rng.randint(start, max(start, end - 4 * count))
    conjuncts, joints = [], []
    for remaining in range(count - 1, -1, -1):
        stop = min(at + rng.choice([1, 1, 2, 3, 6]), end - 2 * remaining)
        conjuncts.append((at, stop))
        joint = min(stop + (rng.random() < 0.2), end - 2 * remaining)
        joints += [(joint, joint + 1)] * bool(remaining)
        at = min(joint + 1 + (rng.random() < 0.2), end - 2 * remaining + 1)
    inner = [parsed for span in conjuncts for parsed in random_coordinations(rng, *span)]
    return [Parsed(conjuncts, joints), *inner, *random_coordinations(rng, conjuncts[-1][1], end)]


def random_sentence(rng, tagged):
    tokens = [pair for case in rng.sample(tagged, rng.randint(1, 3)) for pair in case]
    tokens = [rng.choice(rng.choice(tagged)) if rng.random() < 0.15 else pair for pair in tokens]
    found = random_coordinations(rng, 0, len(tokens))
    for parsed in found:
        for start, _ in parsed.joints:
            tokens[start] = (",", ",")
        tokens[parsed.joints[-1][0]] = (rng.choice(["and"] * 6 + ["or", "but", "nor", ";"]), "CC")
    tags = [rng.choice(PENN_TAGS) if rng.random() < 0.05 else tag for _, tag in tokens]
    text, spans = join_tokens([word for word, _ in tokens])
    return Words(text, spans, tags), found


@pytest.mark.parametrize("verbatim", [False, True])
def test_invariants_hold_for_any_parse(verbatim):
    rng = random.Random(verbatim)
    tagged = [
        [
            (c["text"][a:b], tag)
            for (a, b), tag in zip(tokenize(c["text"]), c["tags"].split(), strict=True)
        ]
        for c in CASES
    ]
    statuses = set()
    for _ in range(2500):
        limit = rng.choice([1, 3, 64])
        sentence = rewrite(*random_sentence(rng, tagged), SplitSettings(0, limit, verbatim))
        statuses.add(sentence.status)
        assert any(split.asserted for split in sentence.splits)
        assert len({split.text for split in sentence.splits}) == len(sentence.splits) <= limit
        for c in sentence.coordinations:
            assert c.reason in REASONS if c.decision == "whole" else c.reason is None
        for split in sentence.splits:
            assert split.text.strip()
            copied = [split.text[piece.start : piece.end] for piece in split.pieces]
            assert copied == [sentence.text[p.source_start : p.source_end] for p in split.pieces]
            assert not verbatim or re.sub(r"\s", "", "".join(copied)) == re.sub(
                r"\s", "", split.text
            )
            decisions = {sentence.coordinations[c.coordination].decision for c in split.choices}
            assert "whole" not in decisions and split.asserted == ("alternatives" not in decisions)
    assert statuses == {"split", "whole", "capped", "no_coordination"}
