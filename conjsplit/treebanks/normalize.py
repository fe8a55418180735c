"""One convention for all treebanks: our own tokens, trimmed conjuncts, and nesting."""

from itertools import pairwise

from conjsplit.tokens import BRACKETS, HYPHENS, Span, enclose, tokenize
from conjsplit.treebanks.gold import GoldConjunct, GoldCoordination, GoldSentence

_EDGE_MARKS = {*',;:.!?"“”–—', "--", "...", *BRACKETS, *BRACKETS.values()}
_MARK_TAGS = {"-": "HYPH", "/": "HYPH", "(": "-LRB-", ")": "-RRB-", ",": ",", ".": ".", ":": ":"}


def normalize(sentence: GoldSentence) -> GoldSentence:
    sentence = _retokenize(sentence)
    kept = []
    for coordination in sentence.coordinations:
        coordination.conjuncts = [_trim(sentence.words, c) for c in coordination.conjuncts]
        _allow_shared_suffix(sentence.words, coordination)
        if _in_order(coordination):
            kept.append(coordination)
        else:
            sentence.drop(coordination.joints, "conjuncts overlap or are empty")
    sentence.coordinations = sorted(kept, key=lambda c: (c.core[0], -c.core[1]))
    _nest(sentence.coordinations)
    return sentence


def _retokenize(sentence: GoldSentence) -> GoldSentence:
    words: list[str] = []
    tags: list[str] = []
    at = []  # where each old token now starts
    for index, (word, tag) in enumerate(zip(sentence.words, sentence.tags, strict=True)):
        at.append(len(words))
        if words[-2:] == ["and", "/"] and word == "or":
            words[-2:], tags[-2:] = ["and/or"], ["CC"]
            at[-2:] = [len(words) - 1] * 2
            continue
        # Whether a full stop ends an abbreviation depends on the next word.
        context = " ".join(sentence.words[index : index + 2])
        parts = [word[a:b] for a, b in tokenize(context) if a < len(word)] or [word]
        words += parts
        tags += [tag] if len(parts) == 1 else [_MARK_TAGS.get(part, tag) for part in parts]
    at.append(len(words))

    def moved(span: Span) -> Span:
        return at[span[0]], max(at[span[1]], at[span[0]] + 1)

    heads: list[int] = []
    for index, head in enumerate(sentence.heads):
        last = at[index + 1] - 1
        heads += [last] * (last - len(heads)) + [at[head + 1] - 1] * (last >= len(heads))
    coordinations = [
        GoldCoordination(
            [
                GoldConjunct([at[start] for start in c.starts], [at[end] for end in c.ends])
                for c in coordination.conjuncts
            ],
            [moved(joint) for joint in coordination.joints],
            coordination.category,
        )
        for coordination in sentence.coordinations
    ]
    open_keys = [at[key] for key in sentence.open_keys]
    phrases = [moved(phrase) for phrase in sentence.phrases]
    return GoldSentence(words, tags, coordinations, open_keys, sentence.dropped, phrases, heads)


def _trim(words: list[str], conjunct: GoldConjunct) -> GoldConjunct:
    spans = [trim_span(words, s, e) for s in conjunct.starts for e in conjunct.ends if s < e]
    return GoldConjunct(sorted({s for s, _ in spans}), sorted({e for _, e in spans}))


def trim_span(words: list[str], start: int, end: int) -> Span:
    while end - start > 1 and words[start] in _EDGE_MARKS:
        start += 1
    while end - start > 1 and (
        words[end - 1] in _EDGE_MARKS or (words[end - 1] in HYPHENS and words[end - 2].isalnum())
    ):
        end -= 1
    return enclose(words, start, end)


def _allow_shared_suffix(words: list[str], coordination: GoldCoordination) -> None:
    """In "pre- and post-operative", a treebank that keeps hyphenated words whole cannot cut."""
    first, last = coordination.conjuncts[0], coordination.conjuncts[-1]
    if not (first.ends and last.ends):
        return
    gap = words[first.ends[-1] : coordination.joints[0][0]]
    if gap in (["-"], ["-", ","]) and words[last.ends[0] : last.ends[0] + 1] != ["-"]:
        inside = range(last.starts[-1] + 1, last.ends[0] - 1)
        last.ends = [at for at in inside if words[at] in HYPHENS][-1:] + last.ends


def _in_order(coordination: GoldCoordination) -> bool:
    return all(c.starts and c.ends for c in coordination.conjuncts) and all(
        max(left.ends) <= start and end <= min(right.starts)
        for (left, right), (start, end) in zip(
            pairwise(coordination.conjuncts), coordination.joints, strict=True
        )
    )


def _nest(coordinations: list[GoldCoordination]) -> None:
    for index, coordination in enumerate(coordinations):
        holders = [at for at in range(index) if coordinations[at].core[1] >= coordination.core[1]]
        coordination.parent = holders[-1] if holders else None
