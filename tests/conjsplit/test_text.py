"""Tokens and sentence boundaries."""

import random
import textwrap
import unicodedata

import pytest

from conjsplit.boundaries import sentence_spans
from conjsplit.tokens import tokenize


def sentences(text):
    return [text[start:end] for start, end in sentence_spans(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mia's dog didn't bark.", "Mia 's dog did n't bark ."),
        ("It’s tin and/or lead", "It ’s tin and/or lead"),
        ("pre- and post-operative", "pre - and post - operative"),
        (
            "Dr. Ng et al. (Fig. 2) paid $1,200.50 at 10:30.",
            "Dr. Ng et al. ( Fig. 2 ) paid $ 1,200.50 at 10:30 .",
        ),
        ("R&D, e.g. in the U.S., said no.", "R&D , e.g. in the U.S. , said no ."),
        ("See https://example.org/a-b?c=1.", "See https://example.org/a-b?c=1 ."),
        (
            unicodedata.normalize("NFD", "café\u00a0crème"),
            unicodedata.normalize("NFD", "café crème"),
        ),
    ],
)
def test_tokens(text, expected):
    assert [text[start:end] for start, end in tokenize(text)] == expected.split(" ")


@pytest.mark.parametrize(
    "expected",
    [
        ["Ng et al. found 3.5 mg in Fig. 2.", "It rose."],
        ["This was shown by Ng et al.", "The rest is new."],
        ["Dr. J. R. Ng grew E. coli, e.g. K-12.", "mRNA levels fell.", "p53 did not."],
        ['She asked "Why?" and left.', '"Stop!"', "He did."],
        ["It was cold (see Table 1. Row two) all day.", "Then it thawed."],
        ["1. Open the valve.", "Wait."],
    ],
)
def test_boundaries_hold_however_the_text_is_wrapped(expected):
    assert sentences(" ".join(expected)) == expected
    for newline in ("\n", "\r\n", "\r"):
        wrapped = newline.join(textwrap.wrap(" ".join(expected), 40))
        assert [" ".join(found.split()) for found in sentences(wrapped)] == expected


def test_headings_and_lists():
    text = "Methods\nWe weighed each of the samples twice on the same day.\n\nBring:\n- tea and milk\n* bread\n2) jam"
    assert sentences(text) == [
        "Methods",
        "We weighed each of the samples twice on the same day.",
        "Bring:",
        "tea and milk",
        "bread",
        "2) jam",
    ]


def test_no_word_is_lost_or_repeated():
    rng = random.Random(0)
    parts = [
        "word",
        "Word",
        "al.",
        ".",
        "?",
        '"',
        "(",
        ")",
        " ",
        " ",
        "\n",
        "\r\n",
        "\n\n",
        "- ",
        "1. ",
        "\u00a0",
        "\x1c",
        "\x85",
        "\f",
    ]
    for _ in range(3000):
        text = "".join(rng.choices(parts, k=rng.randrange(15)))
        found = sentences(text)
        assert all(sentence and sentence == sentence.strip() for sentence in found), repr(text)
        assert [*filter(str.isalnum, "".join(found))] == [*filter(str.isalnum, text)]
        assert "".join(text[a:b] for a, b in tokenize(text)) == "".join(text.split())
