"""Coordinations read off a phrase-structure tree."""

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

_MARKS = {",", ":", ".", "``", "''", "-LRB-", "-RRB-", "HYPH", "SYM", "NFP"}
_ASIDES = {"PRN", "CONJP", "INTJ", "LST", "CIT", "CC"}
_DETERMINERS = {"DT", "PRP$", "PDT"}
_FLAT_PHRASES = {"NP", "NML", "NX", "NAC", "QP", "UCP", "ADJP"}
_ADVERBIAL_ROLES = {"ADV", "PRP", "TMP", "MNR"}
_FAMILIES = {
    "noun": "NP NML NX NAC PRP CD QP FW NN NNS NNP NNPS",
    "verb": "VP MD VB VBD VBG VBN VBP VBZ",
    "adjective": "ADJP JJ JJR JJS",
    "adverb": "ADVP RB RBR",
    "clause": "S SINV SQ SBARQ FRAG",
}
_FAMILY_OF = {label: family for family, labels in _FAMILIES.items() for label in labels.split()}


@dataclass
class Node:
    label: str
    start: int
    end: int
    children: list["Node"] = field(default_factory=list)
    roles: frozenset[str] = frozenset()  # function tags, and GENIA's COOD

    @property
    def family(self) -> str:
        if self.label == "S" and self.roles & _ADVERBIAL_ROLES:
            return "adverbial clause"
        return _FAMILY_OF.get(self.label, self.label)

    def walk(self) -> Iterator["Node"]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += node.children


@dataclass
class _Run:
    """Children between two keys, and the key that comes before them."""

    key: Span | None
    word: str
    items: list[Node] = field(default_factory=list)


def read_tree(
    root: Node, words: list[str], tags: list[str], is_marked: bool = False
) -> GoldSentence:
    """A tree that `is_marked` names its conjuncts, so nothing need be inferred."""
    sentence = GoldSentence(words, tags)
    folded = sentence.folded
    for node in root.walk():
        if not node.children:
            continue
        sentence.phrases.append((node.start, node.end))
        if is_marked:
            sentence.coordinations += (
                _marked_coordination(node, sentence) if "CCP" in node.roles else []
            )
        elif node.label != "CONJP":
            runs = _runs(node, folded)
            found = _word_coordinations(node, runs, sentence)
            found += _semicolon_coordination(runs, found)
            sentence.coordinations += found
            if "COOD" in node.roles and not found:
                sentence.dropped.append("no coordinator")
    return sentence


def _marked_coordination(node: Node, sentence: GoldSentence) -> list[GoldCoordination]:
    conjuncts = [child for child in node.children if "COORD" in {child.label, *child.roles}]
    keys = [key for child in node.children if (key := _key_of(child, sentence.folded))]
    joints = []
    for left, right in pairwise(conjuncts):
        between = [key for key in keys if left.end <= key[0][0] < right.start]
        words = [span for span, word in between if word not in (",", ";")]
        joints += (words or [span for span, _ in between])[:1]
    if not joints or len(joints) != len(conjuncts) - 1 or sentence.words[joints[-1][0]] == ",":
        sentence.drop([span for span, _ in keys], "no coordinator")
        return []
    spans = [GoldConjunct([child.start], [child.end]) for child in conjuncts]
    return [GoldCoordination(spans, joints, node.label)]


def _key_of(child: Node, folded: list[str]) -> tuple[Span, str] | None:
    start = child.start
    if child.label in ("CONJP", "ADVP") and folded[start : child.end] == ["as", "well", "as"]:
        return (start, start + 3), "as well as"
    if child.label in ("CC", "CONJP") and folded[start] in COORDINATING_WORDS:
        return (start, start + 1), folded[start]
    if not child.children and folded[start] in (",", ";"):
        return (start, start + 1), folded[start]
    return None


def _runs(node: Node, folded: list[str]) -> list[_Run]:
    runs = [_Run(None, "")]
    for child in node.children:
        if key := _key_of(child, folded):
            if runs[-1].items:
                runs.append(_Run(*key))
            elif len(runs) > 1 and runs[-1].word not in COORDINATING_WORDS:
                runs[-1] = _Run(*key)  # in ", and" the word is the key
        elif child.label not in _MARKS and child.label not in _ASIDES:
            runs[-1].items.append(child)
    return [run for run in runs if run.items]


def _word_coordinations(
    node: Node, runs: list[_Run], sentence: GoldSentence
) -> list[GoldCoordination]:
    found: list[GoldCoordination] = []
    last_used = -1  # the run that holds the last conjunct of found[-1]
    for index, run in enumerate(runs):
        if run.key is None or run.word not in COORDINATING_WORDS:
            continue
        model = runs[index - 1].items[-1]
        right_run = _skip_parenthetical(node, runs, index, model)
        right = _right_conjunct(node, runs[right_run].items, model)
        if last_used == index - 1:
            _chain(found, runs[index - 1], run.key, run.word, right, sentence)
        else:
            first = _first_run_of_list(node, runs, index)
            joints = [r.key for r in runs[first + 1 : index + 1] if r.key]
            if first <= last_used:  # a flat "A and B, C and D" does not say who owns B
                sentence.drop(found.pop().joints + joints, "flat phrase with several coordinators")
                last_used = -1
                continue
            conjuncts = [_left_conjunct(node, runs[first].items, runs[right_run].items)]
            conjuncts += [_middle_conjunct(node, r.items) for r in runs[first + 1 : index]]
            found.append(GoldCoordination([*conjuncts, right], joints, node.label))
        last_used = right_run
    return found


def _chain(
    found: list[GoldCoordination],
    previous_run: _Run,
    key: Span,
    word: str,
    right: GoldConjunct,
    sentence: GoldSentence,
) -> None:
    """Add a conjunct after a finished coordination: "A and B and C", or "A and B but C"."""
    previous = found[-1]
    shared = previous.conjuncts[-1]
    end = [previous_run.items[-1].end]
    joined_by = {sentence.words[start].lower() for start, _ in previous.joints}
    if joined_by == {word} and word in ("and", "or", "nor"):
        shared.ends = end
        previous.conjuncts.append(right)
        previous.joints.append(key)
    else:
        left = GoldConjunct(previous.conjuncts[0].starts + shared.starts, end)
        found.append(GoldCoordination([left, right], [key], previous.category))


def _skip_parenthetical(node: Node, runs: list[_Run], index: int, model: Node) -> int:
    """In "and, in part, B", the conjunct comes a run later."""
    following = runs[index + 1] if index + 1 < len(runs) else None
    adverbial = all(_is_adverbial(item, model) for item in runs[index].items)
    if adverbial and following and following.word == ",":
        alike = any(item.family == model.family for item in following.items)
        return index + (alike or node.label == "UCP")
    return index


def _is_adverbial(item: Node, model: Node) -> bool:
    return item.family != model.family and item.family in (
        "adverb",
        "PP",
        "SBAR",
        "adverbial clause",
    )


def _is_flat(node: Node, items: list[Node]) -> bool:
    """Bare words side by side in a noun phrase, which may or may not form a conjunct."""
    return node.label in _FLAT_PHRASES and len(items) > 1 and not items[-1].children


def _first_run_of_list(node: Node, runs: list[_Run], index: int) -> int:
    first = index - 1
    model = runs[first].items[-1]
    anything_goes = node.label == "UCP" or "COOD" in node.roles
    while first > 0 and runs[first].word in (",", ";"):
        items = runs[first].items
        is_one = _is_flat(node, items) or all(_is_adverbial(item, model) for item in items[:-1])
        earlier = runs[first - 1].items[-1]
        alike = earlier.family == model.family or (
            anything_goes and (node.label == "UCP" or not _is_adverbial(earlier, model))
        )
        if not (is_one and alike):
            break
        first -= 1
    return first


def _middle_conjunct(node: Node, items: list[Node]) -> GoldConjunct:
    return GoldConjunct([items[0 if _is_flat(node, items) else -1].start], [items[-1].end])


def _left_conjunct(node: Node, items: list[Node], right: list[Node]) -> GoldConjunct:
    last = items[-1]
    starts = [last.start]
    if _is_flat(node, items):
        if items[0].label in _DETERMINERS and right[0].label in _DETERMINERS:
            return GoldConjunct([items[0].start], [last.end])
        for item in reversed(items[:-1]):
            if item.children or item.family not in ("noun", "adjective", "verb"):
                break
            starts.append(item.start)
    elif last.family == "verb" and right[0].family == "clause":
        starts = [item.start for item in items]  # a clause left without its own node
    return GoldConjunct(starts, [last.end])


def _right_conjunct(node: Node, items: list[Node], model: Node) -> GoldConjunct:
    if len(items) > 1 and _is_adverbial(items[0], model):
        alike = [at for at, item in enumerate(items) if item.family == model.family]
        items = items[alike[0] :] if alike else items
    first = items[0]
    candidates = [first]
    if node.label in _FLAT_PHRASES and not first.children:
        for item in items[1:]:
            if item.children or item.family not in ("noun", "adjective", "verb"):
                break
            candidates.append(item)
        if first.label in _DETERMINERS and len(candidates) > 1:
            candidates = candidates[1:]
    elif first.family != model.family and node.label != "UCP":
        candidates = items
    return GoldConjunct([first.start], [item.end for item in candidates])


def _semicolon_coordination(
    runs: list[_Run], found: list[GoldCoordination]
) -> list[GoldCoordination]:
    used = {joint for coordination in found for joint in coordination.joints}
    joints: list[Span] = []
    parts: list[list[Node]] = [[]]
    for run in runs:
        if run.key and run.word == ";" and run.key not in used:
            joints.append(run.key)
            parts.append([])
        parts[-1] += run.items
    if not joints or not all(map(_is_clause, parts)):
        return []
    conjuncts = [
        GoldConjunct(sorted({part[0].start, _clause_start(part)}), [part[-1].end]) for part in parts
    ]
    return [GoldCoordination(conjuncts, joints, "S")]


def _is_clause(items: list[Node]) -> bool:
    labels = {item.label for item in items}
    return bool(labels & {"S", "SINV", "SQ", "SBARQ"}) or {"NP", "VP"} <= labels


def _clause_start(items: list[Node]) -> int:
    return next((item.start for item in items if item.family == "clause"), items[0].start)
