import subprocess

import pytest

from conjsplit import ConjsplitError
from conjsplit.decoding.parsed import Parsed
from conjsplit.metrics import MEASURES, outcomes, precision_recall_f1
from conjsplit.treebanks.catalog import Dataset, read_split, statistics
from conjsplit.treebanks.fetch import fetch
from conjsplit.treebanks.files import read_gold, read_treebank, write_gold


@pytest.fixture
def read(tmp_path):
    def read_text(text):
        (tmp_path / "trees").write_text(text, encoding="utf-8")
        return read_treebank(tmp_path / "trees")[0]

    return read_text


def readings(sentence, coordination=0):
    """For each conjunct, the texts that the tree allows."""
    return [
        {" ".join(sentence.words[start:end]) for start in c.starts for end in c.ends}
        for c in sentence.coordinations[coordination].conjuncts
    ]


def conllu(*rows):
    lines = (row.split() for row in rows)
    return "".join(
        f"{at}\t{form}\t_\t{upos}\t{tag}\t_\t{head}\t{relation}\t_\t_\n"
        for at, (form, upos, tag, head, relation) in enumerate(lines, 1)
    )


NESTED = """( (S (NP-SBJ (NNS Bees)) (VP (VP (VBP make) (NP (NN honey) (, ,) (NN wax) (, ,) (CC and) (NN glue)))
    (CC but) (ADVP (RB rarely)) (VP (VBP sting) (NP (-NONE- *)))) (. .)) )"""


def test_lists_gaps_traces_and_nesting(read, tmp_path):
    sentence = read(NESTED)
    assert readings(sentence, 0) == [{"make honey , wax , and glue"}, {"sting"}]
    assert readings(sentence, 1) == [{"honey"}, {"wax"}, {"glue"}]
    assert [(c.category, c.parent) for c in sentence.coordinations] == [("VP", None), ("NP", 0)]
    write_gold([sentence], tmp_path / "gold.jsonl")
    assert list(read_gold(tmp_path / "gold.jsonl")) == [sentence]


@pytest.mark.parametrize(
    ("tree", "expected", "in_paper"),
    [
        (
            "(NP (DT the) (JJ big) (NNS cats) (CC and) (NNS dogs))",
            [{"cats", "big cats"}, {"dogs"}],
            1,
        ),
        ("(NP (NN tin) (CC and) (NN lead) (CC and) (NN zinc))", [{"tin"}, {"lead"}, {"zinc"}], 0),
        ("(NP (NN tin) (CONJP (RB as) (RB well) (IN as)) (NN lead))", [{"tin"}, {"lead"}], 0),
        ("(NP (NN tin) (CONJP (CC and) (HYPH /) (CC or)) (NN lead))", [{"tin"}, {"lead"}], 1),
        ("(NP (CC both) (NN tin) (CC and) (NN lead))", [{"tin"}, {"lead"}], 1),
        (
            "(S (S (NP (PRP I)) (VP (VBD came))) (: ;) (S (NP (PRP she)) (VP (VBD left))))",
            [{"I came"}, {"she left"}],
            0,
        ),
        (
            "(NP (NP (NN tin) (NP (-LRB- -LRB-) (NN Sn))) (-RRB- -RRB-) (CC or) (NP (NN lead)))",
            [{"tin ( Sn )"}, {"lead"}],
            1,
        ),
    ],
)
def test_bracketed(read, tree, expected, in_paper):
    sentence = read(tree)
    assert readings(sentence) == expected
    counts = statistics([sentence])
    assert (counts["derivable"], counts["derivable_by_paper_grammar"]) == (1, in_paper)


def test_genia_is_cut_at_hyphens_and_counts_what_it_drops(read):
    sentence = read(
        """<a><sentence><cons cat="NP"><cons cat="ADJP" syn="COOD"><tok cat="JJ">small</tok>
        <tok cat="COMMA">,</tok><tok cat="JJ">round</tok></cons><cons cat="NP" syn="COOD">
        <cons cat="NP"><tok cat="NN">T-cells</tok></cons><tok cat="CC">and</tok>
        <cons cat="NP" null="NONE"/><cons cat="NP"><tok cat="NNS">clones</tok></cons></cons></cons>
        </sentence></a>"""
    )
    assert readings(sentence) == [{"T - cells"}, {"clones"}]
    assert sentence.tags == ["JJ", ",", "JJ", "NN", "HYPH", "NN", "CC", "NNS"]
    assert statistics([sentence])["dropped"] == {"no coordinator": 1}


OLD_CATS = conllu(
    "old ADJ JJ 2 amod", "cats NOUN NNS 0 root", "and CCONJ CC 4 cc", "dogs NOUN NNS 2 conj"
)


def test_dependencies_leave_a_modifier_open_and_settle_a_subject(read):
    assert readings(read(OLD_CATS)) == [{"cats", "old cats"}, {"dogs"}]
    start = ("Mia PROPN NNP 2 nsubj", "sang VERB VBD 0 root")
    shared = conllu(*start, "and CCONJ CC 4 cc", "left VERB VBD 2 conj")
    own = conllu(*start, "and CCONJ CC 5 cc", "Leo PROPN NNP 5 nsubj", "left VERB VBD 2 conj")
    assert readings(read(shared)) == [{"sang"}, {"left"}]
    assert readings(read(own)) == [{"Mia sang"}, {"Leo left"}]


@pytest.mark.parametrize(
    ("parsed", "expected"),
    [
        ("(NP (NP (JJ old) (NNS cats)) (CC and) (NP (NNS dogs)))", {"old cats"}),
        ("(NP (NP (NP (JJ old)) (NNS cats)) (X (CC and) (NNS dogs)))", {"cats", "old cats"}),
    ],
)
def test_gum_takes_a_parsed_tree_only_where_it_agrees(tmp_path, parsed, expected):
    files = {
        "splits.md": "# Splits\n## dev\n* GUM_news_a\n* GUM_fiction_b\n",
        "dep/GUM_news_a.conllu": OLD_CATS,
        "const/GUM_news_a.ptb": parsed,
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    (sentence,) = read_split("gum", tmp_path, "dev")
    assert readings(sentence)[0] == expected


@pytest.mark.parametrize("text", ["(S (NN tin)", "(S (NN tin)))", "<a><b></a>", "1\ttin\n"])
def test_malformed_treebanks_are_named(read, text):
    with pytest.raises(ConjsplitError, match=r"Cannot read .*trees"):
        read(text)


def test_measures(read):
    short_list = Parsed([(4, 5), (7, 8)], [(6, 7)])  # misses "honey"
    judged = list(outcomes([read(NESTED)], [[short_list]]))
    scores = {measure: precision_recall_f1(judged, measure) for measure in MEASURES}
    assert scores["inner"] == pytest.approx((100, 50, 200 / 3))
    assert scores["exact"] == scores["outer"] == scores["whole"] == (0, 0, 0)
    assert scores["conjunct"] == pytest.approx((100, 40, 400 / 7))


def test_fetch_takes_the_pinned_commit_and_only_the_patterns(tmp_path):
    upstream, checkout = tmp_path / "upstream", tmp_path / "checkout"
    (upstream / "trees").mkdir(parents=True)
    checkout.mkdir()

    def commit(text):
        for name in ("trees/a.tree", "large.bin"):
            (upstream / name).write_text(text)
        git = ["git", "-C", upstream, "-c", "user.name=test", "-c", "user.email=test@example.org"]
        for command in (["init"], ["add", "."], ["commit", "-m", text], ["rev-parse", "HEAD"]):
            output = subprocess.run([*git, *command], check=True, capture_output=True, text=True)
        return output.stdout.strip()

    pinned = commit("pinned")
    commit("later")
    fetch(Dataset(upstream.as_uri(), pinned, ("/trees/",), None), checkout)
    assert (checkout / "trees/a.tree").read_text() == "pinned"
    assert not (checkout / "large.bin").exists()
    with pytest.raises(ConjsplitError, match="--data-dir"):
        fetch(Dataset((tmp_path / "none").as_uri(), pinned, ("/trees/",), None), upstream / "trees")
