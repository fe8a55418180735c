import json
import re

import pytest

from tests.helpers import conjsplit

TREES = """
(S (NP (NNS Bees)) (VP (VBP make) (NP (NN honey) (CC and) (NN wax))) (. .))
(S (NP (PRP We)) (VP (VBP sell) (NP (NP (NN tea)) (, ,) (NP (NN jam)) (CC and) (NP (NN wool)))) (. .))
(S (NP (NP (NNP Mia)) (CC and) (NP (NNP Leo))) (VP (VP (VBD sang) (NP (NNS songs))) (CC or) (VP (VBD slept))) (. .))
(S (CC But) (NP (PRP it)) (VP (VBD snowed) (ADVP (RB all) (IN but) (RB once))) (. .))
(S (NP (NP (NN Salt)) (CONJP (RB as) (RB well) (IN as)) (NP (NN rope))) (VP (VBD sold)) (. .))
"""
# Each coordination is a coordinator and its conjuncts. Spacing and edge punctuation are free.
OTHER_SYSTEM = [
    ("Bees make honey and wax.", [("and", "honey", "wax.")]),
    ("We sell tea, jam and wool.", [("and", "jam", "wool")]),
    ("Mia and Leo sang songs or slept.", [("and", "Mia", "Leo"), ("or", "songs", "slept")]),
    ("But it snowed all but once.", [("but", "all", "once")]),
    ("Salt as well as rope sold.", []),
]


def record(text, coordinations):
    def span(words):
        start, end = re.search(rf"\b{re.escape(words)}", text).span()
        return {"start": start, "end": end}

    found = [
        {"coordinator": span(coordinator), "conjuncts": [*map(span, conjuncts)]}
        for coordinator, *conjuncts in coordinations
    ]
    return json.dumps({"text": text, "coordinations": found}) + "\n"


@pytest.fixture
def files(tmp_path):
    (tmp_path / "gold.mrg").write_text(TREES)
    (tmp_path / "other.jsonl").write_text("".join(record(*line) for line in OTHER_SYSTEM))
    return tmp_path / "gold.mrg", tmp_path / "other.jsonl"


def card(*arguments):
    return json.loads(conjsplit("evaluate", *arguments, "--format", "json").stdout)


def test_another_systems_output_is_scored_by_every_measure(files):
    found = card(files[0], "--predictions", files[1], "--errors")
    assert [found[m]["f1"] for m in ("whole", "outer", "inner", "exact")] == [40, 40, 60, 40]
    assert (
        found["noun_phrases"]["exact"]["precision"],
        found["noun_phrases"]["exact"]["recall"],
    ) == (66.7, 50)
    by_category = {
        name: (row["coordinations"], row["inner"])
        for name, row in found["recall_by_category"].items()
    }
    assert by_category == {"NP": (4, 75), "VP": (1, 0)}
    assert {kind: tuple(row.values()) for kind, row in found["complete_match"].items()} == {
        "all": (4, 25),
        "simple": (2, 50),
        "complex": (2, 0),
        "consecutive": (1, 0),
        "multiple": (1, 0),
    }
    assert [(error["sentence"], error["kind"]) for error in found["errors"]] == [
        (2, "number of conjuncts"),
        (3, "outer boundary"),
        (4, "spurious"),
        (5, "missed"),
    ]
    text = conjsplit("evaluate", files[0], "--predictions", files[1], "--errors").stdout
    assert "gold       Mia and Leo [sang songs] or [slept] ." in text


def test_only_the_papers_coordinators_may_count(files):
    found = card(files[0], "--predictions", files[1], "--paper-coordinators")
    assert (found["coordinations"], found["exact"]["recall"]) == (4, 50)


def test_intervals_are_those_of_a_binomial_share(files):
    files[0].write_text("\n".join(TREES.strip().splitlines()[:2] * 200))
    files[1].write_text("".join(record(*line) for line in OTHER_SYSTEM[:2]) * 200)
    low, high = card(files[0], "--predictions", files[1])["exact"]["intervals"]["recall"]
    assert (low, high) == pytest.approx((50 - 4.9, 50 + 4.9), abs=0.8)


def test_a_model_scores_as_its_own_output_does(files):
    sentences = conjsplit("evaluate", files[0], "--print-sentences").stdout
    files[1].write_text(
        conjsplit("split", "-", "--lines", "--format", "jsonl", input=sentences).stdout
    )
    direct = card(files[0])
    assert direct.pop("tag_accuracy") > 70 and direct["exact"]["recall"] >= 60
    assert direct == card(files[0], "--predictions", files[1])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Bees", "Ants", "object 1 .* its text is not"),
        ('"end": 19', '"end": 99', "object 1 .* no stretch"),
        ('"conjuncts"', '"spans"', "lacks 'conjuncts'"),
        ('"conjuncts"', '"confidence": NaN, "conjuncts"', "nan is not between 0 and 1"),
        ("\n", " ", "has 1 lines, and the treebank 5"),
    ],
)
def test_predictions_that_do_not_fit_are_refused(files, old, new, message):
    files[1].write_text(files[1].read_text().replace(old, new))
    result = conjsplit("evaluate", files[0], "--predictions", files[1], check=False)
    assert result.returncode == 1 and re.fullmatch(f"conjsplit: .*{message}.*\n", result.stderr)
