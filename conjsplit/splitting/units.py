"""Coordinations that are one unit, whatever is said of them: names, set phrases, amounts."""

from conjsplit.lexicons import lexicon
from conjsplit.splitting.context import Context
from conjsplit.splitting.sites import lies_in_phrase
from conjsplit.splitting.words import DETERMINERS, FINITE_VERBS, NOUNS, PROPER_NOUNS

_NAMES = lexicon("names", "names")
_INSTITUTIONS = lexicon("names", "institutions")
_INTRODUCE_A_NAME = lexicon("names", "introduce a name")
_TITLES = lexicon("names", "personal titles")
_LABELS = lexicon("names", "labels")
_FIXED = lexicon("form", "fixed phrases")
_LIST_ENDERS = lexicon("form", "list enders")
_CATENATIVES = lexicon("form", "catenatives")
_LARGE_NUMBERS = lexicon("form", "large numbers")
_NUMBER_TAILS = lexicon("form", "number tails")
_FRACTIONS = lexicon("form", "fractions")
_UNITS = [lexicon("form", f"units of {kind}") for kind in ("time", "money", "length", "weight")]
_NAME_LINKS = {"of", "for", "on"}


def is_name(context: Context) -> bool:
    words, site = context.words, context.site
    start, end = joint = site.parsed.joints[-1]
    beside = (start - 1 - (words.word(start - 1) == ","), end + (words.word(end) == "the"))
    if site.word not in ("and", "&") or not all(map(words.is_capitalised, beside)):
        return False
    if words.word(start - 1) in _TITLES:
        return True  # "Mr. and Mrs. Ng"
    if site.word == "&" or lies_in_phrase(words, joint, _NAMES):
        return "clause" not in context.kinds
    if not all(words.is_capitalised(option[-1]) for option in context.options):
        return False
    if _follows_institution(context):
        return True
    return context.is_nominal and (_lies_within_name(context) or _shares_institution_word(context))


def _follows_institution(context: Context) -> bool:
    """As "Department of Health and Human Services" or "Home for the Aged and Infirm"."""
    words = context.words
    lead_up = context.before[: len(context.before) - (words.word(context.previous) == "the")]
    if len(lead_up) < 2 or words.folded[lead_up[-1]] not in _NAME_LINKS:
        return False
    return words.is_capitalised(lead_up[-2]) and words.folded[lead_up[-2]] in _INSTITUTIONS


def _lies_within_name(context: Context) -> bool:
    words, previous = context.words, context.words.word(context.previous)
    if words.is_capitalised(context.next) and words.tag(context.next) in NOUNS:
        return True  # "Food and Drug Administration"
    if previous == '"':
        return words.word(context.next) in ('"', ",", ".")
    if (
        words.tag(context.previous) == "NNP"
        and previous not in _TITLES | _LABELS
        and context.previous
    ):
        leads = [option[0] for option in context.options]
        return all(words.tags[at] in PROPER_NOUNS and words.forms[at].istitle() for at in leads)
    return previous in _INTRODUCE_A_NAME


def _shares_institution_word(context: Context) -> bool:
    """As "[Food] and [Drug Administration]" or "[Ministry of Trade] and [Industry]"."""
    words = context.words
    first, last = context.options[-2:]
    if words.tags[last[0]] in DETERMINERS or len(context.options) > 2:
        return False
    if words.has_word(first, _INSTITUTIONS):
        return words.has_word(first, _NAME_LINKS) and not words.has_word(last, _INSTITUTIONS)
    return words.folded[last[-1]] in _INSTITUTIONS and len(first) < 3


def is_fixed_phrase(context: Context) -> bool:
    words, site = context.words, context.site
    phrases = [words.phrase(option) for option in site.options]
    if phrases[-1] in _LIST_ENDERS or len(set(phrases)) == 1:
        return True
    if len(phrases) > 2:
        return False
    start, end = joint = site.parsed.joints[-1]
    if words.word(start - 1) == words.word(end) and words.tag(end) in {"JJR", "RB", "RBR", "RP"}:
        return True  # "more and more people", wherever the spans end
    if phrases[0] in _CATENATIVES and site.word == "and" and context.kinds[1] == "verb":
        return True
    is_short = min(map(len, context.options)) <= 3
    return is_short and lies_in_phrase(words, joint, _FIXED)


def is_number(context: Context) -> bool:
    words, word = context.words, context.site.word
    start, end = context.site.parsed.joints[-1]
    first, last = context.options[-2:]
    scale = words.word(start - 1)
    if word == "and" and scale in _LARGE_NUMBERS and not words.has_word(last, {scale}):
        return words.tag(end) == "CD" or len(last) == 1  # "a hundred and first"
    if words.phrase(range(end, min(end + 2, len(words)))) == "a half":
        return True
    if not words.has_tag([*context.before[-2:], *first], {"CD"}):
        return False
    if words.has_word(last[:3], _FRACTIONS) and len(last) <= 4:
        return len(first) <= 2
    follows_figure = words.tag(start - 1) == "CD"
    if words.phrase(last) in _NUMBER_TAILS or (follows_figure and words.word(end) in _NUMBER_TAILS):
        return True
    if word == "or":  # "two or three" is one rough amount
        is_spelled = all(words.phrase(option).isalpha() for option in context.options)
        return is_spelled and follows_figure and words.tag(end) == "CD"
    units = {words.word(option[-1]).rstrip("s") for option in (first, last)}  # "2 hours and 5 min"
    is_short = max(len(first), len(last)) <= 3 and words.tag(last[0]) == "CD"
    return is_short and len(units) == 2 and any(units <= family for family in _UNITS)


def is_range(context: Context) -> bool:
    """Under a "between" that no other coordination has answered."""
    words, site = context.words, context.site
    if site.word not in ("and", "&") or "clause" in context.kinds:
        return False
    first, last = context.options[0], context.options[-1]
    if words.has_word(first, {"between"}) and not words.has_word(last, {"between"}):
        is_answered = any(other is not site and other.start in first for other in context.sites)
        if not is_answered and context.kinds[-1] not in ("verb", "preposition"):
            return True
    for at in reversed(context.before):
        word = words.folded[at]
        if word == "between":
            return True
        if words.tags[at] in FINITE_VERBS or word == ";":
            return False
        if word == "and" and context.in_other_list(at):
            return False
    return False
