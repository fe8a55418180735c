import random

from conjsplit.treebanks.gold import GoldConjunct, GoldCoordination, GoldSentence
from model_export.present_tense import present_tense_copies


def sentence(tagged, *conjuncts):
    words, tags = map(list, zip(*(item.split("/") for item in tagged.split()), strict=True))
    spans = [GoldConjunct([start], [end]) for start, end in conjuncts]
    joints = [(end, end + 1) for _, end in conjuncts[:-1]]
    return GoldSentence(words, tags, [GoldCoordination(spans, joints, "?")] * bool(spans))


WORDS = [sentence("To/TO stock/VB a/DT farm/NN"), sentence("To/TO plant/VB farms/NNS")] * 3


def copies(*sentences):
    return present_tense_copies([*WORDS, *sentences], 60, random.Random(0))


def test_coordinated_verbs_agree_with_a_new_subject_and_keep_their_conjuncts():
    tagged = "She/PRP planted/VBD rye/NN and/CC stocked/VBD ponds/NNS in/IN May/NNP ./."
    made = copies(sentence(tagged, (1, 3), (4, 6)))
    texts = {" ".join(copy.words) for copy in made}
    assert "The farm stocks rye and plants ponds ." in texts
    assert "Farms plant rye and stock ponds ." in texts
    for copy in made:
        (coordination,) = copy.coordinations
        verb = "VBP" if "NNS" in copy.tags[:2] else "VBZ"
        tags = [copy.tags[slice(*conjunct.narrowest)] for conjunct in coordination.conjuncts]
        assert tags == [[verb, "NN"], [verb, "NNS"]]
        assert copy.words[slice(*coordination.joints[0])] == ["and"]


def test_a_sentence_is_never_cut_inside_a_coordination():
    tagged = "Monks/NNS planted/VBD rye/NN in/IN May/NNP and/CC oats/NNS ./."
    made = copies(sentence(tagged, (2, 5), (6, 7)))
    assert {" ".join(copy.words[2:]) for copy in made} == {"rye in May and oats ."}


def test_helping_verbs_and_unclear_subjects_are_left_alone():
    assert not copies(
        sentence("Monks/NNS had/VBD planted/VBN rye/NN"),
        sentence("One/CD of/IN the/DT monks/NNS planted/VBD rye/NN"),
    )
