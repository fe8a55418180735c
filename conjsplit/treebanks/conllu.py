"""Universal Dependencies trees.

A dependent on the left of the first conjunct may be its own or shared by all. The later conjuncts
settle some (a second subject makes the first one private); the rest stay as allowed starts.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from conjsplit.tokens import Span
from conjsplit.treebanks.gold import (
    COORDINATING_WORDS,
    GoldConjunct,
    GoldCoordination,
    GoldSentence,
)

_SLOTS = {
    "nsubj": "subject",
    "csubj": "subject",
    "expl": "subject",
    "det": "determiner",
    "nmod:poss": "determiner",
    "aux": "auxiliary",
    "cop": "auxiliary",
    "case": "case",
    "mark": "mark",
}
_NOMINAL = {"NOUN", "PROPN", "PRON", "NUM"}
_CATEGORIES = {"VERB": "VP", "AUX": "VP", "ADJ": "ADJP", "ADV": "ADVP", "ADP": "PP"}
_FINITE_TAGS = {"VBZ", "VBP", "VBD", "MD"}


@dataclass
class _Word:
    index: int
    form: str
    upos: str
    tag: str
    head: int
    relation: str
    children: list["_Word"] = field(default_factory=list)

    @property
    def slot(self) -> str | None:
        if self.tag == "TO" and self.relation == "mark":
            return "to"
        return _SLOTS.get(self.relation) or _SLOTS.get(self.relation.split(":")[0])

    @property
    def slots(self) -> set[str | None]:
        return {child.slot for child in self.children}

    @property
    def finite(self) -> bool:
        verbs = [self, *(child for child in self.children if child.slot == "auxiliary")]
        return any(verb.tag in _FINITE_TAGS for verb in verbs)

    def extent(self) -> Span:
        """First and last word of the subtree, less punctuation and a leading coordinator."""
        spans = [c.extent() for c in self.children if c.relation not in ("punct", "cc")]
        spans.append((self.index, self.index + 1))
        return min(start for start, _ in spans), max(end for _, end in spans)


def read_conllu(text: str) -> Iterator[GoldSentence]:
    for block in re.split(r"\n\s*\n", text):
        if words := _words(block):
            yield _sentence(words)


def _words(block: str) -> list[_Word]:
    words: list[_Word] = []
    for line in block.split("\n"):
        fields = line.split("\t")
        if not line.strip() or line.startswith("#"):
            continue
        if len(fields) != 10:
            raise ValueError(f"a line has {len(fields)} columns, not CoNLL-U's 10: {line[:60]!r}")
        if fields[0].isdigit():
            _, form, _, upos, tag, _, head, relation, _, _ = fields
            head_index = int(head) - 1 if int(head) else len(words)
            words.append(_Word(len(words), form, upos, tag, head_index, relation))
    for word in words:
        if not 0 <= word.head < len(words):
            raise ValueError(f"the head of {word.form!r} is outside its sentence")
        if word.head != word.index:
            words[word.head].children.append(word)
    return words


def _sentence(words: list[_Word]) -> GoldSentence:
    sentence = GoldSentence([w.form for w in words], [w.tag for w in words])
    sentence.heads = [word.head for word in words]
    folded = sentence.folded
    for word in words:
        _add_coordinations(word, folded, sentence)
    used = {start for c in sentence.coordinations for start, _ in c.joints} | {*sentence.open_keys}
    for word in words[1:]:
        if word.index in used:
            continue
        if word.relation == "cc" and folded[word.index] in COORDINATING_WORDS:
            if any(form.isalnum() for form in folded[: word.index]):
                sentence.drop([(word.index, word.index + 1)], "coordinator without two conjuncts")
        elif word.form == ";" and words[word.head].finite:
            sentence.open_keys.append(word.index)
    return sentence


def _joint(member: _Word, folded: list[str]) -> tuple[Span, str] | None:
    """The key that introduces a conjunct."""
    start = member.extent()[0]
    before = [child for child in member.children if child.index < member.index]
    for child in before:
        if child.relation == "cc" and folded[child.index] in COORDINATING_WORDS:
            return (child.index, child.index + 1), folded[child.index]
        if child.relation == "cc" and folded[child.index : child.index + 3] == ["as", "well", "as"]:
            return (child.index, child.index + 3), "as well as"
    for child in reversed(before):
        if child.index < start and child.form in (",", ";"):
            return (child.index, child.index + 1), child.form
    return None


def _add_coordinations(head: _Word, folded: list[str], sentence: GoldSentence) -> None:
    members: list[_Word] = []  # since the last finished coordination
    joints: list[tuple[Span, str]] = []
    previous: GoldCoordination | None = None
    for member in (child for child in head.children if child.index > head.index):
        joint = _joint(member, folded) if member.relation in ("conj", "parataxis") else None
        word = joint[1] if joint else ""
        joins_clauses = word == ";" and head.finite and member.finite and "subject" in member.slots
        if member.relation != "conj" and not joins_clauses and word not in COORDINATING_WORDS:
            continue
        if joint is None:
            members, joints = [], []
            continue
        members.append(member)
        joints.append(joint)
        if word not in COORDINATING_WORDS and not joins_clauses:
            continue
        spans = [span for span, _ in joints]
        later = [GoldConjunct([m.extent()[0]], [m.extent()[1]]) for m in members]
        if previous and _continues(previous, head, members, word, folded):
            previous.conjuncts += later
            previous.joints += spans
        else:
            first = _first_conjunct(head, member, spans[0][0])
            previous = GoldCoordination([first, *later], spans, _category(head, member))
            sentence.coordinations.append(previous)
        members, joints = [], []


def _continues(
    previous: GoldCoordination, head: _Word, members: list[_Word], word: str, folded: list[str]
) -> bool:
    """Whether this is the next item of an "A and B and C"."""
    same_word = {folded[start] for start, _ in previous.joints} == {word}
    same_kind = _category(head, members[0]) == previous.category
    return len(members) == 1 and same_word and same_kind and word in ("and", "or", "nor", ";")


def _category(first: _Word, last: _Word) -> str:
    if "subject" in last.slots:
        return "SBAR" if "mark" in last.slots else "S"
    if "case" in last.slots:
        return "PP"
    kinds = {_CATEGORIES.get(word.upos, "NP") for word in (first, last)}
    return "VP" if "auxiliary" in last.slots else kinds.pop() if len(kinds) == 1 else "UCP"


def _first_conjunct(head: _Word, last: _Word, joint: int) -> GoldConjunct:
    own = [c for c in head.children if c.index < joint and c.relation not in ("punct", "cc")]
    end = max([head.index + 1] + [child.extent()[1] for child in own])
    left = [child for child in own if child.index < head.index]
    starts = [child.extent()[0] for child in left] + [head.index]
    shared = [at for at, child in enumerate(left) if _is_shared(child, head, last)]
    private = [at for at, child in enumerate(left) if _is_private(child, left, last)]
    lowest, highest = max(shared, default=-1) + 1, min(private, default=len(left))
    allowed = starts[lowest : highest + 1] or starts
    if any(a.relation == "compound" and b.form == "-" for a, b in pairwise(head.children)):
        allowed = [start for start in allowed if start != head.index] or allowed
    return GoldConjunct(allowed, [end])


def _is_shared(child: _Word, head: _Word, last: _Word) -> bool:
    if child.relation == "cc:preconj":
        return True
    if child.slot in last.slots or "subject" in last.slots:
        return False
    if child.slot == "case":
        return head.upos in _NOMINAL and last.upos in _NOMINAL
    if child.slot == "auxiliary":
        return not last.finite
    return child.slot in ("subject", "mark", "to")


def _is_private(child: _Word, left: list[_Word], last: _Word) -> bool:
    if child.slot == "auxiliary" and last.finite:
        return True
    is_nearest = [other for other in left if other.slot == child.slot][-1] is child
    return child.slot is not None and child.slot in last.slots and is_nearest
