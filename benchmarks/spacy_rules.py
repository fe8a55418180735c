"""What people do today: a spaCy dependency parse, and rules over `cc` and `conj`."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from conjsplit.grammar import PAPER
from conjsplit.tokens import Span

_SUBJECTS = {"nsubj", "nsubjpass", "csubj", "csubjpass", "expl"}
_JOINING = {"cc", "conj", "punct"}


def coordinations(doc: Any) -> Iterator[tuple[int, list[Span]]]:
    """Each coordinator's offset, and its conjuncts' offsets."""
    for word in doc:
        if word.dep_ != "cc" or word.lower_ not in PAPER.coordinators or word.head.i > word.i:
            continue
        following = [t for t in word.head.rights if t.dep_ == "conj" and t.i > word.i]
        if not following:
            continue
        heads = [*_earlier_members(word.head), word.head, following[0]]
        starts = [_own_start(heads[0], heads[-1]), *(head.left_edge.i for head in heads[1:])]
        limits = [*starts[1:-1], word.i, len(doc)]
        ends = [_own_end(head, limit) for head, limit in zip(heads, limits, strict=True)]
        if _shares_object(heads[0], heads[-1]):
            ends[-1] = heads[-1].i
        yield (
            word.idx,
            [(doc[a].idx, doc[b].idx + len(doc[b])) for a, b in zip(starts, ends, strict=True)],
        )


def _earlier_members(member: Any) -> list[Any]:
    """spaCy chains a list, each item on the one before."""
    chain = [member, *member.ancestors]
    earlier = []
    for item, head in pairwise(chain):
        closed = any(child.dep_ == "cc" and child.i < item.i for child in head.rights)
        if item.dep_ != "conj" or head.i > item.i or closed:
            break
        earlier.append(head)
    return earlier[::-1]


def _own_start(first: Any, last: Any) -> int:
    """A kind of dependent that the last conjunct lacks is taken to be shared."""
    own = {child.dep_ for child in last.lefts}
    shared = {"preconj", "mark", "cc"}
    if first.pos_ not in ("VERB", "AUX") or first.dep_ == "amod":
        shared |= set() if own & {"det", "poss"} else {"det", "poss", "predet"}
    elif not own & _SUBJECTS:
        shared |= _SUBJECTS | {"advcl", "prep", "advmod", "npadvmod"}
        if last.tag_ not in ("VBZ", "VBP", "VBD") and (lacking := {"aux", "auxpass"} - own):
            shared |= lacking | {"neg"}
    start = first.i
    for child in reversed(list(first.lefts)):
        if child.dep_ in shared:
            break
        start = child.left_edge.i
    return start


def _own_end(head: Any, limit: int) -> int:
    edges = [c.right_edge.i for c in head.rights if c.i < limit and c.dep_ not in _JOINING]
    return min(max(edges, default=head.i), max(limit - 1, head.i))


def _shares_object(first: Any, last: Any) -> bool:
    is_bare = all(child.dep_ in _JOINING for child in first.rights)
    return is_bare and first.pos_ in ("VERB", "ADP") and first.tag_ == last.tag_
