"""A parsed sentence to its splits."""

import math
from collections.abc import Iterator
from itertools import product

from conjsplit.decoding.parsed import Parsed
from conjsplit.results import Choice, Coordination, Sentence, Split, Status, TextSpan
from conjsplit.settings import SplitSettings
from conjsplit.splitting.decisions import decide
from conjsplit.splitting.render import copy_text, render
from conjsplit.splitting.repairs import Chosen
from conjsplit.splitting.sites import Site, lay_out
from conjsplit.splitting.words import Words
from conjsplit.tokens import Span


def unsplit(text: str, status: Status, spans: list[Span], tags: list[str] | None) -> Sentence:
    splits = [_whole(text)] if text.strip() else []
    return Sentence(text, status, [], splits, _spans=spans, _tags=tags)


def rewrite(words: Words, coordinations: list[Parsed], settings: SplitSettings) -> Sentence:
    if not coordinations:
        return unsplit(words.text, "no_coordination", words.spans, words.tags)
    sites = lay_out(words, coordinations)
    decide(words, sites, settings.min_confidence)
    rows, is_capped = _rows(sites, settings.max_splits)

    splits: dict[str, Split] = {}
    for chosen, asserted in rows:
        split = _split(words, chosen, asserted, settings.verbatim) if chosen else _whole(words.text)
        splits.setdefault(split.text, split)
    is_split = any(site.decision != "whole" for site in sites)
    return Sentence(
        words.text,
        "capped" if is_capped else "split" if is_split else "whole",
        [_coordination(words, site) for site in sites],
        list(splits.values()),
        _spans=words.spans,
        _tags=words.tags,
    )


def resplit(sentence: Sentence, settings: SplitSettings) -> Sentence:
    """The same coordinations under other settings."""
    if not (sentence.coordinations and sentence._tags):
        return sentence
    starts = {start: index for index, (start, _) in enumerate(sentence._spans)}
    ends = {end: index + 1 for index, (_, end) in enumerate(sentence._spans)}

    def in_words(spans: list[TextSpan]) -> list[Span]:
        return [(starts[span.start], ends[span.end]) for span in spans]

    found = [
        Parsed(in_words(c.conjuncts), in_words([*c.separators, c.coordinator]), c.confidence)
        for c in sentence.coordinations
    ]
    result = rewrite(Words(sentence.text, sentence._spans, sentence._tags), found, settings)
    result.document, result.start = sentence.document, sentence.start
    return result


def _rows(sites: list[Site], limit: int) -> tuple[list[tuple[Chosen, bool]], bool]:
    """The combinations to write, whether each is asserted, and whether the limit cut them."""
    active = [site for site in sites if site.decision != "whole"]
    if not active:
        return [({}, True)], False
    if len(active) == 1 and active[0].decision == "split" and len(active[0].options) <= limit:
        return [({active[0]: at}, True) for at in range(len(active[0].options))], False
    sure = [site for site in active if site.decision != "alternatives"]
    plans = [(_units(sure), True)]
    if len(active) > len(sure):
        plans.append((_units(active), False))
    is_capped = sum(_count(units) for units, _ in plans) > limit
    if is_capped:
        plans = [(_units(group), asserted) for group, asserted in _one_at_a_time(active, limit)]
    rows = [(chosen, asserted) for units, asserted in plans for chosen in _combinations(units)]
    return rows, is_capped


def _one_at_a_time(active: list[Site], limit: int) -> list[tuple[list[Site], bool]]:
    """Split each outermost coordination by itself, asserted ones first, while the rows fit."""
    plans: list[tuple[list[Site], bool]] = []
    room = limit
    for unit in sorted(_units(active), key=lambda u: u.sites[0].decision == "alternatives"):
        asserted = unit.sites[0].decision != "alternatives"
        needed = len(unit.inner) + (not asserted and not plans)
        if needed <= room:
            room -= needed
            plans += [([], True)] * (not asserted and not plans) + [(unit.sites, asserted)]
    for site in active:
        if not any(site in group for group, _ in plans):
            site.decision, site.reason = "whole", "capped"
    return plans or [([], True)]


class _Unit:
    """A coordination, or two that are paired, with the units inside each choice of conjunct."""

    def __init__(self, site: Site, later: list[Site]) -> None:
        self.sites = [site, site.partner] if site.decision == "paired" and site.partner else [site]
        others = [other for other in later if other not in self.sites]
        self.inner = [
            _units([other for other in others if any(other.start in o for o in options)])
            for options in zip(*(member.options for member in self.sites), strict=True)
        ]


def _units(sites: list[Site]) -> list[_Unit]:
    """The outermost of these sites."""
    units: list[_Unit] = []
    for position, site in enumerate(sites):
        if not any(member.start <= site.start < member.end for u in units for member in u.sites):
            units.append(_Unit(site, sites[position + 1 :]))
    return units


def _count(units: list[_Unit]) -> int:
    return math.prod(sum(map(_count, unit.inner)) for unit in units)


def _combinations(units: list[_Unit]) -> Iterator[Chosen]:
    each = [
        [
            dict.fromkeys(unit.sites, position) | deeper
            for position, inner in enumerate(unit.inner)
            for deeper in _combinations(inner)
        ]
        for unit in units
    ]
    for parts in product(*each):
        yield {site: position for part in parts for site, position in part.items()}


def _whole(text: str) -> Split:
    copied, pieces = copy_text(text)
    return Split(copied, True, 1.0, [], pieces)


def _split(words: Words, chosen: Chosen, asserted: bool, verbatim: bool) -> Split:
    text, pieces = render(words, chosen, verbatim)
    confidence = round(math.prod(site.parsed.confidence for site in chosen), 4)
    choices = [Choice(site.index, position) for site, position in chosen.items()]
    return Split(text, asserted, confidence, choices, pieces)


def _coordination(words: Words, site: Site) -> Coordination:
    def cut(span: Span) -> TextSpan:
        start, end = words.spans[span[0]][0], words.spans[span[1] - 1][1]
        return TextSpan(start, end, words.text[start:end])

    *separators, coordinator = map(cut, site.parsed.joints)
    return Coordination(
        coordinator,
        separators,
        list(map(cut, site.parsed.conjuncts)),
        site.parsed.confidence,
        site.decision,
        site.reason,
        site.parent.index if site.parent else None,
    )
