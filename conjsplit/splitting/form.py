"""Coordinations whose conjuncts would not each make a proper sentence."""

from itertools import takewhile

from conjsplit.lexicons import lexicon
from conjsplit.splitting.context import Context
from conjsplit.splitting.words import (
    ADJECTIVES,
    AUXILIARIES,
    BE,
    DETERMINERS,
    FINITE_VERBS,
    NOUNS,
    PREPOSITIONS,
    VERBS,
    Words,
)

_DEPENDENT_OPENERS = lexicon("form", "dependent openers")
_REGIONS = lexicon("form", "regions")
_ROUGHLY = lexicon("form", "roughly")
_OBJECT_STARTS = DETERMINERS | {"PRP"}


def is_mixed_list(context: Context) -> bool:
    """As "A or B and C": the list does not say which coordinator binds first."""
    joined_by = {context.words.folded[start] for start, _ in context.site.parsed.joints}
    conjoins = context.site.word == ";" or not joined_by.isdisjoint({"and", "&", "but", "as"})
    return conjoins and not joined_by.isdisjoint({"or", "nor", "and/or"})


def leaves_fragment(context: Context) -> bool:
    words = context.words
    shared = sum(map(words.is_word, context.before + context.after))
    shortest = min(sum(map(words.is_word, option)) for option in context.options)
    if not context.site.is_sound or shared + shortest < 2:
        return True
    if _are_unlike(context) or _lacks_last_conjuncts_head(context):
        return True
    if context.kinds[0] == "clause" and _leans_on_other(context, context.options[0], "clause"):
        return True
    later = zip(context.options[1:], context.kinds[1:], strict=True)
    return any(
        _leans_on_other(context, option, kind) or _misfits_shared_words(context, option, kind)
        for option, kind in later
    )


def _are_unlike(context: Context) -> bool:
    words, kinds = context.words, set(context.kinds)
    if context.site.word == ";" or "clause" in kinds:
        return kinds != {"clause"}
    if len(kinds) == 1:  # in "so great and wide a question", the "so" is needed twice
        return kinds == {"modifier"} and words.word(context.next) in ("a", "an")
    if words.has_tag(map(words.lead, context.options), FINITE_VERBS | {"VB"}):
        return "verb" in kinds
    if (
        context.kinds[0] == "verb" and context.kinds[-1] == "noun"
    ):  # "was [fined] and [his son too]"
        return words.tags[words.lead(context.options[0])] == "VBN" and not context.shared_head
    if kinds == {"preposition", "noun"} or (context.site.word == "but" and "preposition" in kinds):
        return not words.has_word(context.before[-2:], BE)
    return "subordinate" in kinds and kinds != {"subordinate", "preposition"}


def _lacks_last_conjuncts_head(context: Context) -> bool:
    """As "to [Welsh] and [Irish parents]" or "in [North] and [South Korea]"."""
    words, (*earlier, last) = context.words, context.options
    if len(last) < 2 or context.shared_head or words.tags[last[-1]] not in NOUNS:
        return False
    if words.phrase(earlier[-1]) in _REGIONS and words.folded[last[0]] in _REGIONS:
        return True
    are_adjectives = all(words.tags[at] in ADJECTIVES for at in (*earlier[-1], last[0]))
    follows_preposition = (
        words.tag(context.previous) == "IN" and words.word(context.previous) != "as"
    )
    return are_adjectives and (follows_preposition or words.word(context.previous) == "to")


def _lacks_subject(words: Words, option: list[int]) -> bool:
    """As "and [by 1900 had doubled]": all before the verb is one prepositional phrase."""
    opening = [*takewhile(lambda at: words.tags[at] not in FINITE_VERBS, option)]
    heads = [at for at in opening if words.tags[at] in NOUNS | {"CD", "PRP", "EX"}]
    is_fronted = words.has_tag(opening[:1], {"IN"}) and not words.has_word(opening[:1], _ROUGHLY)
    return is_fronted and len(heads) < 2 and not words.has_tag(opening, {"PRP", "EX", ","})


def _leans_on_other(context: Context, option: list[int], kind: str) -> bool:
    words = context.words
    if words.word(option[0]) in _DEPENDENT_OPENERS and words.word(option[0] + 1) in AUXILIARIES:
        return True  # "and so did the dog"
    if kind not in ("clause", "verb"):
        return False
    if kind == "clause" and _lacks_subject(words, option):
        return True
    last = option[-1 - (len(option) > 1 and words.word(option[-1]) in ("not", "n't", "too"))]
    is_bare = words.word(last) in AUXILIARIES or words.tag(last) in ("MD", "TO")
    return is_bare and not any(map(words.is_word, context.after[:1]))  # "but the dog did not"


def _misfits_shared_words(context: Context, option: list[int], kind: str) -> bool:
    words, previous = context.words, context.previous
    lead = words.lead(option)
    tag, first_tag = words.tags[lead], words.tags[words.lead(context.options[0])]
    if kind == "verb" and first_tag in FINITE_VERBS:
        return tag in ("VBG", "TO")
    if kind == "verb" and first_tag in VERBS:
        if words.word(previous) not in AUXILIARIES and words.tag(previous) not in ("MD", "TO"):
            return False
        if tag in ("VBZ", "MD") or words.folded[lead] in ("was", "were", "are", "had", "did"):
            return True
        takes_object = words.tag(lead + 1) in _OBJECT_STARTS  # "was [hurt] and [left the pitch]"
        return tag == "VBD" and takes_object and words.word(previous) in BE
    if words.tag(previous) in DETERMINERS and words.word(previous) not in ("all", "that"):
        return words.tags[option[0]] in _OBJECT_STARTS and kind != "clause"
    return (
        words.tag(previous) in PREPOSITIONS
        and tag == "IN"
        and first_tag != "IN"
        and kind != "clause"
    )
