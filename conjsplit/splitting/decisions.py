"""Gives each coordination its decision, and notes what splitting it must repair."""

from collections.abc import Callable

from conjsplit.lexicons import lexicon
from conjsplit.results import Decision
from conjsplit.splitting import collective, form, scope
from conjsplit.splitting.context import Context
from conjsplit.splitting.sites import Site
from conjsplit.splitting.words import (
    ADVERBS,
    DETERMINERS,
    FINITE_VERBS,
    NOUNS,
    PLURAL_NOUNS,
    PREPOSITIONS,
    VERBS,
    Words,
)

Rule = tuple[str, Callable[[Context], object]]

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
# These make the conjuncts one unit, whatever the sentence says of it.
_UNIT_RULES: list[Rule] = [
    ("name", form.is_name),
    ("fixed_phrase", form.is_fixed_phrase),
    ("number", form.is_number),
    ("range", scope.is_range),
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
    ("agreement", collective.needs_several),
]
_INHERITED = {"name", "number", "range", "collective", "unpaired", "aside", "mixed", "quantity"}
_PAIRING_WORDS = lexicon("scope", "pairing words")


def decide(words: Words, sites: list[Site], min_confidence: float) -> None:
    asserts = _has_verb(words)
    for site in sites:
        context = Context(words, site, sites)
        _note_repairs(context)
        site.decision, site.reason = _decision(context, min_confidence)
        under_alternatives = site.parent and site.parent.decision == "alternatives"
        if site.decision == "split" and (under_alternatives or not asserts):
            site.decision = "alternatives"
    for site in sites:
        if site.decision == "paired" and not (site.partner and site.partner.decision == "paired"):
            site.decision, site.reason = "whole", "unpaired"
    for site in sites:  # a holder may have just become whole
        if site.parent and site.parent.reason == "unpaired" and site.decision != "whole":
            site.decision, site.reason = "whole", "unpaired"


def _decision(context: Context, min_confidence: float) -> tuple[Decision, str | None]:
    site = context.site
    if reason := _first_reason(context, _UNIT_RULES):
        return "whole", reason
    if site.parsed.confidence < min_confidence:
        return "whole", "uncertain"
    if site.parent and site.parent.reason in _INHERITED:
        return "whole", site.parent.reason
    if reason := _first_reason(context, _FORM_RULES):
        return "whole", reason
    if pairing := _pairing(context):
        return pairing
    if context.depth > min(context.words.depths):
        return "whole", "aside"
    if site.word in ("or", "and/or", "nor"):
        if scope.surely_negated(context) and not _first_reason(context, _SCOPE_RULES):
            return "split", None
        return ("whole", "negation") if site.word == "nor" else ("alternatives", None)
    reason = _first_reason(context, _AND_RULES)
    return ("whole", reason) if reason else ("split", None)


def _first_reason(context: Context, rules: list[Rule]) -> str | None:
    return next((reason for reason, applies in rules if applies(context)), None)


def _pairing(context: Context) -> tuple[Decision, str | None] | None:
    """Pair two lists under "respectively"; leave whole any that pair less plainly."""
    words, site = context.words, context.site
    if "clause" in context.kinds:
        return None
    owner = site.parent.option_holding(site.start) if site.parent else None
    reach = _clause_reach(context)
    markers = [at for at in reach if words.folded[at] in _PAIRING_WORDS]
    markers = [at for at in markers if not site.option_holding(at)]
    beside = [
        other
        for other in context.sites
        if other is not site
        and other.start in reach
        and other.parent is site.parent
        and (owner is None or other.start in owner)
        and len(other.options) == len(site.options)
    ]
    if not markers:  # "A and B were 4 and 7" pairs without saying so
        pair = [other for other in beside if other.word == site.word == "and"]
        has_figures = pair and any(_is_figures(words, s) for s in (site, *pair))
        return ("whole", "unpaired") if has_figures else None
    marker = markers[0]
    if site.start > marker + 3:
        return None
    beside = [
        other
        for other in beside
        if other.start <= marker + 3
        and not other.option_holding(marker)
        and not _first_reason(Context(words, other, context.sites), _UNIT_RULES)
    ]
    if len(markers) > 1 or words.folded[marker] != "respectively" or len(beside) != 1:
        return "whole", "unpaired"
    if site.word == "or" or _first_reason(context, _SCOPE_RULES[:1]):
        return "whole", "unpaired"
    site.partner = beside[0]
    has_commas = words.word(marker - 1) == ","
    site.dropped |= {marker, marker - 1} if has_commas else {marker}
    if (
        has_commas
        and words.word(marker + 1) == ","
        and words.tag(marker + 2) in FINITE_VERBS | {"IN"}
    ):
        site.dropped.add(marker + 1)
    if (words.word(marker - 1), words.word(marker + 1)) == ("(", ")"):
        site.dropped |= {marker - 1, marker + 1}
    return "paired", None


def _clause_reach(context: Context) -> set[int]:
    """The clause around the coordination, asides included."""
    words, site = context.words, context.site
    shown = set(context.segment + context.clause_after)
    reach = set(shown)
    for step, at in ((1, site.end), (-1, site.start - 1)):
        in_clause = True
        while 0 <= at < len(words):
            if words.depths[at] <= context.depth:
                in_clause = at in shown
            elif in_clause:
                reach.add(at)
            at += step
    return reach


def _is_figures(words: Words, site: Site) -> bool:
    return all(
        len(option) <= 4
        and words.tags[option[0]] in ("CD", "$")
        and words.word(option[0])[0] in "0123456789$£€"
        for option in site.options
    )


def _has_verb(words: Words) -> bool:
    """Titles, headings and captions have none, and so assert nothing."""
    main = words.unbracketed(range(len(words)))
    if words.has_tag(main, FINITE_VERBS):
        return True
    ends_as_sentence = words.has_word(main[-2:], {".", "!", "?"})
    return any(
        (words.tags[at] == "VB" and not words.has_tag([b for b in main if b < at], {"TO"}))
        # Taggers take some past tenses for participles.
        or (ends_as_sentence and words.tags[at] == "VBN" and words.tag(at + 1) in DETERMINERS)
        for at in main
    )


def _note_repairs(context: Context) -> None:
    words, site = context.words, context.site
    previous = context.previous
    if previous is not None and words.tags[previous] in PLURAL_NOUNS and not context.shared_head:
        names = [words.forms[option[-1]] for option in context.options if len(option) == 1]
        if len(names) == len(site.options) and not any(name.islower() for name in names):
            site.label = previous if words.folded[previous].rstrip(".").endswith("s") else None
    if context.is_nominal:
        site.verbs = collective.subject_verbs(context) if context.is_subject else []
        site.verbs += filter(None, [context.relative_verb])
        site.verbs += [context.verb_before] if context.verb_before is not None else []
        phrase = [*context.shared_modifiers, site.start, site.end - 1, *context.shared_head]
        site.subject = range(min(phrase), max(phrase) + 1)
    if context.is_subject and site.word == "and":
        site.dropped |= _floating_quantifier(context)
    if words.word(site.end) == "," and _closes_last_conjunct(context):
        site.closing_comma = site.end


def _floating_quantifier(context: Context) -> set[int]:
    """The "both" of "A and B both rose" or "A and B are both rising"."""
    words = context.words
    for at in context.clause_after[len(context.shared_head) :][:3]:
        if words.word(at) in ("both", "all", "each"):
            is_correlative = any(at in other.dropped for other in context.sites)
            floats = words.tag(at + 1) in VERBS | ADVERBS | PREPOSITIONS | {"JJ"}
            is_determiner = words.word(at + 1) == "of" or (
                words.tag(at + 1) == "JJ" and words.tag(at + 2) in NOUNS
            )
            return {at} if floats and not is_determiner and not is_correlative else set()
        if words.tags[at] not in FINITE_VERBS:
            break
    return set()


def _closes_last_conjunct(context: Context) -> bool:
    """As the second comma of "tin, as well as lead, melts"."""
    words, site = context.words, context.site
    if words.word(context.governor) == "," and not context.is_subject or "clause" in context.kinds:
        return False
    following = site.end + 1
    if words.tag(following) in FINITE_VERBS | ADVERBS and context.is_subject:
        return words.tag(following) in FINITE_VERBS or words.tag(following + 1) in FINITE_VERBS
    is_set_off = len(site.options) == 2 and words.word(site.parsed.joints[0][0] - 1) == ","
    is_mid_clause = words.has_tag(context.clause_before, FINITE_VERBS) or context.kinds[0] == "verb"
    continues = words.tag(following) in PREPOSITIONS | NOUNS and context.verb_after is None
    is_fronted = not words.has_tag(context.segment[:1], NOUNS | DETERMINERS | {"PRP", "JJ"})
    return is_set_off and is_mid_clause and continues and not is_fronted
