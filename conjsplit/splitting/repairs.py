"""What must change around a conjunct that stands alone: verbs, articles, capitals and commas."""

import re
from bisect import bisect_left

from conjsplit.lexicons import lexicon
from conjsplit.splitting.context import Context
from conjsplit.splitting.inflection import agree, article_for, is_plural, singular_label
from conjsplit.splitting.sites import Site
from conjsplit.splitting.words import (
    ADVERBS,
    DEFINITE,
    DETERMINERS,
    FINITE_VERBS,
    NOUNS,
    PLURAL_NOUNS,
    PREPOSITIONS,
    VERBS,
    Words,
)

_UNIQUE_MODIFIERS = lexicon("inflection", "unique modifiers")

Chosen = dict[Site, int]  # which conjunct each split coordination keeps
Edits = dict[int, str]  # new text for a token; "" removes it


def plan_repairs(context: Context) -> None:
    """Note on the site which words depend on it."""
    words, site = context.words, context.site
    if context.is_nominal:
        phrase = [*context.shared_modifiers, site.start, site.end - 1, *context.shared_head]
        site.subject = range(min(phrase), max(phrase) + 1)
        site.verbs = context.agreeing_verbs
        site.label = _plural_label(context)
    if context.is_subject and site.word == "and":
        site.dropped |= _floating_quantifier(context)
    if words.word(site.end) == "," and _closes_last_conjunct(context):
        site.closing_comma = site.end


def _plural_label(context: Context) -> int | None:
    """A shared plural with one for each conjunct: "Figures 2 and 3", "the top and back rows"."""
    words, options = context.words, context.options
    if context.shared_head:
        label: int | None = context.shared_head[-1]
        is_one_each = (
            len(context.shared_head) == 1
            and words.has_word(context.shared_modifiers + options[0][:1], DEFINITE)
            and all(_is_unique(words.folded[option[-1]]) for option in options)
        )
    else:
        label = context.previous
        is_one_each = not any(words.forms[at].islower() for option in options for at in option)
    is_regular = words.tag(label) in PLURAL_NOUNS and singular_label(words.word(label))
    return label if is_one_each and is_regular else None


def _is_unique(modifier: str) -> bool:
    return modifier in _UNIQUE_MODIFIERS or bool(re.fullmatch(r"\d+(st|nd|rd|th)", modifier))


def _floating_quantifier(context: Context) -> set[int]:
    """The "both" of "A and B both rose" or "A and B are both rising"."""
    words = context.words
    rest = context.clause_after[len(context.shared_head) :][:3]
    at = next((at for at in rest if words.tags[at] not in FINITE_VERBS), None)
    if at is None or words.folded[at] not in ("both", "all", "each"):
        return set()
    floats = words.tag(at + 1) in VERBS | ADVERBS | PREPOSITIONS | {"JJ"}
    is_determiner = words.word(at + 1) == "of" or (
        words.tag(at + 1) == "JJ" and words.tag(at + 2) in NOUNS
    )
    is_correlative = any(at in other.dropped for other in context.sites)
    return {at} if floats and not is_determiner and not is_correlative else set()


def _closes_last_conjunct(context: Context) -> bool:
    """As the second comma of "tin, as well as lead, melts"."""
    words, site = context.words, context.site
    is_apposition = words.word(context.governor) == "," and not context.is_subject
    closes_holder = site.parent is not None and site.parent.end == site.end
    if is_apposition or closes_holder or "clause" in context.kinds:
        return False
    following = site.end + 1
    if context.is_subject:
        return context.verb_after == following + (words.tag(following) in ADVERBS)
    is_set_off = len(site.options) == 2 and words.word(site.parsed.joints[0][0] - 1) == ","
    follows_verb = words.has_tag(context.clause_before, FINITE_VERBS) or context.kinds[0] == "verb"
    goes_on = words.tag(following) in PREPOSITIONS | NOUNS and context.verb_after is None
    is_main_clause = words.has_tag(context.segment[:1], NOUNS | DETERMINERS | {"PRP", "JJ"})
    return is_set_off and follows_verb and goes_on and is_main_clause


def has_open_comma(words: Words, option: range) -> bool:
    """As "the mayor, a keen cyclist": an aside that must be closed."""
    return sum(words.folded[at] == "," for at in words.unbracketed(option)) % 2 == 1


def repair(words: Words, chosen: Chosen, kept: list[int]) -> Edits:
    edits: Edits = {}
    for site, position in chosen.items():
        phrase = kept[bisect_left(kept, site.subject.start) : bisect_left(kept, site.subject.stop)]
        _repair_number(words, edits, site, phrase)
        _repair_article(words, edits, site, phrase, kept)
        option = site.options[position]
        meets_verb = option.stop < site.end and site.end in site.verbs
        if meets_verb and has_open_comma(words, option):
            edits[option[-1]] = words.forms[option[-1]] + ","
    _capitalise(words, edits, kept)
    last = edits.get(kept[-1], words.forms[kept[-1]])
    if last in (";", ","):
        edits[kept[-1]] = "."
    elif words.forms[-1].endswith(".") and not last.endswith((*".!?\"'”’",)):
        edits[kept[-1]] = last + "."
    return edits


def _repair_number(words: Words, edits: Edits, site: Site, phrase: list[int]) -> None:
    if site.label is not None:
        _replace(words, edits, site.label, singular_label(words.folded[site.label]))
    for verb in site.verbs:
        person = "plural" if is_plural(words, phrase) and site.label is None else "singular"
        person = "I" if words.phrase(phrase) == "i" else person
        _replace(words, edits, verb, agree(words.folded[verb], words.tags[verb], person))


def _repair_article(
    words: Words, edits: Edits, site: Site, phrase: list[int], kept: list[int]
) -> None:
    article = next(filter(words.is_word, reversed(kept[: bisect_left(kept, site.start)])), -1)
    if words.word(article) not in ("a", "an") or words.tags[article] != "DT":
        return
    following = next((at for at in kept if at > article and words.is_word(at)), -1)
    if following >= site.options[0].stop:
        is_bare_plural = 0 < site.subject.stop <= site.end and is_plural(words, phrase)
        _replace(
            words, edits, article, "" if is_bare_plural else article_for(words.forms[following])
        )


def _capitalise(words: Words, edits: Edits, kept: list[int]) -> None:
    """Not "mTOR", "p53", "c-Myc" or "β-actin"."""
    first = next((at for at in kept if words.is_word(at) and edits.get(at) != ""), kept[0])
    form = edits.get(first, words.forms[first])
    is_symbol = len(form) == 1 and words.word(first + 1) == "-"
    is_latin = form[:1] < "ɐ"
    if form.islower() and not any(map(str.isdigit, form)) and is_latin and not is_symbol:
        edits[first] = form[0].upper() + form[1:]


def _replace(words: Words, edits: Edits, at: int, new: str) -> None:
    """Keep the letter case and the apostrophe as typed."""
    old = words.forms[at]
    edits.pop(at, None)
    if new != words.folded[at]:
        new = new.replace("'", "’") if "’" in old else new
        is_shouted = old.isupper() and len(old) > 1
        edits[at] = new.upper() if is_shouted else new.capitalize() if old[0].isupper() else new
