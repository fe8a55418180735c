"""Most sentences need no chart: each key's own best choice already forms a tree."""

from itertools import combinations

from conjsplit.decoding.links import Link, Scores, link_score
from conjsplit.grammar import Grammar, Key
from conjsplit.tokens import Span


def best_links(scores: Scores) -> list[Link]:
    """The keys that gain by being on, each with its best inner and its best outer pair."""
    links = []
    for key, odds in enumerate(scores.on.tolist()):
        if odds > 0:
            width = scores.inner.shape[2]
            left_last, right_start = divmod(int(scores.inner[key].argmax()), width)
            start, last = divmod(int(scores.outer[key].argmax()), width)
            link = Link(key, (start, left_last + 1), (right_start, last + 1))
            if link_score(scores, link) > 0:
                links.append(link)
    return links


def derive(links: list[Link], keys: list[Key], grammar: Grammar) -> list[list[Link]] | None:
    """Group links, given in key order, into lists. None unless the grammar surely derives them."""
    lists: list[list[Link]] = []
    for link in links:
        if link.left[0] >= link.left[1] or link.right[0] >= link.right[1]:
            return None
        for members in lists:
            if members[-1].right == link.left:
                members.append(link)
                break
        else:
            lists.append([link])
    for *separators, last in lists:
        if not keys[last.key].coordinates:
            return None
        for link in separators:
            key = keys[link.key]
            adjacent = (link.left[1], link.right[0]) == (key.start, key.end)
            if not (key.separates and (adjacent or grammar.gaps_beside_separators)):
                return None
    return lists if len(lists) < 2 or _form_a_tree(lists, keys) else None


def _form_a_tree(lists: list[list[Link]], keys: list[Key]) -> bool:
    spans = [(members[0].left[0], members[-1].right[1]) for members in lists]
    conjuncts: list[list[Span]] = [
        [members[0].left] + [link.right for link in members] for members in lists
    ]
    gaps = [
        [
            gap
            for key, left, right in members
            for gap in ((left[1], keys[key].start), (keys[key].end, right[0]))
        ]
        for members in lists
    ]

    def holds(outer: int, inner: int) -> bool:
        start, end = spans[inner]
        return any(a <= start and end <= b for a, b in conjuncts[outer]) or any(
            a <= start and end <= b and (a, b) != (start, end) for a, b in gaps[outer]
        )

    for one, other in combinations(range(len(lists)), 2):
        apart = spans[one][1] <= spans[other][0] or spans[other][1] <= spans[one][0]
        if not (apart or holds(one, other) or holds(other, one)):
            return False
    # No rule ends a stretch with two coordinations back to back; the chart settles such cases.
    ends = {end for _, end in spans}
    return not any(start in ends for start, _ in spans)
