"""Gives each coordination its decision, and its reason if it stays whole."""

from collections.abc import Callable

from conjsplit.results import Decision
from conjsplit.splitting import collective, form, pairing, plurality, scope, units
from conjsplit.splitting.context import Context
from conjsplit.splitting.repairs import plan_repairs
from conjsplit.splitting.sites import Site
from conjsplit.splitting.words import DETERMINERS, FINITE_VERBS, Words

Rule = tuple[str, Callable[[Context], object]]
Verdict = tuple[Decision, str | None]

REASONS = {
    "name": "it is part of a name",
    "fixed_phrase": "it is a set phrase",
    "number": "it is one amount",
    "range": 'it lies under "between"',
    "uncertain": "its confidence is below the minimum",
    "fragment": "a conjunct would leave a broken sentence or a single word",
    "mixed": 'one list has both "and" and "or"',
    "negation": "a negation would not hold of each conjunct",
    "unpaired": "it seems to pair with another list, but how is not clear",
    "aside": "it lies in brackets",
    "condition": "the conjuncts make up one condition",
    "restriction": "the conjuncts together pick out who or what is meant",
    "quantity": 'a count, a share or "only" would not hold of each conjunct',
    "collective": "what is said holds of the conjuncts together",
    "agreement": "other words need the conjuncts to be several",
    "capped": "splitting it would pass the limit on splits",
}
_UNIT_RULES: list[Rule] = [
    ("name", units.is_name),
    ("fixed_phrase", units.is_fixed_phrase),
    ("number", units.is_number),
    ("range", units.is_range),
]
_FORM_RULES: list[Rule] = [
    ("negation", scope.has_negated_conjunct),
    ("fragment", form.leaves_fragment),
    ("mixed", form.is_mixed_list),
]
_SCOPE_RULES: list[Rule] = [
    ("condition", scope.is_condition),
    ("restriction", scope.is_restriction),
    ("quantity", scope.is_quantified),
]
_AND_RULES: list[Rule] = [
    ("negation", scope.negators),
    *_SCOPE_RULES,
    ("collective", collective.is_collective),
    ("agreement", plurality.needs_several),
]
# What holds these whole holds of the coordinations inside them too.
_INHERITED = {"name", "number", "range", "collective", "unpaired", "aside", "mixed", "quantity"}


def decide(words: Words, sites: list[Site], min_confidence: float) -> None:
    asserts = _has_verb(words)
    for site in sites:
        context = Context(words, site, sites)
        plan_repairs(context)
        site.decision, site.reason = _verdict(context, min_confidence)
        under_alternatives = site.parent and site.parent.decision == "alternatives"
        if site.decision == "split" and (under_alternatives or not asserts):
            site.decision = "alternatives"
    for site in sites:
        is_mutual = site.partner and site.partner.partner is site
        is_alone = site.decision == "paired" and not is_mutual
        in_unpaired = site.decision != "whole" and site.parent and site.parent.reason == "unpaired"
        if is_alone or in_unpaired:
            site.decision, site.reason = "whole", "unpaired"


def _verdict(context: Context, min_confidence: float) -> Verdict:
    site = context.site
    if reason := _first_reason(context, _UNIT_RULES):
        return "whole", reason
    if site.parsed.confidence < min_confidence:
        return "whole", "uncertain"
    if site.parent and site.parent.reason in _INHERITED:
        return "whole", site.parent.reason
    if reason := _first_reason(context, _FORM_RULES):
        return "whole", reason
    if found := pairing.find_pairing(context):
        return _pair(context, *found)
    if context.depth > min(context.words.depths):
        return "whole", "aside"
    if site.word not in ("or", "and/or", "nor"):
        reason = _first_reason(context, _AND_RULES)
        return ("whole", reason) if reason else ("split", None)
    if scope.surely_negated(context) and not _first_reason(context, _SCOPE_RULES):
        return "split", None
    return ("whole", "negation") if site.word == "nor" else ("alternatives", None)


def _first_reason(context: Context, rules: list[Rule]) -> str | None:
    for reason, applies in rules:
        if applies(context):
            return reason
    return None


def _pair(context: Context, markers: list[int], candidates: list[Site]) -> Verdict:
    """Only one "respectively" over exactly two lists of one length is plain enough."""
    words, site = context.words, context.site
    partners = [
        other
        for other in candidates
        if not _first_reason(Context(words, other, context.sites), _UNIT_RULES)
    ]
    is_plain = words.phrase(markers) == "respectively" and len(partners) == 1
    under_alternatives = site.parent and site.parent.decision == "alternatives"
    if not is_plain or under_alternatives or scope.is_condition(context):
        return "whole", "unpaired"
    site.partner = partners[0]
    site.dropped |= pairing.marker_with_punctuation(words, markers[0])
    return "paired", None


def _has_verb(words: Words) -> bool:
    """Titles, headings and captions have none, and so assert nothing."""
    main = words.unbracketed(range(len(words)))
    if words.has_tag(main, FINITE_VERBS):
        return True
    tags = [words.tags[at] for at in main]
    is_imperative = "VB" in tags and "TO" not in tags[: tags.index("VB")]
    # Taggers take some past tenses for participles.
    has_past = words.has_word(main[-2:], {".", "!", "?"}) and any(
        words.tags[at] == "VBN" and words.tag(at + 1) in DETERMINERS for at in main
    )
    return is_imperative or has_past
