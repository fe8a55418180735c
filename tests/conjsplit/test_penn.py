import pytest

from conjsplit import ConjsplitError
from conjsplit.treebanks import penn
from conjsplit.treebanks.catalog import read_split
from conjsplit.treebanks.files import read_treebank

QUOTED = """( (S (NP-SBJ-1 (PRP We)) (VP (VBD saw) (NP (-NONE- *T*-1))
  (NP (`` ``) (NP (NNP Dawn)) (, ,) ('' '') (`` ``) (NP (NNP Noon)) ('' '') (CC and) (`` ``) (NP (NNP Dusk)) ('' '')))
  (. .)) )"""


def conjuncts(sentence):
    assert all(coordination.settled for coordination in sentence.coordinations)
    return [
        [" ".join(sentence.words[slice(*conjunct.narrowest)]) for conjunct in c.conjuncts]
        for c in sentence.coordinations
    ]


def numbered(number):
    return f"( (S (NP (CD {number})) (VP (VBZ counts))) )\n"


def test_the_marks_of_the_extension_settle_what_a_plain_tree_leaves_open(tmp_path):
    (tmp_path / "trees").write_text("""
    ((S (CC But) (NP-SBJ-CCP (DT-MARK both) (JJ-SHARED old) (NNS-COORD cats) (CC-CC and)
      (NP-COORD (NN farm) (NNS dogs))) (VP-CCP (VP-COORD (VB eat)) (, ,) (VP-COORD (VB nap)) (, ,)
      (CC-CC and) (ADVP-CONN (RB then)) (VP-COORD (VB roam) (-LRB- -LRB-) (RB far) (-RRB- -RRB-))
      (PP-SHARED (IN at) (NN night))) (. .)))
    ((NP (QP (CD two) (CC and) (DT a) (NN half)) (NNS hours)))
    ((NP-CCP (NN-COORD tea) (, ,) (NN-COORD jam)))""")
    marked, unmarked, bare = read_treebank(tmp_path / "trees")
    assert conjuncts(marked) == [["cats", "farm dogs"], ["eat", "nap", "roam ( far )"]]
    assert [(c.category, c.joints) for c in marked.coordinations] == [
        ("NP", [(4, 5)]),
        ("VP", [(8, 9), (11, 12)]),
    ]
    assert marked.tags[:5] == ["CC", "DT", "JJ", "NNS", "CC"] and marked.tags[14] == "-LRB-"
    assert unmarked.coordinations == bare.coordinations == []
    assert bare.dropped == ["no coordinator"]


def test_quotation_marks_are_taken_out(tmp_path):
    (tmp_path / "wsj_2301.mrg").write_text(QUOTED)
    (sentence,) = read_split("ptb", tmp_path, "test")
    assert " ".join(sentence.words) == "We saw Dawn , Noon and Dusk ."
    assert conjuncts(sentence) == [["Dawn", "Noon", "Dusk"]]
    assert '"' in read_treebank(tmp_path / "wsj_2301.mrg")[0].words


def test_sections_make_the_splits(tmp_path):
    for section in range(25):
        folder = tmp_path / f"parsed/mrg/wsj/{section:02}"
        folder.mkdir(parents=True)
        (folder / f"WSJ_{section:02}01.MRG").write_text(numbered(section))
    found = {s: [int(x.words[0]) for x in read_split("ptb", tmp_path, s)] for s in penn.SECTIONS}
    assert found == {"train": list(range(2, 22)), "dev": [22], "test": [23]}
    with pytest.raises(ConjsplitError, match=r"no dev section.*wsj_2201"):
        list(read_split("ptb", tmp_path / "parsed/mrg/wsj/00", "dev"))


def test_the_extensions_one_file_is_cut_by_count(tmp_path):
    (tmp_path / "PTB.ext").write_text("".join(map(numbered, range(100))))
    with pytest.raises(ConjsplitError, match="has 100 trees, not the 49,208"):
        list(read_split("ptb", tmp_path, "test"))
    (tmp_path / "PTB.ext").write_text("".join(map(numbered, range(49_208))))
    test = list(read_split("ptb", tmp_path, "test"))
    assert (len(test), int(test[0].words[0])) == (2416, 1921 + 1993 + 39_832 + 1700)


def test_conjr_has_sections_of_its_own(tmp_path):
    for section in range(25):
        (tmp_path / f"wsj_{section:02}01.mrg").write_text(numbered(section))
    found = [[int(x.words[0]) for x in read_split("ptb-conjr", tmp_path, s)] for s in penn.SECTIONS]
    assert found == [list(range(19)), [19, 20, 21], [22, 23, 24]]


def test_ontonotes_gives_english_coordinations_from_outside_the_journal(tmp_path):
    with pytest.raises(ConjsplitError, match="no English trees"):
        list(read_split("ontonotes", tmp_path, "test"))
    tree = (
        "(TOP (S (NP-SBJ (NN {}) (CC and) (NN jam))\n  (VP (VBP sell) (NP (-NONE- *))) (. /.)))\n\n"
    )
    for folder, word in {"english/bc": "tea", "english/nw/wsj": "oil", "chinese/bc": "cha"}.items():
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "a_0001.parse").write_text(tree.format(word) + numbered(1))
    (sentence,) = read_split("ontonotes", tmp_path, "test")
    assert conjuncts(sentence) == [["tea", "jam"]]
    assert sentence.words[-2:] == ["sell", "."]
