"""Lists that pair off in order, as under "respectively"."""

from conjsplit.lexicons import lexicon
from conjsplit.splitting.context import Context
from conjsplit.splitting.sites import Site
from conjsplit.splitting.words import FINITE_VERBS, Words

_PAIRING_WORDS = lexicon("scope", "pairing words")
_REACH = 3  # a list may begin this many words after the marker: "are respectively 4 and 7"


def find_pairing(context: Context) -> tuple[list[int], list[Site]] | None:
    """The words that mark a pairing, and the lists that could be this one's partner.

    None if nothing suggests that it pairs.
    """
    words, site = context.words, context.site
    if "clause" in context.kinds:
        return None
    has_figures = len(context.sites) > 1 and any(_is_figures(words, s) for s in context.sites)
    if not (has_figures or words.find(range(len(words)), _PAIRING_WORDS)):
        return None
    clause = _clause_with_asides(context)
    owner = site.parent.option_holding(site.start) if site.parent else None
    alike = [
        other
        for other in context.sites
        if other is not site and other.parent is site.parent and other.start in clause
        if len(other.options) == len(site.options) and (owner is None or other.start in owner)
    ]
    markers = [
        at for at in words.find(sorted(clause), _PAIRING_WORDS) if not site.option_holding(at)
    ]
    if not markers:  # "A and B were 4 and 7" pairs without saying so
        pair = [other for other in alike if other.word == site.word == "and"]
        return ([], pair) if pair and any(_is_figures(words, s) for s in (site, *pair)) else None
    last = markers[-1]
    if site.start > last + _REACH:
        return None
    return markers, [s for s in alike if s.start <= last + _REACH and not s.option_holding(last)]


def marker_with_punctuation(words: Words, marker: int) -> set[int]:
    before, after = words.word(marker - 1), words.word(marker + 1)
    clause_goes_on = words.tag(marker + 2) in FINITE_VERBS | {"IN"}
    if (before, after) == ("(", ")") or (before == after == "," and clause_goes_on):
        return {marker - 1, marker, marker + 1}
    return {marker - 1, marker} if before == "," else {marker}


def _clause_with_asides(context: Context) -> set[int]:
    words, site = context.words, context.site
    shown = set(context.segment + context.clause_after)
    clause = set(shown)
    for indexes in (range(site.end, len(words)), reversed(range(site.start))):
        is_inside = True
        for at in indexes:
            if words.depths[at] <= context.depth:
                is_inside = at in shown
            elif is_inside:
                clause.add(at)
    return clause


def _is_figures(words: Words, site: Site) -> bool:
    return all(
        len(o) <= 4 and words.tags[o[0]] in ("CD", "$") and not words.forms[o[0]].isalpha()
        for o in site.options
    )
