"""Rules on the coordination's own words: names, set phrases, numbers, and broken results."""

from conjsplit.lexicons import lexicon
from conjsplit.splitting.context import Context
from conjsplit.splitting.sites import phrases_around
from conjsplit.splitting.words import (
    ADVERBS,
    AUXILIARIES,
    BE,
    DETERMINERS,
    FINITE_VERBS,
    NOUNS,
    PREPOSITIONS,
    PROPER_NOUNS,
    VERBS,
)

_NAMES = lexicon("names", "names")
_INSTITUTIONS = lexicon("names", "institutions")
_WORKS = lexicon("names", "introduce a name")
_TITLES = lexicon("names", "personal titles")
_FIXED = lexicon("form", "fixed phrases")
_LIST_ENDERS = lexicon("form", "list enders")
_CATENATIVES = lexicon("form", "catenatives")
_LARGE_NUMBERS = lexicon("form", "large numbers")
_NUMBER_TAILS = lexicon("form", "number tails")
_FRACTIONS = lexicon("form", "fractions")
_UNITS = [lexicon("form", f"units of {kind}") for kind in ("time", "money", "length", "weight")]
_DEPENDENT = lexicon("form", "dependent openers")


def is_name(context: Context) -> bool:
    words, site = context.words, context.site
    start, end = site.parsed.joints[-1]
    end += words.word(end) == "the"
    if site.word not in ("and", "&") or not _is_capitalised(context, end):
        return False
    if not _is_capitalised(context, start - 1 - (words.word(start - 1) == ",")):
        return False
    if site.word == "&" or not _NAMES.isdisjoint(
        phrases_around(words, context.site.parsed.joints[-1])
    ):
        return "clause" not in context.kinds
    if not context.is_nominal or not all(_is_capitalised(context, o[-1]) for o in context.options):
        return False
    if _is_capitalised(context, context.next) and words.tag(context.next) in NOUNS:
        return True  # "Food and Drug Administration"
    previous = words.word(context.previous)
    if previous in ("of", "for", "on") and len(context.before) > 1:
        head = context.before[-2]
        if _is_capitalised(context, head) and words.folded[head] in _INSTITUTIONS:
            return True  # "Department of Health and Human Services"
    if previous in _WORKS or (previous == '"' and words.word(context.next) in ('"', ",", ".")):
        return True
    if context.previous and words.tag(context.previous) in PROPER_NOUNS:
        if previous not in _TITLES and all(
            words.tag(o[0]) in PROPER_NOUNS for o in context.options
        ):
            return all(words.forms[option[0]][1:].islower() for option in context.options)
    # One institution word for two conjuncts, as in "[Food] and [Drug Administration]".
    first, last = context.options[-2:]
    in_first, in_last = (words.has_word(option, _INSTITUTIONS) for option in (first, last))
    if words.tags[last[0]] in DETERMINERS or len(context.options) > 2:
        return False
    if in_first and not in_last:
        return words.has_word(first, {"of", "for", "on"})
    return in_last and not in_first and words.folded[last[-1]] in _INSTITUTIONS and len(first) < 3


def _is_capitalised(context: Context, at: int | None) -> bool:
    return bool(context.words.word(at)) and context.words.forms[at or 0][0].isupper()


def is_fixed_phrase(context: Context) -> bool:
    words, options = context.words, context.options
    phrases = [words.phrase(option) for option in options]
    if phrases[-1] in _LIST_ENDERS or phrases[-1] == phrases[-2] and len(options[-1]) <= 2:
        return len(set(map(words.phrase, context.site.options))) == 1 or phrases[-1] in _LIST_ENDERS
    if len(options) > 2:
        return False
    start, end = context.site.parsed.joints[-1]
    if words.word(start - 1) == words.word(end) and words.tag(end) in {"JJR", "RB", "RBR", "RP"}:
        return True  # "more and more people", wherever the spans end
    if phrases[0] in _CATENATIVES and context.site.word == "and":
        return context.kinds[1] == "verb"
    return min(map(len, options)) <= 3 and not _FIXED.isdisjoint(
        phrases_around(words, context.site.parsed.joints[-1])
    )


def is_number(context: Context) -> bool:
    words = context.words
    start, end = context.site.parsed.joints[-1]
    first, last = context.options[-2:]
    if words.word(start - 1) in _LARGE_NUMBERS and words.tag(end) in ("CD", "JJ"):
        if context.site.word == "and" and not words.has_word(last, {words.word(start - 1)}):
            return words.tag(end) == "CD" or words.tag(start - 1) == "CD" and len(last) == 1
    if not words.has_tag([*context.before[-2:], *first], {"CD"}) and words.word(first[0]) != "a":
        return False
    if words.has_word(range(end, min(end + 3, len(words))), _FRACTIONS) and len(last) <= 4:
        return len(first) <= 2
    if words.phrase(last) in _NUMBER_TAILS or (
        words.word(end) in _NUMBER_TAILS and words.tag(start - 1) == "CD"
    ):
        return True
    if context.site.word == "or":  # "two or three" is one rough amount
        return all(len(o) == 1 and words.word(o[0]).isalpha() for o in context.options) and (
            words.tag(first[0]) == words.tag(last[0]) == "CD"
        )
    units = {words.word(option[-1]).rstrip("s") for option in (first, last)}
    is_short = max(len(first), len(last)) <= 3 and words.tag(last[0]) == "CD"
    return is_short and len(units) == 2 and any(units <= family for family in _UNITS)


def is_mixed_list(context: Context) -> bool:
    """As "A or B and C": the list does not say which coordinator binds first."""
    joined_by = {context.words.folded[start] for start, _ in context.site.parsed.joints}
    conjoins = context.site.word == ";" or not joined_by.isdisjoint({"and", "&", "but", "as"})
    return conjoins and not joined_by.isdisjoint({"or", "nor", "and/or"})


def leaves_fragment(context: Context) -> bool:
    words = context.words
    shared = sum(map(words.is_word, context.before + context.after))
    if not context.site.is_sound or any(
        shared + sum(map(words.is_word, option)) < 2 for option in context.options
    ):
        return True
    return _are_unlike(context) or any(
        _cannot_stand(context, option, kind)
        for option, kind in zip(context.options[1:], context.kinds[1:], strict=True)
    )


def _are_unlike(context: Context) -> bool:
    words, kinds = context.words, set(context.kinds)
    if context.site.word == ";" or "clause" in kinds:
        return kinds != {"clause"}
    if len(kinds) == 1:
        return False
    leads = [_lead_tag(context, option) for option in context.options]
    if any(lead in FINITE_VERBS or lead == "VB" for lead in leads):
        return True
    follows_be = words.has_word(context.before[-2:], BE)
    if kinds == {"preposition", "noun"} or (context.site.word == "but" and "preposition" in kinds):
        return not follows_be
    return "subordinate" in kinds and kinds != {"subordinate", "preposition"}


def _lead_tag(context: Context, option: list[int]) -> str:
    tags = [context.words.tags[at] for at in option if context.words.is_word(at)]
    return next((tag for tag in tags if tag not in ADVERBS), "")


def _cannot_stand(context: Context, option: list[int], kind: str) -> bool:
    """Whether a later conjunct leans on the first, or does not fit the shared words."""
    words, first = context.words, context.options[0]
    lead, first_lead = _lead_tag(context, option), _lead_tag(context, first)
    if kind in ("clause", "verb"):
        last = option[-1 - (len(option) > 1 and words.word(option[-1]) in ("not", "n't", "too"))]
        is_bare = words.word(last) in AUXILIARIES or words.tag(last) in ("MD", "TO")
        if is_bare and not any(map(words.is_word, context.after[:1])):
            return True  # "but the dog did not"
    if words.word(option[0]) in _DEPENDENT and words.word(option[0] + 1) in AUXILIARIES:
        return True  # "and so did the dog"
    if kind == "clause":
        return bool(context.site.dropped) and first_lead in FINITE_VERBS  # "Not only did it"
    if kind == "verb" and first_lead in VERBS:
        shares_auxiliary = words.word(context.previous) in AUXILIARIES or words.tag(
            context.previous
        ) in ("MD", "TO")
        if shares_auxiliary and first_lead not in FINITE_VERBS:
            if lead == "VBD" and words.word(context.previous) in BE:  # "was [hurt] and [left it]"
                return words.tag(option[0] + 1) in DETERMINERS | {"PRP", "RP"}
            return lead in ("VBZ", "MD") or words.word(option[0]) in ("was", "were", "are", "had")
        return first_lead in FINITE_VERBS and lead in ("VBG", "TO")
    previous = words.tag(context.previous)
    if previous in DETERMINERS and words.word(context.previous) not in ("all", "that"):
        return words.tags[option[0]] in DETERMINERS | {"PRP"}
    return previous in PREPOSITIONS and lead == "IN" and first_lead != "IN"
